# Programs that write, move, archive or delete files.
programs:
  apply_patch: {aliases: [applypatch], behavior: apply_patch}

  tee:
    operands: [write...]
    traits: [abbreviations]
    behavior: tee
    flags: [p]
    options:
      output-error: {value: text, optional: true}
      append: {aliases: [a]}
      ignore-interrupts: {aliases: [i]}

  sponge:
    operands: [write]
    behavior: tee
    options:
      append: {aliases: [a]}

  touch:
    operands: [write...]
    traits: [no_output]
    flags: [a, f, m]
    options:
      date: {aliases: [d], value: text}
      reference: {aliases: [r], value: text}
      t: {value: text}
      A: {value: text}
      time: {value: text}
      no-create: {aliases: [c]}
      no-dereference: {aliases: [h]}

  mkdir:
    aliases: [mkfifo]
    operands: [write...]
    traits: [no_output]
    flags: [Z]
    options:
      mode: {aliases: [m], value: text}
      context: {value: text, optional: true}
      parents: {aliases: [p]}
      verbose: {aliases: [v]}

  truncate:
    operands: [write...]
    traits: [abbreviations]
    options:
      size: {aliases: [s], value: text}
      reference: {aliases: [r], value: text}
      no-create: {aliases: [c]}
      io-blocks: {aliases: [o]}

  fallocate:
    operands: [write]
    options:
      length: {aliases: [l], value: text}
      offset: {aliases: [o], value: text}

  patch:
    operands: [write, read]
    behavior: patch
    flags: [backup-if-mismatch, verbose, posix, binary]
    options:
      directory: {aliases: [d], value: directory}
      dry-run: {effect: dry_run}
      input: {aliases: [i], value: read}
      output: {aliases: [o], value: write}
      reject-file: {aliases: [r], value: write}

      basename-prefix: {aliases: ["Y"], value: text}
      fuzz: {aliases: [F], value: text}
      get: {aliases: [g], value: text}
      ifdef: {aliases: [D], value: text}
      merge: {value: text, optional: true}
      prefix: {aliases: [B], value: text}
      quoting-style: {value: text}
      read-only: {value: text}
      reject-format: {value: text}
      strip: {aliases: [p], value: text}
      suffix: {aliases: [z], value: text}
      version-control: {aliases: [V], value: text}

      backup: {aliases: [b]}
      batch: {aliases: [t]}
      context: {aliases: [c]}
      ed: {aliases: [e]}
      force: {aliases: [f]}
      forward: {aliases: ["N"]}
      ignore-whitespace: {aliases: [l]}
      normal: {aliases: ["n"]}
      quiet: {aliases: [s]}
      remove-empty-files: {aliases: [E]}
      reverse: {aliases: [R]}
      set-time: {aliases: [T]}
      set-utc: {aliases: [Z]}
      unified: {aliases: [u]}

  # A mode such as -x looks like an option, and stands in for the first operand.
  chmod:
    operands: [pattern, write...]
    traits: [abbreviations]
    flags: [h, H, L, P, no-preserve-root, preserve-root]
    options:
      recursive: {aliases: [R], effect: recursive}
      reference: {value: pattern}
      r: {aliases: [w, x, X, s, t], value: pattern, optional: true}
      changes: {aliases: [c]}
      silent: {aliases: [quiet, f]}
      verbose: {aliases: [v]}

  chown:
    aliases: [chgrp, chcon]
    operands: [pattern, write...]
    traits: [abbreviations]
    flags: [dereference, no-preserve-root, preserve-root, H, L, P]
    options:
      recursive: {aliases: [R], effect: recursive}
      reference: {value: pattern}
      from: {value: text}
      changes: {aliases: [c]}
      silent: {aliases: [quiet, f]}
      verbose: {aliases: [v]}
      no-dereference: {aliases: [h]}

  chattr:
    aliases: [chflags]
    operands: [pattern, write...]
    options:
      recursive: {aliases: [R], effect: recursive}
      i: {aliases: [a], value: pattern, optional: true}

  setfacl:
    operands: [write...]
    flags: [mask, test]
    options:
      recursive: {aliases: [R], effect: recursive}
      M: {aliases: [modify-file], value: read}
      X: {aliases: [remove-file], value: read}
      set-file: {value: read}
      restore: {value: read}
      modify: {aliases: [m], value: text}
      remove: {aliases: [x], value: text}
      set: {value: text}
      remove-all: {aliases: [b]}
      remove-default: {aliases: [k]}
      no-mask: {aliases: ["n"]}
      default: {aliases: [d]}
      logical: {aliases: [L]}
      physical: {aliases: [P]}

  cp:
    traits: [abbreviations]
    behavior: copy
    flags: [u, c, X, attributes-only, b, copy-contents, d, H, p, parents, remove-destination, strip-trailing-slashes, Z]
    options:
      archive: {aliases: [a], implies: [recursive]}
      recursive: {aliases: [r, R], effect: recursive}
      symbolic-link: {aliases: [s], asked_as: [symbolic]}

      backup: {value: text, optional: true}
      context: {value: text, optional: true}
      no-preserve: {value: text}
      preserve: {value: text, optional: true}
      reflink: {value: text, optional: true}
      sparse: {value: text}
      suffix: {aliases: [S], value: text}
      target-directory: {aliases: [t], value: text}
      update: {value: text, optional: true}

      dereference: {aliases: [L]}
      force: {aliases: [f]}
      interactive: {aliases: [i]}
      link: {aliases: [l]}
      no-clobber: {aliases: ["n"]}
      no-dereference: {aliases: [P]}
      no-target-directory: {aliases: [T]}
      one-file-system: {aliases: [x]}
      verbose: {aliases: [v]}

  # -D and -T take a value on BSD only.
  install:
    operands: [write...]
    traits: [abbreviations]
    behavior: copy
    flags: [b, c, preserve-context, Z]
    options:
      strip-program: {value: shell}
      mode: {aliases: [m], value: text}
      owner: {aliases: [o], value: text}
      group: {aliases: [g], value: text}
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}
      backup: {value: text, optional: true}
      context: {value: text, optional: true}
      compare: {aliases: [C]}
      directory: {aliases: [d]}
      preserve-timestamps: {aliases: [p]}
      strip: {aliases: [s]}
      verbose: {aliases: [v]}

  ln:
    operands: [read]
    traits: [abbreviations]
    behavior: copy
    flags: [h, b]
    options:
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}
      backup: {value: text, optional: true}
      symbolic: {aliases: [s]}
      force: {aliases: [f]}
      directory: {aliases: [d, F]}
      interactive: {aliases: [i]}
      logical: {aliases: [L]}
      no-dereference: {aliases: ["n"]}
      physical: {aliases: [P]}
      relative: {aliases: [r]}
      no-target-directory: {aliases: [T]}
      verbose: {aliases: [v]}

  mv:
    traits: [abbreviations]
    behavior: move
    flags: [u, h, b, strip-trailing-slashes]
    options:
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}
      update: {value: text, optional: true}
      backup: {value: text, optional: true}
      force: {aliases: [f]}
      interactive: {aliases: [i]}
      no-clobber: {aliases: ["n"]}
      no-target-directory: {aliases: [T]}
      verbose: {aliases: [v]}
      context: {aliases: [Z]}

  dd:
    traits: [key_values]
    options:
      if: {value: read}
      of: {value: write}

  # GNU and BSD disagree on -s, -H, -L and -W.
  tar:
    aliases: [bsdtar]
    traits: [abbreviations, bare_cluster]
    behavior: tar
    flags: [delete, test-label, check-device, ignore-failed-read, no-seek, exclude-backups, exclude-caches, exclude-caches-all,
      exclude-caches-under, exclude-vcs, exclude-vcs-ignores, no-null, no-recursion, no-unquote, no-verbatim-files-from, "null",
      recursion, unquote, verbatim-files-from, anchored, ignore-case, no-wildcards, no-wildcards-match-slash, wildcards,
      wildcards-match-slash, keep-directory-symlink, keep-newer-files, no-overwrite-dir, overwrite, overwrite-dir,
      recursive-unlink, skip-old-files, verify, ignore-command-error, clamp-mtime, delay-directory-restore, no-same-owner,
      no-same-permissions, numeric-owner, same-owner, acls, no-selinux, no-xattrs, selinux, xattrs, force-local, posix, lzip,
      lzma, lzop, zstd, hard-dereference, one-file-system, full-time, show-defaults, show-omitted-dirs,
      show-snapshot-field-ranges, utc, o, restrict]
    options:
      add-file: {value: read}
      exclude-from: {aliases: [X], value: read}
      files-from: {aliases: [T], value: read}
      index-file: {value: write}
      info-script: {aliases: [new-volume-script, F], value: shell}
      listed-incremental: {aliases: [g], value: write}
      remove-files: {effect: deletes_input}
      rmt-command: {value: shell}
      rsh-command: {value: shell}
      to-command: {value: shell}
      use-compress-program: {aliases: [I], value: shell}
      volno-file: {value: write}

      atime-preserve: {value: text, optional: true}
      backup: {value: text, optional: true}
      blocking-factor: {aliases: [b], value: text}
      checkpoint: {value: text, optional: true}
      checkpoint-action: {value: setting}
      directory: {aliases: [C], value: text}
      exclude: {value: text}
      exclude-ignore: {value: text}
      exclude-ignore-recursive: {value: text}
      exclude-tag: {value: text}
      exclude-tag-all: {value: text}
      exclude-tag-under: {value: text}
      file: {aliases: [f], value: text}
      format: {value: text}
      group: {value: text}
      group-map: {value: text}
      hole-detection: {value: text}
      label: {aliases: [V], value: text}
      level: {value: text}
      mode: {value: text}
      mtime: {value: text}
      newer: {aliases: [after-date, "N"], value: text}
      newer-mtime: {value: text}
      no-quote-chars: {value: text}
      occurrence: {value: text, optional: true}
      one-top-level: {value: text, optional: true}
      owner: {value: text}
      owner-map: {value: text}
      pax-option: {value: text}
      quote-chars: {value: text}
      quoting-style: {value: text}
      record-size: {value: text}
      sort: {value: text}
      sparse-version: {value: text}
      starting-file: {aliases: [K], value: text}
      strip-components: {value: text}
      suffix: {value: text}
      tape-length: {value: text}
      totals: {value: text, optional: true}
      transform: {aliases: [xform], value: text}
      warning: {value: text}
      xattrs-exclude: {value: text}
      xattrs-include: {value: text}

      absolute-names: {aliases: [P]}
      auto-compress: {aliases: [a]}
      block-number: {aliases: [R]}
      bzip2: {aliases: [j]}
      catenate: {aliases: [concatenate, A]}
      check-links: {aliases: [l]}
      compress: {aliases: [uncompress, Z]}
      create: {aliases: [c, append, r, update, u]}
      dereference: {aliases: [h]}
      diff: {aliases: [compare, d]}
      extract: {aliases: [x, get]}
      gzip: {aliases: [gunzip, ungzip, z]}
      ignore-zeros: {aliases: [i]}
      incremental: {aliases: [G]}
      interactive: {aliases: [confirmation, w]}
      keep-old-files: {aliases: [k]}
      list: {aliases: [t]}
      multi-volume: {aliases: [M]}
      old-archive: {aliases: [portability]}
      preserve-order: {aliases: [same-order]}
      preserve-permissions: {aliases: [same-permissions, p]}
      read-full-records: {aliases: [B]}
      seek: {aliases: ["n"]}
      show-transformed-names: {aliases: [show-stored-names]}
      sparse: {aliases: [S]}
      to-stdout: {aliases: [O]}
      touch: {aliases: [m]}
      unlink-first: {aliases: [U]}
      verbose: {aliases: [v]}
      xz: {aliases: [J]}

  zip:
    operands: [write, read...]
    flags: [X, D, "0", "1", "9"]
    options:
      recursive: {aliases: [r, recurse-paths], effect: recursive}
      move: {aliases: [m], effect: deletes_input, asked_as: [remove-files]}
      output-file: {aliases: [O], value: write}
      unzip-command: {value: shell}
      exclude: {aliases: [x], value: text}
      include: {aliases: [i], value: text}
      password: {aliases: [P], value: text}
      temp-path: {aliases: [b], value: text}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      junk-paths: {aliases: [j]}
      update: {aliases: [u]}
      freshen: {aliases: [f]}
      symlinks: {aliases: ["y"]}
      encrypt: {aliases: [e]}

  unzip:
    operands: [read]
    flags: [l, t, p, o, "n", q, j, v, u, f, a, C]
    options:
      d: {value: write}
      x: {value: text}
      P: {value: text}

  "7z": {aliases: ["7za"], operands: [text, write, read...], traits: [single_dash, always_recursive]}

  gzip:
    aliases: [gunzip, bzip2, bunzip2]
    operands: [read...]
    traits: [consumes_input]
    flags: ["2", "3", "4", "5", "6", "7", "8", rsyncable, synchronous]
    options:
      recursive: {aliases: [r], effect: recursive}
      keep: {aliases: [k, stdout, to-stdout, c, list, l, test, t], effect: keeps_files}
      suffix: {aliases: [S], value: text}
      decompress: {aliases: [d]}
      force: {aliases: [f]}
      license: {aliases: [L]}
      no-name: {aliases: ["n"]}
      name: {aliases: ["N"]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      fast: {aliases: ["1"]}
      best: {aliases: ["9"]}

  xz:
    aliases: [unxz]
    operands: [read...]
    traits: [consumes_input]
    flags: ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"]
    options:
      keep: {aliases: [k, stdout, to-stdout, c, list, l, test, t], effect: keeps_files}
      suffix: {aliases: [S], value: text}
      format: {aliases: [F], value: text}
      check: {aliases: [C], value: text}
      memlimit: {aliases: [M], value: text}
      threads: {aliases: [T], value: text}
      compress: {aliases: [z]}
      decompress: {aliases: [d]}
      force: {aliases: [f]}
      extreme: {aliases: [e]}
      quiet: {aliases: [q]}
      verbose: {aliases: [v]}
      long-help: {aliases: [H]}

  zstd:
    operands: [read...]
    traits: [number_options]
    flags: [ultra, test, l]
    options:
      recursive: {aliases: [r], effect: recursive}
      o: {value: write}
      rm: {effect: deletes_input, asked_as: [remove-files]}
      D: {value: read}
      filelist: {value: read}
      output-dir-flat: {value: write}
      output-dir-mirror: {value: write}
      T: {value: text, optional: true}
      long: {value: text, optional: true}
      fast: {value: text, optional: true}
      keep: {aliases: [k]}
      decompress: {aliases: [d]}
      force: {aliases: [f]}
      stdout: {aliases: [c]}
      verbose: {aliases: [v]}
      quiet: {aliases: [q]}

  rm:
    aliases: [srm]
    operands: [delete...]
    traits: [abbreviations]
    flags: [no-preserve-root, P, x, i, I, one-file-system]
    options:
      recursive: {aliases: [r, R], effect: recursive}
      interactive: {value: text, optional: true}
      preserve-root: {value: text, optional: true}
      force: {aliases: [f]}
      dir: {aliases: [d]}
      verbose: {aliases: [v]}

  rmdir:
    aliases: [unlink]
    operands: [delete...]
    flags: [ignore-fail-on-non-empty]
    options:
      parents: {aliases: [p]}
      verbose: {aliases: [v]}

  rimraf: {aliases: [trash, trash-put, del-cli], operands: [delete...], traits: [always_recursive]}

  gio:
    commands:
      trash: {operands: [delete...], traits: [always_recursive]}
      remove: {operands: [delete...]}

  shred:
    operands: [write...]
    traits: [abbreviations]
    options:
      u: {implies: [remove]}
      iterations: {aliases: ["n"], value: text}
      size: {aliases: [s], value: text}
      random-source: {value: text}
      remove: {value: text, optional: true}
      force: {aliases: [f]}
      verbose: {aliases: [v]}
      exact: {aliases: [x]}
      zero: {aliases: [z]}
