use: builtin/filesystem

# celgate does not know this agent's tool. Without this declaration `commands` and
# `files` would be empty, and neither the pack nor the hooks below would stop anything.
tools:
  run_command: {command: cmd}

hooks:
  - name: no-force-push
    event: pre_tool_use
    if: commands.exists(c, c.is("git push") && c.flag("force"))
    deny: Push to a new branch instead.
    examples:
      match:
        - {tool: run_command, payload: {input: {cmd: git push --force}}}

  - name: confirm-apply
    event: pre_tool_use
    if: commands.exists(c, c.is("terraform apply"))
    ask: This changes real infrastructure.

  - name: time-limit
    event: pre_tool_use
    if: commands.exists(c, c.is("go test"))
    modify:
      input: {timeout: 60000}

  - name: quota
    event: pre_tool_use
    callback: quota

  - name: redact
    event: post_tool_use
    if: size(secrets(output)) > 0
    modify:
      output: ${{ redact(output) }}
