if grep -q go.sum; then
  echo '{"hookSpecificOutput":{"permissionDecision":"ask","permissionDecisionReason":"This changes a lock file."}}'
fi
