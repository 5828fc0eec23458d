package powershell

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/shell"
)

func TestLimits(t *testing.T) {
	for name, script := range map[string]string{
		"text":      strings.Repeat("a", shell.MaxText+1),
		"groups":    strings.Repeat("(", 100_000),
		"members":   "$a" + strings.Repeat(".b", 100_000),
		"casts":     strings.Repeat("[int]", 100_000) + "1",
		"strings":   strings.Repeat(`"$( `, 1000) + strings.Repeat(` )" `, 1000),
		"depth":     "$s = 'iex $s'; iex $s",
		"product":   "Join-Path " + strings.Repeat("a,", 30_000) + "a" + strings.Repeat(" b", 30_000),
		"copies":    "cp" + strings.Repeat(" a", 30_000),
		"doubling":  "$s = 'ab'" + strings.Repeat("; $s += $s", 40),
		"lists":     "$l = 1, 2" + strings.Repeat("; $l += $l", 40),
		"functions": "function f0 { a }" + chainOfFunctions(40) + "; f40",
	} {
		var limit shell.LimitError
		if err := new(shell.Analyzer).RunWith(script, windows, new(shell.Effects), Run); !errors.As(err, &limit) {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
	for _, line := range []string{"git status\n", "$a = 'b'; ri $a\n", "if ($a) { gci | % { ri $_ } }\n", "Add-Content a 'some text'\n", "a | ", "ri a "} {
		analyzeOn(t, windows, strings.Repeat(line, 10_000)+"b")
	}
}

func chainOfFunctions(n int) (text string) {
	for i := range n {
		text += fmt.Sprintf("; function f%d { f%d; f%d }", i+1, i, i)
	}
	return text
}

func FuzzInterpreter(f *testing.F) {
	for _, script := range slices.Concat(corpus(3, 50), calls) {
		f.Add(script)
	}
	f.Add("$l = [Collections.ArrayList]@(); $l.Add($l); $l.a.Trim(); gci a -r | ? { $_ } | ren -NewName { '{0}' -f $_.Name }; pushd; popd; pwsh -e YQA=")
	f.Fuzz(survive)
}

// survive wants a script to end at a limit or in facts, among which a syntax error is an unknown command.
func survive(t *testing.T, script string) {
	var effects shell.Effects
	var limit shell.LimitError
	if err := new(shell.Analyzer).RunWith(script, windows, &effects, Run); err != nil {
		if !errors.As(err, &limit) {
			t.Fatal(err)
		}
		return
	}
	unknown := false
	for _, c := range effects.Commands {
		if unknown = unknown || c.Name == ""; c.Name == "" && !c.Unknown {
			t.Error("a command without a name is not unknown")
		}
		c.ReadOnly()
	}
	if parses, _ := Recognize(script); !parses && !unknown {
		t.Error("a syntax error passes in silence")
	}
}

// The generated scripts name no real command, so here their words are replaced by ones that the interpreter acts on.
func TestCmdletsSurviveAnyArguments(t *testing.T) {
	random, cmdlets := rand.New(rand.NewPCG(*seed, 1)), append(listedCmdlets(t), "pwsh", "cmd", "./a.ps1", "f", "g")
	words := map[byte][]string{
		'x': cmdlets,
		'-': strings.Fields("-Path -Recurse -Value -Name -Filter -Include -Destination -ExpandProperty -Leaf -c -File -Type"),
		'.': strings.Fields(".Add( .Delete( .Replace( .MoveTo( .Invoke( .Trim( .DownloadFile( .Clear("),
		'$': {"$v", "$null", "$args", "$PWD", "(gci)", "@()", "@{}", "''", "'Env:'", "[IO.File]", "[IO.Path]::Combine()"},
	}
	placeholder := regexp.MustCompile(`x\d+|-p\b|\.m\(|\$v\b`)
	for _, script := range corpus(*seed, 10**size) {
		survive(t, placeholder.ReplaceAllStringFunc(script, func(word string) string { return words[word[0]][random.IntN(len(words[word[0]]))] }))
	}
}
