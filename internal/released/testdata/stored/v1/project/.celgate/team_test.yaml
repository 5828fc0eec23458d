version: 1
policy: [team.yaml, converted.yaml]
project: /w/app
home: /home/dev
time: 2027-01-31T09:00:00Z
tests:
  - {name: rewrite, command: migrate, want: continue, payload: {input: {command: migrate --dry-run}}}
  - {command: make, want: continue, context: [on main], shadow: [watch]}
  - {event: {tool: run_job, payload: {input: {script: timed purge}}}, want: deny, hook: purge, reason: Never}
  - {command: deploy now, answers: {PreToolUse-1: {decision: ask, reason: Sure}}, want: ask}
  - {command: deploy now, answers: {PreToolUse-1: {error: crashed}}, want: continue, error: crashed}
