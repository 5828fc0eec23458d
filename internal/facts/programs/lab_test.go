//go:build unix

package programs

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A lab runs programs where whatever they do is seen.
type lab struct {
	bash, git string
	strace    string   // empty if it cannot be used
	builtins  []string // of bash
	model     string   // the files that each run gets a copy of
	stubs     string   // a directory in which every program only records that it was started
}

// The last commit is signed, so that an option which checks signatures starts gpg.
// Go's telemetry is off, since with it each of Go's tools counts its runs in the home directory.
const labSetup = `
for dir in home/{.config,'Library/Application Support'}/go/telemetry; do mkdir -p "$dir"; echo off > "$dir/mode"; done
mkdir tmp project project/dir; cd project
git init -q --template= .; git symbolic-ref HEAD refs/heads/main
git config user.name Test; git config user.email test@example.com; git remote add origin ../nowhere
printf '1111\n' > a.txt; printf '2222\n' > b.txt; printf '1111\n' > dir/c.txt; echo '*.log' > .gitignore
printf '\37\213\10\0\0\0\0\0\0\3\3\0\0\0\0\0\0\0\0\0' > empty.gz
printf 'BZh9\27rE8P\220\0\0\0\0' > empty.bz2
printf '\3757zXZ\0\0\4\346\326\264F\0\0\0\0\34\337D!\37\266\363}\1\0\0\0\0\4YZ' > empty.xz
git add .; git commit -qm first; git tag -am one v1; git branch topic
echo 1111 >> a.txt; git commit -qam second
git cat-file commit HEAD | while IFS= read -r line; do
	[ -n "$line" ] || printf 'gpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n'
	printf '%s\n' "$line"
done | git hash-object -t commit -w --stdin | { read -r signed; git update-ref HEAD "$signed"; }
echo 3333 >> a.txt; git stash -q
echo 4444 >> b.txt; git add b.txt; echo 5555 >> a.txt; echo new > untracked.txt
git repack -adq
`

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{bash: installed(t, "bash"), git: installed(t, "git"), model: t.TempDir(), stubs: t.TempDir()}
	setup := exec.Command(l.bash, "-ec", labSetup+"compgen -b")
	setup.Dir, setup.Env = l.model, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := setup.CombinedOutput()
	if err != nil {
		t.Fatalf("making the repository: %v\n%s", err, out)
	}
	l.builtins = strings.Fields(string(out))

	recorder := filepath.Join(l.stubs, "recorder")
	must(t, os.WriteFile(recorder, []byte("#!/bin/sh\necho \"${0##*/}\" >> \"$STARTED\"\n"), 0o755))
	names := map[string]bool{"gpg": true, "pager": true, "editor": true}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		files, _ := os.ReadDir(dir)
		for _, f := range files {
			names[f.Name()] = true
		}
	}
	delete(names, "recorder")
	for name := range names {
		if err := os.Symlink(recorder, filepath.Join(l.stubs, name)); !os.IsExist(err) { // names may differ only in case
			must(t, err)
		}
	}

	if path, err := exec.LookPath("strace"); err == nil && exec.Command(path, below(traceOptions, os.DevNull, l.bash, "-c", ":")...).Run() == nil {
		l.strace = path
	} else {
		t.Log("strace is not available: a program that is started by its full path is not seen")
	}
	return l
}

var traceOptions = []string{"--follow-forks", "--seccomp-bpf", "--successful-only", "--trace=execve", "--signal=none", "-qq", "-o"}

var traced = regexp.MustCompile(`execve\("([^"]+)"`)

