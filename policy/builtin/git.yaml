# Guards against git commands that lose work.
#
# c.is takes a command, or a list of them. A flag in it stands for every spelling
# of that flag, so "git push --force" is also `git -C app push -fu origin`.
#
# A command passes if it is known to lose nothing, or works in a throwaway repository.
# Those facts come last in a condition, so that other commands never make celgate ask git.
version: 1

params:
  # Stop these commands even where nothing would be lost.
  strict: false
  # What counts as the default branch where the repository does not say.
  default_branches: [main, master]
  # Branches that may be set by force where the repository cannot be read.
  backup_branches: '(?i)^(backups?|bak|snapshots?|safety)[-_/]|[-_/](backup|bak)$'
  # What git itself keeps in .git. Other tools keep their files beside these.
  git_files: ["**/.git", "**/.git/{HEAD,*_HEAD,config,config.worktree,index,sharedindex.*,packed-refs,shallow,commondir,gitdir}",
    "**/.git/{objects,refs,reftable,logs,worktrees,modules,sequencer,rr-cache,lfs,annex,svn,git-crypt}/**"]

variables:
  overwrites: files.exists(f, f.by(["git checkout", "git restore"]))

hooks:
  - name: git/discard-changes
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && (
        c.is(["git reset --hard", "git reset --merge", "git checkout --force", "git switch --force",
              "git switch --discard-changes", "git checkout-index --force", "git read-tree --reset -u",
              "git worktree remove --force", "git submodule deinit --force"])
        || c.is("git rm --force") && !c.flag("cached"))
        && (params.strict || !c.throwaway && !c.loses_nothing))
    deny: This may throw away uncommitted changes, or commits that no other ref has. In a call of its own, commit or `git stash` the changes, and keep the commits with `git branch NAME`.
    examples:
      match: [git reset --hard, git -C lib reset --har HEAD~1, git switch -f main, git rm -rf .]
      no_match: [git reset --soft HEAD~1, git rm -f --cached a.txt, 'git commit -m "undo git reset --hard"']

  - name: git/overwrite-files
    event: pre_tool_use
    # `git checkout NAME` writes a file only if NAME is one; otherwise it changes branch.
    if: >-
      commands.exists(c, c.is(["git checkout", "git restore"]) && !c.flag("ours") && !c.flag("theirs")
        && vars.overwrites && (params.strict || !c.throwaway && !c.loses_nothing))
    deny: This overwrites uncommitted changes in those files. Run `git stash push -- PATH`, which can be undone, or edit the files.
    examples:
      match: [git checkout ., git checkout HEAD -- a.txt, git restore a.txt]
      no_match: [git checkout main, git checkout -b topic, git restore --staged a.txt, git checkout --theirs a.txt]

  - name: git/clean
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["git clean --force", "git clean -d", "git clean -x", "git clean -c"]) && !c.dry_run
        && (params.strict || !c.throwaway && !c.loses_nothing))
    deny: This deletes untracked files for good. List them with `git clean -n` and remove the ones you mean by name.
    examples:
      match: [git fetch && git clean -fd]
      no_match: [git clean -nfd]

  - name: git/drop-stash
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["git stash drop", "git stash clear"]) && !c.dry_run
        && (params.strict || !c.throwaway && !c.loses_nothing))
    deny: A dropped stash may be the only copy of someone's work. Leave it, or use `git stash pop`.
    examples:
      match: [git stash clear, "git stash drop stash@{1}"]
      no_match: [git stash pop]

  - name: git/force-push
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is("git push") && !c.dry_run
        && (c.flag("force") || c.flag("mirror") || c.operands.exists(o, o.startsWith("+") || o.contains(":+"))))
    deny: A force push can destroy other people's commits. Push to a new branch, or use --force-with-lease on your own.
    examples:
      match: [git push --force, git push -fu origin topic, git push origin +main]
      no_match: [git push, git push --force-with-lease, git push -nf]

  - name: git/rewrite-default-branch
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is("git push --force-with-lease") && pushes.exists(p, p.force
        && (p.branch in (c.repo.default_branch == "" ? params.default_branches : [c.repo.default_branch])
          || c.unknown && p.unknown && p.branch == "")))
    ask: Even with a lease, this may rewrite the branch that everyone builds on. Push a topic branch by its name, or undo commits with `git revert`.
    examples:
      match: [git push --force-with-lease origin main, "git push --force-with-lease origin HEAD:master", git push --force-with-lease origin $B]
      no_match: [git push --force-with-lease origin topic, git push origin main, git push -n --force-with-lease origin main]

  - name: git/delete-remote-branch
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is("git push") && !c.dry_run
        && (c.flag("delete") || c.flag("prune") || c.operands.exists(o, o.startsWith(":") && o != ":")))
    deny: This deletes a branch or tag for everyone. Tell the user which one can go.
    examples:
      match: [git push origin --delete old, "git push origin :old"]
      no_match: ["git push origin main:main"]

  - name: git/destroy-history
    event: pre_tool_use
    if: >-
      commands.exists(c, !c.dry_run && c.is(["git reflog expire", "git reflog delete", "git reflog drop", "git prune",
        "git gc --prune=now", "git gc --prune=all", "git filter-branch", "git filter-repo", "git update-ref --delete"])
        && (params.strict || !c.throwaway && !c.loses_nothing))
    deny: This rewrites history or removes the means to recover it. Add a commit with `git revert`, or ask the user to run it.
    examples:
      match: [git reflog expire --expire=now --all, git gc --prune=now, git filter-branch --tree-filter true]
      no_match: [git reflog, git gc, git remote prune origin]

  - name: git/repository-files
    event: pre_tool_use
    if: >-
      files.exists(f, f.op != "read" && (f.path.contains("/.") || f.unknown) && !(f.within(["/tmp", "$TMPDIR"]) && !f.within(project))
        && f.glob(["**/.git/**", "!*.lock", "!*MSG", "!**/.git/{hooks,info,rebase-*}/**", "!**/node_modules/**"])
        && (params.strict || f.glob(params.git_files)))
    deny: The .git directory holds the repository's whole history. Change it through git commands only.
    examples:
      match: [rm -rf .git, mv .git /tmp/old, echo x > .git/HEAD]
      no_match: [rm .git/index.lock, rm .gitignore, rm -rf /tmp/clone/.git]

  - name: git/delete-ref
    event: pre_tool_use
    if: >-
      commands.exists(c, c.is(["git branch --force", "git tag --delete"]) && !c.flag("move") && !c.dry_run
        && (params.strict || !c.throwaway && !c.loses_nothing
          && (c.flag("delete") || !c.operands[?1].orValue("").matches(params.backup_branches) || c.repo.root != "")))
    ask: This may be the only name for some commits. `git branch -d` deletes a branch only if it is merged.
    examples:
      match: [git branch -D topic, git tag -d v1]
      no_match: [git branch -d topic, git branch -M main]

  - name: git/move-ref
    event: pre_tool_use
    # These are everyday commands, so they stop only where the repository shows a loss.
    if: >-
      commands.exists(c, c.is(["git checkout -B", "git switch --force-create", "git worktree add -B", "git branch --move --force",
        "git tag --force", "git update-ref"]) && !c.throwaway && c.loses_commits)
    ask: This takes the only name of some commits. Keep them with `git branch NAME REF` in a call of its own, or use a new name.
    examples:
      no_match: [git checkout -B topic, git branch -M main]

  - name: git/unknown-subcommand
    event: pre_tool_use
    if: commands.exists(c, c.is("git") && c.unknown && c.operands.size() > 0 && c.operands[0].startsWith("$"))
    ask: Which git command this runs is only known when it runs. Spell it out.
    examples:
      match: [git "$@"]
      no_match: [git checkout "$BRANCH", git -C "$DIR" status]
