# A small guard policy that shows each kind of decision.
version: 1

params:
  protected: [main, master]

hooks:
  - name: no-force-push
    event: pre_tool_use
    if: commands.exists(c, c.is("git push") && c.flag("force"))
    deny: Force pushes are not allowed. Push to a new branch instead.
    examples:
      match: [git push --force, cd app && git push -f origin topic]
      no_match: [git push, echo "git push --force"]

  - name: confirm-protected-push
    event: pre_tool_use
    if: commands.exists(c, c.is("git push") && c.operands.exists(o, o in params.protected))
    ask: This pushes to a protected branch.
    examples:
      match: [git push origin main]
      no_match: [git push origin topic]

  - name: cap-timeout
    event: pre_tool_use
    matcher: Bash
    if: has(input.timeout) && input.timeout > 600000
    modify:
      input: {timeout: 600000}

  - name: approve-status
    event: pre_tool_use
    matcher: Bash
    if: input.command == "git status"
    allow: It only reads.

  - name: house-rules
    event: session_start
    context: 'Never push to ${{ params.protected.join(" or ") }}: open a pull request.'
