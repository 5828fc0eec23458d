# The package managers of JavaScript, and their runners.
# A subcommand that rules may name, such as "npm create", has its own entry: an alias would be renamed.
programs:
  npm:
    flags: [save-peer, legacy-peer-deps, strict-peer-deps, package-lock, package-lock-only, audit, fund, offline, prefer-offline,
      prefer-online, foreground-scripts, ignore-scripts, if-present, include-workspace-root, install-links, json, production,
      progress, provenance, verbose, d, dd, ddd]
    options:
      prefix: {aliases: [C], value: directory}
      registry: {aliases: [reg], value: url}
      proxy: {value: url}
      https-proxy: {value: url}
      dry-run: {effect: dry_run}
      workspace: {aliases: [w], value: text}
      package: {value: text}
      tag: {value: text}
      otp: {value: text}
      loglevel: {value: text}
      access: {value: text}
      scope: {value: text}
      cache: {value: text}
      userconfig: {value: text}
      globalconfig: {value: text}
      omit: {value: text}
      include: {value: text}
      only: {value: text}
      before: {value: text}
      install-strategy: {value: text}
      location: {aliases: [L], value: text}
      script-shell: {value: text}
      node-options: {value: text}
      cpu: {value: text}
      os: {value: text}
      libc: {value: text}
      depth: {value: text}
      message: {aliases: [m], value: text}
      global: {aliases: [g]}
      force: {aliases: [f]}
      workspaces: {aliases: [ws]}
      "yes": {aliases: ["y"]}
      save: {aliases: [S]}
      save-dev: {aliases: [D]}
      save-exact: {aliases: [E]}
      save-optional: {aliases: [O]}
      save-prod: {aliases: [P]}
      silent: {aliases: [s]}
      quiet: {aliases: [q]}
      help: {aliases: [h, usage]}
    commands:
      install:
        aliases: [i, in, ins, inst, insta, instal, add, isnt, isnta, isntal, isntall]
        operands: [remote...]
        behavior: package_script
      install-test: {aliases: [it], operands: [remote...], behavior: package_script}
      ci: {aliases: [clean-install, ic, install-clean, isntall-clean], behavior: package_script}
      install-ci-test: {aliases: [cit, sit, clean-install-test], behavior: package_script}
      version: {behavior: package_script}
      update: {aliases: [u, up, udpate]}
      upgrade: {}
      link: {aliases: [ln], operands: [remote...]}
      uninstall: {aliases: [remove, rm, un, r, unlink]}
      publish: {aliases: [pub, publ, publi, publis], behavior: package_script}
      pack: {behavior: package_script}
      rebuild: {aliases: [rb], behavior: package_script}
      run:
        aliases: [run-script, rum, urn]
        behavior: package_script
        options: &npm_really_runs
          dry-run: {} # npm accepts it, and runs the command all the same
      test: {aliases: [t, tst], behavior: package_script, options: *npm_really_runs}
      start: {behavior: package_script, options: *npm_really_runs}
      stop: {behavior: package_script, options: *npm_really_runs}
      restart: {behavior: package_script, options: *npm_really_runs}
      init: {aliases: [innit], options: *npm_really_runs}
      create: {options: *npm_really_runs}
      exec:
        aliases: [x]
        operands: [command]
        options:
          <<: *npm_really_runs
          call: {aliases: [c], value: shell}
      config: {aliases: [c], commands: {set: {}}}
      set: {}

  npx:
    aliases: [pnpx]
    operands: [command]
    flags: ["no", no-install, offline, prefer-offline, prefer-online, ignore-scripts, legacy-peer-deps, silent]
    options:
      package: {aliases: [p], value: text}
      workspace: {aliases: [w], value: text}
      prefix: {value: text}
      cache: {value: text}
      userconfig: {value: text}
      globalconfig: {value: text}
      loglevel: {value: text}
      node-options: {value: text}
      call: {aliases: [c], value: shell}
      registry: {aliases: [reg], value: url}
      "yes": {aliases: ["y"]}
      quiet: {aliases: [q]}
      workspaces: {aliases: [ws]}
      help: {aliases: [h]}

  corepack: {operands: [command]}

  run-s: {aliases: [run-p, npm-run-all], behavior: package_script}

  pnpm:
    behavior: package_script
    flags: [silent, verbose, ignore-scripts, if-present, frozen-lockfile, lockfile-only, offline, prefer-offline, parallel, stream,
      workspace, save-peer, shamefully-hoist]
    options:
      dir: {aliases: [cwd, C, prefix], value: directory}
      registry: {value: url}
      dry-run: {effect: dry_run}
      filter: {aliases: [F], value: text}
      filter-prod: {value: text}
      package: {value: text}
      store-dir: {value: text}
      virtual-store-dir: {value: text}
      lockfile-dir: {value: text}
      modules-dir: {value: text}
      loglevel: {value: text}
      reporter: {value: text}
      workspace-concurrency: {value: text}
      global: {aliases: [g]}
      force: {aliases: [f]}
      recursive: {aliases: [r]}
      workspace-root: {aliases: [w]}
      help: {aliases: [h]}
    commands:
      install:
        aliases: [i]
        operands: [remote...]
        behavior: package_script
        options: &pnpm_save
          save-dev: {aliases: [D, dev]}
          save-prod: {aliases: [P, prod]}
          save-optional: {aliases: [O]}
          save-exact: {aliases: [E]}
      add: {operands: [remote...], options: *pnpm_save}
      update: {aliases: [up], operands: [remote...], options: *pnpm_save}
      upgrade: {operands: [remote...], options: *pnpm_save}
      run: {aliases: [run-script], behavior: package_script}
      test: {aliases: [t, tst], behavior: package_script}
      start: {behavior: package_script}
      create: {}
      exec: &pnpm_exec
        operands: [command]
        options:
          shell-mode: {aliases: [c], effect: uses_shell}
      dlx: *pnpm_exec
      rimraf: {operands: [delete...], traits: [always_recursive]}
      config: {aliases: [c], commands: {set: {}}}
      set: {}

  yarn:
    aliases: [yarnpkg]
    behavior: package_script
    flags: [verbose, ignore-scripts, if-present, frozen-lockfile, immutable, offline, prefer-offline, non-interactive, ignore-engines, json]
    options:
      dir: {aliases: [cwd, C], value: directory}
      registry: {value: url}
      dry-run: {effect: dry_run}
      filter: {aliases: [F], value: text}
      cache-folder: {value: text}
      modules-folder: {value: text}
      network-timeout: {value: text}
      mutex: {value: text}
      use-yarnrc: {value: text}
      global: {aliases: [g]}
      force: {aliases: [f]}
      recursive: {aliases: [r]}
      silent: {aliases: [s]}
      help: {aliases: [h]}
    commands:
      install: {aliases: [i], behavior: package_script}
      add: &yarn_add
        operands: [remote...]
        options:
          dry-run: {} # Yarn has no dry run of these
          mode: {value: text}
          dev: {aliases: [D]}
          peer: {aliases: [P]}
          optional: {aliases: [O]}
          exact: {aliases: [E]}
          tilde: {aliases: [T]}
          ignore-workspace-root-check: {aliases: [W]}
      up: *yarn_add
      upgrade: *yarn_add
      global: {commands: {add: *yarn_add, upgrade: *yarn_add}}
      run: {behavior: package_script}
      test: {behavior: package_script}
      start: {behavior: package_script}
      create: {}
      exec: {operands: [command]}
      dlx:
        operands: [command]
        options:
          package: {aliases: [p], value: text}
          quiet: {aliases: [q]}
      rimraf: {operands: [delete...], traits: [always_recursive]}
      config: {commands: {set: {}}}

  bun:
    traits: [options_first]
    behavior: interpreter
    language: javascript
    flags: &bun_flags [watch, hot, smol, silent, if-present, workspaces, no-install, expose-gc, no-warnings]
    options: &bun_options
      eval: {aliases: [e], value: code}
      cwd: {value: directory}
      require: {aliases: [r, preload], value: text}
      import: {value: text}
      loader: {value: text}
      title: {value: text}
      conditions: {value: text}
      env-file: {value: text}
      filter: {aliases: [F], value: text}
      port: {value: text}
      config: {aliases: [c], value: text, optional: true}
      print: {aliases: [p]}
      bun: {aliases: [b]}
      help: {aliases: [h]}
    commands:
      run: {traits: [options_first], behavior: interpreter, language: javascript, flags: *bun_flags, options: *bun_options}
      test: {}
      exec: {operands: [shell]}
      add:
        aliases: [a]
        operands: [remote...]
        flags: &bun_add_flags [save, frozen-lockfile, lockfile-only, ignore-scripts, trust, optional, peer, verbose]
        options: &bun_add_options
          registry: {value: url}
          dry-run: {effect: dry_run}
          cache-dir: {value: text}
          backend: {value: text}
          omit: {value: text}
          linker: {value: text}
          cpu: {value: text}
          os: {value: text}
          global: {aliases: [g]}
          force: {aliases: [f]}
          dev: {aliases: [d, D]}
          exact: {aliases: [E]}
          production: {aliases: [p]}
          yarn: {aliases: ["y"]}
      install: {aliases: [i], operands: [remote...], behavior: package_script, flags: *bun_add_flags, options: *bun_add_options}
      update: {operands: [remote...], flags: *bun_add_flags, options: *bun_add_options}
      create: {aliases: [c]}
      x: &bunx
        operands: [command]
        flags: [bun, no-install, verbose, silent]
        options:
          package: {aliases: [p], value: text}
          help: {aliases: [h]}

  bunx: *bunx
