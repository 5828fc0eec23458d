package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// IsProgram reports whether a path names PowerShell itself.
func IsProgram(name string) bool {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return slices.ContainsFunc([]string{"pwsh", "pwsh.exe", "powershell", "powershell.exe"}, func(own string) bool { return strings.EqualFold(name, own) })
}

// IsCmdlet reports whether a command's name is a cmdlet's, or an alias of one.
func IsCmdlet(name string) bool {
	cmdlet, _ := programs.FindCmdlet(name)
	return cmdlet != nil || isCmdletName(name)
}

// Recognize reports whether text parses as PowerShell, and whether it plainly is that: whether
// a statement assigns to a variable, has PowerShell's control flow or variables, or names a cmdlet or a .ps1 file.
func Recognize(text string) (parses, plainly bool) {
	if len(text) > shell.MaxText {
		return false, false
	}
	script, err := syntax.Parse(text, shell.MaxNesting)
	if err != nil { // the fault may be this parser's
		return false, slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;|(){}", r) }), isCmdletName)
	}
	return true, slices.ContainsFunc(script.Body, func(s syntax.Statement) bool { return isOnlyPowerShell(s.Node) })
}

func isOnlyPowerShell(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assignment, *syntax.ForEach, *syntax.Try, *syntax.Switch, *syntax.If, *syntax.Member:
		return true
	case *syntax.Chain:
		return isOnlyPowerShell(node.First) || slices.ContainsFunc(node.Rest, func(o syntax.Operation) bool { return isOnlyPowerShell(o.Operand) })
	case *syntax.Pipeline:
		return slices.ContainsFunc(node.Stages, func(s syntax.Stage) bool {
			return isOnlyPowerShell(s.Node) || slices.ContainsFunc(s.Redirects, func(r syntax.Redirect) bool { return usesPowerShellVariable(r.Target) })
		})
	case *syntax.Command:
		name, ok := node.Name.(*syntax.Text)
		return ok && (isCmdletName(name.Value) || isScript(name.Value)) || slices.ContainsFunc(node.Args, usesPowerShellVariable)
	}
	return usesPowerShellVariable(node)
}

// usesPowerShellVariable reports whether an argument has $env:NAME, $null, $true or $false.
func usesPowerShellVariable(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Variable:
		name := strings.ToLower(node.Name)
		return strings.HasPrefix(name, "env:") || name == "null" || name == "true" || name == "false"
	case *syntax.Template:
		return slices.ContainsFunc(node.Parts, usesPowerShellVariable)
	}
	return false
}
