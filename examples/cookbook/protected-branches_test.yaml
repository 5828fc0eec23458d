given:
  repo: {branch: topic, branches: [main]}

tests:
  - {name: no push while on main, command: git push, given: {repo: {branch: main}}, want: deny, hook: no-push}
  - {command: git push, want: continue}
  - {command: git commit -am x && git push -u origin HEAD, want: continue}
  - {command: git switch main && git push, want: deny}
  - {command: git switch -c fix && git push origin HEAD, given: {repo: {branch: main}}, want: continue}
  - name: a topic branch that pushes to its upstream
    command: git push
    given:
      repo:
        config: {push.default: upstream, branch.topic.merge: refs/heads/main}
    want: deny
  - {command: git push origin main, want: deny, hook: no-push}
  - {command: "git -C /elsewhere push origin +HEAD:refs/heads/master", want: deny}
  - {command: git push --all, want: deny}
  - {command: git push --mirror backup, want: deny}
  - {command: "git push origin HEAD:heads/main", want: deny}
  - {command: "git push origin :", want: deny}
  - {command: "git push origin 'refs/heads/*:refs/heads/*'", want: deny}
  - {command: git push origin "$BRANCH", want: ask}
  - {command: git -C /elsewhere push origin HEAD, want: ask}
  - {command: ./release.sh && git push, want: ask}
  - {command: git push -u origin fix/main, want: continue}
  - {command: "git push origin main:topic", want: continue}
  - {command: git push --dry-run origin main, want: continue}
  - {command: git pull origin main, want: continue}
  - name: a commit through GitHub's MCP server
    event: {tool: mcp__hub__push_files, payload: {input: {owner: corp, repo: app, branch: main}}}
    want: deny
  - name: the same on a topic branch
    event: {tool: mcp__hub__push_files, payload: {input: {owner: corp, repo: app, branch: topic}}}
    want: continue
