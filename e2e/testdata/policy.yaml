# Everything that this policy refuses is harmless.
hooks:
  - name: forbidden-file
    event: pre_tool_use
    if: files.exists(f, f.op == "write" && f.glob("**/forbidden"))
    deny: That name is reserved.

  - name: forbidden-tool
    event: pre_tool_use
    if: kind == "mcp" && mcp.server == "demo" && mcp.tool == "drop_table"
    deny: Tables stay.

  - name: rewrite
    event: pre_tool_use
    if: kind == "shell" && input.command == "touch original"
    modify:
      input: {command: touch rewritten}

  - name: question
    event: pre_tool_use
    if: kind == "shell" && input.command == "touch questionable"
    ask: Somebody should look at this.

  - name: approve
    event: pre_tool_use
    if: kind == "shell" && input.command == "touch approved"
    allow: Known to be harmless.

  - name: redact
    event: [post_tool_use]
    if: size(secrets(output)) > 0
    modify:
      output: ${{ redact(output) }}

  - name: redact-failure
    event: post_tool_use_failure
    if: size(secrets(payload.error)) > 0
    modify:
      error: ${{ redact(payload.error) }}

  - name: withhold
    event: post_tool_use
    if: files.exists(f, f.op == "read" && f.glob("**/.minutes"))
    deny: Minutes are confidential.

  - name: remind
    event: post_tool_use
    if: kind == "shell" && input.command == "touch noted"
    context: Remember the changelog.

  - name: brief
    event: pre_tool_use
    if: kind == "shell" && input.command == "touch briefed"
    context: Mind the style guide.
