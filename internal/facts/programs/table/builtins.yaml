# The shell's own commands, and programs whose output can be worked out.
programs:
  cd: {operands: [text], read_only: true, flags: [L, P], traits: [no_output], behavior: change_directory}

  pushd: {aliases: [popd], traits: [no_output], behavior: change_directory}

  export: {aliases: [declare, typeset, local, readonly], behavior: declare}

  read:
    aliases: [mapfile, readarray, getopts]
    traits: [no_output]
    behavior: read_variables
    options:
      a: {value: text}
      d: {value: text}
      i: {value: text}
      "n": {value: text}
      "N": {value: text}
      p: {value: text}
      t: {value: text}
      u: {value: text}
      C: {value: shell}

  unset: {traits: [no_output], behavior: unset}

  set:
    traits: [options_first]
    behavior: set
    flags: [a, b, e, f, h, k, m, "n", p, t, u, v, x, B, C, E, H, P, T]
    options:
      o: {value: text}

  shift: {traits: [no_output], behavior: shift}

  alias: {behavior: alias}

  "true": {aliases: ["false", ":", sleep], operands: [text...], read_only: true, traits: [no_output]}

  exit: {aliases: [return, wait], traits: [no_output]}

  # Tests of numbers and of variables are left out: shells evaluate their operands.
  test:
    aliases: ["["]
    operands: [path...]
    read_only: true
    flags: [e, f, d, s, r, w, x, L, h, z, "n"]
    traits: [no_output]

  echo: {operands: [text...], read_only: true, flags: ["n", e, E], behavior: echo}

  printf:
    traits: [options_first]
    behavior: printf
    operands: [text...]
    read_only: true
    options:
      v: {value: text, read_only: false}

  pwd: {read_only: true, flags: [L, P], behavior: print_directory}

  mktemp:
    behavior: mktemp
    flags: [t]
    options:
      directory: {aliases: [d]}
      p: {value: text}
      tmpdir: {value: text, optional: true}
      suffix: {value: text}

  which: {operands: [text...], read_only: true, flags: [a], behavior: which}

  dirname:
    aliases: [basename, realpath, readlink]
    behavior: print_path
    operands: [path...]
    read_only: true
    options:
      canonicalize: {aliases: [f, e, m]}

  # These respell a path for the other system, which leaves it the same file.
  wslpath:
    aliases: [cygpath]
    behavior: print_path
    operands: [path]
    flags: [a, u, w, m]

  date:
    behavior: date
    operands: [text...]
    read_only: true # if every operand is a format
    options:
      utc: {aliases: [u, universal]}
      iso-8601: {aliases: [I], value: text, optional: true}
      rfc-email: {aliases: [R]}
      date: {aliases: [d], value: text, read_only: false} # on old BSDs, -d sets daylight saving time
      reference: {aliases: [r], value: path}
      file: {aliases: [f], value: read, read_only: false} # on BSD, the format of a date to set

  source: {aliases: ["."], traits: [options_first], behavior: source}

  trap: {traits: [options_first, no_output], behavior: trap}

  eval: {operands: [command], traits: [runs_in_shell, joins_command]}

  command:
    aliases: [builtin, noglob, nocorrect]
    operands: [command]
    traits: [runs_in_shell]
    options:
      v: {aliases: [V], effect: looks_up, asked_as: [describe]}

  exec:
    operands: [command]
    options:
      a: {value: text}
