# The shell's own commands, and programs whose output can be worked out.
programs:
  cd: {aliases: [pushd, popd], traits: [no_output], behavior: change_directory}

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
    options:
      o: {value: text}

  shift: {traits: [no_output], behavior: shift}

  alias: {behavior: alias}

  "true": {aliases: ["false", ":", test, "[", sleep, exit, return, wait], traits: [no_output]}

  echo: {behavior: echo}

  printf:
    traits: [options_first]
    behavior: printf
    options:
      v: {value: text}

  pwd: {behavior: print_directory}

  mktemp:
    behavior: mktemp
    flags: [t]
    options:
      directory: {aliases: [d]}
      p: {value: text}
      tmpdir: {value: text, optional: true}
      suffix: {value: text}

  which: {behavior: which}

  dirname:
    aliases: [basename, realpath, readlink]
    behavior: print_path
    options:
      canonicalize: {aliases: [f, e, m]}

  date:
    behavior: date
    options:
      date: {aliases: [d], value: text}
      reference: {aliases: [r], value: text}
      file: {aliases: [f], value: read}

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
