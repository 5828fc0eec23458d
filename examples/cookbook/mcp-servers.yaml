# Only approved MCP servers are called, and one of them only with safe arguments.
params:
  servers: [tickets, github]
  owners: [corp]

hooks:
  - name: approved-servers
    event: pre_tool_use
    if: kind == "mcp" && !(mcp.server in params.servers)
    deny: Use only the approved MCP servers - ${{ params.servers.join(", ") }}.

  - name: own-repositories
    event: pre_tool_use
    if: mcp.server == "github" && has(input.owner) && !(input.owner in params.owners)
    deny: Work only in the repositories of ${{ params.owners.join(" or ") }}.
