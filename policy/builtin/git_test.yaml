tests:
  # However the command is spelt or reached.
  - {command: git -C lib --no-pager reset --hard, want: deny, hook: git/discard-changes}
  - {command: git -c alias.undo='reset --hard' undo, want: deny, hook: git/discard-changes}
  - {command: git submodule foreach 'git reset --hard', want: deny}
  - {command: "bash <<EOF\ngit reset --hard\nEOF", want: deny}
  - {command: sudo -u dev env A=1 /usr/bin/git clean -xd, want: deny, hook: git/clean}
  - {command: git fetch && git clean -fd, want: deny, hook: git/clean}
  - {command: git checkout ., want: deny, hook: git/overwrite-files}
  - {command: git restore --source HEAD~1 src, want: deny, hook: git/overwrite-files}
  - {command: git push --mirror backup, want: deny, hook: git/force-push}
  - {command: git push origin topic --forc, want: deny, hook: git/force-push}
  - {command: git push --prune origin, want: deny, hook: git/delete-remote-branch}
  - {command: git stash drop, want: deny, hook: git/drop-stash}
  - {command: git update-ref -d refs/heads/main, want: deny, hook: git/destroy-history}
  - {command: find .git -delete, want: deny, hook: git/repository-files}
  - {command: git branch --delete --force topic, want: ask, hook: git/delete-ref}

  # Text about a command is not the command.
  - {command: "git commit -F - <<'EOF'\nStop running git reset --hard and rm -rf\nEOF", want: continue}
  - {command: git log --grep 'push --force', want: continue}
  - {command: git push -o --force origin, want: continue}
  - {command: git reset -- --hard, want: continue}
  - {command: git reset --hard --help, want: continue}
  - {command: git push --force --no-force, want: continue}
  - {command: git checkout main, want: continue}
  - {command: git checkout --ours a.txt, want: continue}
  - {command: git push --dry-run --delete origin old, want: continue}
  - {command: rm -rf node_modules/x/.git, want: continue}
