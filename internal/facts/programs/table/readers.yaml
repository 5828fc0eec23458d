# Programs that read and print files.
programs:
  cat: {operands: [read...], behavior: cat}

  code:
    aliases: [subl, xdg-open, tac, more, less, most, bat, batcat, hexyl, zcat, bzcat, xzcat, zless, expand, unexpand, fmt, pr, column, comm, cmp, diff3, sdiff, wc, cksum, md5sum, sha1sum, sha256sum, sha512sum, shasum, base32, uuencode, xmllint]
    operands: [read...]

  head:
    aliases: [tail]
    operands: [read...]
    traits: [abbreviations]
    behavior: select_lines
    flags: [f]
    options:
      lines: {aliases: ["n"], value: text}
      bytes: {aliases: [c], value: text}
      follow: {value: text, optional: true}
      pid: {value: text}
      sleep-interval: {aliases: [s], value: text}

  sort:
    operands: [read...]
    traits: [abbreviations]
    behavior: select_lines
    options:
      output: {aliases: [o], value: write}
      key: {aliases: [k], value: text}
      field-separator: {aliases: [t], value: text}
      buffer-size: {aliases: [S], value: text}
      temporary-directory: {aliases: [T], value: text}

  uniq:
    operands: [read, write]
    behavior: select_lines
    options:
      count: {aliases: [c]}
      skip-fields: {aliases: [f], value: text}
      skip-chars: {aliases: [s], value: text}
      check-chars: {aliases: [w], value: text}

  shuf:
    operands: [read]
    options:
      head-count: {aliases: ["n"], value: text}
      input-range: {aliases: [i], value: text}
      output: {aliases: [o], value: write}

  cut:
    operands: [read...]
    options:
      delimiter: {aliases: [d], value: text}
      fields: {aliases: [f], value: text}
      characters: {aliases: [c], value: text}
      bytes: {aliases: [b], value: text}

  paste:
    operands: [read...]
    options:
      delimiters: {aliases: [d], value: text}

  join:
    operands: [read...]
    options:
      t: {value: text}
      o: {value: text}
      e: {value: text}
      a: {value: text}
      v: {value: text}
      j: {value: text}
      "1": {value: text}
      "2": {value: text}

  nl:
    aliases: [fold]
    operands: [read...]
    options:
      b: {value: text}
      "n": {value: text}
      w: {value: text}
      v: {value: text}
      i: {value: text}

  od:
    aliases: [hexdump, hd, strings]
    operands: [read...]
    options:
      A: {value: text}
      t: {value: text}
      "N": {value: text}
      j: {value: text}
      "n": {value: text}
      s: {value: text}
      e: {value: text}

  split:
    operands: [read]
    options:
      bytes: {aliases: [b], value: text}
      lines: {aliases: [l], value: text}
      number: {aliases: ["n"], value: text}
      suffix-length: {aliases: [a], value: text}
      filter: {value: shell}

  iconv:
    operands: [read...]
    options:
      from-code: {aliases: [f], value: text}
      to-code: {aliases: [t], value: text}
      output: {aliases: [o], value: write}

  diff:
    operands: [read...]
    options:
      recursive: {aliases: [r], effect: recursive}
      U: {value: text}
      C: {value: text}
      exclude: {aliases: [x], value: text}
      ignore-matching-lines: {aliases: [I], value: text}
      label: {value: text}

  rev: {operands: [read...], behavior: rev}

  base64:
    operands: [read...]
    traits: [abbreviations, foreign_output]
    behavior: base64
    options:
      decode: {aliases: [d, D]}
      wrap: {aliases: [w], value: text}
      input: {aliases: [i], value: read}
      output: {aliases: [o], value: write}

  xxd:
    operands: [read, write]
    traits: [foreign_output]
    behavior: xxd
    options:
      r: {asked_as: [decode]}
      c: {value: text}
      g: {value: text}
      l: {value: text}
      s: {value: text}

  grep:
    aliases: [egrep, fgrep, zgrep]
    operands: [pattern, read...]
    traits: [abbreviations]
    behavior: select_lines
    options:
      regexp: {aliases: [e], value: pattern}
      file: {aliases: [f], value: pattern_file}
      recursive: {aliases: [r, R, dereference-recursive], effect: recursive}
      after-context: {aliases: [A], value: text}
      before-context: {aliases: [B], value: text}
      context: {aliases: [C], value: text}
      max-count: {aliases: [m], value: text}
      include: {value: file_filter}
      exclude: {value: text}
      exclude-dir: {value: text}
      exclude-from: {value: read}
      directories: {aliases: [d], value: text}
      devices: {aliases: [D], value: text}
      label: {value: text}
      color: {aliases: [colour], value: text, optional: true}
      only-matching: {aliases: [o]}
      count: {aliases: [c]}
      quiet: {aliases: [q, silent]}
      files-with-matches: {aliases: [l]}
      ignore-case: {aliases: [i]}
      invert-match: {aliases: [v]}

  rg:
    aliases: [ag, ack]
    operands: [pattern, read...]
    traits: [always_recursive]
    options:
      regexp: {aliases: [e], value: pattern}
      file: {aliases: [f], value: pattern_file}
      files: {value: pattern, optional: true}
      glob: {aliases: [g, iglob], value: file_filter}
      type: {aliases: [t], value: text}
      type-not: {aliases: [T], value: text}
      after-context: {aliases: [A], value: text}
      before-context: {aliases: [B], value: text}
      context: {aliases: [C], value: text}
      max-count: {aliases: [m], value: text}
      max-depth: {aliases: [d], value: text}
      max-columns: {aliases: [M], value: text}
      replace: {aliases: [r], value: text}
      threads: {aliases: [j], value: text}
      color: {value: text}
      sort: {value: text}
      pre: {value: shell}
      count: {aliases: [c]}
      quiet: {aliases: [q]}
      files-with-matches: {aliases: [l]}

  sed:
    operands: [pattern, read...]
    traits: [abbreviations]
    options:
      expression: {aliases: [e], value: pattern}
      file: {aliases: [f], value: pattern_file}
      in-place: {aliases: [i, I], value: text, optional: true, effect: in_place}
      line-length: {aliases: [l], value: text}

  jq:
    operands: [pattern, read...]
    options:
      from-file: {aliases: [f], value: pattern_file}
      arg: {value: text, pair: true}
      argjson: {value: text, pair: true}
      slurpfile: {value: text, pair: true}
      rawfile: {value: text, pair: true}
      indent: {value: text}

  yq:
    operands: [pattern, read...]
    options:
      in-place: {aliases: [inplace, i], effect: in_place}
      output-format: {aliases: [o], value: text}
      input-format: {aliases: [p], value: text}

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
