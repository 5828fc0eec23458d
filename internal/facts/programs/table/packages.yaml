# Package managers, and their runners.
programs:
  npx:
    aliases: [bunx, uvx]
    operands: [command]
    options:
      package: {aliases: [p], value: text}
      call: {aliases: [c], value: shell}
      from: {value: text}
      with: {value: text}
      python: {value: text}

  poetry:
    aliases: [pipenv, pdm, hatch, rye, pipx, pixi, devbox]
    commands:
      run: {operands: [command]}

  conda:
    aliases: [mamba, micromamba]
    commands:
      run:
        operands: [command]
        options:
          name: {aliases: ["n"], value: text}
          prefix: {aliases: [p], value: text}

  uv:
    options:
      directory: {value: directory}
      project: {value: text}
    commands:
      run:
        operands: [command]
        flags: [m]
        options:
          with: {value: text}
          python: {aliases: [p], value: text}
          group: {value: text}
          extra: {value: text}
          package: {value: text}
          env-file: {value: text}
      pip:
        commands:
          install: {operands: [remote...]}

  bundle:
    aliases: [mise, asdf, rbenv, pyenv]
    commands:
      exec: {operands: [command]}

  npm:
    options:
      prefix: {value: directory}
      workspace: {aliases: [w], value: text}
      registry: {value: url}
      global: {aliases: [g]}
      force: {aliases: [f]}
      dry-run: {effect: dry_run}
      tag: {value: text}
      save-dev: {aliases: [D]}
      otp: {value: text}
      loglevel: {value: text}
      access: {value: text}
      scope: {value: text}
      cache: {value: text}
      userconfig: {value: text}
    commands:
      publish: {aliases: [pub, publ, publi, publis]}
      install: {aliases: [i, in, add, isntall], operands: [remote...]}
      uninstall: {aliases: [remove, rm, un, r, unlink]}
      run: {aliases: [run-script]}
      test: {aliases: [t, tst]}
      exec:
        aliases: [x]
        operands: [command]
        options:
          package: {value: text}
          call: {aliases: [c], value: shell}

  pnpm:
    aliases: [yarn]
    flags: [silent, verbose]
    options:
      dir: {aliases: [cwd, C], value: directory}
      filter: {aliases: [F], value: text}
      registry: {value: url}
      global: {aliases: [g]}
      force: {aliases: [f]}
      dry-run: {effect: dry_run}
      recursive: {aliases: [r]}
    commands:
      install: {aliases: [i]}
      add: {operands: [remote...]}
      exec: {operands: [command]}
      rimraf: {operands: [delete...], traits: [always_recursive]}
      dlx: {operands: [command]}

  pip:
    options:
      proxy: {value: url}
      python: {value: text}
    commands:
      install:
        operands: [remote...]
        options:
          requirement: {aliases: [r], value: read}
          constraint: {aliases: [c], value: read}
          editable: {aliases: [e], value: remote}
          index-url: {aliases: [i], value: url}
          extra-index-url: {value: url}
          target: {aliases: [t], value: text}
          upgrade: {aliases: [U]}
          dry-run: {effect: dry_run}

  go:
    traits: [single_dash]
    options:
      C: {value: directory}
    commands: {}

  cargo:
    options:
      manifest-path: {value: text}
      package: {aliases: [p], value: text}
      config: {value: text}
      color: {value: text}
      Z: {value: text}
      dry-run: {effect: dry_run}
    commands: {}
