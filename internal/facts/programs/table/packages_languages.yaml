# The package managers of Go, Rust and Ruby, and the managers of tool versions.
programs:
  go:
    traits: [single_dash]
    options:
      C: {value: directory}
      help: {aliases: [h]}
    commands:
      build:
        flags: &go_build_flags [a, v, x, race, msan, asan, cover, work, trimpath, buildvcs, json, modcacherw]
        options:
          <<: &go_build
            toolexec: {value: shell}
            p: {value: text}
            tags: {value: text}
            ldflags: {value: text}
            gcflags: {value: text}
            asmflags: {value: text}
            buildmode: {value: text}
            covermode: {value: text}
            coverpkg: {value: text}
            mod: {value: text}
            modfile: {value: text}
            overlay: {value: text}
            pgo: {value: text}
            pkgdir: {value: text}
          o: {value: write}
          "n": {effect: dry_run}
      install:
        flags: *go_build_flags
        options:
          <<: *go_build
          "n": {effect: dry_run}
      get:
        flags: [d, t, u, v, x, tool]
        options: *go_build
      # What follows the package goes to the program, so -n may be the program's.
      run:
        flags: *go_build_flags
        options:
          <<: *go_build
          exec: {value: shell}
      test:
        flags: *go_build_flags
        options:
          <<: *go_build
          exec: {value: shell}
          o: {value: write}
          coverprofile: {value: write}
          cpuprofile: {value: write}
          memprofile: {value: write}
          run: {value: text}
          skip: {value: text}
          bench: {value: text}
          benchtime: {value: text}
          count: {value: text}
          cpu: {value: text}
          fuzz: {value: text}
          fuzztime: {value: text}
          parallel: {value: text}
          timeout: {value: text}
          shuffle: {value: text}
          c: {}
          short: {}
          failfast: {}
          benchmem: {}
      fmt:
        operands: [edit...]
        default_operand: .
        traits: [always_recursive]
        flags: [x]
        options:
          "n": {effect: dry_run}
          mod: {value: text}
      mod: {commands: {download: {flags: [x, json]}, tidy: {flags: [e, v, x]}}}
      env: {flags: [json, u, w]}

  cargo:
    flags: [locked, offline, frozen]
    options:
      manifest-path: {value: text}
      package: {aliases: [p], value: text}
      config: {value: text}
      color: {value: text}
      Z: {value: text}
      registry: {value: text}
      C: {value: directory}
      dry-run: {effect: dry_run}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
      # These are here because "cargo +nightly install" names no subcommand first.
      git: {value: url}
      index: {value: url}
    commands:
      add:
        flags: [dev, build, optional, default-features]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          features: {aliases: [F], value: text}
          rename: {value: text}
          path: {value: text}
          branch: {value: text}
          tag: {value: text}
          rev: {value: text}
          target: {value: text}
      install:
        flags: [list, debug, bins, examples, all-features, no-default-features, no-track]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          version: {aliases: [vers], value: text}
          branch: {value: text}
          tag: {value: text}
          rev: {value: text}
          path: {value: text}
          root: {value: text}
          features: {aliases: [F], value: text}
          jobs: {aliases: [j], value: text}
          profile: {value: text}
          target-dir: {value: text}
          bin: {value: text}
          example: {value: text}
          target: {value: text}
          force: {aliases: [f]}
      binstall:
        flags: [force]
        options:
          pkg-url: {value: url}
          version: {value: text}
          targets: {value: text}
          root: {value: text}
          install-path: {value: text}
          strategies: {value: text}
          no-confirm: {aliases: ["y"]}
      fmt:
        operands: [edit...]
        default_operand: .
        traits: [always_recursive]
        commands: {} # so that rustfmt's options are read after "--"
        flags: [all]
        options:
          check: {effect: writes_nothing}
          message-format: {value: text}
          edition: {value: text}
          emit: {value: text}
          config-path: {value: text}

  gem:
    options:
      config-file: {value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [V]}
      help: {aliases: [h]}
    commands:
      install:
        aliases: [i, ins, inst, insta, instal]
        flags: &gem_flags [user-install, prerelease, pre, conservative, clear-sources, ignore-dependencies]
        options: &gem_options
          source: {aliases: [s], value: url}
          explain: {effect: dry_run}
          version: {aliases: [v], value: text}
          platform: {value: text}
          install-dir: {aliases: [i], value: text}
          bindir: {aliases: ["n"], value: text}
          trust-policy: {aliases: [P], value: text}
          without: {value: text}
          file: {aliases: [g], value: text, optional: true}
          force: {aliases: [f]}
          no-document: {aliases: ["N"]}
          local: {aliases: [l]}
          remote: {aliases: [r]}
      update: {flags: *gem_flags, options: *gem_options}
      exec:
        operands: [command]
        flags: [conservative, prerelease]
        options:
          version: {aliases: [v], value: text}
          gem: {aliases: [g], value: text}

  bundle:
    aliases: [bundler]
    commands:
      exec:
        operands: [command]
        flags: [keep-file-descriptors]
        options:
          gemfile: {value: text}
      add:
        flags: [skip-install, optimistic, strict, quiet]
        options:
          source: {aliases: [s], value: url}
          git: {value: remote}
          version: {aliases: [v], value: text}
          group: {aliases: [g], value: text}
          require: {aliases: [r], value: text}
          path: {value: text}
          github: {value: text}
          branch: {value: text}
          ref: {value: text}
          glob: {value: text}

  mise:
    options:
      cd: {aliases: [C], value: directory}
      env: {aliases: [E], value: text}
      jobs: {aliases: [j], value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      "yes": {aliases: ["y"]}
      raw: {}
      help: {aliases: [h]}
    commands:
      exec: &mise_exec
        operands: [text..., command]
        options:
          command: {aliases: [c], value: shell}
      x: *mise_exec
      use: &mise_use
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          global: {aliases: [g]}
          force: {aliases: [f]}
      install: {<<: *mise_use, aliases: [i]}

  asdf:
    aliases: [rbenv, pyenv]
    commands:
      exec: {operands: [command]}

  hatch:
    aliases: [devbox]
    commands:
      run: {operands: [command]}
