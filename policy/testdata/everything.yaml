$schema: ../../docs/policy.schema.json
version: 1
recommended: false
params:
  domains: [corp.example]
  big: 9007199254740993
  ratio: 1.50
variables:
  risky: tool == "Bash"
events:
  pre_store: {deadline: 5s}
mcp_servers:
  tickets: {command: ticket-server, args: [--port, 80], env: {MODE: ro}}
  wiki:
    url: https://wiki.example/mcp
    header_env: {Authorization: TOKEN}
tools:
  run_job: {command: script, write: [out, log]}
wrappers: [rtk]
hooks:
  - name: guard
    description: Café rules
    event: pre_tool_use
    matcher: Bash
    if: |
      vars.risky
      && true
    priority: -5
    mode: shadow
    code: 403
    deny: Not here. # a comment
    examples:
      match: [ls]
      no_match:
        - {tool: Read, agent: {mode: plan}, time: "2026-01-31T09:00:00Z"}
  - event: [pre_tool_use, pre_store]
    enabled: false
    modify: {input: {dry: true}}
  - event: pre_tool_use
    timeout: 1.5s
    on_error: stop
    protocol: zeph
    command: ./check.sh
  - event: pre_tool_use
    daemon: {argv: [judge, -v], env: {A: b}}
  - event: pre_tool_use
    async: true
    mcp_tool: {server: tickets, tool: add, args: {t: "${{ tool }}"}}
  - event: pre_tool_use
    http: {url: "https://gate.example", headers: {X-Team: a}}
  - event: pre_tool_use
    callback: audit
