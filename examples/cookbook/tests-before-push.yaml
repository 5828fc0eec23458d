# A push needs a passing test run that is newer than the agent's last change.
# It rests on `outcome`, so it refuses every push on a host that does not report one: see `celgate doctor`.
params:
  tests: [go test, npm test, pytest, cargo test, make test]

hooks:
  # In `go test; true` or `go test | tail`, the call's outcome is not that of the tests.
  - name: note-passing-tests # celgate:ignore unknown-outcome
    event: post_tool_use
    if: outcome == "ok" && commands.size() == 1 && commands.exists(c, c.is(params.tests) && !c.dry_run)
    remember: tested

  - name: note-change
    event: [post_tool_use, post_tool_use_failure]
    if: files.exists(f, f.op != "read" && f.within(project))
    forget: tested

  - name: tests-before-push
    event: pre_tool_use
    if: commands.exists(c, c.is("git push")) && !memory.has("tested")
    deny: Run the tests first, as a command of their own, and push once they pass.
