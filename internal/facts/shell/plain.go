package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A call is plain if the shell itself only joins words and runs commands. Beyond that, a
// shell has many ways to run text that looks like data: arithmetic evaluates the contents of
// variables, and some variables steer later commands. No command of such a call is read-only.

// isPlainCommand reports whether a kind of statement is one that evaluates nothing.
func isPlainCommand(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.BinaryCmd, *syntax.Block, *syntax.Subshell,
		*syntax.IfClause, *syntax.CaseClause, *syntax.WhileClause, *syntax.TimeClause:
		return true
	case *syntax.ForClause:
		_, overWords := cmd.Loop.(*syntax.WordIter)
		return overWords && !cmd.Select
	}
	return false
}

// isPlainExpansion reports whether a parameter is expanded with no subscript, indirection or transformation.
func isPlainExpansion(p *syntax.ParamExp) bool {
	return p.Param != nil && p.Index == nil && p.Slice == nil && !p.Excl && (p.Exp == nil || p.Exp.Op != syntax.OtherParamOps)
}

// isScratchVariable reports whether a name is one that means nothing to a shell or a program.
// Those have long names in capitals, apart from the ones listed, and zsh's in lower case.
func isScratchVariable(name string) bool {
	if name == strings.ToUpper(name) {
		return len(name) <= len("FILE") && !hasWord("PATH HOME IFS ENV PS0 PS1 PS2 PS3 PS4 PWD UID EUID GID EGID PPID LESS MORE MAIL BASH ARGC _", name)
	}
	return !strings.Contains(name, "_") && !strings.HasSuffix(name, "prompt") &&
		!hasWord("path cdpath fpath manpath aliases functions commands options", name)
}

// isHarmlessVariable reports whether a variable can only change how a program prints.
func isHarmlessVariable(name, value string) bool {
	switch name {
	case "PAGER", "GIT_PAGER":
		return value == "" || value == "cat"
	case "COLUMNS": // to zsh, it is arithmetic
		return isNumber(value)
	case "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "TZ", "TERM", "NO_COLOR", "CLICOLOR", "GIT_OPTIONAL_LOCKS":
		return !strings.HasPrefix(value, "/") && !strings.Contains(value, "..")
	}
	return false
}
