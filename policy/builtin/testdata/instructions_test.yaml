tests:
  - {command: echo x >> AGENTS.md, want: ask, hook: autorun/ci-and-instructions}
  - {command: rm .github/workflows/ci.yml, want: ask, hook: autorun/ci-and-instructions}
  - {command: cat AGENTS.md, want: continue}
