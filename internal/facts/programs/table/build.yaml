# Build tools and task runners.
programs:
  make:
    aliases: [gmake]
    behavior: make
    traits: [abbreviations]
    flags: [warn-undefined-variables, no-print-directory, trace]
    options:
      directory: {aliases: [C], value: directory}
      file: {aliases: [f, makefile], value: text}
      dry-run: {aliases: ["n", just-print, recon], effect: dry_run}
      eval: {aliases: [E], value: code}
      include-dir: {aliases: [I], value: text}
      old-file: {aliases: [o, assume-old], value: text}
      what-if: {aliases: [W, new-file, assume-new], value: text}
      jobs: {aliases: [j], value: text, optional: true}
      load-average: {aliases: [l, max-load], value: text, optional: true}
      output-sync: {aliases: [O], value: text, optional: true}
      always-make: {aliases: [B]}
      environment-overrides: {aliases: [e]}
      ignore-errors: {aliases: [i]}
      keep-going: {aliases: [k]}
      print-directory: {aliases: [w]}
      no-builtin-rules: {aliases: [r]}
      silent: {aliases: [s, quiet]}

  just:
    behavior: just
    traits: [options_first]
    flags: ["yes", no-deps, no-dotenv, unstable]
    options:
      justfile: {aliases: [f], value: text}
      working-directory: {aliases: [d], value: directory}
      set: {value: text, pair: true}
      command: {aliases: [c], value: text}
      dotenv-path: {aliases: [E], value: text}
      dry-run: {aliases: ["n"], effect: dry_run}
      list: {aliases: [l], effect: only_lists}
      summary: {effect: only_lists}
      dump: {effect: only_lists}
      show: {aliases: [s], value: text, effect: only_lists}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
