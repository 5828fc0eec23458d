package machine_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

const repo = `[` + last + `.repo].map(r, [r.root, r.branch, r.default_branch, string(r.clean)].join(" "))[0]`

func TestRepoOfEachKindOfTree(t *testing.T) {
	s := newSandbox(t, `git init -q ../lib; (cd ../lib; echo l >l.txt; commit); git submodule -q add ../lib lib; commit; origin
		git worktree add -q -b side ../side; git worktree add -q --detach ../loose; git init -q -b fresh ../unborn; ln -s p/src ../link; mkdir ../plain`)
	s.expect(repo,
		"ls", "p main main true",
		"cd src && ls", "p main main true",
		"cd ../link && ls", "p main main true",
		"git -C ../side status", "side side main true",
		"git -C ../loose status", "loose  main true",
		"git -C lib status", "p/lib main main true",
		"git -C ../unborn status", "unborn fresh  true",
		"cd ../plain; ls", "   false",
		"cd ../missing; ls", "   false",
		"cd .git; ls", "   false",
		"cd ../origin.git; ls", "   false")
	s.run("echo x >lib/l.txt")
	s.expect(clean, "ls", "false", "git -C ../side status", "true")
}

func TestDefaultBranch(t *testing.T) {
	s := newSandbox(t, "git branch master")
	s.expect(last+".repo.default_branch", "ls", "")
	s.run("origin; git push -q origin main:trunk; git remote set-head origin trunk")
	s.expect(last+".repo.default_branch", "ls", "trunk")
}

func TestReftable(t *testing.T) {
	found := false
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if found = exec.Command(filepath.Join(dir, "git"), "init", "-q", "--ref-format=reftable", t.TempDir()).Run() == nil; found {
			t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
			break
		}
	}
	if !found {
		t.Skip("needs git 2.45 or later on PATH")
	}
	t.Setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
	s := newSandbox(t, "test -d .git/reftable; origin; git branch src; topic; git worktree add -q --detach ../loose")
	s.expect(repo, "ls", "p topic main true", "git -C ../loose status", "loose  main true")
	s.expect(pushes, "git push", "origin topic")
	s.expect("files.size()", "git checkout src", "0")
	s.expectSafe("git branch -D src", "git reset --hard")
	s.expectUnsafe("git branch -D topic")
}

func TestCleanSeesEveryKindOfChange(t *testing.T) {
	for script, want := range map[string]string{
		"touch a.txt; mkdir build empty; echo x >build/o; echo x >x.log": "true",
		"echo x >>a.txt":                "false",
		"echo x >new.txt":               "false",
		"rm a.txt":                      "false",
		"chmod +x a.txt":                "false",
		"echo x >>a.txt; git add a.txt": "false",

		"git config status.showUntrackedFiles no; echo x >new.txt":     "false",
		"git update-index --assume-unchanged a.txt":                    "true",
		"git update-index --assume-unchanged a.txt; echo x >>a.txt":    "false",
		"git update-index --skip-worktree a.txt; echo x >>a.txt":       "false",
		"git update-index --skip-worktree a.txt; rm a.txt":             "true",
		"mkdir ../other; git config core.worktree ../../other":         "false",
		"mkdir -p ~/.config/git; echo n >~/.config/git/ignore; : >n":   "true",
		"git config --global core.excludesFile ~/i; echo n >~/i; : >n": "true",

		"git config --global core.autocrlf true; rm a.txt; git checkout -q a.txt; old a.txt": "true",
	} {
		t.Run(script, func(t *testing.T) { newSandbox(t, script).expect(clean, "ls", want) })
	}
}

func TestFilesInLFSAreComparedWithoutItsFilter(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("needs git-lfs")
	}
	s := newSandbox(t, `git lfs install --skip-repo; git lfs track '*.bin'; echo big >x.bin; commit; git show HEAD:x.bin | grep -q sha256; old x.bin`)
	s.expect(clean, "ls", "true")
	s.run("echo bog >x.bin")
	s.expect(clean, "ls", "false")
}

