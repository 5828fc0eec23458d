# Shells and interpreters.
programs:
  sh:
    aliases: [bash, zsh, dash, ash, ksh, mksh, rbash]
    traits: [options_first]
    behavior: shell
    flags: [c, "n", s, e, u, x, v, l, f, a, m, p, r, E, login, norc, noprofile, posix, noediting]
    options:
      interactive: {aliases: [i]}
      o: {value: text}
      O: {value: text}
      rcfile: {aliases: [init-file], value: read}

  fish:
    aliases: [csh, tcsh]
    traits: [options_first]
    behavior: shell
    options:
      c: {aliases: [command]}
      "n": {aliases: [no-execute]}
      init-command: {aliases: [C], value: shell}

  powershell:
    aliases: [pwsh]
    traits: [single_dash]
    behavior: powershell

  # In Bash, these suggest text that is meant for another shell.
  remove-item:
    aliases: [del, erase, rd, clear-content, format-volume, clear-disk, invoke-expression, invoke-webrequest, invoke-restmethod, iwr, irm, start-process]
    traits: [single_dash]
    behavior: unreadable

  python:
    aliases: [pypy, py]
    traits: [options_first]
    behavior: interpreter
    language: python
    flags: [u, B, E, I, O, P, S, s, b, d, i, q, v, x, "3"]
    options:
      c: {value: code}
      m: {value: pattern}
      W: {value: text}
      X: {value: text}
      check-hash-based-pycs: {value: text}

  node:
    aliases: [nodejs, tsx, ts-node]
    traits: [options_first]
    behavior: interpreter
    language: javascript
    flags: [watch, no-warnings, trace-warnings, enable-source-maps, expose-gc, experimental-strip-types, experimental-vm-modules]
    options:
      eval: {aliases: [e], value: code}
      print: {aliases: [p]}
      require: {aliases: [r], value: text}
      import: {value: text}
      run: {value: text}
      loader: {value: text}
      title: {value: text}
      input-type: {value: text}
      conditions: {aliases: [C], value: text}
      env-file: {value: text}
      check: {aliases: [c], value: pattern, optional: true}
      test: {value: pattern, optional: true}

  deno:
    commands:
      eval: {traits: [options_first], behavior: interpreter, language: javascript}
      run: {operands: [remote]}

  ruby:
    traits: [options_first]
    behavior: interpreter
    language: ruby
    options:
      e: {value: code}
      r: {value: text}
      I: {value: text}
      C: {value: directory}
      E: {value: text}
      F: {value: text, optional: true}
      i: {value: text, optional: true, effect: in_place, asked_as: [in-place]}
      "n": {aliases: [p], asked_as: [loop]}
      c: {value: pattern, optional: true}

  perl:
    traits: [options_first]
    behavior: interpreter
    language: perl
    flags: [w, l, "0", "7", T, s]
    options:
      e: {aliases: [E], value: code}
      M: {aliases: [m], value: text, optional: true}
      I: {value: text}
      F: {value: text, optional: true}
      C: {value: text, optional: true}
      i: {value: text, optional: true, effect: in_place, asked_as: [in-place]}
      "n": {aliases: [p, a], asked_as: [loop]}

  php:
    traits: [options_first]
    behavior: interpreter
    language: php
    options:
      r: {value: code}
      d: {value: text}
      c: {value: text}
      f: {value: pattern_file}
      S: {value: pattern}
      l: {value: pattern, optional: true}

  lua:
    aliases: [luajit]
    traits: [options_first]
    behavior: interpreter
    language: lua
    options:
      e: {value: code}
      l: {value: text}

  osascript:
    aliases: [rscript, julia]
    traits: [options_first]
    behavior: interpreter
    language: other
    options:
      e: {value: code}
      l: {value: text}

  awk:
    aliases: [gawk, mawk, nawk]
    traits: [options_first]
    behavior: interpreter
    language: awk
    operands: [pattern, read...]
    read_only: true # if its program only prints
    options:
      file: {aliases: [f], value: pattern_file, read_only: false}
      source: {aliases: [e], value: code}
      assign: {aliases: [v], value: text}
      field-separator: {aliases: [F], value: text}
      include: {aliases: [i], value: text, read_only: false}
