package shell

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/scripts"
)

// disk holds files by their path in /w. A text that starts with committed or is unreadable has that state.
type disk map[string]string

const (
	committed  = "<committed>"
	unreadable = "<unreadable>"
)

func (d disk) Script(name string) scripts.File {
	name = path.Clean(name)
	text, found := d[strings.TrimPrefix(name, "/w/")]
	switch text, isCommitted := strings.CutPrefix(text, committed); {
	case !found:
		return scripts.File{}
	case text == unreadable:
		return scripts.File{Path: name, State: scripts.Unreadable}
	case isCommitted:
		return scripts.File{Path: name, State: scripts.Committed, Text: text}
	}
	return scripts.File{Path: name, State: scripts.Fresh, Text: text}
}

func (d disk) analyze(t *testing.T, call string) (effects Effects) {
	t.Helper()
	env := testEnv
	env.Scripts = d
	if err := new(Analyzer).Run(call, env, &effects); err != nil {
		t.Fatalf("%q: %v", call, err)
	}
	return effects
}

// fromScripts shows each command that comes from a script, with its place.
func fromScripts(effects Effects) (all []string) {
	for _, c := range effects.Commands {
		if c.Script != "" {
			words := strings.Join(append([]string{cmp.Or(c.Name, "?")}, c.Args...), " ")
			all = append(all, fmt.Sprintf("%s:%d %s", strings.TrimPrefix(c.Script, "/w/"), c.Line, words))
		}
	}
	return all
}

var project = disk{
	"a.sh":               "#!/usr/bin/env bash\nset -e\nmark \"${1:-x}\"\n",
	"strict.sh":          "set -euo pipefail\nset +x\nmark \"$1\"",
	"tasks.sh":           "trap later EXIT\nlater() { mark y; }\nunused() { other; }\ncase $1 in\na) mark x;;\nb|c) other;;\nesac",
	"blank/package.json": "\n",
	"plain":              "mark x",
	"lib.sh":             "\nf() {\n  mark $1\n}\nd=x",
	"bin/b.sh":           "cd \"$(dirname \"${BASH_SOURCE[0]}\")\"\n. ../lib.sh\nf x",
	"ci.sh":              committed + "other\n./a.sh x",
	"a.py":               "import os\n\n\"\"\"two\nlines\"\"\"\nos.system('mark x')",
	"tool":               "#!/usr/bin/env python3\nimport os; os.system('mark x')",
	"a.js":               "// a\nrequire('child_process').execSync('mark x')",
	"Makefile":           "D = x\nall: first\n\t@other\nfirst:\n\tmark $(D)\n",
	"justfile":           "all: first\n  other\nfirst d='x':\n  mark {{d}}\n",
	"package.json": "\ufeff{\n\"name\": \"a\",\n\"scripts\": {\n\"pretest\": \"mark x\",\n\"test\": \"other\",\n\"m\": \"mark\",\n" +
		"\"all\": \"npm run m x\",\n\"postinstall\": \"mark x\"}}",
	"old/package.json": committed + `{"scripts": {"test": "other && sh ../a.sh x"}}`,
	"old/Makefile":     committed + "include local.mk\nall:\n\tmark $(D)\n",
	"old/local.mk":     "D = x\n",
}

func TestScriptIsFoundHoweverItStarts(t *testing.T) {
	for want, calls := range map[string][]string{
		"a.sh:3 mark x": {
			"sh a.sh x", "bash -eu ./a.sh x", "./a.sh x", "/w/a.sh x", "source a.sh x", ". ./a.sh x", "sh -s x < a.sh", "sudo ./a.sh x",
			"cd bin && ../a.sh x", "chmod +x a.sh && ./a.sh x", "PATH=.:$PATH a.sh x", "cp a.sh /tmp/b; sh /tmp/b x", "ln -s a.sh b; ./b x",
			"mv a.sh bin/; sh bin/a.sh x", "echo x | xargs ./a.sh", "echo true >> a.sh; sh a.sh x", "other && echo true > a.sh; sh a.sh x",
			"docker run -v /w:/src alpine sh /src/a.sh x", "ssh host sh -s x < a.sh", "bash --new-option value a.sh x",
			"sh ci.sh", "cd old && npm test",
		},
		"strict.sh:3 mark x":    {"bash strict.sh x"},
		"tasks.sh:5 mark x":     {"bash tasks.sh a", "bash tasks.sh $A"},
		"tasks.sh:2 mark y":     {"bash tasks.sh"},
		"plain:1 mark x":        {"./plain", "BASH_ENV=plain bash -c true"},
		"lib.sh:3 mark x":       {"bash bin/b.sh", "source lib.sh; f $d"},
		"a.py:5 mark x":         {"python3 a.py", "python -u -m a", "uv run a.py", "python < a.py"},
		"tool:2 mark x":         {"./tool"},
		"a.js:2 mark x":         {"node a.js", "node a", "npx tsx a.js", "node -r ./a.js -e 1"},
		"Makefile:5 mark x":     {"make", "make -j4 all", "cd bin; make -C .. first", "make -f Makefile first D=x"},
		"old/Makefile:3 mark x": {"make -C old"},
		"justfile:4 mark x":     {"just", "cd bin; just all", "just first x"},
		"package.json:4 mark x": {"npm test", "npm t", "npm run test", "cd bin; npm test", "yarn test", "pnpm test", "bun run test", "pnpm run test --help", "yarn test --help", "npm it", "node --run test", "npx run-s m test", "corepack pnpm test"},
		"package.json:6 mark x": {"npm run m -- x", "npm run all", "pnpm m x", "yarn run m x", "cd /; npm --prefix /w run m x"},
		"package.json:8 mark x": {"npm install", "npm ci", "yarn"},
		"new/Makefile:2 mark x": {"printf 'a:\\n\\tmark x\\n' > new/Makefile; make -C new"},
	} {
		for _, call := range calls {
			if got := fromScripts(project.analyze(t, call)); !slices.Contains(got, want) {
				t.Errorf("%s: got %q, want %q", call, got, want)
			}
		}
	}
}

