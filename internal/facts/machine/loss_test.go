package machine_test

import "testing"

var discards = []string{
	"git reset --hard", "git reset --hard HEAD", "git reset --merge", "git checkout -f", "git checkout -f main", "git switch --discard-changes main",
	"git checkout .", "git checkout -- a.txt", "git checkout a.txt", "git checkout HEAD a.txt", "git restore a.txt", "git restore -SW :/", "git rm -rf .",
	"git checkout-index -af", "git read-tree --reset -u HEAD", "git -C src reset --hard", "git restore '*.txt'",
}

func TestDiscardingLosesOnlyChangesToTrackedFiles(t *testing.T) {
	s := newSandbox(t, "echo x >new.txt; echo x >x.log")
	s.expectSafe(discards...)
	s.expectUnsafe("git reset --hard $X", "git reset --hard --new-option", "git restore --pathspec-from-file=x", "git status", "echo x >a.txt; git reset --hard",
		"find . -exec git reset --hard ';'", "git gc --prune=now")
	for _, change := range []string{"echo x >>a.txt", "git add a.txt", "git reset -q; git update-index --assume-unchanged a.txt"} {
		s.run(change)
		s.expectUnsafe(discards...)
		s.expectSafe("git restore src", "git checkout src/b.txt", "git rm -f src/b.txt", "git -C src checkout .", "git rm -nf a.txt")
	}
	s.run("rm src/b.txt")
	s.expectSafe("git restore src/b.txt")
}

func TestAForcedCheckoutLosesTheUntrackedFilesInItsWay(t *testing.T) {
	s := newSandbox(t, "topic; origin; git push -q origin topic:theirs; git switch -q main")
	commands := []string{"git reset --hard topic", "git checkout -f topic", "git checkout -f theirs", "git checkout topic -- .", "git restore --source topic ."}
	s.expectSafe(commands...)
	s.run("echo mine >t.txt")
	s.expectUnsafe(commands...)
}

func TestCleanLosesUntrackedFiles(t *testing.T) {
	s := newSandbox(t, "echo x >>a.txt; mkdir build empty; echo x >build/o")
	s.expectSafe("git clean -fd", "git clean -fdx src", "git reset --hard && git clean -fd", "git clean -fd -e keep")
	s.expectUnsafe("git clean -fdx", "git clean -fX", "git clean -fdx build", "git -C build clean -fx", "git clean -fd -e '!build'", "touch n; git clean -f")
	s.run("mkdir -p new/deep; echo x >new/deep/n")
	s.expectSafe("git clean -fd src", "cd src && git clean -fd")
	s.expectUnsafe("git clean -fd", "git -C src clean -fd :/", "git -C new/deep clean -f")
	s.run("echo new >>.gitignore")
	s.expectSafe("git clean -fd")
	s.expectUnsafe("git reset --hard && git clean -fd")
}

func TestRemovingAWorktree(t *testing.T) {
	s := newSandbox(t, `for w in clean changed untracked; do git worktree add -q -b $w ../$w; done; echo x >../changed/a.txt; echo x >../untracked/n
		git worktree add -q --detach ../loose; git worktree add -q --detach ../ahead; (cd ../ahead; echo x >n; commit); echo x >>a.txt`)
	s.expectSafe("git worktree remove --force ../clean", "git worktree remove ../loose -f", "git worktree remove ../clean && git branch -D clean")
	for _, name := range []string{"../changed", "../untracked", "../ahead", "changed", "../clean/src", "src", `"$W"`} {
		s.expectUnsafe("git worktree remove --force " + name)
	}
	s.expectUnsafe("git -C ../ahead checkout -f main", "git -C ../ahead reset --hard main", "touch ../clean/n; git worktree remove -f ../clean")
	s.expectSafe("git -C ../loose checkout -f main")
}

func TestACommitMustKeepARef(t *testing.T) {
	s := newSandbox(t, `origin; git branch merged; git tag v1
		new() { git switch -qc $1 main; echo $1 >$1.txt; commit; }
		new own; new pushed; git push -q origin pushed; new twin; git branch twin2; new tagged; git tag -am x only; git switch -q main; git branch -qD tagged
		new alias; git symbolic-ref refs/heads/link refs/heads/alias; git switch -q main; echo x >n; commit`)
	s.expectSafe(
		"git branch -D merged", "git branch -D pushed", "git branch -D twin", "git branch -D missing", "git branch -D merged pushed", "git tag -d v1",
		"git branch -f merged own", "git branch -f backup", "git branch -f own own", "git update-ref -d refs/heads/merged", "git branch -M own merged",
		"git checkout -B merged", "git fetch && git branch -D pushed", "git fetch --prune && git branch -D merged",
		"git switch own && git branch -D merged", "git checkout main && git pull && git branch -D merged",
		"git branch -D merged && git branch -D twin", "git branch -rD origin/pushed", "git switch pushed && git reset --hard main")
	s.expectUnsafe(
		"git branch -D own", "git branch -D merged own", "git branch -D twin twin2", "git branch -D alias", "git tag -d only", "git tag -f only",
		"git branch -f own main", "git branch -M merged own", "git switch -C own", "git update-ref -d refs/heads/own", "git branch -D @{-1}", `git branch -D "$B"`,
		"git reset --hard origin/main", "git reset --hard HEAD~1",
		"git branch -D twin && git branch -D twin2", "for b in twin twin2; do git branch -D $b; done",
		"git fetch --prune && git branch -D pushed", "git push origin :pushed && git branch -D pushed",
		"git switch merged && git commit --allow-empty -m x && git switch main && git branch -D merged",
		"git branch -f merged own && git branch -D own && git branch -D merged")
	s.run("git push -q origin main; git config fetch.prune true")
	s.expectSafe("git reset --hard HEAD~1", "git fetch && git reset --hard origin/main")
	s.expectUnsafe("git fetch && git branch -D pushed")
}

func TestDroppingAStash(t *testing.T) {
	s := newSandbox(t)
	s.expectSafe("git stash drop", "git stash clear")
	s.expectUnsafe("git stash && git stash drop")
	s.run("echo first >>a.txt; git stash -q; echo second >>src/b.txt; echo n >new; git stash -qu")
	s.expectUnsafe("git stash drop", "git stash drop 1", "git stash clear")
	s.run("git stash apply -q")
	s.expectSafe("git stash drop", "git stash drop -q stash@{0}")
	s.expectUnsafe("git stash drop 1", "git stash clear", "git checkout . && git stash drop", "git stash drop && git stash drop")
	s.run("commit; git branch keep stash@{1}")
	s.expectSafe("git stash clear")
	s.run("rm new")
	s.expectUnsafe("git stash drop")
	s.run("git checkout -q .; echo staged >a.txt; git add a.txt; echo later >a.txt; git stash -q; echo later >a.txt")
	s.expectUnsafe("git stash drop")
}
