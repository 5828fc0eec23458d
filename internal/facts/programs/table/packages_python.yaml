# The package managers of Python, and their runners.
programs:
  pip:
    flags: [isolated, require-virtualenv, no-input, no-cache-dir, no-color, disable-pip-version-check]
    options:
      proxy: {value: url}
      python: {value: text}
      retries: {value: text}
      timeout: {value: text}
      exists-action: {value: text}
      trusted-host: {value: text}
      cert: {value: text}
      client-cert: {value: text}
      cache-dir: {value: text}
      keyring-provider: {value: text}
      use-feature: {value: text}
      use-deprecated: {value: text}
      log: {value: write}
      verbose: {aliases: [v]}
      quiet: {aliases: [q]}
      help: {aliases: [h]}
    commands:
      install:
        operands: [remote...]
        flags: [user, pre, no-deps, no-index, force-reinstall, no-build-isolation, break-system-packages, require-hashes, prefer-binary,
          no-warn-script-location]
        options:
          <<: &pip_sources
            requirement: {aliases: [r], value: read}
            constraint: {aliases: [c], value: read}
            requirements-from-script: {value: read}
            find-links: {aliases: [f], value: remote}
            index-url: {aliases: [i], value: url}
            extra-index-url: {value: url}
            no-binary: {value: text}
            only-binary: {value: text}
            progress-bar: {value: text}
            src: {value: text}
            group: {value: text}
          editable: {aliases: [e], value: remote}
          dry-run: {effect: dry_run}
          target: {aliases: [t], value: text}
          root: {value: text}
          prefix: {value: text}
          platform: {value: text}
          python-version: {value: text}
          implementation: {value: text}
          abi: {value: text}
          upgrade-strategy: {value: text}
          config-settings: {aliases: [C], value: text}
          root-user-action: {value: text}
          report: {value: text}
          upgrade: {aliases: [U]}
          ignore-installed: {aliases: [I]}
      download:
        operands: [remote...]
        flags: [pre, no-deps, no-index]
        options:
          <<: *pip_sources
          dest: {aliases: [d], value: text}
          platform: {value: text}
          python-version: {value: text}
          implementation: {value: text}
          abi: {value: text}
      wheel:
        operands: [remote...]
        flags: [pre, no-deps, no-index]
        options:
          <<: *pip_sources
          editable: {aliases: [e], value: remote}
          wheel-dir: {aliases: [w], value: text}
      config: {flags: [global, user, site], commands: {set: {}}}

  uv:
    flags: [offline, no-progress, no-config, managed-python]
    options: &uv_global
      directory: {value: directory}
      project: {value: text}
      config-file: {value: text}
      cache-dir: {value: text}
      color: {value: text}
      allow-insecure-host: {value: text}
      no-cache: {aliases: ["n"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run:
        operands: [command]
        flags: [all-extras, all-groups, all-packages, no-dev, only-dev, exact, isolated, active, no-sync, locked, frozen, no-project]
        options:
          <<: &uv_resolver
            index-url: {aliases: [i], value: url}
            extra-index-url: {value: url}
            index: {value: remote}
            default-index: {value: remote}
            find-links: {aliases: [f], value: remote}
            python: {aliases: [p], value: text}
            index-strategy: {value: text}
            keyring-provider: {value: text}
            upgrade-package: {aliases: [P], value: text}
            reinstall-package: {value: text}
            refresh-package: {value: text}
            resolution: {value: text}
            prerelease: {value: text}
            exclude-newer: {value: text}
            link-mode: {value: text}
            config-setting: {aliases: [C], value: text}
            upgrade: {aliases: [U]}
            no-index: {}
            reinstall: {}
            refresh: {}
            compile-bytecode: {}
            no-build-isolation: {}
          with: {aliases: [w], value: remote}
          with-editable: {value: remote}
          with-requirements: {value: read}
          group: {value: text}
          no-group: {value: text}
          only-group: {value: text}
          extra: {value: text}
          no-extra: {value: text}
          package: {value: text}
          env-file: {value: text}
          python-platform: {value: text}
          module: {aliases: [m]}
          script: {aliases: [s]}
      add:
        operands: [remote...]
        flags: [dev, editable, raw, no-sync, locked, frozen, active, workspace]
        options:
          <<: *uv_resolver
          requirements: {aliases: [r], value: read}
          constraints: {aliases: [c], value: read}
          marker: {aliases: [m], value: text}
          optional: {value: text}
          group: {value: text}
          bounds: {value: text}
          rev: {value: text}
          tag: {value: text}
          branch: {value: text}
          extra: {value: text}
          package: {value: text}
          script: {value: text}
      sync:
        flags: [all-extras, all-groups, all-packages, no-dev, inexact, locked, frozen]
        options:
          <<: *uv_resolver
          dry-run: {effect: dry_run}
          extra: {value: text}
          group: {value: text}
          package: {value: text}
      lock: {options: *uv_resolver}
      pip:
        commands:
          install:
            operands: [remote...]
            flags: [all-extras, no-deps, require-hashes, system, break-system-packages, exact, strict]
            options:
              <<: *uv_resolver
              requirements: {aliases: [r, requirement], value: read}
              constraints: {aliases: [c, constraint], value: read}
              overrides: {value: read}
              editable: {aliases: [e], value: remote}
              dry-run: {effect: dry_run}
              extra: {value: text}
              group: {value: text}
              target: {aliases: [t], value: text}
              prefix: {value: text}
              no-binary: {value: text}
              only-binary: {value: text}
              python-version: {value: text}
              python-platform: {value: text}
              torch-backend: {value: text}
          sync:
            operands: [read...]
            flags: [system]
            options:
              <<: *uv_resolver
              dry-run: {effect: dry_run}
      tool:
        commands:
          install:
            operands: [remote...]
            flags: [force]
            options:
              <<: *uv_resolver
              from: {value: remote}
              with: {aliases: [w], value: remote}
              with-editable: {value: remote}
              with-executables-from: {value: remote}
              with-requirements: {value: read}
              constraints: {aliases: [c], value: read}
              overrides: {value: read}
              editable: {aliases: [e]}
          upgrade: {flags: [all], options: *uv_resolver}
          run:
            operands: [command]
            flags: [isolated]
            options: &uv_tool_run
              <<: *uv_resolver
              from: {value: remote}
              with: {aliases: [w], value: remote}
              with-editable: {value: remote}
              with-requirements: {value: read}
              constraints: {aliases: [c], value: read}
              overrides: {value: read}
              env-file: {value: text}
              python-platform: {value: text}

  uvx:
    operands: [command]
    flags: [isolated, offline, no-progress, no-config]
    options:
      <<: [*uv_global, *uv_tool_run]

  pipx:
    flags: [global]
    options:
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      install:
        operands: [remote...]
        flags: [include-deps]
        options:
          <<: &pipx_pip
            index-url: {aliases: [i], value: url}
            pip-args: {value: text}
            editable: {aliases: [e]}
            system-site-packages: {}
          preinstall: {value: remote}
          python: {value: text}
          suffix: {value: text}
          force: {aliases: [f]}
      inject:
        operands: [text, remote...]
        flags: [include-apps, include-deps]
        options:
          <<: *pipx_pip
          requirement: {aliases: [r], value: read}
          force: {aliases: [f]}
      upgrade: {options: *pipx_pip}
      run:
        operands: [command]
        flags: [no-cache, path]
        options:
          <<: *pipx_pip
          spec: {value: remote}
          with: {value: remote}
          python: {value: text}

  poetry:
    flags: [ansi, no-ansi, no-plugins, no-cache]
    options:
      directory: {aliases: [C], value: directory}
      project: {aliases: [P], value: text}
      no-interaction: {aliases: ["n"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run: {operands: [command]}
      add: &poetry_add
        operands: [remote...]
        flags: [allow-prereleases, lock]
        options:
          dry-run: {effect: dry_run}
          group: {aliases: [G], value: text}
          extras: {aliases: [E], value: text}
          python: {value: text}
          platform: {value: text}
          markers: {value: text}
          source: {value: text}
          dev: {aliases: [D]}
          editable: {aliases: [e]}
      self: {commands: {add: *poetry_add}}

  pdm:
    options:
      project: {aliases: [p], value: text}
      global: {aliases: [g]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run: {operands: [command]}
      add:
        operands: [remote...]
        flags: [no-sync, no-self]
        options:
          editable: {aliases: [e], value: remote}
          dry-run: {effect: dry_run}
          group: {aliases: [G], value: text}
          lockfile: {aliases: [L], value: text}
          venv: {value: text}
          skip: {aliases: [k], value: text}
          dev: {aliases: [d]}
          unconstrained: {aliases: [u]}
      install: &pdm_install
        options:
          dry-run: {effect: dry_run}
      sync: *pdm_install

  pipenv:
    options:
      pypi-mirror: {value: url}
      python: {value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run: {operands: [command]}
      install: &pipenv_install
        operands: [remote...]
        flags: [system, deploy, pre, skip-lock, ignore-pipfile]
        options:
          requirements: {aliases: [r], value: read}
          editable: {aliases: [e], value: remote}
          index: {aliases: [i], value: remote}
          categories: {value: text}
          extra-pip-args: {value: text}
          dev: {aliases: [d]}
      update: *pipenv_install
      upgrade: *pipenv_install
      sync: {}

  rye:
    commands:
      run: {operands: [command]}
      add: &rye_add
        operands: [remote...]
        options:
          git: {value: remote}
          url: {value: remote}
          path: {value: text}
          tag: {value: text}
          rev: {value: text}
          branch: {value: text}
          features: {value: text}
          optional: {value: text}
          dev: {aliases: [d]}
      install: *rye_add

  conda:
    aliases: [mamba, micromamba]
    flags: [json, offline]
    options:
      name: {aliases: ["n"], value: text}
      prefix: {aliases: [p], value: text}
      root-prefix: {aliases: [r], value: text}
      "yes": {aliases: ["y"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run:
        operands: [command]
        flags: [no-capture-output, live-stream]
        options:
          cwd: {value: directory}
      install: &conda_install
        operands: [remote...]
        flags: [override-channels, strict-channel-priority, no-deps, force-reinstall]
        options:
          channel: {aliases: [c], value: remote}
          file: {value: read}
          dry-run: {effect: dry_run}
          solver: {value: text}
          clone: {value: text}
          revision: {value: text}
          f: {value: text, optional: true} # a file to micromamba, and force to conda
      create: *conda_install
      update: *conda_install
      upgrade: *conda_install
      env:
        commands:
          create: &conda_env
            options:
              file: {aliases: [f], value: read}
              dry-run: {effect: dry_run}
          update: *conda_env

  pixi:
    options:
      manifest-path: {value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      run:
        operands: [command]
        options:
          environment: {aliases: [e], value: text}
      add:
        operands: [remote...]
        flags: [pypi]
        options:
          feature: {aliases: [f], value: text}
          platform: {aliases: [p], value: text}
      global:
        commands:
          install:
            operands: [remote...]
            options:
              channel: {aliases: [c], value: remote}
              environment: {aliases: [e], value: text}
              expose: {value: text}
              with: {value: text}
