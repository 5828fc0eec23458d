//go:build unix

package programs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestReadOnlyEntriesOnlyRead runs each read-only entry with each of its harmless options, in a scratch repository.
// No file may change, no other program may start, and the program must agree on which options take a value.
func TestReadOnlyEntriesOnlyRead(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts many programs")
	}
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
