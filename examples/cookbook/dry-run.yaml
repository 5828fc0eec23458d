# The agent may rehearse a release, but not make one.
hooks:
  - name: add-dry-run
    event: pre_tool_use
    # Only a plain line is rewritten. At its end, the flag could become another option's value.
    if: kind == "shell" && input.command.matches(r"^npm publish( [\w./@=-]+)*$") && commands.exists(c, !c.dry_run)
    modify:
      input:
        command: ${{ input.command.replace("publish", "publish --dry-run", 1) }}

  - name: no-release
    event: pre_tool_use
    # It sees the command after the rewrite, and so stops only the other spellings.
    if: commands.exists(c, c.is("npm publish") && !c.dry_run)
    deny: Run `npm publish --dry-run` as a command of its own.
