version: 1
hooks:
  - name: PreToolUse-1
    event: pre_tool_use
    matcher: Bash
    if: tool == "Bash" && (commands.exists(c, c.unknown && c.name in ["", "deploy"] || ([c.name] + c.args).join(" ").matches("(?s)^deploy( .*)?$") || (c.wrappers + [c.name] + c.args).join(" ").matches("(?s)^deploy( .*)?$")) || input.?command.orValue("").matches("(?s)^deploy( .*)?$"))
    command: sh guard.sh
    timeout: 5s
    on_error: continue
