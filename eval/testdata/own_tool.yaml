use: builtin/recommended
tools:
  run_command: {command: cmd}
