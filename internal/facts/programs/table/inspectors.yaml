# Programs that describe files or the machine, or print what they work out, and show no file's content.
programs:
  # Files.

  ls:
    operands: [path...]
    default_operand: .
    read_only: true
    # -D, -I, -T and -w take a value in only one of GNU and BSD.
    flags: ["1", "@", c, C, e, f, g, G, H, k, l, m, o, O, p, P, S, t, u, U, v, x, X,
      author, file-type, full-time, group-directories-first, si, zero, help, version]
    options:
      all: {aliases: [a]}
      almost-all: {aliases: [A]}
      directory: {aliases: [d]}
      recursive: {aliases: [R], effect: recursive}
      reverse: {aliases: [r]}
      human-readable: {aliases: [h]}
      inode: {aliases: [i]}
      size: {aliases: [s]}
      numeric-uid-gid: {aliases: ["n"]}
      context: {aliases: [Z]}
      escape: {aliases: [b]}
      ignore-backups: {aliases: [B]}
      literal: {aliases: ["N"]}
      hide-control-chars: {aliases: [q]}
      quote-name: {aliases: [Q]}
      F: {}
      classify: {value: text, optional: true}
      color: {value: text, optional: true}
      block-size: {value: text}
      format: {value: text}
      hide: {value: text}
      ignore: {value: text}
      indicator-style: {value: text}
      quoting-style: {value: text}
      sort: {value: text}
      time: {value: text}
      time-style: {value: text}
      width: {value: text}
      dereference: {aliases: [L], read_only: false} # with -R, it follows links out of the tree

  tree:
    operands: [path...]
    default_operand: .
    read_only: true
    # In a cluster, a letter takes its value from the next argument: -Lo 2 x writes x. So no cluster counts as listed.
    # A long option is listed only if it is harmless as a cluster too, which -noreport and -sort are not.
    traits: [single_dash, always_recursive]
    flags: [a, A, c, C, d, D, f, F, g, h, i, J, "n", "N", p, q, Q, r, s, t, u, U, v, x, X, dirsfirst, du, si, prune]
    options:
      L: {value: text}
      I: {value: text}
      P: {value: text}
      o: {value: write}
      R: {read_only: false} # it writes a page into each directory
      l: {read_only: false} # it follows links
      fromfile: {read_only: false}

  stat:
    operands: [path...]
    read_only: true
    flags: [F, l, "n", q, r, s, x]
    options:
      format: {aliases: [c], value: text}
      printf: {value: text}
      dereference: {aliases: [L]}
      # On BSD these two take a format, which passes for one more path.
      file-system: {aliases: [f]}
      terse: {aliases: [t]}

  du:
    operands: [path...]
    default_operand: .
    read_only: true
    traits: [always_recursive]
    flags: [A, g, H, k, m, apparent-size, inodes, si]
    options:
      all: {aliases: [a]}
      bytes: {aliases: [b]}
      total: {aliases: [c]}
      human-readable: {aliases: [h]}
      summarize: {aliases: [s]}
      separate-dirs: {aliases: [S]}
      count-links: {aliases: [l]}
      no-dereference: {aliases: [P]}
      one-file-system: {aliases: [x]}
      "null": {aliases: ["0"]}
      max-depth: {aliases: [d], value: text}
      block-size: {aliases: [B], value: text}
      threshold: {aliases: [t], value: text}
      exclude: {value: text}
      time: {value: text, optional: true}
      exclude-from: {aliases: [X], value: read}
      dereference: {aliases: [L], read_only: false}
      files0-from: {value: read, read_only: false}

  df:
    operands: [path...]
    read_only: true
    flags: [g, k, m, total]
    options:
      all: {aliases: [a]}
      human-readable: {aliases: [h]}
      si: {aliases: [H]}
      inodes: {aliases: [i]}
      local: {aliases: [l]}
      portability: {aliases: [P]}
      print-type: {aliases: [T]} # on BSD it takes a type, which passes for one more path
      block-size: {aliases: [B], value: text}
      exclude-type: {aliases: [x], value: text}
      output: {value: text, optional: true} # the columns

  file:
    operands: [path...]
    read_only: true
    flags: [I, mime-type, mime-encoding, extension]
    options:
      brief: {aliases: [b]}
      mime: {aliases: [i]}
      keep-going: {aliases: [k]}
      dereference: {aliases: [L]}
      no-dereference: {aliases: [h]}
      no-pad: {aliases: ["N"]}
      print0: {aliases: ["0"]}
      separator: {aliases: [F], value: text}
      exclude: {aliases: [e], value: text}
      compile: {aliases: [C], read_only: false} # it writes magic.mgc
      uncompress: {aliases: [z], read_only: false} # it runs decompressors
      magic-file: {aliases: [m], value: read, read_only: false} # a list of files, whose tests can print any content
      files-from: {aliases: [f], value: read, read_only: false}

  # Not read-only: it searches the whole machine.
  mdfind:
    operands: [text...]
    traits: [single_dash]
    options:
      onlyin: {value: path}
      name: {value: text}

  # Text and numbers.

  tr:
    operands: [text...]
    read_only: true
    options:
      complement: {aliases: [c, C]}
      delete: {aliases: [d]}
      squeeze-repeats: {aliases: [s]}
      truncate-set1: {aliases: [t]}

  seq:
    operands: [text...]
    read_only: true
    traits: [number_options]
    options:
      format: {aliases: [f], value: text}
      separator: {aliases: [s], value: text}
      equal-width: {aliases: [w]}

  expr: {operands: [text...], read_only: true}

  numfmt:
    operands: [text...]
    read_only: true
    options:
      from: {value: text}
      to: {value: text}
      field: {value: text}
      format: {value: text}
      suffix: {value: text}

  # The machine and the user.

  uname:
    read_only: true
    options:
      all: {aliases: [a]}
      kernel-name: {aliases: [s]}
      kernel-release: {aliases: [r]}
      kernel-version: {aliases: [v]}
      nodename: {aliases: ["n"]}
      machine: {aliases: [m]}
      processor: {aliases: [p]}
      hardware-platform: {aliases: [i]}
      operating-system: {aliases: [o]}

  # An operand sets the name, and most other options ask a name server.
  hostname:
    read_only: true
    options:
      short: {aliases: [s]}
      file: {aliases: [F], value: read, read_only: false}

  whoami: {read_only: true}

  id:
    operands: [text]
    read_only: true
    options:
      user: {aliases: [u]}
      group: {aliases: [g]}
      groups: {aliases: [G]}
      name: {aliases: ["n"]}
      real: {aliases: [r]}

  groups: {operands: [text], read_only: true}

  nproc: {read_only: true, flags: [all]}

  uptime:
    read_only: true
    options:
      pretty: {aliases: [p]}
      since: {aliases: [s]}

  free:
    read_only: true
    flags: [b, k, m, g]
    options:
      human: {aliases: [h]}
      total: {aliases: [t]}

  sw_vers: {read_only: true, traits: [single_dash], flags: [productName, productVersion, buildVersion]}

  # Processes. The environment and other processes' arguments hold secrets, so what can show them is not read-only.

  printenv: {operands: [text...]}

  ps: {operands: [text...]}

  lsof: {operands: [text...]} # it also looks up any host that it is given

  pgrep:
    operands: [text]
    read_only: true
    options:
      full: {aliases: [f]}
      exact: {aliases: [x]}
      ignore-case: {aliases: [i]}
      newest: {aliases: ["n"]}
      oldest: {aliases: [o]}
      parent: {aliases: [P], value: text}
      euid: {aliases: [u], value: text}
      list-full: {aliases: [a], read_only: false}
      list-name: {aliases: [l], read_only: false} # on BSD, with -f, it shows the arguments
