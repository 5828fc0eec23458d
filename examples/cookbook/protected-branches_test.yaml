tests:
  - {command: git push origin main, want: deny, hook: no-push}
  - {command: "git -C app push origin +HEAD:refs/heads/master", want: deny}
  - {command: git push --all, want: deny}
  - {command: git push --mirror backup, want: deny}
  - {command: git push origin "$BRANCH", want: ask}
  - {command: git push -u origin fix/main, want: continue}
  - {command: "git push origin main:topic", want: continue}
  - {command: git push --dry-run origin main, want: continue}
  - {command: git pull origin main, want: continue}
