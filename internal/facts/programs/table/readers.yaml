# Programs that read and print files.
#
# An entry lists the options of GNU's program and of BSD's together. To the other one they are errors.
programs:
  # Whole files, or parts of them.

  cat:
    operands: [read...]
    read_only: true
    behavior: cat
    flags: [e, t, u, help, version]
    options:
      show-all: {aliases: [A]}
      show-ends: {aliases: [E]}
      show-tabs: {aliases: [T]}
      show-nonprinting: {aliases: [v]}
      number: {aliases: ["n"]}
      number-nonblank: {aliases: [b]}
      squeeze-blank: {aliases: [s]}

  head:
    aliases: [tail]
    operands: [read...]
    read_only: true
    traits: [abbreviations, number_options]
    behavior: select_lines
    flags: [r, help, version]
    options:
      lines: {aliases: ["n"], value: text}
      bytes: {aliases: [c], value: text}
      quiet: {aliases: [q, silent]}
      verbose: {aliases: [v]}
      zero-terminated: {aliases: [z]}
      # Following a file never ends, and shows what is written to it later.
      f: {read_only: false}
      F: {read_only: false}
      follow: {value: text, optional: true, read_only: false}
      retry: {read_only: false}
      pid: {value: text, read_only: false}
      sleep-interval: {aliases: [s], value: text, read_only: false}

  tac:
    operands: [read...]
    read_only: true
    options:
      before: {aliases: [b]}
      regex: {aliases: [r]}
      separator: {aliases: [s], value: text}

  rev: {operands: [read...], read_only: true, behavior: rev}

  zcat: {aliases: [gzcat, bzcat, xzcat], operands: [read...], read_only: true}

  # Editors and pagers are not read-only: they start other programs, and keep a history or a cache.
  code: {aliases: [subl, xdg-open], operands: [read...]}

  more: {aliases: [most, bat, batcat], operands: [read...]}

  less:
    aliases: [zless]
    operands: [read...]
    options:
      log-file: {aliases: [o, O, LOG-FILE], value: write}

  # Lines and columns.

  sort:
    operands: [read...]
    read_only: true
    traits: [abbreviations]
    behavior: select_lines
    flags: [c, C, debug, help, version]
    options:
      key: {aliases: [k], value: text}
      field-separator: {aliases: [t], value: text}
      buffer-size: {aliases: [S], value: text}
      parallel: {value: text}
      sort: {value: text}
      check: {value: text, optional: true}
      ignore-leading-blanks: {aliases: [b]}
      dictionary-order: {aliases: [d]}
      ignore-case: {aliases: [f]}
      ignore-nonprinting: {aliases: [i]}
      general-numeric-sort: {aliases: [g]}
      human-numeric-sort: {aliases: [h]}
      month-sort: {aliases: [M]}
      numeric-sort: {aliases: ["n"]}
      random-sort: {aliases: [R]}
      version-sort: {aliases: [V]}
      merge: {aliases: [m]}
      reverse: {aliases: [r]}
      stable: {aliases: [s]}
      unique: {aliases: [u]}
      zero-terminated: {aliases: [z]}
      random-source: {value: read}
      output: {aliases: [o], value: write}
      compress-program: {value: shell}
      temporary-directory: {aliases: [T], value: text, read_only: false}
      files0-from: {value: read, read_only: false}

  uniq:
    operands: [read, write]
    read_only: true
    behavior: select_lines
    flags: [D]
    options:
      count: {aliases: [c]}
      repeated: {aliases: [d]}
      unique: {aliases: [u]}
      ignore-case: {aliases: [i]}
      zero-terminated: {aliases: [z]}
      all-repeated: {value: text, optional: true}
      group: {value: text, optional: true}
      skip-fields: {aliases: [f], value: text}
      skip-chars: {aliases: [s], value: text}
      check-chars: {aliases: [w], value: text}

  shuf:
    operands: [read]
    read_only: true
    options:
      head-count: {aliases: ["n"], value: text}
      input-range: {aliases: [i], value: text}
      zero-terminated: {aliases: [z]}
      random-source: {value: read}
      output: {aliases: [o], value: write}

  cut:
    operands: [read...]
    read_only: true
    flags: ["n", w, complement]
    options:
      delimiter: {aliases: [d], value: text}
      fields: {aliases: [f], value: text}
      characters: {aliases: [c], value: text}
      bytes: {aliases: [b], value: text}
      output-delimiter: {value: text}
      only-delimited: {aliases: [s]}
      zero-terminated: {aliases: [z]}

  paste:
    operands: [read...]
    read_only: true
    options:
      delimiters: {aliases: [d], value: text}
      serial: {aliases: [s]}
      zero-terminated: {aliases: [z]}

  join:
    operands: [read...]
    read_only: true
    flags: [header, check-order, nocheck-order]
    options:
      t: {value: text}
      o: {value: text} # the output's format
      e: {value: text}
      a: {value: text}
      v: {value: text}
      j: {value: text}
      "1": {value: text}
      "2": {value: text}
      ignore-case: {aliases: [i]}

  comm:
    operands: [read...]
    read_only: true
    flags: ["1", "2", "3", i, total, check-order, nocheck-order]
    options:
      output-delimiter: {value: text}
      zero-terminated: {aliases: [z]}

  nl:
    operands: [read...]
    read_only: true
    options:
      body-numbering: {aliases: [b], value: text}
      header-numbering: {aliases: [h], value: text}
      footer-numbering: {aliases: [f], value: text}
      section-delimiter: {aliases: [d], value: text}
      join-blank-lines: {aliases: [l], value: text}
      number-format: {aliases: ["n"], value: text}
      number-separator: {aliases: [s], value: text}
      number-width: {aliases: [w], value: text}
      starting-line-number: {aliases: [v], value: text}
      line-increment: {aliases: [i], value: text}
      no-renumber: {aliases: [p]}

  fold:
    operands: [read...]
    read_only: true
    traits: [number_options]
    options:
      width: {aliases: [w], value: text}
      bytes: {aliases: [b]}
      spaces: {aliases: [s]}

  fmt:
    operands: [read...]
    read_only: true
    traits: [number_options]
    options:
      width: {aliases: [w], value: text}
      crown-margin: {aliases: [c]}
      split-only: {aliases: [s]}
      uniform-spacing: {aliases: [u]}

  expand:
    aliases: [unexpand]
    operands: [read...]
    read_only: true
    options:
      tabs: {aliases: [t], value: text}
      initial: {aliases: [i]}
      all: {aliases: [a]}

  pr:
    operands: [read...]
    read_only: true
    options:
      omit-header: {aliases: [t]}
      merge: {aliases: [m]}
      width: {aliases: [w], value: text}
      length: {aliases: [l], value: text}

  column:
    operands: [read...]
    read_only: true
    options:
      table: {aliases: [t]}
      fillrows: {aliases: [x]}
      json: {aliases: [J]}
      separator: {aliases: [s], value: text}
      output-separator: {aliases: [o], value: text}
      output-width: {aliases: [c], value: text}
      table-columns: {aliases: ["N"], value: text}
      table-right: {aliases: [R], value: text}

  split:
    operands: [read]
    options:
      bytes: {aliases: [b], value: text}
      lines: {aliases: [l], value: text}
      number: {aliases: ["n"], value: text}
      suffix-length: {aliases: [a], value: text}
      filter: {value: shell}

  # Counts and checksums. With --check, a file names further files to read.

  wc:
    operands: [read...]
    read_only: true
    flags: [help, version]
    options:
      lines: {aliases: [l]}
      words: {aliases: [w]}
      bytes: {aliases: [c]}
      chars: {aliases: [m]}
      max-line-length: {aliases: [L]}
      total: {value: text}
      files0-from: {value: read, read_only: false}

  md5sum:
    aliases: [sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum]
    operands: [read...]
    read_only: true
    flags: [tag]
    options:
      binary: {aliases: [b]}
      text: {aliases: [t]}
      zero: {aliases: [z]}
      check: {aliases: [c], read_only: false}

  shasum:
    aliases: [cksum]
    operands: [read...]
    read_only: true
    flags: [tag]
    options:
      algorithm: {aliases: [a], value: text}
      binary: {aliases: [b]}
      text: {aliases: [t]}
      check: {aliases: [c], read_only: false}

  md5:
    operands: [read...]
    read_only: true
    flags: [q, r]
    options:
      s: {value: text}

  # Comparisons.

  diff:
    operands: [read...]
    read_only: true
    flags: [u, c, normal, left-column, suppress-common-lines, strip-trailing-cr, suppress-blank-empty, speed-large-files,
      no-dereference, help, version]
    options:
      U: {value: text}
      C: {value: text}
      unified: {value: text, optional: true}
      context: {value: text, optional: true}
      color: {value: text, optional: true}
      brief: {aliases: [q]}
      report-identical-files: {aliases: [s]}
      side-by-side: {aliases: ["y"]}
      ed: {aliases: [e]}
      rcs: {aliases: ["n"]}
      width: {aliases: [W], value: text}
      label: {aliases: [L], value: text}
      show-c-function: {aliases: [p]}
      show-function-line: {aliases: [F], value: text}
      expand-tabs: {aliases: [t]}
      initial-tab: {aliases: [T]}
      text: {aliases: [a]}
      minimal: {aliases: [d]}
      new-file: {aliases: ["N"]}
      ignore-case: {aliases: [i]}
      ignore-all-space: {aliases: [w]}
      ignore-space-change: {aliases: [b]}
      ignore-trailing-space: {aliases: [Z]}
      ignore-tab-expansion: {aliases: [E]}
      ignore-blank-lines: {aliases: [B]}
      ignore-matching-lines: {aliases: [I], value: text}
      line-format: {value: text}
      old-line-format: {value: text}
      new-line-format: {value: text}
      unchanged-line-format: {value: text}
      exclude: {aliases: [x], value: text}
      exclude-from: {aliases: [X], value: read}
      from-file: {value: read}
      to-file: {value: read}
      recursive: {aliases: [r], effect: recursive, read_only: false} # it follows links out of the trees
      paginate: {aliases: [l], read_only: false} # it runs pr

  cmp:
    operands: [read...]
    read_only: true
    options:
      silent: {aliases: [s, quiet]}
      verbose: {aliases: [l]}
      print-bytes: {aliases: [b]}
      bytes: {aliases: ["n"], value: text}
      ignore-initial: {aliases: [i], value: text}

  # These two run diff, or whatever they are told to.
  diff3:
    operands: [read...]
    options:
      diff-program: {value: shell}

  sdiff:
    operands: [read...]
    options:
      diff-program: {value: shell}
      output: {aliases: [o], value: write}

  # Bytes and encodings.

  od:
    operands: [read...]
    read_only: true
    flags: [a, b, c, d, e, f, h, i, l, o, s, x]
    options:
      address-radix: {aliases: [A], value: text}
      format: {aliases: [t], value: text}
      read-bytes: {aliases: ["N"], value: text}
      skip-bytes: {aliases: [j], value: text}
      endian: {value: text}
      width: {aliases: [w], value: text, optional: true}
      output-duplicates: {aliases: [v]}

  hexdump:
    aliases: [hd]
    operands: [read...]
    read_only: true
    flags: [b, c, d, o, x]
    options:
      canonical: {aliases: [C]}
      no-squeezing: {aliases: [v]}
      length: {aliases: ["n"], value: text}
      skip: {aliases: [s], value: text}
      format: {aliases: [e], value: text}
      format-file: {aliases: [f], value: read}

  # Not read-only: for the operand @name, GNU's prints the words of that file.
  strings:
    operands: [read...]
    options:
      all: {aliases: [a]}
      bytes: {aliases: ["n"], value: text}
      radix: {aliases: [t], value: text}
      encoding: {aliases: [e], value: text}
      output-separator: {aliases: [s], value: text}

  xxd:
    operands: [read, write]
    read_only: true
    traits: [single_dash, foreign_output] # -ps is one option, and takes no value
    behavior: xxd
    flags: [e, u, d, E]
    options:
      r: {aliases: [revert, rp, rps], asked_as: [decode]} # what follows the r is ignored
      p: {aliases: [ps, plain, postscript]}
      a: {aliases: [autoskip]}
      b: {aliases: [bits]}
      i: {aliases: [include]}
      c: {aliases: [cols], value: text}
      g: {aliases: [groupsize], value: text}
      l: {aliases: [len], value: text}
      s: {aliases: [seek], value: text}
      o: {value: text} # an offset

  base64:
    operands: [read...]
    read_only: true
    traits: [abbreviations, foreign_output]
    behavior: base64
    options:
      decode: {aliases: [d, D]}
      wrap: {aliases: [w], value: text}
      input: {aliases: [i], value: read}
      output: {aliases: [o], value: write}

  base32:
    operands: [read...]
    read_only: true
    options:
      decode: {aliases: [d]}
      wrap: {aliases: [w], value: text}

  hexyl: {operands: [read...]}

  uuencode:
    operands: [read...]
    options:
      o: {value: write}

  iconv:
    operands: [read...]
    read_only: true
    flags: [c]
    options:
      from-code: {aliases: [f], value: text}
      to-code: {aliases: [t], value: text}
      list: {aliases: [l]}
      silent: {aliases: [s]}
      output: {aliases: [o], value: write}

  # Searches.

  grep:
    aliases: [egrep, fgrep]
    operands: [pattern, read...]
    read_only: true
    traits: [abbreviations, number_options]
    behavior: select_lines
    options: &grep
      regexp: {aliases: [e], value: pattern}
      file: {aliases: [f], value: pattern_file}
      extended-regexp: {aliases: [E]}
      fixed-strings: {aliases: [F]}
      basic-regexp: {aliases: [G]}
      perl-regexp: {aliases: [P]}
      ignore-case: {aliases: [i]}
      no-ignore-case: {}
      invert-match: {aliases: [v]}
      word-regexp: {aliases: [w]}
      line-regexp: {aliases: [x]}
      null-data: {aliases: [z]}

      # The second follows links out of the tree. A rule that asks for either means both.
      recursive: {aliases: [r], effect: recursive, asked_as: [R, dereference-recursive]}
      dereference-recursive: {aliases: [R], effect: recursive, asked_as: [r, recursive], read_only: false}
      directories: {aliases: [d], value: text, read_only: false} # it may say recurse
      devices: {aliases: [D], value: text, read_only: false}
      include: {value: file_filter}
      exclude: {value: text}
      exclude-dir: {value: text}
      exclude-from: {value: read}
      binary-files: {value: text}
      text: {aliases: [a]}
      binary: {aliases: [U]}
      I: {}

      after-context: {aliases: [A], value: text}
      before-context: {aliases: [B], value: text}
      context: {aliases: [C], value: text}
      max-count: {aliases: [m], value: text}
      label: {value: text}
      group-separator: {value: text}
      no-group-separator: {}
      color: {aliases: [colour], value: text, optional: true}
      only-matching: {aliases: [o]}
      count: {aliases: [c]}
      quiet: {aliases: [q, silent]}
      no-messages: {aliases: [s]}
      files-with-matches: {aliases: [l]}
      files-without-match: {aliases: [L]}
      line-number: {aliases: ["n"]}
      byte-offset: {aliases: [b]}
      with-filename: {aliases: [H]}
      no-filename: {aliases: [h]}
      initial-tab: {aliases: [T]}
      "null": {aliases: [Z]}
      line-buffered: {}
      version: {aliases: [V]}
      help: {}

  # A script around grep and gzip.
  zgrep: {operands: [pattern, read...], traits: [abbreviations], behavior: select_lines, options: *grep}

  rg:
    operands: [pattern, read...]
    read_only: true
    traits: [always_recursive]
    flags: [no-ignore, no-ignore-dot, no-ignore-exclude, no-ignore-files, no-ignore-global, no-ignore-parent, no-ignore-vcs,
      no-require-git, no-hidden, no-follow, no-config, one-file-system, glob-case-insensitive, binary, crlf, null-data, no-unicode,
      multiline-dotall, stop-on-nonmatch, mmap, no-mmap, heading, no-heading, column, no-column, vimgrep, json, trim, passthru, stats,
      count-matches, files-without-match, include-zero, max-columns-preview, no-context-separator, sort-files, line-buffered,
      block-buffered, no-messages, debug, type-list]
    options:
      <<: &search
        regexp: {aliases: [e], value: pattern}
        file: {aliases: [f], value: pattern_file}
        files: {value: pattern, optional: true} # it stands in for the pattern, so that every operand is a path
        glob: {aliases: [g, iglob], value: file_filter}
        type: {aliases: [t], value: text}
        type-not: {aliases: [T], value: text}
        after-context: {aliases: [A], value: text}
        before-context: {aliases: [B], value: text}
        context: {aliases: [C], value: text}
        max-count: {aliases: [m], value: text}
        max-depth: {aliases: [d, maxdepth], value: text}
        max-columns: {aliases: [M], value: text}
        replace: {aliases: [r], value: text} # only in what is printed
        threads: {aliases: [j], value: text}
        color: {value: text}
        sort: {value: text}
        pre: {value: shell}
        count: {aliases: [c]}
        quiet: {aliases: [q]}
        files-with-matches: {aliases: [l]}
      ignore-case: {aliases: [i]}
      smart-case: {aliases: [S]}
      case-sensitive: {aliases: [s]}
      fixed-strings: {aliases: [F]}
      invert-match: {aliases: [v]}
      word-regexp: {aliases: [w]}
      line-regexp: {aliases: [x]}
      multiline: {aliases: [U]}
      pcre2: {aliases: [P]}
      engine: {value: text}
      encoding: {aliases: [E], value: text}
      text: {aliases: [a]}
      hidden: {aliases: ["."]}
      unrestricted: {aliases: [u]}
      ignore-file: {value: read}
      max-filesize: {value: text}
      type-add: {value: text}
      line-number: {aliases: ["n"]}
      no-line-number: {aliases: ["N"]}
      with-filename: {aliases: [H]}
      no-filename: {aliases: [I]}
      only-matching: {aliases: [o]}
      byte-offset: {aliases: [b]}
      pretty: {aliases: [p]}
      "null": {aliases: ["0"]}
      sortr: {value: text}
      colors: {value: text}
      context-separator: {value: text}
      field-match-separator: {value: text}
      path-separator: {value: text}
      version: {aliases: [V]}
      help: {aliases: [h]}
      hostname-bin: {value: shell}
      search-zip: {aliases: [z], read_only: false} # it runs decompressors
      follow: {aliases: [L], read_only: false}

  # Not read-only: their letters differ from rg's, and ack takes options from a file in the project.
  ag:
    aliases: [ack]
    operands: [pattern, read...]
    traits: [always_recursive]
    options:
      <<: *search
      pager: {value: shell}

  # Programs with a language of their own.

  sed:
    operands: [pattern, read...]
    read_only: true # if its script is
    traits: [abbreviations]
    behavior: sed
    flags: [posix, sandbox, debug, help, version]
    options:
      expression: {aliases: [e], value: pattern}
      quiet: {aliases: ["n", silent]}
      regexp-extended: {aliases: [E, r]}
      separate: {aliases: [s]}
      unbuffered: {aliases: [u]}
      null-data: {aliases: [z]}
      in-place: {aliases: [i, I], value: text, optional: true, effect: in_place}
      file: {aliases: [f], value: pattern_file, read_only: false} # the script is not seen
      line-length: {aliases: [l], value: text, read_only: false} # BSD's takes no value, so this may be the script

  jq:
    behavior: jq
    operands: [pattern, read...]
    read_only: true
    flags: [tab, seq, stream, unbuffered, raw-output0, args, jsonargs]
    options:
      raw-output: {aliases: [r]}
      join-output: {aliases: [j]}
      ascii-output: {aliases: [a]}
      compact-output: {aliases: [c]}
      color-output: {aliases: [C]}
      monochrome-output: {aliases: [M]}
      sort-keys: {aliases: [S]}
      raw-input: {aliases: [R]}
      null-input: {aliases: ["n"]}
      slurp: {aliases: [s]}
      exit-status: {aliases: [e]}
      indent: {value: text}
      arg: {value: text, pair: true}
      argjson: {value: text, pair: true}
      slurpfile: {value: read, pair: true}
      rawfile: {value: read, pair: true}
      version: {aliases: [V]}
      help: {aliases: [h]}
      from-file: {aliases: [f], value: pattern_file, read_only: false} # the filter is not seen

  # Not read-only: an expression can load any file.
  yq:
    operands: [pattern, read...]
    options:
      in-place: {aliases: [inplace, i], effect: in_place}
      output-format: {aliases: [o], value: text}
      input-format: {aliases: [p], value: text}

  # Not read-only: a document can make it fetch others.
  xmllint:
    operands: [read...]
    traits: [single_dash]
    options:
      xpath: {value: text}
      output: {aliases: [o], value: write}

  # Cryptography.

  openssl:
    traits: [single_dash, foreign_output]
    options:
      in: {value: read}
      out: {value: write}
      connect: {value: host}

  gpg:
    operands: [read...]
    traits: [foreign_output]
    options:
      output: {aliases: [o], value: write}
      recipient: {aliases: [r], value: text}
      local-user: {aliases: [u], value: text}
      passphrase: {value: text}
