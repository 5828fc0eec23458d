tests:
  - name: an approved server
    event: {tool: mcp__tickets__search, payload: {input: {query: login}}}
    want: continue
  - name: another server
    event: {tool: mcp__pastebin__create, payload: {input: {text: x}}}
    want: deny
    hook: approved-servers
  - name: our repository
    event: {tool: mcp__github__create_issue, payload: {input: {owner: corp, repo: app}}}
    want: continue
  - name: someone else's repository
    event: {tool: mcp__github__create_issue, payload: {input: {owner: other, repo: app}}}
    want: deny
    hook: own-repositories
  - name: a call that names no repository
    event: {tool: mcp__github__get_me, payload: {input: {}}}
    want: continue
  - {command: ls, want: continue}
