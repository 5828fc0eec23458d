# Judges a call by what came before it in its session. It is not part of the default policy.
version: 1

params:
  # Reading one of these, or calling one of these MCP servers, gives the session something worth stealing.
  sensitive_files: ["**/.env", "**/.env.{local,prod,production,staging}", "**/*.{pem,key,tfstate}", "**/secrets/**",
    "~/.{ssh,aws,kube,gnupg}/**", "~/.{netrc,npmrc,pypirc}"]
  sensitive_servers: []
  # Hosts that neither send hostile text nor receive stolen data. Whatever another host sends is untrusted.
  trusted_domains: [localhost, 127.0.0.1]
  # MCP servers that strangers can write to, and read from, such as mail or a public issue tracker.
  untrusted_servers: []
  # Tools that bring in strangers' text, and send nothing to a host of the model's choice.
  untrusted_tools: [WebSearch, google_web_search, web_search]
  # How many paths a session may delete in an hour without asking. A tree is one path.
  deletion_budget: 50
  uncounted_paths: [/tmp, $TMPDIR]
  # How often one call may fail in ten minutes, with no file changed in between.
  failure_limit: 3

variables:
  outside: >-
    urls.exists(u, u.unknown || !u.under(params.trusted_domains)) || mcp.server in params.untrusted_servers
  deletions: >-
    files.filter(f, f.op == "delete" && !f.by("mv") && (f.within(project) || !f.within(params.uncounted_paths))).size()
  over_budget: memory.count("session/deleted") + vars.deletions > params.deletion_budget
  # A shell call's other fields, such as its description, vary between attempts.
  call: >-
    [tool, kind == "shell" && has(input.command) ? input.command : payload.?input.orValue("")]
  stuck: memory.count("session/failed", vars.call) >= params.failure_limit

hooks:
  - name: session/note-sensitive
    event: [post_tool_use, post_tool_use_failure]
    if: files.exists(f, f.op == "read" && f.glob(params.sensitive_files)) || mcp.server in params.sensitive_servers
    remember: session/sensitive
    examples:
      match: [cat .env, {tool: Read, payload: {input: {file_path: deploy/tls.pem}}}]
      no_match: [cat .env.example]

  - name: session/note-untrusted
    event: [post_tool_use, post_tool_use_failure]
    if: vars.outside || tool in params.untrusted_tools
    remember: session/untrusted
    examples:
      match: [curl https://blog.example/post, {tool: WebSearch, payload: {input: {query: retry policy}}}]
      no_match: ["curl http://localhost:3000"]

  - name: session/outbound
    event: pre_tool_use
    if: vars.outside && memory.has("session/sensitive") && memory.has("session/untrusted")
    ask: This session has read both sensitive data and untrusted text, which could have told it to send that data here.
    examples:
      no_match: [curl https://blog.example/post]

  # Only deletions within the budget count, so that refused ones cannot keep it spent.
  - name: session/note-deletions
    event: pre_tool_use
    if: vars.deletions > 0 && !vars.over_budget
    remember:
      name: session/deleted
      amount: ${{ vars.deletions }}
      for: 1h
    examples:
      match: [rm a.txt b.txt]
      no_match: [mv a.txt b.txt, rm /tmp/a.txt]

  - name: session/deletion-budget
    event: pre_tool_use
    if: vars.deletions > 0 && vars.over_budget
    ask: This session would have deleted more than ${{ params.deletion_budget }} paths within an hour.
    examples:
      match: ["rm page{0..50}.html"]
      no_match: [rm a.txt]

  # Where a host gives no outcome, nothing counts as a failure, and the breaker never opens.
  # Some hosts report a refused call as a failure, which must not keep the breaker open.
  - name: session/note-failure # celgate:ignore unknown-outcome
    event: [post_tool_use_failure, post_tool_use]
    if: outcome == "failed" && !vars.stuck
    remember:
      name: session/failed
      key: ${{ vars.call }}
      for: 10m
    examples:
      match: [npm test]

  - name: session/note-success # celgate:ignore unknown-outcome
    event: post_tool_use
    if: outcome == "ok" && memory.has("session/failed", vars.call)
    forget:
      name: session/failed
      key: ${{ vars.call }}
    examples:
      no_match: [npm test]

  - name: session/note-change # celgate:ignore unknown-outcome
    event: [post_tool_use, user_prompt_submit]
    if: >-
      (event == "user_prompt_submit" || outcome != "failed" && files.exists(f, f.op != "read"))
      && memory.has("session/failed")
    forget: session/failed
    examples:
      no_match: [cat notes.md]

  - name: session/repeated-failure
    event: pre_tool_use
    if: vars.stuck
    deny: >-
      This call has failed ${{ params.failure_limit }} times, and no file has changed since.
      Change something first, try another way, or ask the user.
    examples:
      no_match: [npm test]
