hooks:
  - event: pre_tool_use
    context: >-
      ${{ memory.count("calls") }} calls, ${{ memory.count("keyed", {"tool": "Bash", "n": 1}) }} with the key,
      ${{ memory.count("wide") }} in the project
  - {event: pre_tool_use, remember: calls}
  - {event: pre_tool_use, remember: {name: keyed, key: {n: 1.0, tool: "${{ tool }}"}, amount: 5}}
  - {event: pre_tool_use, remember: {name: wide, scope: project}}