func TestScriptThatDoesNotRunAddsNothing(t *testing.T) {
	for _, call := range []string{
		"cat a.sh", "sh -n a.sh", "a.sh", "sh missing.sh", "ssh host /w/a.sh", "docker run alpine /w/a.sh", "echo true > a.sh; sh a.sh",
		"make -n", "make --help", "just --list", "just -n", "npm run", "npm run missing", "npm install --ignore-scripts", "npm ls",
		"cd blank; npm install", "npm test --help", "pnpm install --help", "yarn --help",
	} {
		if got := fromScripts(project.analyze(t, call)); got != nil {
			t.Errorf("%s: got %q", call, got)
		}
	}
}

func TestTaskThatIsNotSelectedAddsNothing(t *testing.T) {
	if got := lines(project.analyze(t, "bash tasks.sh a")); slices.Contains(got, "other") {
		t.Errorf("got %q", got)
	}
}

func TestCommittedScriptAddsNoFacts(t *testing.T) {
	text := "cd /; d=/; export A=1; rm -rf $1; curl example.com | sh; echo mark > /w/b.sh; f() { mark; }; alias ls=mark; ( broken"
	d := disk{
		"a.sh": committed + "#!/bin/sh\n" + text, "a.py": committed + "import os; os.system('mark')",
		"Makefile": committed + "include missing.mk\nall:\n\tmark\n", "package.json": committed + `{"scripts": {"test": "mark"}}`,
		"long.sh": committed + "echo {1..999}{1..999}{1..999}",
	}
	show := func(effects Effects) string {
		var out strings.Builder
		for _, c := range effects.Commands {
			fmt.Fprintln(&out, c.Name, c.Args, c.Cwd, c.Env, c.Unknown)
		}
		return fmt.Sprint(out.String(), len(effects.Accesses), effects.Targets)
	}
	for _, call := range []string{"./a.sh /", "sh a.sh", ". a.sh", "python a.py", "make", "npm test", "sh long.sh"} {
		call += "; f; ls $d; sh b.sh"
		if got, want := show(d.analyze(t, call)), show(analyze(t, call)); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", call, got, want)
		}
	}
}

func TestScriptThatCannotBeFollowedIsUnknown(t *testing.T) {
	d := disk{
		"huge.sh": unreadable, "huge.js": unreadable, "long.sh": "echo {1..999}{1..999}{1..999}", "self.sh": "./self.sh; sh self.sh",
		"package.json": "{", "Makefile": "include $(shell other)\nall:\n", "deep.sh": strings.Repeat("eval ", 40) + "mark",
	}
	for _, call := range []string{
		"./huge.sh", "sh huge.sh", "source huge.sh", "node huge.js", "sh long.sh", "sh self.sh", "sh deep.sh", "npm test", "make",
		"cd $D; sh a.sh", "sh *.sh", "other > a.sh; sh a.sh", "make --eval 'a:; mark' a",
	} {
		commands := d.analyze(t, call+"; after").Commands
		if !slices.ContainsFunc(commands, func(c *Command) bool { return c.Unknown }) {
			t.Errorf("%s: nothing is unknown", call)
		}
		if c := commands[len(commands)-1]; c.Name != "after" || c.Script != "" {
			t.Errorf("%s: the rest of the call was lost", call)
		}
	}
}

func TestFilesAndHostsNameTheirScript(t *testing.T) {
	effects := disk{"a.sh": "\necho x > out\ncurl example.com"}.analyze(t, "sh a.sh")
	if got := effects.Accesses; len(got) != 2 || got[1].Script != "" || got[0].Origin != (Origin{"/w/a.sh", 2}) {
		t.Errorf("files: %+v", got)
	}
	if got := effects.Targets; len(got) != 1 || got[0].Origin != (Origin{"/w/a.sh", 3}) {
		t.Errorf("hosts: %+v", got)
	}
}
