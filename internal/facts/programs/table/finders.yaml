# Programs that walk a tree, and may run a command on what they find.
programs:
  # The expression is read by Go code, which knows which primaries take a value.
  # These are the ones that only look.
  find:
    behavior: find
    operands: [path...]
    read_only: true
    traits: [single_dash]
    flags: [P, print, print0, ls, prune, empty, depth, xdev, mount, not, a, and, o, or, quit, readable, writable, executable]
    options:
      name: {value: text}
      iname: {value: text}
      path: {value: text}
      ipath: {value: text}
      wholename: {value: text}
      regex: {value: text}
      iregex: {value: text}
      regextype: {value: text}
      type: {value: text}
      size: {value: text}
      perm: {value: text}
      user: {value: text}
      maxdepth: {value: text}
      mindepth: {value: text}
      mtime: {value: text}
      mmin: {value: text}
      newer: {value: path}
      newermt: {value: text}
      printf: {value: text}

  fd:
    aliases: [fdfind]
    behavior: fd
    operands: [pattern, path...]
    read_only: true
    options:
      extension: {aliases: [e], value: text}
      type: {aliases: [t], value: text}
      exclude: {aliases: [E], value: text}
      max-depth: {aliases: [d], value: text}
      size: {aliases: [S], value: text}
      hidden: {aliases: [H]}
      no-ignore: {aliases: [I]}
      glob: {aliases: [g]}
      ignore-case: {aliases: [i]}
      full-path: {aliases: [p]}
      absolute-path: {aliases: [a]}
