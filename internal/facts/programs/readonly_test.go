//go:build unix

package programs

import (
	"cmp"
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

// TestReadOnlyEntriesOnlyRead runs each read-only entry with each of its harmless options, in a scratch repository.
// No file may change, no other program may start, and the program must agree on which options take a value.
func TestReadOnlyEntriesOnlyRead(t *testing.T) {
	l := newLab(t)
	for _, e := range Builtin() {
		for _, s := range subjects([]string{e.Name}, []*Program{e.Program}) {
			t.Run(s.name(), func(t *testing.T) {
				t.Parallel()
				for _, finding := range l.examine(t, s) {
					t.Error(finding)
				}
			})
		}
	}
}

func TestWrongReadOnlyEntriesAreFound(t *testing.T) {
	l := newLab(t)
	option := func(name string, value Role) Declaration {
		return Declaration{ReadOnly: true, Operands: []string{"read"}, Options: map[string]OptionDeclaration{name: {Value: value}}}
	}
	git := func(name string, d Declaration) Declaration {
		return Declaration{Commands: map[string]Declaration{name: d}}
	}
	for _, test := range []struct {
		name, program string
		entry         Declaration
		want          string
	}{
		{"writes its option's value", "sort", option("o", Text), "sort -o 1 a.txt: changed project/1"},
		{"writes an operand", "uniq", Declaration{ReadOnly: true, Operands: []string{"read", "read"}}, "changed project/a.txt"},
		{"deletes", "rm", Declaration{ReadOnly: true, Operands: []string{"path"}}, "changed project/a.txt"},
		{"changes the index", "git", git("add", option("v", "")), "changed project/.git/index"},
		{"creates a branch", "git", git("branch", Declaration{ReadOnly: true, Options: map[string]OptionDeclaration{"v": {Effect: OnlyLists}}}),
			"changed project/.git/refs/heads/new"},
		{"starts a program", "git", git("log", option("show-signature", "")), "started gpg"},
		{"takes no value", "sort", option("r", Text), "sort -r: takes no value"},
		{"takes a value", "sort", option("k", ""), "sort -k: takes a value"},
		{"never works", "cp", Declaration{ReadOnly: true}, "every call failed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p, faults := (&builder{roles: slices.Concat(PolicyRoles, tableRoles), effects: tableEffects}).build(test.program, test.entry)
			if faults != nil {
				t.Fatal(faults)
			}
			untraced := *l
			untraced.strace = ""
			for _, l := range []*lab{l, &untraced} {
				got := strings.Join(l.examine(t, subjects([]string{test.program}, []*Program{p})[0]), "\n")
				if !strings.Contains(got, test.want) {
					t.Errorf("with strace %q, found %q, want %q", l.strace, got, test.want)
				}
			}
		})
	}
}

// Only strace sees a program that is started by its full path.
func TestTracingFindsProgramsOutsideThePath(t *testing.T) {
	l := newLab(t)
	if l.strace == "" {
		t.Skip("strace is not available")
	}
	_, got := l.run(t, subject{words: []string{"env"}}, []call{{args: []string{"/bin/sh", "-c", ":"}}})
	if !slices.Equal(got, []string{"started sh"}) {
		t.Errorf("found %q, want sh to have started", got)
	}
}

// sampleOperands are for the entries that do nothing with the samples of their roles.
var sampleOperands = map[string]string{
	"diff": "a.txt b.txt", "cmp": "a.txt b.txt", "comm": "a.txt b.txt", "join": "a.txt b.txt",
	"grep": "1 a.txt", "rg": "1 .", "sed": "p a.txt", "jq": ". a.txt", "tr": "a b",
	"ls": ".", "tree": ".", "du": ".", "id": "root", "groups": "root", "pgrep": "bash", "cd": ".", "which": "true",
	"zcat": "empty.gz", "gzcat": "empty.gz", "bzcat": "empty.bz2", "xzcat": "empty.xz",
	"git": "status", "git cat-file": "HEAD:a.txt", "git check-attr": "text a.txt", "git check-ignore": "x.log", "git cherry": "HEAD~",
	"git config get": "user.name", "git describe": "", "git diff-index": "HEAD", "git diff-tree": "HEAD", "git for-each-ref": "refs/heads",
	"git ls-tree": "HEAD", "git merge-base": "HEAD topic", "git name-rev": "HEAD", "git reflog show": "HEAD",
	"git remote get-url": "origin", "git rev-list": "HEAD", "git rev-parse": "HEAD", "git shortlog": "HEAD", "git show": "HEAD",
	"git show-branch": "", "git show-ref": "main", "git stash show": "0", "git symbolic-ref": "HEAD",
}

