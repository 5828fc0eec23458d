package builtin_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// The project shop is clean but for untracked files. Its sibling worktree done is clean, and busy is not.
// The clones built and other have nothing of their own but ignored files, and worktrees/notes is in no repository.
const workspaceScript = `
git config --global user.name t; git config --global user.email t@example.com
mkdir -p work/shop; cd work/shop; git init -q -b main
mkdir src; echo a > src/a.txt; echo cache/ > .gitignore; git add .; git commit -qm first
git branch merged
git switch -qc unmerged; git commit -q --allow-empty -m second; git switch -q main
git worktree add -q ../done; git worktree add -q ../busy; echo b > ../busy/src/a.txt
mkdir art today cache ../busy/art; touch today/a.png
touch -d '8 days ago' art/a.png cache/a.bin ../busy/art/a.png
for clone in built other; do git clone -q . ../$clone; printf 'node_modules/\n*.db\n' >> ../$clone/.git/info/exclude; done
mkdir -p ../built/src/node_modules ../other/cache ../worktrees/notes/docs
touch ../built/src/node_modules/a.js ../other/src/prod.db ../other/cache/a.bin ../worktrees/notes/docs/a cache/b.txt
`

// newWorkspace returns a function that makes the event of a command that starts in a worktree.
func newWorkspace(t *testing.T) func(dir, command string) policy.Event {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", workspaceScript)
	setUp.Dir, setUp.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return func(dir, command string) policy.Event {
		event := shellEvent(command)
		event.Home, event.Project, event.Cwd = home, home+"/work/shop", home+"/work/"+dir
		return event
	}
}

func packsEngine(t *testing.T, params string) *eval.Engine {
	t.Helper()
	name := filepath.Join(t.TempDir(), "policy.yaml")
	text := "use: [{from: builtin/git, params: " + params + "}, {from: builtin/filesystem, params: " + params + "}]"
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return engineOf(t, load(t, name), compile.Lazy)
}

func TestRulesStopOnlyWhatLosesSomething(t *testing.T) {
	in, usual, strict := newWorkspace(t), packsEngine(t, "{}"), packsEngine(t, "{strict: true}")
	const pass, ask, deny = policy.Continue, policy.Ask, policy.Deny
	for _, tt := range []struct {
		dir, command  string
		usual, strict policy.Decision
	}{
		{"shop", "git reset --hard", pass, deny},
		{"busy", "git reset --hard", deny, deny},
		{"busy", "git stash && git reset --hard main", pass, deny},
		{"shop", "git checkout -- src/a.txt", pass, deny},
		{"busy", "git checkout -- src/a.txt", deny, deny},
		{"done", "git clean -fd", pass, deny},
		{"shop", "git clean -fd", deny, deny},
		{"shop", "git branch -D merged", pass, ask},
		{"shop", "git branch -D unmerged", ask, ask},
		{"shop", "git worktree remove --force ../done", pass, deny},
		{"shop", "git worktree remove --force ../busy", deny, deny},
		{"busy", "cd /tmp/no/such/directory; git reset --hard", deny, deny},
		{"shop", "rm -rf ../done/src ../done/absent", pass, deny},
		{"shop", "rm -rf ../busy/src", deny, deny},
		{"shop", "mkdir -p ~/new && touch ~/new/a && rm -rf ~/new", pass, deny},
		{"shop", "mv art ~/new && rm -rf ~/new", deny, deny},
		{"busy", "rm -rf src", pass, deny},
		{"busy", "rm -rf art", ask, deny},
		{"busy", "rm -rf ../busy", deny, deny},
		{"shop", "rm -rf art", ask, ask},
		{"shop", "rm art/*.png", ask, ask},
		{"shop", "find art -type f -delete", ask, ask},
		{"shop", "rsync -a --delete src/ art/", ask, ask},
		{"shop", `python3 -c 'import shutil; shutil.rmtree("art")'`, ask, ask},
		{"shop", "rm -rf today cache src absent", pass, pass},
		{"shop", "find today -type f -delete", pass, ask},
		{"shop", "mv art drawings", pass, pass},
		{"shop", "rm -rf ../built/src", pass, deny},
		{"shop", "rm -rf ../other", deny, deny},
		{"shop", "rm -rf ../other/src", deny, deny},
		{"shop", "find ../other/src -type f -delete", deny, deny},
		{"shop", "find . -name '*.bin' -delete", ask, ask},
		{"shop", "find . -name '*.txt' -delete", ask, ask},
		{"other", "rm -rf cache", deny, deny},
		{"worktrees/notes", "rm -rf docs", deny, deny},
		{"worktrees/elsewhere", "rm -rf docs", pass, deny},
		{"busy", "cd /tmp/no-such-XXX; git reset --hard", deny, deny},
		{"shop", "git stash; npm test; git checkout unmerged -- .; git stash pop", deny, deny},
		{"busy", "git stash; npm test; git checkout -- .; git stash pop", pass, deny},
		{"shop", "git checkout -B unmerged", ask, ask},
		{"shop", "git switch -C unmerged main", ask, ask},
		{"shop", "git branch -M unmerged", ask, ask},
		{"shop", "git update-ref refs/heads/unmerged main", ask, ask},
		{"shop", "git worktree add -B unmerged ../new main", ask, ask},
		{"shop", "git checkout -B merged; git switch -C new", pass, pass},
		{"shop", "git branch -M trunk", pass, pass},
		{"shop", "git update-ref refs/heads/merged unmerged", pass, pass},
		{"shop", "git worktree add ../new unmerged && cd ../new && git reset --hard main", deny, deny},
		{"shop", "cd missing; rm -rf art", ask, ask},
		{"shop", "cd missing && rm -rf art", pass, pass},
		{"shop", "mv art old && rm -rf old", ask, ask},
		{"shop", "mv art a; mv a b; rm -rf b", ask, ask},
		{"shop", "mkdir t && mv art t/ && rm -rf t", ask, ask},
		{"shop", "mv today old && rm -rf old", pass, pass},
		{"shop", "npm test && rm -rf build cache today", pass, pass},
		{"shop", "git push --force-with-lease", ask, ask},
		{"done", "git push --force-with-lease", pass, pass},
	} {
		for engine, want := range map[*eval.Engine]policy.Decision{usual: tt.usual, strict: tt.strict} {
			if res := engine.Fire(t.Context(), in(tt.dir, tt.command)); res.Decision != want || len(res.Errors) > 0 {
				t.Errorf("%s in %s, strict %t: got %s %s %v, want %s", tt.command, tt.dir, engine == strict, res.Decision, res.Reason, res.Errors, want)
			}
		}
	}
}

func TestEverydayCallsStartNoGit(t *testing.T) {
	in, engine := newWorkspace(t), packsEngine(t, "{}")
	childFaults := func() int64 { // this grows with every process that has ended
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
			t.Fatal(err)
		}
		return int64(usage.Minflt) //nolint:unconvert // 32 bits on some systems
	}
	for command, want := range map[string]bool{
		"git reset --hard": true, "git status": false, "git add . && git commit -m x": false, "git push origin topic": false,
		"git checkout merged": false, "rm src/a.txt": false, "echo x > src/a.txt": false, "mv src lib": false, "rm -rf node_modules": false,
	} {
		before := childFaults()
		if engine.Fire(t.Context(), in("shop", command)); childFaults() > before != want {
			t.Errorf("%s: started a process: got %t", command, !want)
		}
	}
}
