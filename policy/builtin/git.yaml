# Guards against git commands that lose work.
hooks:
  - name: git/force-push
    event: pre_tool_use
    if: commands.exists(c, c.is("git push") && (c.flag("force") || c.flag("f")))
    deny: A force push can destroy other people's commits. Push to a new branch instead.
