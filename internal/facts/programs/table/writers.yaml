# Programs that write, move, archive or delete files.
programs:
  apply_patch: {aliases: [applypatch], behavior: apply_patch}

  tee:
    operands: [write...]
    traits: [abbreviations]
    behavior: tee
    options:
      append: {aliases: [a]}

  sponge:
    operands: [write]
    behavior: tee
    options:
      append: {aliases: [a]}

  touch:
    operands: [write...]
    traits: [no_output]
    options:
      date: {aliases: [d], value: text}
      reference: {aliases: [r], value: text}
      t: {value: text}

  mkdir:
    aliases: [mkfifo]
    operands: [write...]
    traits: [no_output]
    options:
      mode: {aliases: [m], value: text}
      parents: {aliases: [p]}

  truncate:
    operands: [write...]
    traits: [abbreviations]
    options:
      size: {aliases: [s], value: text}
      reference: {aliases: [r], value: text}

  fallocate:
    operands: [write]
    options:
      length: {aliases: [l], value: text}
      offset: {aliases: [o], value: text}

  vi:
    aliases: [vim, nvim, nano, emacs, ed, ex, sudoedit]
    operands: [edit...]
    options:
      c: {value: text}
      S: {value: text}
      u: {value: text}
      cmd: {value: text}

  patch:
    operands: [write, read]
    behavior: patch
    options:
      input: {aliases: [i], value: read}
      output: {aliases: [o], value: write}
      strip: {aliases: [p], value: text}
      directory: {aliases: [d], value: directory}
      dry-run: {effect: dry_run}

  chmod:
    operands: [pattern, write...]
    traits: [abbreviations]
    options:
      recursive: {aliases: [R], effect: recursive}
      reference: {value: pattern}
      r: {aliases: [w, x, X, s, t], value: pattern, optional: true}

  chown:
    aliases: [chgrp, chcon]
    operands: [pattern, write...]
    traits: [abbreviations]
    options:
      recursive: {aliases: [R], effect: recursive}
      reference: {value: pattern}
      from: {value: text}

  chattr:
    aliases: [chflags]
    operands: [pattern, write...]
    options:
      recursive: {aliases: [R], effect: recursive}
      i: {aliases: [a], value: pattern, optional: true}

  setfacl:
    operands: [write...]
    options:
      recursive: {aliases: [R], effect: recursive}
      modify: {aliases: [m], value: text}
      remove: {aliases: [x], value: text}
      set: {value: text}
      M: {value: text}
      X: {value: text}

  cp:
    traits: [abbreviations]
    behavior: copy
    options:
      recursive: {aliases: [r, R], effect: recursive}
      archive: {aliases: [a], implies: [recursive]}
      force: {aliases: [f]}
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}

  install:
    operands: [write...]
    traits: [abbreviations]
    behavior: copy
    options:
      mode: {aliases: [m], value: text}
      owner: {aliases: [o], value: text}
      group: {aliases: [g], value: text}
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}

  ln:
    operands: [read]
    traits: [abbreviations]
    behavior: copy
    options:
      symbolic: {aliases: [s]}
      force: {aliases: [f]}
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}

  mv:
    traits: [abbreviations]
    behavior: move
    options:
      force: {aliases: [f]}
      target-directory: {aliases: [t], value: text}
      suffix: {aliases: [S], value: text}

  dd:
    traits: [key_values]
    options:
      if: {value: read}
      of: {value: write}

  tar:
    aliases: [bsdtar]
    traits: [abbreviations, bare_cluster]
    behavior: tar
    options:
      create: {aliases: [c, append, r, update, u]}
      extract: {aliases: [x, get]}
      list: {aliases: [t]}
      file: {aliases: [f], value: text}
      directory: {aliases: [C], value: text}
      exclude: {value: text}
      exclude-from: {aliases: [X], value: read}
      files-from: {aliases: [T], value: read}
      remove-files: {effect: deletes_input}
      strip-components: {value: text}
      transform: {value: text}
      owner: {value: text}
      group: {value: text}
      to-command: {value: shell}
      use-compress-program: {aliases: [I], value: shell}

  zip:
    operands: [write, read...]
    options:
      recursive: {aliases: [r, recurse-paths], effect: recursive}
      exclude: {aliases: [x], value: text}
      include: {aliases: [i], value: text}
      password: {aliases: [P], value: text}
      move: {aliases: [m], effect: deletes_input, asked_as: [remove-files]}

  unzip:
    operands: [read]
    options:
      d: {value: write}
      x: {value: text}
      P: {value: text}

  "7z": {aliases: ["7za"], operands: [text, write, read...], traits: [single_dash, always_recursive]}

  gzip:
    aliases: [gunzip, bzip2, bunzip2, xz, unxz]
    operands: [read...]
    traits: [consumes_input]
    options:
      recursive: {aliases: [r], effect: recursive}
      suffix: {aliases: [S], value: text}
      keep: {aliases: [k, stdout, to-stdout, c, list, l, test, t], effect: keeps_files}

  zstd:
    operands: [read...]
    options:
      recursive: {aliases: [r], effect: recursive}
      o: {value: write}
      rm: {effect: deletes_input, asked_as: [remove-files]}

  rm:
    aliases: [srm]
    operands: [delete...]
    traits: [abbreviations]
    flags: [no-preserve-root]
    options:
      recursive: {aliases: [r, R], effect: recursive}
      force: {aliases: [f]}
      dir: {aliases: [d]}
      interactive: {value: text, optional: true}
      verbose: {aliases: [v]}

  rmdir: {aliases: [unlink], operands: [delete...]}

  rimraf: {aliases: [trash, trash-put, del-cli], operands: [delete...], traits: [always_recursive]}

  gio:
    commands:
      trash: {operands: [delete...], traits: [always_recursive]}
      remove: {operands: [delete...]}

  shred:
    operands: [write...]
    traits: [abbreviations]
    options:
      iterations: {aliases: ["n"], value: text}
      size: {aliases: [s], value: text}
      random-source: {value: text}
      remove: {value: text, optional: true}
      u: {implies: [remove]}
      force: {aliases: [f]}
