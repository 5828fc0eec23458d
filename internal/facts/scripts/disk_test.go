package scripts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
)

// machine runs a test's own set-up in a directory that has app, tmp and opt, and returns that directory.
// The set-up starts in app, and its function commit commits all of the current directory.
func machine(t *testing.T, setup string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and a POSIX shell")
	}
	t.Setenv("HOME", t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("sh", "-ec", `commit() { git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm t; }
		put() { mkdir -p "$(dirname "$1")"; echo "${2-ls}" >"$1"; }
		mkdir app tmp opt; cd app; `+setup)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

func TestStates(t *testing.T) {
	for _, tt := range []struct {
		name, setup, project, path string
		want                       State
		target                     string // if it is not path
	}{
		{"missing", "", "app", "app/a", Absent, ""},
		{"below a file", "put a", "app", "app/a/b", Absent, ""},
		{"directory", "mkdir a", "app", "app/a", Absent, ""},
		{"no repository", "put a", "app", "app/a", Fresh, ""},
		{"committed", "put a; commit", "app", "app/a", Committed, ""},
		{"changed", "put a pwd; commit; put a", "app", "app/a", Fresh, ""},
		{"ignored", "put .gitignore a; put a; commit", "app", "app/a", Fresh, ""},
		{"temporary", "put ../tmp/a", "app", "tmp/a", Fresh, ""},
		{"elsewhere", "put ../opt/a", "app", "opt/a", Exempt, ""},
		{"a name that starts like the project's", "put ../apple/a", "app", "apple/a", Exempt, ""},
		{"project below a repository", "put p/a; commit", "app/p", "app/p/a", Committed, ""},
		{"project behind a link", "put a; commit; ln -s ../app ../opt/p", "opt/p", "opt/p/a", Committed, "app/a"},
		{"temporary project", "put ../tmp/p/a; cd ../tmp/p; commit", "tmp/p", "tmp/p/a", Committed, ""},
		{"repository around a temporary project", "put ../tmp/r/p/a; cd ../tmp/r; commit", "tmp/r/p", "tmp/r/p/a", Committed, ""},
		{"repository inside a temporary project", "put ../tmp/p/s/a; cd ../tmp/p/s; commit", "tmp/p", "tmp/p/s/a", Committed, ""},
		{"temporary repository", "put ../tmp/r/a; cd ../tmp/r; commit", "app", "tmp/r/a", Fresh, ""},
		{"repository of all that is temporary", "put ../tmp/p/a; cd ../tmp; commit", "tmp/p", "tmp/p/a", Fresh, ""},
		{"repository around all that is temporary", "put ../tmp/a; cd ..; commit", "app", "tmp/a", Fresh, ""},
		{"link out", "put ../opt/a; ln -s ../opt/a a", "app", "app/a", Fresh, "opt/a"},
		{"link in", "put a; ln -s ../app/a ../opt/a", "app", "opt/a", Fresh, "app/a"},
		{"committed link to a fresh file", "ln -s b a; commit; put b", "app", "app/a", Fresh, "app/b"},
		{"dots after a link", "mkdir ../tmp/d; put ../tmp/a; ln -s ../tmp/d ../opt/d", "app", "opt/d/../a", Fresh, "tmp/a"},
		{"loop of links", "ln -s a a", "app", "app/a", Unreadable, ""},
		{"node_modules", "put node_modules/x/a", "app", "app/node_modules/x/a", Exempt, ""},
		{"link from node_modules", "put a; mkdir node_modules; ln -s ../a node_modules/a", "app", "app/node_modules/a", Fresh, "app/a"},
		{"project in node_modules", "put node_modules/p/a", "app/node_modules/p", "app/node_modules/p/a", Fresh, ""},
		{"virtualenv", "put v/pyvenv.cfg; put v/bin/a", "app", "app/v/bin/a", Exempt, ""},
		{"only named like one", "put .venv/bin/a", "app", ".//app/.venv/bin/a", Fresh, "app/.venv/bin/a"},
		{"the project is no virtualenv", "put pyvenv.cfg; put bin/a", "app", "app/bin/a", Fresh, ""},
		{"compiled", `cp "$(command -v git)" a`, "app", "app/a", Exempt, ""},
		{"stray NUL", `printf 'l\000s\n' >a`, "app", "app/a", Fresh, ""},
		{"FIFO", "mkfifo a", "app", "app/a", Unreadable, ""},
		{"huge", "head -c 1048577 /dev/zero >a", "app", "app/a", Unreadable, ""},
		{"huge and committed", "head -c 1048577 /dev/zero >a; commit", "app", "app/a", Exempt, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := machine(t, tt.setup) + "/"
			want := File{Path: dir + tt.path, State: tt.want}
			if tt.target != "" {
				want.Path = dir + tt.target
			}
			if tt.want == Fresh || tt.want == Committed {
				want.Text = "ls\n"
			}
			if got := newDisk(paths.Machine{Project: dir + tt.project}, []string{dir + "tmp"}).Script(dir + tt.path); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestTextWithAMagicNumberIsAScript(t *testing.T) {
	dir := machine(t, `printf 'MZ\nls\000\n' >a`)
	if got := newDisk(paths.Machine{Project: dir}, nil).Script(dir + "/app/a"); got.Text != "MZ\nls\n" {
		t.Errorf("got %+v", got)
	}
}

func TestBudgets(t *testing.T) {
	dir := machine(t, "for i in $(seq 0 64); do echo >c$i; done; commit; for i in $(seq 0 64); do echo >f$i; done; head -c 600000 /dev/zero | tee big1 >big2")
	d := newDisk(paths.Machine{Project: dir}, nil)
	expect := func(name string, want State) {
		t.Helper()
		if got := d.Script(dir + "/app/" + name).State; got != want {
			t.Fatalf("%s has the state %d, want %d", name, got, want)
		}
	}
	for i := range maxFiles {
		expect(fmt.Sprint("c", i), Committed)
		expect(fmt.Sprint("f", i), Fresh)
		expect(fmt.Sprint("absent", i), Absent)
	}
	expect("c64", Exempt)
	expect("f64", Unreadable)
	expect("./f0", Fresh)

	d = newDisk(paths.Machine{Project: dir}, nil)
	expect("big1", Fresh)
	expect("big2", Unreadable)
	expect("f0", Fresh)
	if err := os.Remove(dir + "/app/f0"); err != nil {
		t.Fatal(err)
	}
	for i := range maxPaths - 3 {
		expect(fmt.Sprint("absent", i), Absent)
	}
	expect("one more", Unreadable)
	expect("f0", Fresh)
}
