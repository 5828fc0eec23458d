# Build tools and task runners.
programs:
  make:
    aliases: [gmake]
    options:
      directory: {aliases: [C], value: directory}
      file: {aliases: [f], value: text}
      dry-run: {aliases: ["n", just-print], effect: dry_run}
