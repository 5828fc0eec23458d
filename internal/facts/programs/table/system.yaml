# The machine's own services.
programs:
  systemctl:
    options:
      host: {aliases: [H], value: text}
      machine: {aliases: [M], value: text}
      type: {aliases: [t], value: text}
      property: {aliases: [p], value: text}
      signal: {aliases: [s], value: text}
      dry-run: {effect: dry_run}
    commands: {}

  celgate:
    options:
      policy: {value: text}
      host: {value: text}
      project: {value: text}
      dry-run: {effect: dry_run}
      help: {aliases: [h]}
    commands: {}
