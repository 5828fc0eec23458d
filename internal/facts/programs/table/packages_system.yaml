# The package managers of operating systems.
programs:
  apt:
    aliases: [apt-get]
    flags: [no-install-recommends, install-suggests, reinstall, only-upgrade, allow-downgrades, allow-unauthenticated, purge]
    options:
      simulate: {aliases: [s, dry-run, just-print, no-act, recon], effect: dry_run}
      option: {aliases: [o], value: text}
      config-file: {aliases: [c], value: text}
      target-release: {aliases: [t, default-release], value: text}
      host-architecture: {aliases: [a], value: text}
      with-source: {value: text}
      "yes": {aliases: ["y", assume-yes]}
      quiet: {aliases: [q]}
      fix-broken: {aliases: [f]}
      fix-missing: {aliases: [m]}
      download-only: {aliases: [d]}
      help: {aliases: [h]}
    commands: {install: {}, reinstall: {}, upgrade: {}, full-upgrade: {}, dist-upgrade: {}, satisfy: {}, build-dep: {}}

  dnf:
    aliases: [yum, microdnf]
    flags: [nogpgcheck, allowerasing, best, refresh, skip-broken]
    options:
      assumeno: {effect: dry_run}
      config: {aliases: [c], value: text}
      repo: {aliases: [repoid], value: text}
      enablerepo: {value: text}
      disablerepo: {value: text}
      repofrompath: {value: text}
      setopt: {value: text}
      installroot: {value: text}
      releasever: {value: text}
      exclude: {aliases: [x], value: text}
      assumeyes: {aliases: ["y"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      install: {aliases: [in], operands: [remote...]}
      reinstall: &dnf_install {operands: [remote...]}
      localinstall: *dnf_install
      upgrade: *dnf_install
      update: *dnf_install
      downgrade: *dnf_install
      groupinstall: {}
      group: {commands: {install: {}}}

  apk:
    flags: [no-cache, allow-untrusted, no-progress]
    options:
      repository: {aliases: [X], value: remote}
      simulate: {aliases: [s], effect: dry_run}
      root: {aliases: [p], value: text}
      arch: {value: text}
      cache-dir: {value: text}
      repositories-file: {value: text}
      update-cache: {aliases: [U]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      add:
        options:
          virtual: {aliases: [t], value: text}
          upgrade: {aliases: [u]}
      upgrade: {}

  # The meaning of a letter depends on the operation, so only those that keep theirs have a long name here.
  pacman:
    operands: [remote...]
    flags: [noconfirm, needed, asdeps, s, i, l, g, c, u, "y", w, search, info, list, groups, clean]
    options:
      print: {aliases: [p], effect: dry_run}
      config: {value: text}
      root: {aliases: [r], value: text}
      dbpath: {aliases: [b], value: text}
      cachedir: {value: text}
      arch: {value: text}
      ignore: {value: text}
      overwrite: {value: text}
      assume-installed: {value: text}
      sync: {aliases: [S]}
      upgrade: {aliases: [U]}
      remove: {aliases: [R]}
      query: {aliases: [Q]}
      quiet: {aliases: [q]}
      help: {aliases: [h]}

  zypper:
    flags: [no-gpg-checks, gpg-auto-import-keys, no-refresh]
    options:
      plus-repo: {aliases: [p], value: remote}
      config: {aliases: [c], value: text}
      root: {aliases: [R], value: text}
      non-interactive: {aliases: ["n"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      help: {aliases: [h]}
    commands:
      install:
        aliases: [in]
        operands: [remote...]
        options: &zypper_install
          dry-run: {aliases: [D], effect: dry_run}
          repo: {aliases: [r], value: text}
          from: {value: text}
          type: {aliases: [t], value: text}
          no-confirm: {aliases: ["y"]}
          force: {aliases: [f]}
          auto-agree-with-licenses: {aliases: [l]}
          no-recommends: {}
      update: {aliases: [up], options: *zypper_install}

  brew:
    options:
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      debug: {aliases: [d]}
      help: {aliases: [h]}
    commands:
      install: &brew_install
        operands: [remote...]
        flags: [cask, formula, HEAD, overwrite]
        options:
          dry-run: {aliases: ["n"], effect: dry_run}
          force: {aliases: [f]}
          build-from-source: {aliases: [s]}
      reinstall: *brew_install
      upgrade: *brew_install
      tap: {operands: [text, remote]}

  snap:
    options:
      help: {aliases: [h]}
    commands:
      install: &snap_install
        flags: [classic, dangerous, devmode, edge, beta, candidate, stable]
        options:
          channel: {value: text}
          revision: {value: text}
          name: {value: text}
      refresh: *snap_install

  winget:
    commands:
      install: &winget_install
        flags: [force, accept-package-agreements, accept-source-agreements, disable-interactivity]
        options:
          query: {aliases: [q], value: text}
          id: {value: text}
          name: {value: text}
          moniker: {value: text}
          version: {aliases: [v], value: text}
          source: {aliases: [s], value: text}
          manifest: {aliases: [m], value: text}
          scope: {value: text}
          architecture: {aliases: [a], value: text}
          location: {aliases: [l], value: text}
          override: {value: text}
          custom: {value: text}
          exact: {aliases: [e]}
          silent: {aliases: [h]}
          interactive: {aliases: [i]}
      add: *winget_install
      upgrade: *winget_install
      update: *winget_install
      import: {}

  choco:
    flags: [no-progress, pre]
    options:
      noop: {aliases: [whatif, what-if], effect: dry_run}
      "yes": {aliases: ["y", confirm]}
      force: {aliases: [f]}
      limit-output: {aliases: [r]}
      help: {aliases: [h]}
    commands:
      install: &choco_install
        options:
          source: {aliases: [s], value: remote}
          version: {value: text}
          params: {aliases: [package-parameters], value: text}
          install-arguments: {aliases: [ia], value: text}
          user: {aliases: [u], value: text}
          password: {aliases: [p], value: text}
      upgrade: *choco_install
