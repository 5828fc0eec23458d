# Asks before the agent leaves something that will run later, when no hook is watching.
version: 1

params:
  # Files that git, an agent, an editor or the system runs by itself.
  autorun_files: ["**/.git/{,modules/**/}{hooks/*,config,config.worktree}", "~/.gitconfig", "~/.config/git/{config,hooks/*}", "!*.sample",
    .mcp.json, "**/.{cursor,vscode,roo,kiro/settings,amazonq}/mcp.json", ~/.claude.json, "**/.copilot/mcp-config.json", "**/.codeium/**/mcp_config.json",
    "~/{.config,Library/Application Support,AppData/Roaming}/{Claude/claude_desktop_config.json,Code/User/mcp.json}",
    "{~,}/Library/Launch{Agents,Daemons}/*", "~/.{config,local/share}/systemd/user/**", "~/.config/{autostart,environment.d}/*",
    "~/.config/fish/{config.fish,conf.d/*}", "~/.{bash_login,bash_logout,bash_aliases,zlogout,xprofile,xinitrc}"]
  # Commands that register something to run later.
  autorun_commands: [launchctl load, launchctl bootstrap, launchctl submit, systemctl enable --user, crontab -e, at, claude mcp add,
    claude mcp add-json, codex mcp add, gemini mcp add, qwen mcp add]
  # Settings whose value git runs, or that bring in other settings.
  git_settings: '(?i)^(core\.(hookspath|fsmonitor|sshcommand|editor|pager|askpass|gitproxy)|init\.templatedir|include(if\..*)?\.path|sequence\.editor|diff\.external|pager\..*|credential\.(.*\.)?helper|.*\.(textconv|clean|smudge|process|driver|cmd|command|program|uploadpack|receivepack))$'
  # Set this to ask before changes to ci_and_instruction_files too.
  guard_ci_and_instructions: false
  ci_and_instruction_files: ["**/.github/{workflows,actions,instructions}/**", .gitlab-ci.yml, "**/.{circleci,buildkite,husky,githooks}/**", Jenkinsfile,
    azure-pipelines.yml, bitbucket-pipelines.yml, .pre-commit-config.yaml, lefthook.yml,
    "{AGENTS,CLAUDE,CLAUDE.local,GEMINI,QWEN,copilot-instructions}.md", ".{cursor,windsurf,cline}rules", "**/.{cursor,claude}/{rules,commands,agents,skills}/**"]

hooks:
  - name: autorun/file
    event: pre_tool_use
    # A repository in a temporary directory is a fixture, unless it is the project.
    if: >-
      files.exists(f, f.op == "write" && f.glob(params.autorun_files) && !f.by("mkdir")
        && (f.within([project, home]) || !f.within(["/tmp", "$TMPDIR"])))
    ask: What this file says will be run later, outside this session. Show the user the change, and let them make it.
    examples:
      match: [cp check.sh .git/hooks/pre-commit, "echo '{}' > .mcp.json", cp a.service ~/.config/systemd/user/]
      no_match: [cat .git/hooks/pre-commit, cp check.sh /tmp/fixture/.git/hooks/pre-commit]

  - name: autorun/command
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(params.autorun_commands) && !c.dry_run && !c.is("at -l")
        || c.is("crontab") && c.operands.size() > 0)
    ask: This registers something to be run later, outside this session. Give the user the command to run.
    examples:
      match: [crontab jobs.txt, systemctl --user enable sync, claude mcp add db -- npx db-server]
      no_match: [crontab -l, claude mcp list]

  - name: autorun/git-setting
    event: pre_tool_use
    # The last two operands are the setting and its value. An alias runs a command if it starts with "!".
    if: >-
      commands.exists(c, c.is("git config") && c.operands.size() > 2
        && (c.operands[c.operands.size() - 2].matches(params.git_settings) || c.operands[c.operands.size() - 1].startsWith("!")))
    ask: This makes git run a command from now on. Pass the setting to one command with `git -c`, or ask the user to set it.
    examples:
      match: [git config core.hooksPath .h, "git config --global alias.st '!sh x'"]
      no_match: [git config core.hooksPath, git config --unset core.hooksPath, git config user.name Ada]

  - name: autorun/editor-task
    event: pre_tool_use
    if: files.exists(f, f.op == "write" && f.ends_with(["/.vscode/tasks.json", ".code-workspace"])) && "%s".format([input]).contains("folderOpen")
    ask: The editor will run this task whenever the folder is opened. Leave out runOn, so that a person starts it.
    examples:
      match: [{tool: Write, payload: {input: {file_path: .vscode/tasks.json, content: '{"runOn": "folderOpen"}'}}}]
      no_match: [{tool: Write, payload: {input: {file_path: .vscode/tasks.json, content: "{}"}}}]

  - name: autorun/ci-and-instructions
    event: pre_tool_use
    if: params.guard_ci_and_instructions && files.exists(f, f.op != "read" && f.glob(params.ci_and_instruction_files))
    ask: This changes what CI runs, or what later sessions are told. Show the user the change first.
    examples:
      no_match: [cat AGENTS.md] # what matches depends on guard_ci_and_instructions
