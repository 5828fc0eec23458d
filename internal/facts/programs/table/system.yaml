# The machine's own services.
programs:
  systemctl:
    flags: [user, system, now, no-pager, no-block, no-legend, failed, value]
    options:
      dry-run: {effect: dry_run}
      host: {aliases: [H], value: text}
      machine: {aliases: [M], value: text}
      type: {aliases: [t], value: text}
      property: {aliases: [p], value: text}
      signal: {aliases: [s], value: text}
      state: {value: text}
      lines: {aliases: ["n"], value: text}
      output: {aliases: [o], value: text}
      root: {value: text}
      all: {aliases: [a]}
      quiet: {aliases: [q]}
      force: {aliases: [f]}
      full: {aliases: [l]}
    commands: {}

  celgate:
    options:
      dry-run: {effect: dry_run}
      policy: {value: text}
      host: {value: text}
      project: {value: text}
      help: {aliases: [h]}
    commands:
      mcp:
        operands: [command]
        options:
          name: {value: text}
          lock: {value: text}
          log: {value: write}
          listen: {value: text}
          url: {value: url}
          header: {value: text}
        commands:
          pin: {operands: [command]}

  launchctl:
    commands:
      list: {operands: [text], read_only: true}
      print: {operands: [text], read_only: true}
      load: {operands: [read...], flags: [w, F]}
      unload: {operands: [read...], flags: [w]}
      bootstrap: {operands: [text, read...]}
      asuser: {operands: [text, command]}
      bsexec: {operands: [text, command]}
      submit:
        operands: [command]
        options:
          o: {value: write}
          e: {value: write}
          l: {value: text}
          p: {value: text}

  crontab:
    operands: [read]
    flags: [l, e, r, i]
    options:
      u: {value: text}

  # A signal is written as an option.
  kill:
    operands: [text...]
    traits: [single_dash]
    flags: [l, "0", "1", "2", "3", "9", "15", HUP, INT, QUIT, KILL, TERM, STOP, CONT, USR1, USR2]
    options:
      s: {value: text}
      "n": {value: text}

  # Capital letters are left out, since they also spell signals, as in -STOP.
  pkill:
    operands: [text...]
    flags: ["9"]
    options:
      signal: {value: text}
      euid: {aliases: [u], value: text}
      full: {aliases: [f]}
      exact: {aliases: [x]}
      ignore-case: {aliases: [i]}
      newest: {aliases: ["n"]}
      oldest: {aliases: [o]}

  # On macOS, it shows a file or a URL in its application.
  open:
    operands: [source...]
    flags: [e, t, "n", g, W, R]
    options:
      u: {value: url}
      a: {value: text}
      b: {value: text}
