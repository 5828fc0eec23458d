package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// isPowerShell reports whether a path names PowerShell itself.
func isPowerShell(name string) bool {
	return shell.BehaviorOf(name) == programs.RunsPowerShell
}

// IsCmdlet reports whether a command's name is a cmdlet's, or an alias of one.
func IsCmdlet(name string) bool {
	cmdlet, _ := programs.FindCmdlet(name)
	return cmdlet != nil || isCmdletName(name)
}

// Recognize reports whether text parses as PowerShell, and whether it plainly is that: whether
// it has syntax, a variable, a cmdlet or an alias that would make no sense to Bash or cmd.
func Recognize(text string) (parses, plainly bool) {
	if len(text) > shell.MaxText {
		return false, false
	}
	script, err := syntax.Parse(text, shell.MaxNesting)
	if err != nil { // the fault may be this parser's
		return false, slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;|(){}", r) }), isCmdletName)
	}
	return true, hasHereString(text) || anyIsOnlyPowerShell(script.Body)
}

func hasHereString(text string) bool {
	return slices.ContainsFunc([]string{"'", `"`}, func(quote string) bool {
		return strings.Contains(text, "\n"+quote+"@") && (strings.Contains(text, "@"+quote+"\n") || strings.Contains(text, "@"+quote+"\r\n"))
	})
}

func anyIsOnlyPowerShell(body []syntax.Statement) bool {
	return slices.ContainsFunc(body, func(s syntax.Statement) bool { return isOnlyPowerShell(s.Node) })
}

// isOnlyPowerShell judges a statement. What Bash could take for a computed command, as $x or $x -f y, does not count.
func isOnlyPowerShell(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assignment, *syntax.ForEach, *syntax.Try, *syntax.Switch, *syntax.If, *syntax.Loop, *syntax.Member, *syntax.Index, *syntax.Cast:
		return true
	case *syntax.Function:
		return isPowerShellArgument(node.Body)
	case *syntax.Jump:
		return isPowerShellArgument(node.Value)
	case *syntax.Chain:
		return isOnlyPowerShell(node.First) || slices.ContainsFunc(node.Rest, func(o syntax.Operation) bool { return isOnlyPowerShell(o.Operand) })
	case *syntax.Binary:
		return isOnlyPowerShell(node.First) || slices.ContainsFunc(node.Rest, func(o syntax.Operation) bool {
			return len(o.Operator) > len("-f") || isPowerShellArgument(o.Operand)
		})
	case *syntax.Unary:
		return isOnlyPowerShell(node.Operand)
	case *syntax.Pipeline:
		return slices.ContainsFunc(node.Stages, func(s syntax.Stage) bool {
			return isOnlyPowerShell(s.Node) || slices.ContainsFunc(s.Redirects, func(r syntax.Redirect) bool { return isPowerShellArgument(r.Target) })
		})
	case *syntax.Command:
		name, ok := node.Name.(*syntax.Text)
		return ok && namesPowerShellCommand(name.Value, node.Args) || isPowerShellArgument(node.Name) || slices.ContainsFunc(node.Args, isPowerShellArgument)
	case *syntax.Variable:
		return isListed(" ? error host pid profile ", strings.ToLower(node.Name)) || isPowerShellArgument(node)
	}
	return isPowerShellArgument(node)
}

// sharedAliases are also the names of commands of Bash or cmd, which the table of programs need not have.
const sharedAliases = " clear compare fc h history md popd pushd r select set type where "

// namesPowerShellCommand reports whether a command is a cmdlet, a script, or an alias that
// no other shell knows. One that they know counts if it has a parameter spelled as a cmdlet's.
func namesPowerShellCommand(name string, args []syntax.Node) bool {
	if isCmdletName(name) || isScript(name) {
		return true
	}
	cmdlet, edition := programs.FindCmdlet(name)
	if cmdlet == nil {
		return false
	}
	name = strings.ToLower(name)
	if edition == programs.Everywhere && !isKnownElsewhere(name) {
		return true
	}
	return slices.ContainsFunc(args, func(arg syntax.Node) bool {
		p, ok := arg.(*syntax.Parameter)
		return ok && len(p.Name) >= len("Path") && len(cmdlet.Parameter(p.Name)) == 1
	})
}

// isKnownElsewhere reports whether a name means something to Bash or cmd. The table also has some of PowerShell's names, only to call them unreadable.
func isKnownElsewhere(name string) bool {
	table := programs.Builtin()
	return isListed(sharedAliases, name) || len(table.Find("cmd:"+name)) > 0 ||
		slices.ContainsFunc(table.Find(name), func(e programs.Entry) bool { return e.Program.Behavior != programs.Unreadable })
}

// ownVariables are the automatic variables that a script for Bash is unlikely to have.
const ownVariables = " erroractionpreference executioncontext false iscoreclr islinux ismacos iswindows lastexitcode myinvocation null progresspreference " +
	"psculture psedition pshome psitem psscriptroot psstyle psuiculture psversiontable true "

// isPowerShellArgument reports whether a word has a table, an array, one of PowerShell's own variables, or code that is plainly PowerShell.
func isPowerShellArgument(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Table:
		return true
	case *syntax.Variable:
		name := strings.ToLower(node.Name)
		return strings.HasPrefix(name, "env:") || isListed(ownVariables, name)
	case *syntax.Template:
		return slices.ContainsFunc(node.Parts, isPowerShellArgument)
	case *syntax.Array:
		return slices.ContainsFunc(node.Items, isPowerShellArgument)
	case *syntax.Parameter:
		return isPowerShellArgument(node.Value)
	case *syntax.Member: // to Bash, $name.txt is a file
		return node.Call || node.Static || isPowerShellArgument(node.Of)
	case *syntax.Group:
		return node.Array || anyIsOnlyPowerShell(node.Body)
	case *syntax.Block:
		return anyIsOnlyPowerShell(node.Body)
	}
	return false
}
