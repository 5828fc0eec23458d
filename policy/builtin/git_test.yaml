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

  # Where nothing is lost, as far as the text can tell.
  - {command: cd /tmp/try && git reset --hard && git branch -D x, want: continue}
  - {command: git -C /tmp/try clean -fdx, want: continue}
  - {command: git worktree remove --force /tmp/check, want: continue}
  - {command: 'd=$(mktemp -d); cd "$d"; git init; git reset --hard', want: continue}
  - {command: git clone https://example.com/a.git ../copy && cd ../copy && git reset --hard v1, want: continue}
  - {command: git stash && git checkout origin/main -- a.ts && npm test; git checkout HEAD -- a.ts; git stash pop, want: continue}
  - {command: git stash -u && git reset --hard && git clean -fd, want: continue}
  - {command: git stash apply && git stash drop, want: continue}
  - {command: git branch -f backup/before-rebase HEAD, want: continue}
  - {command: rm .git/some-tool/state.json, want: continue}

  # Their neighbours, where something may be.
  - {command: git -C /tmp/try push --force, want: deny}
  - {command: git -C /tmp/try --work-tree ~/shop reset --hard, want: deny}
  - {command: ln -s "$PWD" /tmp/try && cd /tmp/try && git reset --hard, want: deny}
  - {command: git worktree add /tmp/check && cd /tmp/check && git stash clear, want: deny}
  - {command: git worktree add /tmp/check && cd /tmp/check && git checkout -fB topic, want: deny}
  - {command: git stash; git reset --hard, want: deny}
  - {command: git stash; git reset --hard; false && git stash pop, want: deny}
  - {command: git stash && make && git checkout topic -- a.ts; git stash pop, want: deny}
  - {command: git stash || git reset --hard; git stash pop, want: deny}
  - {command: test -f x && git stash; git reset --hard; git stash pop, want: deny}
  - {command: git stash push a.ts && git reset --hard, want: deny}
  - {command: git stash --keep-index && git reset --hard, want: deny}
  - {command: git stash && git stash pop && git reset --hard, want: deny}
  - {command: git stash && git reset --hard origin/main, want: deny}
  - {command: git stash && git clean -fd, want: deny}
  - {command: git stash && git stash drop, want: deny}
  - {command: git stash apply 1 && git stash drop, want: deny}
  - {command: git branch -D backup/before-rebase, want: ask}
  - {command: rm -rf .git/*, want: deny}
  - {command: rm -rf .git/objects/ab, want: deny}
  - {command: rm .git/index, want: deny}

  - {command: git push --force-with-lease, given: {repo: {branch: trunk, default_branch: trunk}}, want: ask, hook: git/rewrite-default-branch}
  - {command: git push --force-with-lease, given: {repo: {branch: topic, default_branch: trunk}}, want: continue}

  - {command: git checkout -B old, given: {repo: {branch: main, branches: [old]}}, want: ask, hook: git/move-ref}
  - {command: git checkout -B old, given: {repo: {branch: main, branches: [old], saved: [old]}}, want: continue}
  - {command: git checkout -B new, given: {repo: {branch: main, branches: [old]}}, want: continue}
  - {command: git tag -f v1, given: {repo: {branch: main, branches: [], tags: [v1]}}, want: ask, hook: git/move-ref}
