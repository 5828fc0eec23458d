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

  - {command: celgate explain 'git reset --hard', want: continue}
  - {command: celgate install --dry-run, want: continue}
  - {command: git diff .celgate, want: continue}
