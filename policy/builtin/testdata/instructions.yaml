use:
  - {from: builtin/autorun, params: {guard_ci_and_instructions: true}}
