# Programs that run other commands.
programs:
  sudo:
    operands: [command]
    traits: [abbreviations]
    flags: [E]
    options:
      user: {aliases: [u], value: text}
      group: {aliases: [g], value: text}
      host: {aliases: [h], value: text}
      prompt: {aliases: [p], value: text}
      role: {aliases: [r], value: text}
      type: {aliases: [t], value: text}
      other-user: {aliases: [U], value: text}
      close-from: {aliases: [C], value: text}
      chdir: {aliases: [D], value: directory}
      chroot: {aliases: [R], value: text}
      command-timeout: {aliases: [T], value: text}
      shell: {aliases: [s, login, i], effect: uses_shell}
      edit: {aliases: [e], effect: edits_files}
      preserve-env: {value: text, optional: true}
      list: {aliases: [l], effect: dry_run, asked_as: [dry-run]}

  doas:
    aliases: [pkexec, run0]
    operands: [command]
    options:
      user: {aliases: [u], value: text}
      C: {value: text}
      shell: {aliases: [s], effect: uses_shell}

  su:
    operands: [text..., command]
    traits: [opens_shell]
    options:
      command: {aliases: [c, session-command], value: shell}
      s: {value: text}
      group: {aliases: [g], value: text}
      G: {value: text}
      w: {value: text}

  runuser:
    operands: [command]
    options:
      command: {aliases: [c], value: shell}
      user: {aliases: [u], value: text}
      group: {aliases: [g], value: text}
      s: {value: text}

  sg:
    operands: [text, command]
    traits: [joins_command]
    options:
      c: {value: shell}

  env:
    operands: [command]
    traits: [abbreviations]
    options:
      unset: {aliases: [u], value: text}
      chdir: {aliases: [C], value: directory}
      split-string: {aliases: [S], value: text}
      P: {value: text}
      argv0: {aliases: [a], value: text}
      ignore-environment: {aliases: [i]}

  nohup:
    aliases: [setsid, busybox, toybox, unbuffer, chronic, fakeroot, eatmydata, torsocks, cross-env, shx, firejail, numactl, prlimit, entr, valgrind, winpty, xcrun]
    operands: [command]

  setpriv:
    operands: [command]
    options:
      reuid: {value: text}
      regid: {value: text}
      groups: {value: text}
      inh-caps: {value: text}
      bounding-set: {value: text}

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
    options:
      distribution: {aliases: [d], value: text}
      user: {aliases: [u], value: text}
      cd: {value: text}

  screen:
    operands: [command]
    flags: [X]
    options:
      S: {value: text}
      c: {value: text}
      p: {value: text}

  hyperfine:
    aliases: [concurrently]
    operands: [keystrokes...]
    options:
      prepare: {aliases: [p], value: shell}
      setup: {value: shell}
      cleanup: {value: shell}
      warmup: {aliases: [w], value: text}
      runs: {aliases: [r], value: text}
      names: {aliases: ["n"], value: text}
      c: {value: text}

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
      send-keys: {aliases: [send], operands: [keystrokes...]}
      new-session: {aliases: [new], operands: [command], traits: [joins_command]}
      new-window: {aliases: [neww], operands: [command], traits: [joins_command]}
      split-window: {aliases: [splitw], operands: [command], traits: [joins_command]}
      run-shell: {aliases: [run], operands: [shell]}

  timeout:
    operands: [text, command]
    traits: [abbreviations]
    options:
      signal: {aliases: [s], value: text}
      kill-after: {aliases: [k], value: text}

  nice:
    operands: [command]
    traits: [abbreviations]
    options:
      adjustment: {aliases: ["n"], value: text}

  ionice:
    operands: [command]
    options:
      class: {aliases: [c], value: text}
      classdata: {aliases: ["n"], value: text}
      pid: {aliases: [p], value: text}

  stdbuf:
    operands: [command]
    traits: [abbreviations]
    options:
      input: {aliases: [i], value: text}
      output: {aliases: [o], value: text}
      error: {aliases: [e], value: text}

  time:
    operands: [command]
    traits: [abbreviations]
    options:
      format: {aliases: [f], value: text}
      output: {aliases: [o], value: write}

  chrt: {aliases: [taskset, gosu, su-exec, setarch, faketime], operands: [text, command]}

  chroot:
    operands: [text, command]
    traits: [opens_shell]
    options:
      userspec: {value: text}
      groups: {value: text}

  flock:
    operands: [text, command]
    options:
      command: {aliases: [c], value: shell}
      timeout: {aliases: [wait, w], value: text}
      conflict-exit-code: {aliases: [E], value: text}

  script:
    operands: [write, command]
    options:
      command: {aliases: [c], value: shell}
      t: {value: text, optional: true}

  watch:
    operands: [command]
    traits: [joins_command]
    options:
      interval: {aliases: ["n"], value: text}
      differences: {aliases: [d], value: text, optional: true}
      exec: {aliases: [x], effect: skips_shell}
      equexit: {aliases: [q], value: text}

  strace:
    aliases: [ltrace]
    operands: [command]
    options:
      output: {aliases: [o], value: write}
      e: {value: text}
      p: {value: text}
      s: {value: text}
      u: {value: text}
      E: {value: text}
      P: {value: text}
      a: {value: text}

  caffeinate:
    operands: [command]
    options:
      t: {value: text}
      w: {value: text}

  unshare:
    aliases: [nsenter]
    operands: [command]
    traits: [opens_shell]
    options:
      target: {aliases: [t], value: text}
      setuid: {aliases: [S], value: text}
      setgid: {aliases: [G], value: text}

  systemd-run:
    operands: [command]
    options:
      unit: {aliases: [u], value: text}
      property: {aliases: [p], value: text}
      setenv: {aliases: [E], value: text}
      uid: {value: text}
      gid: {value: text}
      working-directory: {value: directory}

  proxychains:
    operands: [command]
    options:
      f: {value: text}

  sshpass:
    operands: [command]
    options:
      p: {value: text}
      f: {value: text}
      d: {value: text}
      P: {value: text}

  xvfb-run:
    operands: [command]
    options:
      server-args: {aliases: [s], value: text}
      server-num: {aliases: ["n"], value: text}
      error-file: {aliases: [e], value: text}
      auth-file: {aliases: [f], value: text}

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
    traits: [abbreviations, options_first]
    behavior: xargs
    options:
      "null": {aliases: ["0"]}
      arg-file: {aliases: [a], value: read}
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
      process-slot-var: {value: text}
      R: {value: text}
      S: {value: text}
      no-run-if-empty: {aliases: [r]}

  parallel:
    traits: [options_first]
    behavior: parallel
    options:
      dry-run: {aliases: [dryrun], effect: dry_run}
      quote: {aliases: [q]}
      jobs: {aliases: [j, P], value: text}
      max-args: {aliases: ["n"], value: text}
      "N": {value: text}
      L: {value: text}
      I: {value: text}
      arg-file: {aliases: [a], value: read}
      delimiter: {aliases: [d], value: text}
      colsep: {aliases: [C], value: text}
      header: {value: text}
      nice: {value: text}
      delay: {value: text}
      timeout: {value: text}
      retries: {value: text}
      halt: {value: text}
      joblog: {value: write}
      results: {value: text}
      tmpdir: {value: text}
      workdir: {aliases: [wd], value: directory}
      sshlogin: {aliases: [S], value: text}
      env: {value: text}
      tagstring: {value: text}
      block: {value: text}
