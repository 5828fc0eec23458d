# Programs that run other commands.
programs:
  sudo:
    operands: [command]
    traits: [abbreviations]
    flags: [E]
    options:
      chdir: {aliases: [D], value: directory}
      edit: {aliases: [e], effect: edits_files}
      list: {aliases: [l], effect: dry_run, asked_as: [dry-run]}
      shell: {aliases: [s, login, i], effect: uses_shell}

      chroot: {aliases: [R], value: text}
      close-from: {aliases: [C], value: text}
      command-timeout: {aliases: [T], value: text}
      group: {aliases: [g], value: text}
      host: {aliases: [h], value: text}
      other-user: {aliases: [U], value: text}
      preserve-env: {value: text, optional: true}
      prompt: {aliases: [p], value: text}
      role: {aliases: [r], value: text}
      type: {aliases: [t], value: text}
      user: {aliases: [u], value: text}

      askpass: {aliases: [A]}
      background: {aliases: [b]}
      bell: {aliases: [B]}
      non-interactive: {aliases: ["n"]}
      preserve-groups: {aliases: [P]}
      remove-timestamp: {aliases: [K]}
      reset-timestamp: {aliases: [k]}
      set-home: {aliases: [H]}
      stdin: {aliases: [S]}
      validate: {aliases: [v]}

  doas:
    aliases: [pkexec, run0]
    operands: [command]
    flags: ["n"]
    options:
      shell: {aliases: [s], effect: uses_shell}
      user: {aliases: [u], value: text}
      C: {value: text}

  su:
    operands: [text..., command]
    traits: [opens_shell]
    options:
      command: {aliases: [c, session-command], value: shell}
      s: {aliases: [shell], value: text}
      group: {aliases: [g], value: text}
      G: {aliases: [supp-group], value: text}
      w: {aliases: [whitelist-environment], value: text}
      preserve-environment: {aliases: [m, p]}
      fast: {aliases: [f]}
      pty: {aliases: [P]}

  runuser:
    operands: [command]
    options:
      command: {aliases: [c], value: shell}
      user: {aliases: [u], value: text}
      group: {aliases: [g], value: text}
      s: {aliases: [shell], value: text}
      whitelist-environment: {aliases: [w], value: text}
      supp-group: {aliases: [G], value: text}
      session-command: {value: text}
      preserve-environment: {aliases: [m, p]}
      fast: {aliases: [f]}
      pty: {aliases: [P]}

  sg:
    operands: [text, command]
    traits: [joins_command]
    options:
      c: {value: shell}

  # -P, -S and --argv0 change which program the words name.
  env:
    operands: [command]
    read_only: true
    traits: [abbreviations]
    flags: [list-signal-handling]
    options:
      chdir: {aliases: [C], value: directory}
      split-string: {aliases: [S], value: text, read_only: false}
      P: {value: text, read_only: false}
      argv0: {aliases: [a], value: text, read_only: false}
      unset: {aliases: [u], value: text}
      block-signal: {value: text, optional: true}
      default-signal: {value: text, optional: true}
      ignore-signal: {value: text, optional: true}
      ignore-environment: {aliases: [i]}
      "null": {aliases: ["0"]}
      debug: {aliases: [v]}

  nohup:
    aliases: [busybox, toybox, unbuffer, chronic, fakeroot, eatmydata, torsocks, cross-env, shx, firejail, numactl, prlimit, entr,
      valgrind, winpty, xcrun]
    operands: [command]

  setsid:
    operands: [command]
    options:
      ctty: {aliases: [c]}
      fork: {aliases: [f]}
      wait: {aliases: [w]}

  setpriv:
    operands: [command]
    flags: [clear-groups, keep-groups, init-groups, reset-env]
    options:
      reuid: {value: text}
      regid: {value: text}
      groups: {value: text}
      inh-caps: {value: text}
      bounding-set: {value: text}
      ambient-caps: {value: text}
      ruid: {value: text}
      euid: {value: text}
      rgid: {value: text}
      egid: {value: text}
      securebits: {value: text}
      pdeathsig: {value: text}
      selinux-label: {value: text}
      apparmor-profile: {value: text}
      dump: {aliases: [d]}
      nnp: {aliases: [no-new-privs]}

  nix:
    commands:
      develop:
        aliases: [shell]
        operands: [command]
        options:
          command: {aliases: [c]}

  arch:
    operands: [command]
    traits: [single_dash]
    options:
      arch: {value: text}

  wsl:
    operands: [command]
    traits: [joins_command, opens_shell, runs_in_linux]
    flags: [unregister]
    options:
      exec: {aliases: [e], effect: skips_shell}
      distribution: {aliases: [d], value: text}
      user: {aliases: [u], value: text}
      cd: {value: text}

  # Options whose value is optional, such as -r, are left out.
  screen:
    operands: [command]
    flags: [X, d, m, D, L, U, q]
    options:
      S: {value: text}
      c: {value: text}
      p: {value: text}

  hyperfine:
    aliases: [concurrently]
    operands: [keystrokes...]
    flags: [show-output, ignore-failure]
    options:
      prepare: {aliases: [p], value: shell}
      setup: {value: shell}
      cleanup: {value: shell}
      conclude: {value: shell}
      reference: {value: shell}
      export-json: {value: write}
      export-csv: {value: write}
      export-markdown: {value: write}
      warmup: {aliases: [w], value: text}
      runs: {aliases: [r], value: text}
      names: {aliases: ["n"], value: text}
      c: {value: text}
      min-runs: {value: text}
      max-runs: {value: text}

  tmux:
    options:
      L: {value: text}
      S: {value: text}
      f: {value: text}
      t: {value: text}
      s: {value: text}
      "n": {value: text}
      c: {value: text}
      x: {value: text}
      "y": {value: text}
    commands:
      send-keys:
        aliases: [send]
        operands: [keystrokes...]
        flags: [l, R]
        options:
          "N": {value: text}
      new-session:
        aliases: [new]
        operands: [command]
        traits: [joins_command]
        flags: [d, A, P]
        options:
          F: {value: text}
          e: {value: text}
      new-window:
        aliases: [neww]
        operands: [command]
        traits: [joins_command]
        flags: [d, a, k, P]
        options:
          F: {value: text}
          e: {value: text}
      split-window:
        aliases: [splitw]
        operands: [command]
        traits: [joins_command]
        flags: [d, h, v, b, f, P]
        options:
          F: {value: text}
          e: {value: text}
          l: {value: text}
          p: {value: text}
      run-shell:
        aliases: [run]
        operands: [shell]
        flags: [b]
        options:
          d: {value: text}

  timeout:
    operands: [text, command]
    read_only: true
    traits: [abbreviations]
    options:
      signal: {aliases: [s], value: text}
      kill-after: {aliases: [k], value: text}
      preserve-status: {aliases: [p]}
      foreground: {aliases: [f]}
      verbose: {aliases: [v]}

  nice:
    operands: [command]
    read_only: true
    traits: [abbreviations, number_options]
    options:
      adjustment: {aliases: ["n"], value: text}

  ionice:
    operands: [command]
    options:
      class: {aliases: [c], value: text}
      classdata: {aliases: ["n"], value: text}
      pid: {aliases: [p], value: text}
      pgid: {aliases: [P], value: text}
      uid: {aliases: [u], value: text}
      ignore: {aliases: [t]}

  stdbuf:
    operands: [command]
    read_only: true
    traits: [abbreviations]
    options:
      input: {aliases: [i], value: text}
      output: {aliases: [o], value: text}
      error: {aliases: [e], value: text}

  time:
    operands: [command]
    read_only: true
    traits: [abbreviations]
    flags: [l]
    options:
      output: {aliases: [o], value: write}
      format: {aliases: [f], value: text}
      append: {aliases: [a]}
      portability: {aliases: [p]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}

  chrt: {aliases: [gosu, su-exec, setarch, faketime], operands: [text, command]}

  # -c takes no value: it says how to read the first operand.
  taskset:
    operands: [text, command]
    options:
      all-tasks: {aliases: [a]}
      pid: {aliases: [p]}
      cpu-list: {aliases: [c]}

  chroot:
    operands: [text, command]
    traits: [opens_shell]
    flags: [skip-chdir]
    options:
      userspec: {value: text}
      groups: {value: text}

  flock:
    operands: [text, command]
    flags: [verbose]
    options:
      command: {aliases: [c], value: shell}
      timeout: {aliases: [wait, w], value: text}
      conflict-exit-code: {aliases: [E], value: text}
      nonblock: {aliases: [nb, "n"]}
      exclusive: {aliases: [x, e]}
      shared: {aliases: [s]}
      unlock: {aliases: [u]}
      close: {aliases: [o]}
      no-fork: {aliases: [F]}

  script:
    operands: [write, command]
    flags: [force]
    options:
      command: {aliases: [c], value: shell}
      log-in: {aliases: [I], value: write}
      log-out: {aliases: [O], value: write}
      log-io: {aliases: [B], value: write}
      log-timing: {value: write}
      t: {aliases: [timing], value: text, optional: true}
      logging-format: {aliases: [m], value: text}
      echo: {aliases: [E], value: text}
      output-limit: {aliases: [o], value: text}
      append: {aliases: [a]}
      return: {aliases: [e]}
      flush: {aliases: [f]}
      quiet: {aliases: [q]}

  watch:
    operands: [command]
    traits: [joins_command]
    options:
      exec: {aliases: [x], effect: skips_shell}
      interval: {aliases: ["n"], value: text}
      differences: {aliases: [d], value: text, optional: true}
      equexit: {aliases: [q], value: text}
      beep: {aliases: [b]}
      color: {aliases: [c]}
      errexit: {aliases: [e]}
      chgexit: {aliases: [g]}
      precise: {aliases: [p]}
      no-title: {aliases: [t]}
      no-wrap: {aliases: [w]}

  # Letters that repeat, as in -ff and -tt, are read as clusters.
  strace:
    operands: [command]
    flags: [C, t, T, r, v, q, x, "y", z, Z, k, D]
    options:
      output: {aliases: [o], value: write}
      e: {value: text}
      p: {value: text}
      s: {value: text}
      u: {value: text}
      E: {value: text}
      P: {value: text}
      a: {value: text}
      I: {value: text}
      O: {value: text}
      X: {value: text}
      follow-forks: {aliases: [f]}
      summary-only: {aliases: [c]}

  ltrace:
    operands: [command]
    flags: [f, c, C, S, t, T, r, i]
    options:
      output: {aliases: [o], value: write}
      e: {value: text}
      p: {value: text}
      s: {value: text}
      u: {value: text}
      a: {value: text}
      l: {value: text}
      x: {value: text}
      "n": {value: text}

  caffeinate:
    operands: [command]
    flags: [d, i, m, s, u]
    options:
      t: {value: text}
      w: {value: text}

  # Only the long forms of the namespaces take a file.
  unshare:
    operands: [command]
    traits: [opens_shell]
    flags: [m, u, i, "n", p, U, C, T, map-auto, keep-caps]
    options:
      wd: {aliases: [w], value: directory}

      boottime: {value: text}
      cgroup: {value: text, optional: true}
      ipc: {value: text, optional: true}
      kill-child: {value: text, optional: true}
      map-group: {value: text}
      map-groups: {value: text}
      map-user: {value: text}
      map-users: {value: text}
      monotonic: {value: text}
      mount: {value: text, optional: true}
      mount-proc: {value: text, optional: true}
      net: {value: text, optional: true}
      pid: {value: text, optional: true}
      propagation: {value: text}
      root: {aliases: [R], value: text}
      setgid: {aliases: [G], value: text}
      setgroups: {value: text}
      setuid: {aliases: [S], value: text}
      time: {value: text, optional: true}
      user: {value: text, optional: true}
      uts: {value: text, optional: true}

      fork: {aliases: [f]}
      map-current-user: {aliases: [c]}
      map-root-user: {aliases: [r]}

  nsenter:
    operands: [command]
    traits: [opens_shell]
    flags: [preserve-credentials]
    options:
      target: {aliases: [t], value: text}
      mount: {aliases: [m], value: text, optional: true}
      uts: {aliases: [u], value: text, optional: true}
      ipc: {aliases: [i], value: text, optional: true}
      net: {aliases: ["n"], value: text, optional: true}
      pid: {aliases: [p], value: text, optional: true}
      cgroup: {aliases: [C], value: text, optional: true}
      user: {aliases: [U], value: text, optional: true}
      time: {aliases: [T], value: text, optional: true}
      setuid: {aliases: [S], value: text}
      setgid: {aliases: [G], value: text}
      root: {aliases: [r], value: text, optional: true}
      wd: {aliases: [w], value: text, optional: true}
      wdns: {aliases: [W], value: text}
      all: {aliases: [a]}
      no-fork: {aliases: [F]}
      follow-context: {aliases: [Z]}

  systemd-run:
    operands: [command]
    flags: [user, system, scope, wait]
    options:
      working-directory: {value: directory}
      unit: {aliases: [u], value: text}
      property: {aliases: [p], value: text}
      setenv: {aliases: [E], value: text}
      uid: {value: text}
      gid: {value: text}
      description: {value: text}
      slice: {value: text}
      on-active: {value: text}
      on-calendar: {value: text}
      pty: {aliases: [t]}
      pipe: {aliases: [P]}
      quiet: {aliases: [q]}
      collect: {aliases: [G]}
      same-dir: {aliases: [d]}

  proxychains:
    operands: [command]
    flags: [q]
    options:
      f: {value: text}

  sshpass:
    operands: [command]
    flags: [v]
    options:
      p: {value: text}
      f: {value: text}
      d: {value: text}
      P: {value: text}
      e: {value: text, optional: true}

  xvfb-run:
    operands: [command]
    options:
      server-args: {aliases: [s], value: text}
      server-num: {aliases: ["n"], value: text}
      error-file: {aliases: [e], value: text}
      auth-file: {aliases: [f], value: text}
      auto-servernum: {aliases: [a]}
      listen-tcp: {aliases: [l]}

  dotenv:
    operands: [command]
    options:
      e: {value: text}
      c: {value: text}
      v: {value: text}

  at:
    aliases: [batch]
    operands: [text..., command]
    traits: [opens_shell]
    options:
      f: {value: text}
      q: {value: text}
      t: {value: text}

  direnv:
    commands:
      exec: {operands: [text, command]}

  nix-shell:
    options:
      run: {aliases: [command], value: shell}

  xargs:
    read_only: true
    traits: [abbreviations, options_first]
    behavior: xargs
    flags: [show-limits]
    options:
      arg-file: {aliases: [a], value: read}
      process-slot-var: {value: text, read_only: false}
      open-tty: {aliases: [o], read_only: false}
      interactive: {aliases: [p], read_only: false}
      delimiter: {aliases: [d], value: text}
      E: {value: text}
      eof: {aliases: [e], value: text, optional: true}
      I: {aliases: [J], value: text}
      replace: {aliases: [i], value: text, optional: true}
      L: {value: text}
      max-lines: {aliases: [l], value: text, optional: true}
      max-args: {aliases: ["n"], value: text}
      max-procs: {aliases: [P], value: text}
      max-chars: {aliases: [s], value: text}
      R: {value: text}
      S: {value: text}
      "null": {aliases: ["0"]}
      no-run-if-empty: {aliases: [r]}
      verbose: {aliases: [t]}
      exit: {aliases: [x]}

  parallel:
    traits: [options_first]
    behavior: parallel
    flags: [bar, eta, progress, tag, line-buffer, will-cite, no-notice, pipe, X, m]
    options:
      arg-file: {aliases: [a], value: read}
      dry-run: {aliases: [dryrun], effect: dry_run}
      joblog: {value: write}
      results: {value: write}
      workdir: {aliases: [wd], value: directory}

      block: {value: text}
      colsep: {aliases: [C], value: text}
      delay: {value: text}
      delimiter: {aliases: [d], value: text}
      env: {value: text}
      halt: {value: text}
      header: {value: text}
      I: {value: text}
      jobs: {aliases: [j, P], value: text}
      L: {value: text}
      max-args: {aliases: ["n"], value: text}
      "N": {value: text}
      nice: {value: text}
      retries: {value: text}
      sshlogin: {aliases: [S], value: text}
      tagstring: {value: text}
      timeout: {value: text}
      tmpdir: {value: text}

      keep-order: {aliases: [k]}
      no-run-if-empty: {aliases: [r]}
      "null": {aliases: ["0"]}
      quote: {aliases: [q]}
      ungroup: {aliases: [u]}
      verbose: {aliases: [t]}
