# Commands that only read run without a prompt, in the project and in a checkout of shared documents.
# For the project alone, use builtin/read-only.
#
# An allow has to vouch for the whole call: every command, and every file. It never
# fires on anything unknown, and a deny or ask from another hook still wins.
params:
  readable: [., /srv/handbook]

hooks:
  - name: approve-reading
    event: pre_tool_use
    if: >-
      commands.all(c, c.read_only && c.in_project)
      && files.all(f, f.op == "read" && f.within(params.readable)) && urls.size() == 0
    allow: It only reads the project or the handbook.
