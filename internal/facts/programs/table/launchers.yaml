# Tools that prepare an environment, or filter output, for a command that they run.
programs:
  # It shortens the output of the program that follows it. The subcommands are the words that name no program.
  rtk:
    operands: [command]
    flags: [ultra-compact, skip-env]
    options:
      verbose: {aliases: [v]}
    commands:
      proxy: {operands: [command]}
      test: {operands: [command], traits: [joins_command]}
      err: {operands: [command], traits: [joins_command]}
      summary: {operands: [command], traits: [joins_command]}
      read:
        operands: [read...]
        options:
          level: {aliases: [l], value: text}
          max-lines: {aliases: [m], value: text}
          line-numbers: {aliases: ["n"]}
      json: {operands: [read]}
      log: {operands: [read]}
      smart: {operands: [read]}
      gain: {}

  rustup:
    options:
      verbose: {aliases: [v]}
      quiet: {aliases: [q]}
    commands:
      run: {operands: [text, command], flags: [install]}

  # Here and below, a file of variables is text: it is handed to the command, not shown.
  op:
    options:
      account: {value: text}
    commands:
      run:
        operands: [command]
        flags: [no-masking]
        options:
          env-file: {value: text}
      read:
        options:
          out-file: {aliases: [o], value: write}
      inject:
        options:
          in-file: {aliases: [i], value: read}
          out-file: {aliases: [o], value: write}

  doppler:
    options:
      project: {aliases: [p], value: text}
      config: {aliases: [c], value: text}
      token: {aliases: [t], value: text}
    commands:
      run:
        operands: [command]
        options:
          command: {value: shell}

  infisical:
    commands:
      run:
        operands: [command]
        options:
          command: {aliases: [c], value: shell}
          env: {value: text}
          path: {value: text}
          projectId: {value: text}
          token: {value: text}

  dotenvx:
    commands:
      run:
        operands: [command]
        flags: [overload]
        options:
          env: {aliases: [e], value: text}
          env-file: {aliases: [f], value: text}
          quiet: {aliases: [q]}

  aws-vault:
    flags: [debug]
    options:
      backend: {value: text}
      prompt: {value: text}
    commands:
      exec:
        operands: [text, command]
        traits: [opens_shell]
        options:
          duration: {aliases: [d], value: text}
          region: {value: text}
          mfa-token: {aliases: [t], value: text}
          no-session: {aliases: ["n"]}

  chamber:
    commands:
      exec: {operands: [text..., command], flags: [pristine, strict]}

  envchain: {operands: [text, command]}

  sops:
    operands: [read]
    options:
      in-place: {aliases: [i], effect: in_place}
      output: {value: write}
      input-type: {value: text}
      output-type: {value: text}
      extract: {value: text}
      config: {value: text}
      decrypt: {aliases: [d]}
      encrypt: {aliases: [e]}
    commands:
      exec-env: {operands: [text, shell]}
      exec-file: {operands: [text, shell]}
      decrypt: {operands: [read]}
      encrypt: {operands: [read]}
      edit: {operands: [edit]}

  railway:
    commands:
      run:
        operands: [command]
        options:
          service: {aliases: [s], value: text}
          environment: {aliases: [e], value: text}
