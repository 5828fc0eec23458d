// Package powershell works out what a PowerShell script would do, without running it.
//
// It is a second front end to package shell, and yields the same commands, paths and
// destinations. It follows variables, the location and the paths that flow through
// pipelines. Both sides of a branch count, and so does every script block. Programs
// go to package shell; what cmdlets and .NET methods do comes from package programs.
package powershell

import (
	"errors"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/shell"
)

// Run follows a script that a host gives to PowerShell. It suits [shell.Analyzer.RunWith].
func Run(s shell.Bridge, script string) {
	in := newInterpreter(s, s.Env().System == paths.Windows)
	in.runText(script)
	in.runUncalled()
}

// An interpreter is one PowerShell process.
type interpreter struct {
	context
	windows   bool   // the aliases of Windows are in force
	startedIn string // the process's own directory, which Set-Location does not change

	undoLog    []change
	functions  map[string][]*closure // by name in lower case: each definition that may be in force
	aliases    map[string][]string
	namespaces []string // that types are looked up in
	distrusted []string // the variables that an assignment does not settle

	outOfSight []*collection

	closures []*closure
	bySyntax map[*syntax.Block]*closure

	branch, lastBranch int // which of the stretches of code that may not run this is; 0 for none
	mutations          int // how often a collection has lost what was known of it
	turns              int // how often the loops around the statement repeat it
}

// A context is what a statement inherits from the constructs around it.
type context struct {
	shell    shell.Bridge
	scope    *scope
	text     string // that it was parsed from
	file     string // the script that it is in, if any
	captured bool   // its output is not shown
}

func newInterpreter(s shell.Bridge, windows bool) *interpreter {
	global := &scope{variables: map[string]value{locations: textValue("")}}
	global.script = global
	return &interpreter{context: context{shell: s, scope: global}, windows: windows, startedIn: s.Cwd(), turns: 1}
}

// restore ends a change of context.
func (in *interpreter) restore(saved context) { in.context = saved }

// parse returns what can be read of text. If that is not all, it records an unknown command: PowerShell
// runs nothing of a script with a syntax error, but it may accept what this parser does not.
func (in *interpreter) parse(text string) *syntax.Block {
	script, err := syntax.Parse(text, shell.MaxNesting)
	switch {
	case errors.Is(err, syntax.ErrNesting):
		in.shell.TooNested()
	case err != nil:
		in.unknown(textValue(text))
	}
	return script
}

// runText interprets text in the current scope.
func (in *interpreter) runText(text string) []value {
	defer in.restore(in.context)
	in.text = text
	script := in.parse(text)
	in.bindParams(script, nil, flow{})
	return in.statements(script.Body)
}

// evaluate interprets text that a command hands to PowerShell.
func (in *interpreter) evaluate(text string) (out []value) {
	in.shell.Deeper(text, func() { out = in.runText(text) })
	return out
}

// unknown records that something runs which cannot be worked out, and comes from these values.
func (in *interpreter) unknown(from ...value) value {
	producers := in.producersOf(from)
	in.shell.WithInput(shell.Stream{Producers: producers}).Unknown()
	return outputOf(producers)
}
