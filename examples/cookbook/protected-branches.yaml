# Changes reach a protected branch only through a pull request.
#
# `pushes` also knows where a bare `git push` goes, so there is no push while on main.
# Protect the branch on the server too.
params:
  branches: [main, master]

hooks:
  - name: no-push
    event: pre_tool_use
    if: pushes.exists(p, p.branch in params.branches)
    deny: Do not push to ${{ params.branches.join(" or ") }}. Push a topic branch and open a pull request.

  - name: unknown-branch
    event: pre_tool_use
    if: pushes.exists(p, p.unknown)
    ask: Where this pushes is only known when it runs. Spell out the remote and the branch.
