# A celgate policy. After a change, run `celgate check` and `celgate test`.
# To see what it makes of a command: celgate explain 'npm publish'
version: 1

# Constants for the hooks below, read as params.NAME.
params:
  protected_branches: [main, master]

log:
  # Uncomment to keep a log of decisions. A project's policy must be trusted for that.
  # path: ~/.local/state/celgate/decisions.jsonl
  # The log gets no prompts, tool inputs or outputs. `celgate replay` needs the inputs.
  omit: [prompt, input, output]

hooks:
  # A hook has an event, a condition in CEL and one action.
  - name: no-publishing
    event: pre_tool_use
    # `commands` lists all that a shell call would run, through pipes, sudo and sh -c.
    if: commands.exists(c, c.is(["npm publish", "cargo publish"]) && !c.dry_run)
    # The model reads the reason, so say what to do instead.
    deny: Releases are published by CI. Push a tag instead.
    # Examples are checked, and never run.
    examples:
      match: [npm test && npm publish]
      no_match: [npm publish --dry-run, git commit -m "npm publish"]

  - name: protected-branches
    event: pre_tool_use
    # `pushes` also knows where a bare `git push` goes.
    if: pushes.exists(p, p.branch in params.protected_branches)
    ask: This pushes to ${{ params.protected_branches.join(" or ") }}. Open a pull request unless the user wants that.
    # Uncomment to record what the hook would do, without enforcing it.
    # mode: shadow
    examples:
      match: [git push origin main, git push origin HEAD:main]
      no_match: [git push origin topic, git pull origin main]