func TestEarlierCommandsMakeCleanUnknown(t *testing.T) {
	s := newSandbox(t, "git init -q ../other")
	for _, before := range []string{
		"cd src", "git fetch origin", "git status", "git log -1 | cat", `echo "$X"`, "ls >/tmp/list", "set -e", "git branch x", "rm -f ../x",
		"git -C ../other stash pop", "git stash", "SOME_NAME=x", "[[ -f a ]]", "bash -c 'git diff'",
	} {
		s.expect(clean, before+"; git status", "true")
	}
	for _, before := range []string{
		"git stash pop", "echo x >a.txt", "touch n", "cat >src/n <<E\nx\nE\n:", "make", "npm test", "mystery", "$CMD", "sh /tmp/x.sh", "git pull",
		`cp a.txt "$TO"`, "cd missing; cd ..", "git my-alias", "echo x >>~/.gitconfig", "git config core.worktree /", "export PATH=/x:$PATH",
		"GIT_DIR=../other/.git", "sed -i s/a/b/ a.txt", "git -c a.b=c stash pop", "unset HOME",
	} {
		s.expect(clean, before+"; git status", "false")
	}
	s.expect(`commands.exists(c, c.is("git reset") && c.repo.clean)`,
		"git reset --hard; git stash pop", "true",
		"git reset --hard 2>&1 | tail -1; make", "true",
		"for d in a; do git reset --hard; touch $d; done", "true",
		"timeout 9 git reset --hard", "true",
		"bash -c 'git reset --hard'", "true",
		"git reset --hard >log.txt", "false",
		"git reset --hard | git stash pop", "false",
		"git reset --hard & git stash pop", "false",
		"while true; do git reset --hard; git stash pop; done", "false",
		"while true; do git reset --hard; >n; done", "false",
		"trap 'git reset --hard' EXIT; touch n", "false",
		"sudo git reset --hard", "false",
		"env -i git reset --hard", "false",
		"ssh host 'cd "+s.dir+"/p && git reset --hard'", "false",
		"docker run -w "+s.dir+"/p img git reset --hard", "false",
		"GIT_DIR=../other/.git git reset --hard", "false",
		"git --git-dir ../other/.git reset --hard", "false",
		"git --work-tree .. reset --hard", "false",
		"git -c core.worktree=.. reset --hard", "false",
		`cd "$D" && git reset --hard`, "false",
		strings.Repeat("touch /tmp/x;", 300)+"git reset --hard", "false")
}

func TestBranchFollowsASwitch(t *testing.T) {
	s := newSandbox(t, "git tag v1; origin; git push -q origin main:theirs; topic; git init -q ../other")
	s.expect(branch,
		"git add . && git commit -m \"$(date)\" && git rebase main && ls", "topic",
		"git switch main && ls", "main",
		"git checkout main && git pull && ls", "main",
		"git checkout theirs && ls", "theirs",
		"git checkout -b new && ls", "new",
		"git branch -M new && ls", "new",
		"make; git switch main && ls", "main",
		"git checkout a.txt && ls", "topic",
		"git checkout main -- a.txt && ls", "topic",
		"git -C ../other switch main && ls", "topic",
		"git switch topic; ls", "topic",
		"git switch main; ls", "",
		"git switch main || ls", "",
		"! git switch main && ls", "",
		"true || git switch main && ls", "",
		"git switch main | cat && ls", "",
		"git switch - && ls", "",
		"git checkout v1 && ls", "",
		`git switch "$B" && ls`, "",
		"git switch main & git switch topic && ls", "",
		"echo x >.git/HEAD; ls", "",
		"make && ls", "")
}

func TestCheckoutTellsADirectoryFromABranch(t *testing.T) {
	s := newSandbox(t, "mkdir docs v1; : >docs/d; : >v1/v; commit; git branch docs; git tag v1; git pack-refs --all; git worktree add -q --detach ../w")
	for _, git := range []string{"git", "git -C ../w"} {
		s.expect("files.size()", git+" checkout src", "1", git+" checkout docs", "0", git+" checkout v1", "0", git+" checkout main", "0")
	}
}

// everything reads every fact, and so does it on commands that lead to every question.
const (
	everything = `commands.map(c, [c.repo, c.loses_nothing, c.target]).size() + files.map(f, f.unsaved_for).size() + pushes.size() > 0 &&
		commands.map(c, [c.repo.clean, c.repo.default_branch]).size() > 0`
)

var everyQuestion = []string{
	"git reset --hard HEAD~1", "git checkout -f topic", "git restore a.txt", "git clean -fdx", "git branch -D topic", "git stash clear",
	"git push --all", "rm -rf src lib a.txt .", "git checkout src",
}