func installed(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// examine returns what is wrong with an entry.
func (l *lab) examine(t *testing.T, s subject) (findings []string) {
	t.Helper()
	calls := s.calls()
	results, effects := l.run(t, s, calls)
	report := func(c call, what string) {
		findings = append(findings, strings.Join(below(s.words[:1], c.args...), " ")+": "+what)
	}
	if len(effects) > 0 { // find the calls to blame
		for _, c := range calls {
			_, own := l.run(t, s, []call{c})
			for _, effect := range own {
				report(c, effect)
			}
		}
		return append(findings, "all calls together: "+strings.Join(effects, ", "))
	}
	worked := slices.Contains(mayAlwaysFail, s.name())
	var refused []string
	for i, c := range calls {
		switch r := results[i]; {
		case c.bare == nil && (r.status == "0" || r.status == "1" && r.complaint == ""): // a search may find nothing
			worked = true
		case c.bare == nil && i > 0:
			refused = append(refused, strings.Join(c.args, " "))
		case c.bare == nil:
		case c.bare.Arity >= OneValue && (r.status == "0" || r == results[0]):
			report(c, "takes no value, so the entry hides the next argument")
		case c.bare.Arity < OneValue && asksForValue.MatchString(r.complaint):
			report(c, "takes a value")
		}
	}
	if !worked {
		report(calls[1], "every call failed, which proves nothing: add to sampleOperands\n"+results[1].complaint)
	}
	if refused != nil {
		t.Logf("not shown to be harmless, since this version refuses them, or they need more: %s", strings.Join(refused, "; "))
	}
	return findings
}

// A result is how a call ended.
type result struct{ status, complaint string }

// run makes the calls in a copy of the model, and returns the result of each and the effects of all.
func (l *lab) run(t *testing.T, s subject, calls []call) (results []result, effects []string) {
	t.Helper()
	program := s.words[0]
	if _, err := exec.LookPath(program); err == nil || !slices.Contains(l.builtins, program) {
		program = installed(t, program)
	}
	world, notes := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(world, os.DirFS(l.model)))
	allowed := below(helpers[s.words[0]], "true")
	for _, name := range allowed {
		must(t, os.Symlink(installed(t, name), filepath.Join(notes, name)))
	}

	var script strings.Builder
	for _, c := range calls {
		script.WriteString("(")
		for _, word := range append([]string{program}, c.args...) {
			fmt.Fprintf(&script, " '%s'", word)
		}
		script.WriteString(" ) < a.txt 2>&1 > /dev/null; printf '\\0%s\\0' $?\n")
	}
	started, trace, file := filepath.Join(notes, "started"), filepath.Join(notes, "trace"), filepath.Join(notes, "calls")
	must(t, os.WriteFile(file, []byte(script.String()), 0o600))
	args := []string{l.bash, file}
	if l.strace != "" {
		args = slices.Concat([]string{l.strace}, traceOptions, []string{trace}, args)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Dir = filepath.Join(world, "project")
	cmd.Env = []string{
		"PATH=" + notes + ":" + l.stubs, "HOME=" + filepath.Join(world, "home"), "TMPDIR=" + filepath.Join(world, "tmp"), "STARTED=" + started,
		"PAGER=pager", "EDITOR=editor", "VISUAL=editor", "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1",
	}

	before := l.snapshot(t, world)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("the calls did not finish, in this one or before it: %v: %v", calls[min(strings.Count(string(out), "\x00")/2, len(calls)-1)].args, err)
	}
	after := l.snapshot(t, world)
	for fields := strings.Split(string(out), "\x00"); len(fields) > 2; fields = fields[2:] {
		results = append(results, result{status: fields[1], complaint: fields[0]})
	}

	found := map[string]bool{}
	for _, files := range []map[string]string{before, after} {
		for name := range files {
			if before[name] != after[name] {
				found["changed "+name] = true
			}
		}
	}
	recorded, _ := os.ReadFile(started) // absent if no stub ran
	for name := range strings.FieldsSeq(string(recorded)) {
		found["started "+name] = true
	}
	if l.strace != "" {
		lines, err := os.ReadFile(trace)
		must(t, err)
		for _, match := range traced.FindAllStringSubmatch(string(lines), -1)[1:] { // the first is bash
			if name := filepath.Base(match[1]); match[1] != program && !slices.Contains(allowed, name) {
				found["started "+name] = true
			}
		}
	}
	return results, slices.Sorted(maps.Keys(found))
}

// snapshot describes every file below root.
func (l *lab) snapshot(t *testing.T, root string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		var content []byte
		switch {
		case name == "project/.git/index":
			// git status, diff and describe store the files' sizes and times here, to be faster the next time.
			// That changes no answer, so only what is staged is compared.
			list := exec.Command(l.git, "ls-files", "--stage", "-v")
			list.Dir, list.Env = filepath.Join(root, "project"), []string{"GIT_CONFIG_NOSYSTEM=1"}
			content, err = list.Output()
		case info.Mode().IsRegular():
			content, err = os.ReadFile(filepath.Join(root, name))
			content = fmt.Append(content, info.ModTime())
		}
		files[name] = info.Mode().String() + string(content)
		return err
	}))
	return files
}
