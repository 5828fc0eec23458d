version: 1
params: {branch: main}
variables:
  text: input.?command.orValue("")
tools:
  run_job: {command: script}
wrappers: [timed]
hooks:
  - {name: dry-run, event: pre_tool_use, if: vars.text == "migrate", modify: {input: {command: migrate --dry-run}}}
  - {name: status, event: pre_tool_use, if: vars.text == "git status", allow: It only reads.}
  - {name: tip, event: pre_tool_use, if: vars.text == "make", context: "Build on ${{ params.branch }}."}
  - {name: watch, event: pre_tool_use, if: 'commands.exists(c, c.is("make"))', mode: shadow, ask: "Build?"}
  - {name: release, event: pre_tool_use, if: 'commands.exists(c, c.is("release"))', ask: "Release?"}
  - {name: purge, event: pre_tool_use, if: 'commands.exists(c, c.is("purge"))', code: 403, deny: Never purge.}
