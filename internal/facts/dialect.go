package facts

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A Dialect is the language of a shell.
type Dialect string

// The dialects.
const (
	Bash       Dialect = "bash"
	PowerShell Dialect = "powershell"
	Cmd        Dialect = "cmd"
)

// A shellChoice says which shells may run a tool's command. It follows from
// the call alone, since the computer that celgate runs on may be another one.
type shellChoice struct {
	possible   []Dialect // the likeliest first
	trusted    bool      // the call names the first, and the tool may well obey
	unreadable bool      // the call names a shell whose language celgate does not read
}

var (
	onlyBash        = shellChoice{possible: []Dialect{Bash}}
	onlyPowerShell  = shellChoice{possible: []Dialect{PowerShell}}
	anyWindowsShell = shellChoice{possible: []Dialect{PowerShell, Bash, Cmd}}
)

// A windowsShell is the [Tool.OnWindows] of one host's tool. Without a tool, it holds for those that the host does not list.
type windowsShell struct {
	host, tool string
	dialects   []Dialect
}

// shellsOf returns the shells of one of a host's own tools.
func (r *inputReader) shellsOf(t *Tool) shellChoice {
	switch {
	case t.PowerShell:
		return onlyPowerShell
	case t.Command == nil:
		return onlyBash
	}
	choice := r.shellsOfSystem()
	if r.env.System == paths.Windows {
		if i := slices.IndexFunc(windowsShells[:], func(s windowsShell) bool {
			return s.host == r.call.Host && (s.tool == t.Name || s.tool == "")
		}); i >= 0 {
			choice.possible = windowsShells[i].dialects
		}
	}
	if program, _ := r.field("shell").(string); program != "" {
		return choice.withNamed(program)
	}
	return choice
}

// shellsOfSystem returns the shells of a tool that no descriptor speaks for, such as one that a policy declares.
func (r *inputReader) shellsOfSystem() shellChoice {
	if r.env.System == paths.Windows {
		return anyWindowsShell
	}
	return onlyBash
}

// withNamed puts first the shell that a call asks for. The others stay, since a tool may ignore the wish.
func (c shellChoice) withNamed(program string) shellChoice {
	var named Dialect
	switch shell.BehaviorOf(program) {
	case programs.RunsShell:
		named = Bash
	case programs.RunsPowerShell:
		named = PowerShell
	case programs.Cmd:
		named = Cmd
	default:
		c.unreadable = true
		return c
	}
	others := slices.DeleteFunc(slices.Clone(c.possible), func(d Dialect) bool { return d == named })
	return shellChoice{possible: append([]Dialect{named}, others...), trusted: len(c.possible) > 1}
}
