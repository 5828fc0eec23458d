# File tools, redirections and the programs that celgate knows write only inside the project and /tmp.
params:
  writable: [., /tmp] # relative to the project

hooks:
  - name: outside-project
    event: pre_tool_use
    if: files.exists(f, f.op != "read" && !f.unknown && !f.within(params.writable))
    deny: Write only inside the project or /tmp.

  - name: unknown-path
    event: pre_tool_use
    if: files.exists(f, f.op != "read" && f.unknown)
    ask: What this writes is only known when it runs. Spell out the path.
