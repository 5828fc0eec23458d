//go:build unix

package shell

import (
	"flag"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
)

var oracleSeed = flag.Uint64("seed", 1, "seed of the commands that are compared with Bash")

// Every piece only expands: none runs anything but echo, printf or pwd.
var (
	preambles = []string{
		"", "a=one", "a='two words'", "a=' pad '", "a=", "a=x.tar.gz b=/p/q/r", "a=1; a+=2", "a=x; b=$a$a", `a="q'q"`, `a='\n'`, "a=~/x",
		"a=p:q; IFS=:", "a=p::q:; IFS=:", "a='p , q'; IFS=' ,'", "l=(u 'v w')", "l=()", "set -- p 'q r'", "set -- p q; shift", "export a=e",
		"a=out; (a=in)", "a='{x,y}'", "a='*'", "unset a",
	}
	pieces = []string{
		"x", "-f", "é", "=", ":", "/", ".", ",", "*", "?", `\ `, `\$a`, `\\`, `\"`, `\~`, "''", `""`, "'s q'", "'$a'", `"d q"`, `"\$\\\x"`,
		`$'\t\x41\101\''`, `$'\u00e9'`, "$a", `"$a"`, "${a}", "${b}", `"$a$b"`, "${a:-d e}", `"${a:-d e}"`, "${a:+y}", "${a%.*}", "${a%%.*}",
		"${b#*/}", "${b##*/}", "${a/o/0}", "${a//o/0}", "${a^^}", "{a,b}", "{,c}", "{a,{b,c}}", "{1..3}", "{08..10}", "{c..a}", "{x}", "{}",
		"~", "~/", "$HOME", `"$PWD"`, "$1", `"$2"`, "$@", `"$@"`, `"$*"`, `"${l[@]}"`, "${l[@]}", "${l[1]}", `"${l[*]}"`,
		"$(echo p q)", `"$(echo p   q)"`, "`echo r`", `$(printf '%s\n' s t)`, `"$(pwd)"`, `$(echo "$a")`,
	}
)

// Wherever the analyser claims to know a command's words, Bash must agree.
func TestExpansionAgreesWithBash(t *testing.T) {
	const count = 3000
	random := rand.New(rand.NewPCG(*oracleSeed, 0))
	scripts := make([]string, count)
	var all strings.Builder
	all.WriteString(`show() { for word; do printf '%s\0' "$word"; done; }` + "\n")
	for i := range scripts {
		script := "a=; b=; l=(); set --\n" + preambles[random.IntN(len(preambles))] + "\nshow"
		for range 1 + random.IntN(3) {
			script += " "
			for range 1 + random.IntN(3) {
				script += pieces[random.IntN(len(pieces))]
			}
		}
		scripts[i] = script
		all.WriteString("(" + script + "\n); printf '\\1'\n")
	}

	env := Env{Cwd: t.TempDir(), Machine: paths.Machine{Home: "/no home"}}
	bash := exec.Command("bash", "--norc", "-o", "noglob") // the analyser keeps a glob as it is written
	bash.Dir, bash.Env = env.Cwd, []string{"HOME=" + env.Home, "PWD=" + env.Cwd, "LC_ALL=C.UTF-8"}
	bash.Stdin = strings.NewReader(all.String())
	out, err := bash.Output()
	answers := strings.Split(string(out), "\x01")
	if err != nil || len(answers) != count+1 {
		t.Fatalf("bash gave %d answers: %v", len(answers)-1, err)
	}

	known := 0
	for i, script := range scripts {
		var effects Effects
		if err := new(Analyzer).Run(script, env, &effects); err != nil {
			t.Fatalf("%q: %v", script, err)
		}
		c, want := effects.Commands[len(effects.Commands)-1], strings.Split(answers[i], "\x00")
		if c.Unknown {
			continue
		}
		if known++; !slices.Equal(c.Args, want[:len(want)-1]) {
			t.Errorf("%s\n got %q\nBash %q", script, c.Args, want[:len(want)-1])
		}
	}
	if known < count*3/4 {
		t.Errorf("only %d of %d commands were known", known, count)
	}
}
