//go:build unix

package shell

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The only programs that these scripts can reach are the stubs ok and fail, which record their
// arguments, and the few wrappers in oracleTools. S stands for a statement, and W for a word.
var (
	oracleTools = []string{"bash", "sh", "env", "xargs", "cat", "timeout", "nice"}

	simpleStatements = []string{
		"ok W", "ok W W", "fail W", "a=W", "b=W", "export a=W", "a+=W", "unset b", "set -- W W", "shift", "cd sub", "cd ..", "l=(W W)",
		`ok "${l[@]}"`, "env a=W ok W", "a=W ok W", "timeout 5 nice ok W", "echo W | xargs ok", "echo W | xargs -I% ok %", "eval ok W",
		`bash -c 'ok "$a" "$1"' - W`, "echo 'ok written' > $T/s; sh $T/s", "read -r b <<< W", "ok $(ok W) W", "b=$(echo W)", "f W", "command ok W",
	}
	compoundStatements = []string{
		"S; S", "S && S", "S || S", "S && S || S", "(S)", "{ S; }", "! S", "S | S", "if S; then S; fi", "if S; then S; else S; fi",
		"for b in W W; do S; done", "while S; do S; break; done", "case W in x) S;; *) S;; esac", "f() { S; }; f W", "(trap 'ok trap' EXIT; S)",
	}
	oracleWords = []string{"x", "y", "'p q'", "$a", `"$a"`, "$b", `"$b"z`, "${a:-d}", "$1", `"$@"`, "{m,n}", `"${PWD##*/}"`}
)

func randomStatement(random *rand.Rand, depth int) string {
	templates := simpleStatements
	if depth > 0 && random.IntN(3) > 0 {
		templates = compoundStatements
	}
	template := templates[random.IntN(len(templates))]
	var out strings.Builder
	for i, r := range template {
		isSlot := i+1 == len(template) || !isWordByte(template[i+1])
		switch {
		case r == 'S' && isSlot:
			inner := randomStatement(random, depth-1)
			if strings.HasPrefix(template, "f()") { // no recursion
				inner = strings.NewReplacer("f()", "g()", "; f ", "; g ", "{ f ", "{ ok ").Replace("{ " + inner + "; }")
			}
			out.WriteString("{ " + inner + "; }")
		case r == 'W' && isSlot:
			out.WriteString(oracleWords[random.IntN(len(oracleWords))])
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// stubDirectory returns a directory for PATH.
func stubDirectory(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range oracleTools {
		if path, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(path, filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, status := range map[string]int{"ok": 0, "fail": 1} {
		stub := fmt.Sprintf("#!/bin/sh\nline=%s; for word; do line=\"$line|$word\"; done; echo \"$line\" >>\"$RECORD\"; exit %d\n", name, status)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(stub), 0o700); err != nil { //nolint:gosec // it is to be run
			t.Fatal(err)
		}
	}
	return dir
}

// Whatever Bash really runs must be among the commands: word for word, or as one of that name that is marked unknown.
func TestWholeScriptsAgreeWithBash(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts Bash hundreds of times")
	}
	const count = 400
	random := rand.New(rand.NewPCG(*oracleSeed, 1))
	stubs, root := stubDirectory(t), t.TempDir()
	cwd := filepath.Join(root, strings.Repeat("sub/", 40))
	if err := os.MkdirAll(filepath.Join(cwd, strings.Repeat("sub/", 40)), 0o700); err != nil {
		t.Fatal(err)
	}
	ran, exact := 0, 0
	for i := range count {
		script := "FUNCNEST=4; T=" + root + "; a=; b=; l=(); set --\n" + randomStatement(random, 3) + "\n" + randomStatement(random, 2)
		record := filepath.Join(root, fmt.Sprint("record", i))
		bash := exec.CommandContext(t.Context(), "bash", "--norc", "-c", script)
		bash.Dir, bash.Env = cwd, []string{"PATH=" + stubs, "PWD=" + cwd, "RECORD=" + record}
		_ = bash.Run() // its status is that of the last stub
		calls, _ := os.ReadFile(record)

		var effects Effects
		if err := new(Analyzer).Run(script, Env{Cwd: cwd}, &effects); err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		for line := range strings.Lines(string(calls)) {
			words := strings.Split(strings.TrimSuffix(line, "\n"), "|")
			switch ran++; {
			case slices.ContainsFunc(effects.Commands, func(c *Command) bool { return c.Name == words[0] && slices.Equal(c.Args, words[1:]) }):
				exact++
			case !slices.ContainsFunc(effects.Commands, func(c *Command) bool { return c.Unknown && (c.Name == words[0] || c.Name == "") }):
				t.Errorf("%s\nBash ran %q, but got %q", script, words, lines(effects))
			}
		}
	}
	if ran < count || exact < ran*3/4 {
		t.Errorf("of %d commands that ran, %d were known word for word", ran, exact)
	}
}
