tests:
  - name: a push needs tests that passed after the last change
    steps:
      - {command: git push, want: deny}
      - event: &passed {event: post_tool_use, tool: Bash, agent: {host: claude}, payload: {input: {command: go test ./...}, output: ok}}
      - command: git push
      - event: {event: post_tool_use, tool: Edit, payload: {input: {file_path: main.go}, output: ok}}
      - {command: git push, want: deny}
      - event: *passed
      - event: {event: post_tool_use, tool: Read, payload: {input: {file_path: main.go}, output: ok}}
      - event: {event: post_tool_use, tool: Write, payload: {input: {file_path: /tmp/notes}, output: ok}}
      - command: git push

  - name: nothing else counts as a pass
    steps:
      - event: {event: post_tool_use_failure, tool: Bash, payload: {input: {command: go test ./...}, error: Exit code 1}}
      - event: {event: post_tool_use, tool: Bash, agent: {host: codex}, payload: {input: {command: go test ./...}, output: FAIL}}
      - event: {event: post_tool_use, tool: Bash, agent: {host: claude}, payload: {input: {command: go test ./... | tail}, output: FAIL}}
      - event: {event: post_tool_use, tool: Bash, agent: {host: claude}, payload: {input: {command: go test --help}, output: usage}}
      - event: {event: post_tool_use, tool: Bash, agent: {host: claude}, payload: {input: {command: go build}, output: ""}}
      - command: git status
      - {command: git push, want: deny}
