package machine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// A sandbox is a directory with a home of its own. Its project is the directory p.
type sandbox struct {
	testing.TB
	dir string
}

// newSandbox runs set-up scripts in a project that has a.txt, src/b.txt and a .gitignore committed on main.
func newSandbox(t testing.TB, scripts ...string) *sandbox {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"GIT_", "XDG_", "KUBECONFIG", "HELM_", "AWS_", "CLOUDSDK_", "TF_"} {
			if strings.HasPrefix(name, prefix) && name != "GIT_DEFAULT_REF_FORMAT" {
				t.Setenv(name, "") // to have it restored
				_ = os.Unsetenv(name)
			}
		}
	}
	t.Setenv("HOME", dir+"/home")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	s := &sandbox{t, dir}
	s.write("home/.gitconfig", "[user]\nname=t\nemail=t@example.com\n[init]\ndefaultBranch=main\n[protocol \"file\"]\nallow=always\n[maintenance]\nauto=false\n")
	s.write("p/a.txt", "a\n")
	s.write("p/src/b.txt", "b\n")
	s.write("p/.gitignore", "build/\n*.log\n")
	s.run("git init -q; commit")
	for _, script := range scripts {
		s.run(script)
	}
	return s
}

func (s *sandbox) write(name, text string) {
	s.Helper()
	name = filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

const functions = `commit() { git add -A; git commit -qm "t$(ls | wc -l)" --allow-empty; }
origin() { git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin main; }
topic() { git switch -qc topic; echo t >t.txt; commit; }
old() { touch -t 202001010000 "$@"; }
`

// run runs a test's own set-up in the project, and returns what it prints.
func (s *sandbox) run(script string) string {
	s.Helper()
	cmd := exec.Command("sh", "-ec", functions+script)
	cmd.Dir = s.dir + "/p"
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v: %s", script, err, out)
	}
	return string(out)
}

func engineOf(t testing.TB, hooks ...policy.Hook) *eval.Engine {
	t.Helper()
	for i := range hooks {
		hooks[i].Events = []string{policy.PreToolUse}
	}
	set, err := compile.Policy(&policy.Policy{Files: []policy.File{{Name: "p.yaml", Hooks: hooks}}})
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

var printers sync.Map // engines, by the expression that they print

func (s *sandbox) event(command string) policy.Event {
	return policy.Event{
		Name: policy.PreToolUse, Tool: "Bash", Project: s.dir + "/p", Home: s.dir + "/home",
		Payload: map[string]any{"input": map[string]any{"command": command}},
	}
}

// valueOn returns what an expression comes to, with paths relative to the sandbox.
func (s *sandbox) valueOn(event policy.Event, expression string) string {
	s.Helper()
	engine, ok := printers.Load(expression)
	if !ok {
		engine = engineOf(s, policy.Hook{Context: "=${{ " + expression + " }}"})
		printers.Store(expression, engine)
	}
	result := engine.(*eval.Engine).Fire(s.Context(), event)
	if len(result.Context) != 1 {
		s.Fatalf("%s: %+v", expression, result)
	}
	return strings.ReplaceAll(result.Context[0][1:], s.dir+"/", "")
}

// expect compares an expression on each command, which is never run, with the value that follows it.
func (s *sandbox) expect(expression string, pairs ...string) {
	s.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := s.valueOn(s.event(pairs[i]), expression); got != pairs[i+1] {
			s.Errorf("%s\n\tgot  %q\n\twant %q", pairs[i], got, pairs[i+1])
		}
	}
}

const (
	last   = `commands[commands.size() - 1]`
	branch = last + `.repo.branch`
	clean  = last + `.repo.clean`
	safe   = `commands.filter(c, c.is("git")).last().value().loses_nothing`
	state  = `files.filter(f, f.op != "read").last().value().state`
	pushes = `pushes.map(p, p.remote + " " + (p.force && !p.lease ? "+" : "") + (p.lease ? "~" : "") + (p.delete ? ":" : "") + p.branch +
		(p.tag == "" ? "" : "tag " + p.tag) + (p.unknown ? "?" : "")).join(", ")`
)

// expectSafe checks that commands are known to lose nothing, and expectUnsafe that they are not.
func (s *sandbox) expectSafe(commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(safe, command, "true")
	}
}

func (s *sandbox) expectUnsafe(commands ...string) {
	s.Helper()
	for _, command := range commands {
		s.expect(safe, command, "false")
	}
}
