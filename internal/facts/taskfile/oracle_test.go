package taskfile_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/taskfile"
)

// recorder stands in for the shell. It logs its directory and its command, and runs nothing.
const recorder = "#!/bin/sh\nfor last; do :; done\nprintf '%s: %s\\0' \"$(pwd -P)\" \"$last\" >>\"$RECORD\"\n"

// checkOracle requires that what the real program runs is among the steps, and
// that none of them is Unknown.
func checkOracle(t *testing.T, program, file string, read func(taskfile.Request) []taskfile.Step, cases []example, options func(shell string) []string) {
	if _, err := exec.LookPath(program); err != nil || runtime.GOOS == "windows" {
		t.Skipf("%s with a POSIX shell is not installed", program)
	}
	if version, _ := exec.Command(program, "--version").Output(); program == "make" && !strings.HasPrefix(string(version), "GNU Make 4") {
		t.Skip("GNU make 4 is not installed")
	}
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			dir, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			for _, files := range []map[string]string{tt.files, {file: tt.text, "recorder": recorder}} {
				for name, text := range files {
					if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
						t.Fatal(err)
					}
					if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
						t.Fatal(err)
					}
				}
			}
			cmd := exec.CommandContext(t.Context(), program, append(options(dir+"/recorder"), strings.Fields(tt.args)...)...)
			cmd.Dir, cmd.Env = dir, []string{"RECORD=" + dir + "/log", "PATH=" + os.Getenv("PATH")}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", program, err, out)
			}
			log, err := os.ReadFile(dir + "/log")
			if err != nil {
				t.Fatal(err)
			}
			squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
			var got []string
			for _, step := range read(request(dir, file, tt.text, tt.args, tt.files)) {
				if got = append(got, squeeze(step.Dir+": "+step.Text)); step.Unknown {
					t.Errorf("line %d is Unknown", step.Line)
				}
			}
			for command := range strings.SplitSeq(strings.TrimSuffix(string(log), "\x00"), "\x00") {
				if !slices.Contains(got, squeeze(command)) {
					t.Errorf("%s ran %q, which is not among:\n%s", program, command, strings.Join(got, "\n"))
				}
			}
		})
	}
}

func TestAgainstMake(t *testing.T) {
	checkOracle(t, "make", "Makefile", taskfile.Make, makeOracleCases, func(shell string) []string { return []string{"SHELL=" + shell} })
}

func TestAgainstJust(t *testing.T) {
	checkOracle(t, "just", "justfile", taskfile.Just, justOracleCases, func(shell string) []string { return []string{"--unstable", "--shell", shell} })
}

