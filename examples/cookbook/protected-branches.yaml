# Changes reach a protected branch only through a pull request.
#
# A bare `git push` goes wherever the current branch does, which a command's text
# does not say. Protect the branch on the server too.
params:
  branches: [main, master]

variables:
  pushes: commands.filter(c, c.is("git push") && !c.dry_run)

hooks:
  - name: no-push
    event: pre_tool_use
    # A refspec is [+][SOURCE:]DESTINATION. An empty destination, like *, can be any branch.
    if: >-
      vars.pushes.exists(c, c.flag("all") || c.flag("mirror") || c.operands.exists(o,
        regex.replace(o, r"^\+?(.*:)?(refs/)?(heads/)?", "") in params.branches + ["", "*"]))
    deny: Do not push to ${{ params.branches.join(" or ") }}. Push a topic branch and open a pull request.

  - name: unknown-branch
    event: pre_tool_use
    if: vars.pushes.exists(c, c.unknown || "HEAD" in c.operands)
    ask: Where this pushes is only known when it runs. Spell out the branch.
