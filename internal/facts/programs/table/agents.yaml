# Coding agents, and the tools that keep their tasks and history.
programs:
  # Options that take several values, such as --allowedTools, are left out.
  claude:
    flags: [verbose, dangerously-skip-permissions]
    options:
      model: {value: text}
      fallback-model: {value: text}
      output-format: {value: text}
      input-format: {value: text}
      permission-mode: {value: text}
      max-turns: {value: text}
      session-id: {value: text}
      settings: {value: text}
      setting-sources: {value: text}
      system-prompt: {value: text}
      append-system-prompt: {value: text}
      print: {aliases: [p]}
      continue: {aliases: [c]}
    commands:
      mcp:
        commands:
          # The server is a URL, or a command that will be run.
          add:
            operands: [remote..., command]
            options:
              scope: {aliases: [s], value: text}
              transport: {aliases: [t], value: text}

  bd:
    flags: [json]
    options:
      db: {value: text}
      actor: {value: text}
    commands: {}

  entire: {commands: {}}

  hk:
    options:
      all: {aliases: [a]}
    commands: {}
