package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/batch"
	"github.com/celgate/celgate/internal/facts/programs"
)

// BehaviorOf returns the behavior of the program that a name or a path stands for.
func BehaviorOf(program string) programs.Behavior {
	_, entry := identify(program)
	return entry.Program.Behavior
}

// RunCmd is [Analyzer.Run] for a command line of cmd.
func (a *Analyzer) RunCmd(line string, env Env, out *Effects) error {
	return a.analyze(line, env, out, func() { a.runCmdLine(line, scope{}) })
}

// RecognizeBash reports whether text parses as Bash, and whether it has what neither PowerShell nor
// cmd would run: one of Bash's own commands, a here-document, rm -rf, or a path that starts with Git Bash's name for a drive.
func (a *Analyzer) RecognizeBash(text string) (parses, plainly bool) {
	if len(text) > MaxText {
		return false, false
	}
	stmts, err := a.parse(text)
	if err != nil {
		return false, false
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DeclClause:
				plainly = true
			case *syntax.Redirect:
				plainly = plainly || node.Hdoc != nil
			case *syntax.CallExpr:
				plainly = plainly || isOnlyBash(node)
			}
			return !plainly
		})
	}
	return true, plainly
}

func isOnlyBash(call *syntax.CallExpr) bool {
	if len(call.Args) < 2 {
		return false
	}
	name := call.Args[0].Lit()
	return hasWord("eval source unset", name) || slices.ContainsFunc(call.Args[1:], func(word *syntax.Word) bool {
		start := literalStart(word.Parts)
		return name == "rm" && hasWord("-rf -fr -rfv -rvf", strings.ToLower(start)) ||
			len(start) > len("/c/") && start[0] == '/' && start[1]-'a' < 26 && start[2] == '/' && !IsCmdSwitch(start[2:])
	})
}

// literalStart returns the first part of a word, if that is plain or quoted text.
func literalStart(parts []syntax.WordPart) string {
	if len(parts) == 0 {
		return ""
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		return part.Value
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return literalStart(part.Parts)
	}
	return ""
}

// IsCmdSwitch reports whether a word has the form of the switches of cmd's own commands: /s, /-y, /a:d or /s/q.
func IsCmdSwitch(word string) bool {
	switches, ok := strings.CutPrefix(word, "/")
	for name := range strings.SplitSeq(switches, "/") {
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "-"), ":")
		ok = ok && len(name) == 1 && name[0]|0x20-'a' < 26
	}
	return ok
}

// RecognizeCmd reports whether text is plainly written for cmd, and whether
// Bash and PowerShell would find no other commands or values in it than cmd does.
func RecognizeCmd(text string, env *Env) (plainly, sameInAll bool) {
	if len(text) > MaxText {
		return false, false
	}
	signs := cmdSigns{env: env, plainly: startsWithCmdTest(text)}
	parser := batch.NewParser(text, func(line string) string { return line })
	for n, err := parser.Next(); n != nil && err == nil; n, err = parser.Next() { // cmd stops at a syntax error
		signs.visit(n)
	}
	return signs.plainly, !signs.dashOption && !strings.ContainsAny(text, ";$`'(){}~#^") && !strings.Contains(text, `\"`)
}

type cmdSigns struct {
	env        *Env
	plainly    bool
	dashOption bool // one of cmd's own commands has an option, which the cmdlet of that name may know
}

func (s *cmdSigns) visit(n *batch.Node) {
	for _, part := range n.Body {
		s.visit(part)
	}
	s.plainly = s.plainly || hasCmdVariable(n.Text, s.env) ||
		slices.ContainsFunc(n.Redirects, func(r batch.Redirect) bool { return hasCmdVariable(r.File, s.env) })
	switch n.Kind {
	case batch.For:
		s.plainly = s.plainly || len(n.Header) > 0 && strings.HasPrefix(n.Header[len(n.Header)-1], "%")
	case batch.Command:
		name, rest := cutBuiltin(strings.TrimLeft(n.Text, " \t@"))
		words := batch.Words(rest)
		switch name {
		case "", "echo":
		case "set":
			s.plainly = s.plainly || strings.Contains(rest, "=") && !strings.ContainsAny(rest, "$-")
		case "call", "mklink", "setlocal":
			s.plainly = true
		case "cd", "chdir", "pushd": // to Git Bash, a lone /d is a drive
			s.plainly = s.plainly || len(words) > 1 && IsCmdSwitch(words[0])
		default:
			s.plainly = s.plainly || slices.ContainsFunc(words, IsCmdSwitch)
			s.dashOption = s.dashOption || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })
		}
	}
}

func startsWithCmdTest(text string) bool {
	start := strings.ToLower(text[:min(len(text), len("if not exist "))])
	return strings.HasPrefix(start, "if exist ") || start == "if not exist "
}

// hasCmdVariable reports whether text has %NAME%. The name must look like a variable's, unlike those in %h%x09 and '%john%'.
func hasCmdVariable(text string, env *Env) bool {
	parts := strings.Split(text, "%")
	return len(parts) > 2 && slices.ContainsFunc(parts[1:len(parts)-1], func(name string) bool {
		name, _, _ = strings.Cut(name, ":")
		upper := strings.ToUpper(name)
		return len(name) > 2 && plainName(name) && name[0]|0x20-'a' < 26 && !strings.ContainsAny(name, "-.") &&
			(name == upper || strings.Contains(name[2:], "_") || env.Variable(upper) != "")
	})
}