// sampleValues are for the options that refuse the sample of their role. A key is an option's usual name, after its entry if need be.
var sampleValues = map[string]string{
	"color": "never", "encoding": "utf-8", "contains": "HEAD", "no-contains": "HEAD", "merged": "HEAD", "no-merged": "HEAD",
	"points-at": "HEAD", "date": "iso", "pretty": "oneline", "format": "%s", "diff-filter": "M", "diff-algorithm": "patience",
	"color-moved": "zebra", "word-diff": "plain", "submodule": "log", "ignore-submodules": "all", "decorate": "full",
	"no-walk": "sorted", "ancestry-path": "HEAD", "column": "always", "untracked-files": "all", "ignored": "matching",
	"get": "user.name", "get-all": "user.name", "get-regexp": "user", "path-format": "absolute", "with-tree": "HEAD",
	"git log L": "1,1:a.txt", "git blame ignore-rev": "HEAD", "git shortlog group": "author", "git branch sort": "refname",
	"git tag sort": "refname", "git for-each-ref sort": "refname", "git config type": "path", "git config get type": "path",
	"body-numbering": "a", "header-numbering": "a", "footer-numbering": "a", "number-format": "ln", "binary-files": "text",
	"address-radix": "x", "endian": "big", "od format": "x1", "from-code": "UTF-8", "to-code": "UTF-8", "seq format": "%g",
	"rg type": "go", "rg type-not": "go", "rg type-add": "x:*.x", "rg sort": "path", "rg sortr": "path", "rg engine": "auto",
	"rg colors": "path:none", "sort sort": "numeric", "sort check": "quiet", "ls sort": "size", "ls format": "long",
	"ls time": "ctime", "time-style": "iso", "quoting-style": "c", "indicator-style": "slash", "classify": "never",
	"file exclude": "tar", "df output": "size", "du time": "ctime", "sed expression": "p",
}

// helpers are the programs that an entry may start, since it is a script around them. git starts itself.
var helpers = map[string][]string{
	"egrep": {"grep"}, "fgrep": {"grep"}, "zcat": {"gzip"}, "git": {"git"},
}

// worksWithoutValue are the options that rightly have a value in the table, though they may end a call. They are named as in sampleValues.
var worksWithoutValue = []string{
	"contains", "no-contains", "merged", "no-merged", "git tag points-at", // they mean HEAD
	"git stash list max-count", // git adds an argument of its own
	"rg engine",                // it has a default before version 14
	"base64 input",             // GNU's -i takes none, and then reads the same file as an operand
}

// mayAlwaysFail are the entries that fail on any sample, or that git before 2.46 lacks.
var mayAlwaysFail = []string{"false", "[", "[[", "return", "popd", "wait", "git config get", "git config list"}

var asksForValue = regexp.MustCompile(`(?i)(requires|needs) (an argument|a value)|missing (argument|value) (to|for) (flag )?-|value is required`)

// A subject is a read-only entry, under one of its names.
type subject struct {
	words  []string   // the program and its subcommands
	levels []*Program // the entry of each word
}

func (s subject) name() string { return strings.Join(s.words, " ") }

func subjects(words []string, levels []*Program) (found []subject) {
	p := levels[len(levels)-1]
	if p.ReadOnly {
		found = append(found, subject{words, levels})
	}
	for i := range p.Commands {
		c := &p.Commands[i]
		for _, word := range append([]string{c.Name}, c.Aliases...) {
			found = append(found, subjects(below(words, word), slices.Concat(levels, []*Program{c}))...)
		}
	}
	return found
}

