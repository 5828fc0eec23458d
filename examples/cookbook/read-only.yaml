# Commands that only read the project run without a prompt.
#
# An allow has to vouch for the whole call: every command, and every file. It never
# fires on anything unknown, and a deny or ask from another hook still wins.
params:
  readers: [ls, pwd, cat, head, tail, wc, grep, git status]

hooks:
  - name: approve-reading
    event: pre_tool_use
    # Variables such as PATH and LD_PRELOAD can change what a name runs.
    if: >-
      kind == "shell" && !input.command.contains("=")
      && commands.all(c, c.is(params.readers) && c.path == c.name && c.args.all(a, !a.startsWith("-c")))
      && files.all(f, f.op == "read" && f.within(project)) && urls.size() == 0
    allow: It only reads the project.
