package taskfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/internal/facts/taskfile"
)

// An example is a call and its steps. The commands are never run.
type example struct {
	name, text, args string
	files, env       map[string]string
	want             []string // as describe writes them
}

func request(dir, name, text, args string, others map[string]string) taskfile.Request {
	return taskfile.Request{File: dir + "/" + name, Dir: dir, Args: strings.Fields(args), Read: func(path string) (string, error) {
		path = strings.TrimPrefix(path, dir+"/")
		if path == name {
			return text, nil
		}
		if path == "locked" {
			return "", errors.New("permission denied")
		}
		if text, ok := others[path]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	}}
}

// describe writes a step as its text after marks: ? for Unknown, ! for AtParse,
// then the directory, the interpreter and the environment if they are unusual.
func describe(s taskfile.Step) string {
	var parts []string
	if s.Unknown {
		parts = append(parts, "?")
	}
	if s.AtParse {
		parts = append(parts, "!")
	}
	if s.Dir != "/p" {
		parts = append(parts, "<"+s.Dir+">")
	}
	if s.Interpreter != nil {
		parts = append(parts, fmt.Sprint(s.Interpreter))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		parts = append(parts, "{"+name+"="+s.Env[name]+"}")
	}
	return strings.TrimSpace(strings.Join(append(parts, s.Text), " "))
}

func checkExamples(t *testing.T, read func(taskfile.Request) []taskfile.Step, file string, examples []example) {
	for _, tt := range examples {
		t.Run(tt.name, func(t *testing.T) {
			r := request("/p", file, tt.text, tt.args, tt.files)
			r.Env = tt.env
			var got []string
			for _, step := range read(r) {
				got = append(got, describe(step))
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("steps (-want +got):\n%s", diff)
			}
		})
	}
}

func isUnknown(s taskfile.Step) bool { return s.Unknown }

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func TestLimitsGiveUnknown(t *testing.T) {
	for name, tt := range map[string]struct {
		read func(taskfile.Request) []taskfile.Step
		text string
	}{
		"make size":       {taskfile.Make, strings.Repeat("#\n", 1<<20)},
		"make recursion":  {taskfile.Make, "A = $(A) x\nall:;$(A)"},
		"make doubling":   {taskfile.Make, "A0 = x\n" + numbered(60, "A%[2]d = $(A%[1]d)$(A%[1]d)\n") + "all:;$(A60)"},
		"make nesting":    {taskfile.Make, "all:;" + strings.Repeat("$(", 200000) + strings.Repeat(")", 200000)},
		"make chain":      {taskfile.Make, numbered(20000, "t%d: t%d\n")},
		"make steps":      {taskfile.Make, "all:\n" + numbered(5000, "\techo %d %d\n")},
		"make includes":   {taskfile.Make, "include file file"},
		"make patterns":   {taskfile.Make, "all: x\n" + numbered(5000, "x%%: x%%%d%d\n\ta\n") + "all: xy"},
		"make forks":      {taskfile.Make, numbered(20000, "ifdef A%d\nB%d=1\n") + strings.Repeat("endif\n", 20000)},
		"just recursion":  {taskfile.Just, "a := a"},
		"just doubling":   {taskfile.Just, "a0 := 'x'\n" + numbered(60, "a%[2]d := a%[1]d + a%[1]d\n")},
		"just nesting":    {taskfile.Just, "a := " + strings.Repeat("(", 500000)},
		"just fan-out":    {taskfile.Just, "a: (t0 '')\n" + numbered(60, "t%[1]d x: (t%[2]d x+'a') (t%[2]d x+'b')\n") + "t60 x:\n"},
		"just own module": {taskfile.Just, "mod a 'file'\nmod b 'file'"},
	} {
		t.Run(name, func(t *testing.T) {
			if !slices.ContainsFunc(tt.read(request("/p", "file", tt.text, "", nil)), isUnknown) {
				t.Error("no step is Unknown")
			}
		})
	}
}

func TestPositions(t *testing.T) {
	files := map[string]string{"a.mk": "X = a \\\n b\nall:\n\n\tone\n", "a.just": "x := '''\n'''\n\nb:\n  one\n"}
	got := slices.Concat(
		taskfile.Make(request("/p", "Makefile", "include a.mk\nY := $(shell two)\n", "", files)),
		taskfile.Just(request("/p", "justfile", "import 'a.just'\ny := `two`\n", "b", files)))
	want := []taskfile.Step{
		{File: "/p/Makefile", Line: 2, Dir: "/p", Text: "two", AtParse: true}, {File: "/p/a.mk", Line: 5, Dir: "/p", Text: "one"},
		{File: "/p/justfile", Line: 2, Dir: "/p", Text: "two", AtParse: true}, {File: "/p/a.just", Line: 5, Dir: "/p", Text: "one"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
}

func fuzz(f *testing.F, read func(taskfile.Request) []taskfile.Step, seeds ...[]example) {
	for _, tt := range slices.Concat(seeds...) {
		f.Add(tt.text, tt.args)
	}
	f.Fuzz(func(t *testing.T, text, args string) {
		r := request("/p", "file", text, args, nil)
		steps := read(r)
		for _, s := range steps {
			if s.File == "" || s.Line < 1 || s.Dir == "" || strings.Contains(describe(s), "\xf4") {
				t.Errorf("malformed step %#v", s)
			}
		}
		if diff := cmp.Diff(steps, read(r)); diff != "" {
			t.Errorf("a second reading differs:\n%s", diff)
		}
	})
}

func FuzzMake(f *testing.F) { fuzz(f, taskfile.Make, makeExamples, makeOracleCases) }
func FuzzJust(f *testing.F) { fuzz(f, taskfile.Just, justExamples, justOracleCases) }
