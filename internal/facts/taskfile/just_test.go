package taskfile_test

import (
	"testing"

	"github.com/celgate/celgate/internal/facts/taskfile"
)

func TestJust(t *testing.T) { checkExamples(t, taskfile.Just, "justfile", justExamples) }

var justExamples = []example{
	{name: "only the named recipe", text: "a:\n  one\nb: c && a\n  @-rm -rf /\nc:\n  two\nd:\n  three", args: "b", want: []string{"two", "rm -rf /", "one"}},
	{name: "BOM and CRLF", text: "\ufeffa:\r\n  one\r\n", want: []string{"one"}},
	{name: "backticks", text: "x := `date`\na:\n  one {{x}} {{shell('id $1', 'u')}}", want: []string{"! date", "! set -- 'u'\nid $1", "one $(date) $(set -- 'u'\nid $1)"}},
	{name: "platforms", text: "[linux]\na:\n  one\n[windows]\na:\n  two", args: "a", want: []string{"one", "two"}},
	{name: "undecided", text: "a:\n  {{ if os() == 'linux' { 'one' } else { 'two' } }}", want: []string{"one", "two"}},
	{name: "environment", text: "a:\n  x {{env('A')}} {{env('B', 'b')}} {{quote(env('C'))}}", env: map[string]string{"A": "a"}, want: []string{`x a b ''"${C}"''`}},
	{name: "export", text: "export A := 'a'\na $B='b' C='c':\n  x", want: []string{"{A=a} {B=b} x"}},
	{name: "export all", text: "set export\nA := 'a'\na C='c':\n  x", want: []string{"{A=a} {C=c} x"}},
	{name: "directories", text: "set working-directory := 'w'\na: b c\n  x\n[no-cd]\nb:\n  y\n[working-directory: 'v']\nc:\n  z", want: []string{"y", "</p/w/v> z", "</p/w> x"}},
	{name: "shebang", text: "a:\n  #!/usr/bin/env python3\n  if 1:\n    x()\n\nb:", want: []string{"[/usr/bin/env python3] #!/usr/bin/env python3\nif 1:\n  x()"}},
	{name: "script", text: "[script('node')]\na: b\n  x()\n[script]\nb:\n  cd y\n  z", want: []string{"cd y\nz", "[node] x()"}},
	{name: "shell", text: "set shell := ['nu', '-c']\na:\n  x", want: []string{"[nu -c] x"}},
	{name: "Windows shell", text: "set windows-shell := ['pwsh', '-c']\na:\n  x", want: []string{"x"}},
	{name: "positional", text: "set positional-arguments\na *x:\n  rm \"$@\"", args: "a -rf /", want: []string{"set -- '-rf' '/'\nrm \"$@\""}},
	{name: "optional files", text: "import? 'x'\nmod? y\na:\n  x", want: []string{"x"}},
	{name: "missing import", text: "import 'x'", want: []string{"?"}},
	{name: "unreadable import", text: "import? 'locked'", want: []string{"?"}},
	{name: "missing module", text: "mod x", want: []string{"?"}},
	{name: "fallback", text: "set fallback", args: "a", want: []string{"?"}},
	{name: "other justfile", text: "a:", args: "sub/a", want: []string{"?"}},
	{name: "new setting", text: "set novel", want: []string{"?"}},
	{name: "new attribute", text: "[novel]\na:", want: []string{"?"}},
	{name: "new function", text: "a := novel()", want: []string{"?"}},
	{name: "new syntax", text: "a := 1", want: []string{"?"}},
}
