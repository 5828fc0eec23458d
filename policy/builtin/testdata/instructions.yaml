use:
  - {from: ../autorun.yaml, params: {guard_ci_and_instructions: true}}
