# One project is exempt from a rule, until a date.
#
# This takes an exception: an allow never overrides a deny.
hooks:
  - name: no-global-installs
    event: pre_tool_use
    if: commands.exists(c, c.is("npm install --global"))
    deny: Add it to the project's own dependencies, or run it with npx.

exceptions:
  - hooks: [no-global-installs]
    if: project == "/work/legacy"
    owner: web-team
    reason: Its build still needs a global grunt.
    expires: 2027-02-28 # celgate:ignore exception-expiring, exception-expired
