# Commands that only read the project run without a prompt.
#
# An allow has to vouch for the whole call: every command, and every file. It never
# fires on anything unknown, and a deny or ask from another hook still wins.
params:
  readers: [ls, pwd, cat, head, tail, wc, grep, git status]

hooks:
  - name: approve-reading
    event: pre_tool_use
    # ./tools/ls is not ls, and neither is ls under another PATH.
    # git -c can run anything, and grep -r reads files that no fact lists.
    if: >-
      commands.all(c, c.is(params.readers) && c.path == c.name && c.env.size() == 0 && (c.cwd + "/").startsWith(project + "/")
        && c.args.all(a, !a.matches(r"(^|=)/|\.\.")) && !c.is(["git -c", "grep -r"]))
      && files.all(f, f.op == "read" && f.within(project)) && urls.size() == 0
    allow: It only reads the project.
