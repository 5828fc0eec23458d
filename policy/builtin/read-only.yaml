# Approves calls that only read the project, so that nobody has to click through them.
# It is not part of the default policy. A deny or an ask from any other hook still wins.
version: 1

params:
  # Files whose content is never approved, wherever they are in the project.
  private:
    - .env
    - .env.*
    - "*.env"
    - .envrc
    - "*.{pem,key,p12,pfx,jks,keystore,tfstate,tfvars}"
    - id_{rsa,dsa,ecdsa,ed25519}
    - .{npmrc,pypirc,netrc,git-credentials,pgpass}
    - .git
    - "**/.git/**/config"
    - "!.env.{example,sample,template}"

variables:
  # A project that is the home directory, or lies above it, holds far more than code.
  bounded: project != "" && !project.endsWith("/") && !(home + "/").startsWith(project + "/")
  project_files: files.all(f, f.op == "read" && f.within(".") && !f.glob(params.private))

hooks:
  - name: read-only/shell
    event: pre_tool_use
    # git can show what a tracked file holds without reading the file.
    if: >-
      kind == "shell" && commands.all(c, c.read_only && c.in_project && !(c.name == "git" && c.looks_at(params.private)))
      && vars.bounded && vars.project_files && urls.size() == 0
    allow: It only reads the project.
    examples:
      match: [git status, "sed -n '1,40p' main.go | grep -n func", "rg -n TODO src 2>/dev/null | head -20"]
      no_match: [git push, cat /etc/passwd, ls .., echo x > notes.txt, "sed -i s/a/b/ main.go", ./ls]

  - name: read-only/tools
    event: pre_tool_use
    if: (kind == "read" || tool in ["Grep", "grep_search"]) && vars.bounded && vars.project_files && urls.size() == 0
    allow: It only reads the project.