// roleSamples has a value for each role that only reads.
var roleSamples = map[Role]string{
	Text: "1", Pattern: "1", Path: "a.txt", Read: "a.txt", PatternFile: "a.txt", FileFilter: "*.txt", GitObject: "HEAD:a.txt", Directory: ".",
}

func countsAsHarmless(o *Option) bool {
	return (o.Role == "" || roleSamples[o.Role] != "") && !o.NotReadOnly && o.Effect != InPlace && o.Effect != DeletesInput
}

// A call is one run of a subject.
type call struct {
	args []string
	bare *Option // the option that ends the call without a value, to see whether one is missed
}

func (s subject) roles() Operands {
	p := s.levels[len(s.levels)-1]
	if p.Behavior == Xargs { // Go code finds its command
		return Operands{Command: true}
	}
	return p.Operands
}

// operands returns as many operands as only read.
func (s subject) operands() (words []string) {
	o := s.roles()
	for _, key := range []string{s.name(), s.key()} {
		if sample, ok := sampleOperands[key]; ok {
			return strings.Fields(sample)
		}
	}
	roles := slices.Clone(o.Head)
	if o.Repeated != "" {
		roles = append(roles, o.Repeated)
	}
	for _, role := range append(roles, o.Tail...) {
		if roleSamples[role] == "" {
			return words
		}
		words = append(words, roleSamples[role])
	}
	if o.Command && o.Repeated != "" {
		words = append(words, "--")
	}
	if o.Command {
		words = append(words, "true")
	}
	return words
}

// key is the subject's name without aliases.
func (s subject) key() string {
	var names []string
	for _, p := range s.levels {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

// calls returns the shortest call, the one without options, and then those for each harmless option at any level.
func (s subject) calls() []call {
	path, operands := s.words[1:], s.operands()
	roles, shortest := s.roles(), path
	switch {
	case roles.Command: // without its command, it may run one of its own choice
		shortest = below(path, operands...)
	case slices.Contains(roles.Head, Pattern):
		shortest = below(path, operands[0])
	}
	calls := []call{{args: shortest}, {args: below(path, operands...)}}
	for depth, p := range s.levels {
		if depth < len(path) && p.ReadOnly { // it is a subject itself
			continue
		}
		for _, spelt := range p.spellings {
			o := &p.Options[spelt.option]
			if !countsAsHarmless(o) {
				continue
			}
			flag, joint := "--"+spelt.name, "="
			if len(spelt.name) == 1 || s.levels[0].Is(SingleDash) {
				flag, joint = flag[1:], ""
			}
			key := s.key() + " " + o.Names[0]
			value := cmp.Or(sampleValues[key], sampleValues[o.Names[0]], roleSamples[o.Role])
			forms := map[Arity][][]string{
				NoValue:       {{flag}},
				AttachedValue: {{flag}, {flag + joint + value}},
				OneValue:      {{flag, value}},
				TwoValues:     {{flag, "name", value}},
			}[o.Arity]
			rest := operands
			switch {
			case o.Effect == OnlyLists && len(operands) == 0:
				rest = []string{"new"}
			case (o.Role == Pattern || o.Role == PatternFile) && len(operands) > 0:
				rest = operands[1:]
			}
			for _, form := range forms {
				calls = append(calls, call{args: slices.Concat(path[:depth], form, path[depth:], rest)})
			}
			exempt := slices.Contains(worksWithoutValue, key) || slices.Contains(worksWithoutValue, o.Names[0])
			if depth == len(path) && !roles.Command && !exempt {
				calls = append(calls, call{args: below(shortest, flag), bare: o})
			}
		}
		if depth == len(path) && p.Is(NumberOptions) {
			calls = append(calls, call{args: slices.Concat(path, []string{"-1"}, operands)})
		}
	}
	return calls
}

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