func TestAHostileRepositoryRunsNothing(t *testing.T) {
	s := newSandbox(t, `git init -q ../lib; (cd ../lib; echo l >l.txt; echo '* filter=inner' >.gitattributes; commit); git submodule -q add ../lib lib; commit
		topic; git switch -q main; echo s >>a.txt; git stash -q
		printf '#!/bin/sh\necho "$0 $*" >>%s/ran\ncat\n' "${PWD%/p}" >../x; chmod +x ../x; x=${PWD%/p}/x
		printf 'a.txt filter=one diff=one\nsrc/* filter=Two.dots\n.gitignore filter=global\n' >.git/info/attributes
		git config -f ../included filter.Two.dots.process $x; git config include.path ../../included
		git config --global filter.global.clean $x
		for key in core.fsmonitor core.pager pager.status core.editor core.sshCommand core.alternateRefsCommand core.askPass diff.external \
			filter.one.clean filter.one.smudge diff.one.textconv diff.one.command gpg.program credential.helper remote.origin.uploadpack; do
			git config $key $x
		done
		git config filter.one.required true; git config log.showSignature true; git config status.submoduleSummary true; git config diff.submodule diff
		git config remote.origin.url "ext::$x"; git config remote.origin.promisor true; git config protocol.ext.allow always
		git -C lib config filter.inner.clean $x; git -C lib config core.fsmonitor $x
		for hook in post-index-change reference-transaction; do cp $x .git/hooks/$hook; done
		cp $x git; echo /git >>.git/info/exclude
		old a.txt src/b.txt .gitignore lib/l.txt`)
	t.Setenv("PATH", s.dir+"/p"+string(filepath.ListSeparator)+os.Getenv("PATH"))
	before := stamps(t, s.dir)
	s.expect(clean, "ls", "true")
	for _, command := range everyQuestion {
		s.expect(everything, command, "true")
	}
	if after := stamps(t, s.dir); !maps.Equal(before, after) {
		ran, _ := os.ReadFile(s.dir + "/ran")
		t.Fatalf("a file was made or changed; what ran: %s", ran)
	}

	// With an object missing, git would fetch it. With a name like this, no option can switch a filter off.
	s.run(`rm git; x=$(git rev-parse topic^{tree}); rm -f .git/objects/$(echo $x | cut -c1-2)/$(echo $x | cut -c3-)`)
	s.expectUnsafe("git reset --hard topic")
	s.run(`echo 'a.txt filter=a=b' >.git/info/attributes; git config filter.a=b.clean "${PWD%/p}/x"`)
	s.expect(clean, "ls", "false")
	s.run("test ! -e ../ran; git -c core.fsmonitor=false -c core.hooksPath=/dev/null hash-object a.txt; test -e ../ran") // the trap does work
}

// stamps returns the time of each file and directory, which even a lock that is gone again changes.
func stamps(t *testing.T, dir string) map[string]time.Time {
	times := map[string]time.Time{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			times[name] = info.ModTime()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func TestAGitThatHangsIsUnknown(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for the limit on git's time")
	}
	s := newSandbox(t, "mkfifo ../pipe; git config include.path ../../pipe")
	s.expect(repo, "ls", "p main  false")
}

func TestAllowNeverRestsOnAnUnknown(t *testing.T) {
	s := newSandbox(t, "git worktree add -q --detach ../loose; git switch -qc topic")
	for _, tt := range []struct{ condition, known, unknown string }{
		{`commands.all(c, c.repo.branch != "main")`, "git commit", "git -C ../loose commit"},
		{`commands.all(c, c.repo.clean || true)`, "ls", "cd / && ls"},
		{`commands.all(c, c.target != "prod")`, "kubectl --context dev get pods", "kubectl get pods"},
		{`files.all(f, f.state != "uncommitted")`, "rm a.txt", "git stash pop; rm a.txt"},
		{`files.all(f, f.unsaved_for < duration("1h"))`, "rm a.txt", "git stash pop; rm a.txt"},
		{`pushes.all(p, p.branch != "main")`, "git push", "make; git push"},
	} {
		engine := engineOf(t, policy.Hook{If: tt.condition, Allow: "Fine."})
		for command, want := range map[string]policy.Decision{tt.known: policy.Allow, tt.unknown: policy.Continue} {
			if got := engine.Fire(t.Context(), s.event(command)).Decision; got != want {
				t.Errorf("%s on %s: got %s, want %s", tt.condition, command, got, want)
			}
		}
	}
}

func TestAnotherMachinesCallIsNotJudgedByThisDisk(t *testing.T) {
	s := newSandbox(t)
	event := s.event("ls")
	for hostname, want := range map[string]string{"": "main", "elsewhere.example": ""} {
		if event.Machine = (&policy.Machine{Hostname: hostname}); s.valueOn(event, branch) != want {
			t.Errorf("on host %q the branch is not %q", hostname, want)
		}
	}
}
