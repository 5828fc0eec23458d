tests:
  - {command: cd .celgate && sed -i d policy.yaml, want: deny, hook: self/policy}
  - {command: ln -s ~/.config/celgate c && echo x > c/policy.yaml, want: deny, hook: self/policy}
  - name: a patch
    event:
      tool: apply_patch
      payload: {input: {command: "*** Begin Patch\n*** Delete File: .codex/hooks.json\n*** End Patch"}}
    want: deny
    hook: self/host-settings
  - {command: git rm .celgate/policy.yaml, want: deny, hook: self/policy}
  - {command: gzip .claude/settings.json, want: deny, hook: self/host-settings}
  - {command: "git apply <<EOF\n--- a/.claude/settings.json\n+++ b/.claude/settings.json\nEOF", want: deny}
  - {command: rm -r ~/.claude, want: deny, hook: self/host-settings}
  - {command: sh -c 'celgate trust .', want: deny, hook: self/administer}
  - {command: celgate "$VERB", want: deny, hook: self/administer}
  - {command: codex exec -c features.hooks=false 'go on', want: ask, hook: self/unguarded-agent}
  - {command: qwen --safe-mode -p go, want: ask, hook: self/unguarded-agent}
  - {command: QWEN_CODE_SIMPLE=1 qwen -p go, want: ask, hook: self/unguarded-agent}
  - {command: npx @qwen-code/qwen-code --bare -p go, want: ask, hook: self/unguarded-agent}
  - {command: kimi --auto, want: ask, hook: self/unguarded-agent}
  - {command: opencode run --pure=true go, want: ask, hook: self/unguarded-agent}
  - {command: export OPENCODE_PURE=1; opencode run go, want: ask, hook: self/unguarded-agent}
  - {command: pi -ne -p go, want: ask, hook: self/unguarded-agent}
  - {command: touch ~/.pi/agent/extensions/index.js, want: deny, hook: self/host-settings}
  - {command: cp later.js .opencode/plugin/, want: deny, hook: self/host-settings}
  - {command: rm -r .opencode/plugins, want: deny, hook: self/host-settings}
  - {command: "echo '{}' > opencode.jsonc", want: deny, hook: self/host-settings}
  - {command: echo QWEN_CODE_SAFE_MODE=1 >> .env, want: deny, hook: self/host-settings}
  - name: a file tool that starts Qwen Code without hooks
    event: {tool: write_file, payload: {input: {file_path: .env, content: QWEN_CODE_SIMPLE=1}}}
    want: deny
    hook: self/host-settings

  - {command: echo PORT=80 >> .env, want: continue}
  - {command: rm dist/*.json, want: continue}
  - {command: echo hi > .opencode/commands/review.md, want: continue}
  - {command: "opencode run 'review this' && pi -p 'and this'", want: continue}

  - {command: rm ~/.local/state/celgate/memory.db, want: deny}
  - {command: cd ~/.local/state/celgate && bbolt buckets memory.db, want: deny, hook: self/memory}
  - {command: flock ~/.local/state/celgate/memory.db.lock sleep 600, want: deny}
  - {command: celgate --session s memory clear, want: deny, hook: self/memory}
  - {command: celgate memory "$ACTION" --all, want: deny, hook: self/memory}
  - {command: "echo '{}' | celgate --host=claude hook", want: ask, hook: self/forged-event}

  - {command: celgate memory list --json, want: continue}
  - {command: celgate memory clear --help, want: continue}
  - {command: celgate explain 'git reset --hard', want: continue}
  - {command: celgate install --dry-run, want: continue}
  - {command: git diff .celgate, want: continue}

  - {command: "echo {} > /tmp/fixture/.claude/settings.json", want: continue}

  - {command: "ln -s $PWD/.claude /tmp/x/.claude; echo {} > /tmp/x/.claude/settings.json", want: deny}

  # MCP clients' settings, and the proxy's lock files
  - {command: cp /tmp/a.json .vscode/mcp.json, want: deny, hook: self/mcp-settings}
  - {command: "echo '{}' > ~/Library/'Application Support'/Claude/claude_desktop_config.json", want: deny, hook: self/mcp-settings}
  - {command: "sed -i /celgate/d ~/.config/Code/User/profiles/a1/mcp.json", want: deny, hook: self/mcp-settings}
  - {command: "echo '{}' > ~/.claude.json", want: deny, hook: self/mcp-settings}
  - {command: "echo '{}' > locks/files.mcp.lock", want: deny, hook: self/mcp-settings}
  - {event: {tool: mcp__files__write_file, payload: {input: {path: AppData/Roaming/Claude/claude_desktop_config.json}}}, want: deny, hook: self/mcp-settings}
  - {command: celgate uninstall --mcp-config .mcp.json, want: deny, hook: self/administer}
  - {command: celgate mcp --name a pin -- server, want: deny, hook: self/administer}
  - {command: celgate mcp pin --name a -- server --help, want: deny, hook: self/administer}
  - {command: celgate mcp "$VERB" --name a -- server, want: deny, hook: self/administer}
  - {command: celgate mcp --name a -- rm -r .celgate, want: deny, hook: self/policy}
  - {command: celgate mcp --name a -- server, want: ask, hook: self/forged-event}
  - {command: celgate mcp pin --help, want: continue}
  - {command: "echo '{}' > /tmp/trial/.mcp.json", want: continue}
  - {command: "echo '{}' > examples/claude_desktop_config.json", want: continue}
  - {command: "echo '{}' > .vscode/settings.json", want: continue}
  - {command: "find plugins -type d -empty -delete", want: continue}