var makeOracleCases = []example{
	{name: "rules", text: ".DEFAULT_GOAL := all\nno:;say no\nall: a b a | c\n\tsay $@ $< $^ $+ $| $?\nall: d\na b: ; say $@ # kept\nc::\n\tsay 1\nc:: e\n\tsay 2 $^\n.DEFAULT:\n\tsay default $@\n"},
	{name: "patterns", text: "all: d/x.o s.q t.y2 lib/libz.a\n%.o: %.c h\n\tsay $@ $< $* $(@D) $(<F) $^\n%.c: %.in\n\tsay gen $@\nh:\ns.q: %.q: %.c\n\tsay $* $<\n.SUFFIXES: .x2 .y2\n.x2.y2:\n\tsay $< $@ $*\nt.x2:\nlib%.a:\n\tsay $*\n",
		files: map[string]string{"d/x.in": "", "s.in": "", "all.in": ""}},
	{name: "flavours", text: "A = $(B)\nB = 1\nC := $(A)\nB = 2\nC += $(B)\nA += $(D)\nD ?= 3\nD ?= 4\nE = 5\noverride F = 6\nG ::= a\\#b # c\nH = x\nundefine H\nH ?= y\nexport = z\nall:;say $A ${C} $(E) $(F) $(G) $$x $(H) $(export)", args: "E=7 F=8"},
	{name: "target variables", text: "X = 0\nall: a b p.z\na: X += 1\na: Y := $(X)\nb: X = 2;3\n%.z: X = 4\na: c\n\tsay $(X) $(Y)\nb c p.z:\n\tsay $@ $(X)\n"},
	{name: "define", text: "define two\n@say 1 $(1)\n-say 2 \\\n  $(2)\nendef\ndefine rule =\n$(1): ; say $$@\nALL += $(1)\nendef\n$(foreach t,a b,$(eval $(call rule,$(t))))\nall: $(ALL)\n\t$(call two,x,y)\n\t$(eval Z := 9)\n\tsay $(Z)\n", args: "all"},
	{name: "functions", text: "L = b.c a/c.h b.c\nall:\n\tsay $(L:.c=.o) $(L:%.c=o/%) $(subst .,-,$L) $(sort $L) $(words $L) $(word 2,$L) $(wordlist 2,9,$L)\n\tsay $(dir $L) $(notdir $L) $(suffix $L) $(basename $L) $(join 1 2,$L) $(addprefix -,$L) $(addsuffix +,$L)\n\tsay $(filter %.h,$L) $(filter-out %.h,$L) $(findstring c.h,$L) $(firstword $L) $(lastword $L) $(abspath x/../y)\n\tsay $(if ,a,b) $(or ,c,d) $(and e,f) $(origin L) $(value L) $(strip  a  b ) $(patsubst b.c,%,$L) $(dir $(MAKEFILE_LIST))\n"},
	{name: "conditionals", text: "A = 1\nifeq ($(A), 1)\nB = y\nelse\nB = n\nendif\nifneq '$(A)' \"1\"\nifdef A\nC = 1\nelse\nC = 4\nendif\nelse ifdef A\nC = 2\nelse\nC = 3\nendif\nall:\nifdef NOPE\n\tsay no\nelse\n\tsay $(B) $(C)\nendif\n# comment\n\n\tsay end\n"},
	{name: "continuations", text: "A = 1 \\\n  2\n# c \\\nA = 3\nall: \\\n b\n\tsay $(A) \\\n\t  more $(subst a,\\\n\tb,a)\nb:\n"},
	{name: "include", text: "include a.mk\n-include none\nX != say parse\nY := $(shell say $(A))\nall: b\nMakefile: f\nf:;say early", args: "all", files: map[string]string{"a.mk": "A = 1\nb:;say b"}},
	{name: "one shell", text: ".ONESHELL:\n.RECIPEPREFIX = >\nall:\n>@say 1\n>say 2\n"},
	{name: "second expansion", text: ".SECONDEXPANSION:\nall_deps = a\nall: $$($$@_deps)\na:;say a"},
	{name: "catch-all", text: "all: x\n%:\n\tsay $@"},
	{name: "vpath", text: "VPATH = d\nall: x\nd/x:;say $@"},
	{name: "built-in", text: "CFLAGS = -O2\nall: a.o", files: map[string]string{"a.c": ""}},
	{name: "exported shell", text: "export A = $(shell say a)\nall:;say b"},
}

var justOracleCases = []example{
	{name: "dependencies", text: "# doc\n[private]\n@all: a (b 'x' \"y\") && (b 'z')\n  say all\n\n  -say more\na:\n\tsay a\nb p q=(p + '!'):\n  say {{p}} {{ q }}\n"},
	{name: "arguments", text: "v := 'no'\nalias t := two\none a b='d':\n  say {{a}} {{b}} {{v}}\ntwo +r:\n  say {{r}}\n", args: "v=yes one 1 k=2 t x y"},
	{name: "strings", text: "a := \"x\\t\\\"\\u{41}\" + 'y\\n' / 'z'\nb := '''\n  one\n   two\n'''\nc := if a == 'q' { 'n' } else if a =~ 'x' {\n  'y'\n} else { 'm' }\nd := f'<{{c}}>'\ne := / 'r'\nall:\n  say {{a}} {{b}} {{c}} {{{{x}} {{e}} {{'}}'}}\n  say {{d}} {{'' || 'o'}} {{'a' && 'b'}}\n"},
	{name: "functions", text: "p := 'a/b.c'\nall:\n  say {{quote(\"it's\")}} {{replace(p,'a','z')}} {{file_stem(p)}} {{parent_dir(p)}} {{join(p,'/x','y')}} {{uppercase(p)}}\n  say {{justfile_directory()}} {{invocation_dir()}} {{prepend('-','a b')}} {{env('NOPE','d')}} {{absolute_path(p)}}\n"},
	{name: "continuations", text: "set ignore-comments\nall: \\\n  a\n  say 1 \\\n     2\n  # c \\\n  say 3\na:\n"},
	{name: "backticks", text: "unused := `say 1`\nb := ```\n  say 2\n  say 3\n```\nall p=`say 4`:\n  say 5\n"},
	{name: "keywords as names", text: "set a='1': mod import\n  say {{a}}\nmod:\n  say mod\nimport:\n  say import\nexport := 'x'\n"},
	{name: "default", text: "a:\n  say a\n[default, group('g')]\n[doc: 'd']\nb:\n  say b\n"},
	{name: "modules", text: "import 'lib/i.just'\nmod m\nmod n 'lib'\nall: i m::x\n", args: "all m y n::z n",
		files: map[string]string{"lib/i.just": "i:\n  say i", "m/mod.just": "x:\n  say x\n[no-cd]\ny:\n  say y", "lib/justfile": "w:\n  say w\nz:\n  say z"}},
}
