# One project is exempt from a rule, until a date.
#
# An exception belongs in the rule's own condition: an allow never overrides a deny.
params:
  exempt: {project: /work/legacy, until: "2027-03-01T00:00:00Z"}

variables:
  exempt: project == params.exempt.project && now < timestamp(params.exempt.until)

hooks:
  - name: no-global-installs
    event: pre_tool_use
    if: commands.exists(c, c.is("npm install --global")) && !vars.exempt
    deny: Add it to the project's own dependencies, or run it with npx.
