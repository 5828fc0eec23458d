package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/secrets"
)

// This file follows settings, which are lines of NAME=value, from a .env file or the environment through a call.

// How much of the environment a command shows.
const (
	showsAll  = "all"  // the whole list reaches the call's output
	showsSome = "some" // a secret's value may come out of it, and go anywhere
	showsNone = ""
)

// maxFilters bounds how far along a pipeline settings are followed.
const maxFilters = 16

// quietWrappers show nothing of what the command that they run reads, as a tracer would.
const quietWrappers = transparentWrappers + " sh bash zsh dash pwsh powershell cmd ssh source ."

// ShowsEnvironment says how much of the environment the command gives away: "all", "some" or "".
func (c *Command) ShowsEnvironment() string {
	if c.printsEnvironmentObject() {
		return showsAll // it is not in lines of NAME=value, so no filter is known to hide a value
	}
	if !c.listsEnvironment() {
		return showsNone
	}
	if c.pipedTo.hidesSecrets() {
		return showsNone
	}
	for range maxFilters {
		if !c.captured {
			return showsAll
		}
		if c = cmp.Or(c.pipedTo, c.feeds); c == nil || !c.passesMostLines() {
			break
		}
	}
	return showsSome
}

func (c *Command) listsEnvironment() bool {
	switch c.Name {
	case "set":
		return len(c.Args) == 0
	case "printenv":
		return len(c.operands) == 0 && !c.DryRun
	case "env":
		return !c.DryRun && !c.Flag("i") && !c.Flag("split-string") && !c.hasCommand()
	case "export", "declare", "typeset":
		return len(c.operands) == 0 && !c.Flag("f") && !c.Flag("F")
	}
	return false
}

// hasCommand reports whether env is given a command. Go appends one to the value of -exec and -toolexec.
func (c *Command) hasCommand() bool {
	if n := len(c.Wrappers); n > 0 && c.Wrappers[n-1] == "go" {
		return true
	}
	return slices.ContainsFunc(c.operands, func(word string) bool { return !strings.Contains(word, "=") })
}

// hidesSecrets reports whether settings that c reads lose every secret value before they leave its pipeline.
func (c *Command) hidesSecrets() bool {
	for range maxFilters {
		if c == nil {
			break
		}
		switch c.filterEffect() {
		case dropsSecrets:
			return true
		case mayShowSecrets:
			return false
		case keepsLines:
			c = c.pipedTo
		}
	}
	return false
}

// ShowsNoSecrets reports whether the call is known to show, store and send no secret
// value of the settings that reader reads. Only the shell's own commands are judged:
// a program that is started with the settings is trusted with them.
func (e *Effects) ShowsNoSecrets(reader *Command) bool {
	if reader.program == nil {
		return false
	}
	if reader.program.Behavior != programs.SourcesFile && !reader.exported {
		return !reader.declared && reader.hidesSecrets()
	}
	if e.exposesVariables == nil {
		e.exposesVariables = new(len(e.secretUses) > 0 || slices.ContainsFunc(e.Commands, (*Command).mayPrintVariables))
	}
	return !*e.exposesVariables
}

// noteExpansion records an expansion that may give a secret's value.
func (a *Analyzer) noteExpansion(p *syntax.ParamExp) {
	onlyTests := p.Length || p.Exp != nil && (p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull)
	if onlyTests || !a.place.addsFacts() || !p.Excl && !a.hasNameRefs && (len(p.Param.Value) < 2 || !secrets.InName(p.Param.Value)) {
		return
	}
	if a.out.secretUses == nil {
		a.out.secretUses = map[*syntax.ParamExp]bool{}
	}
	a.out.secretUses[p] = true
}

// databaseClients take a secret in the address that they connect to.
const databaseClients = "psql pg_dump pg_restore pg_isready mysql mongosh mongo redis-cli"

// excuseExpansions forgets the expansions by which a command shows nothing:
// it tests that a secret is set, gives it another secret's name, or connects with it.
func (a *Analyzer) excuseExpansions(cmd syntax.Command) {
	if len(a.out.secretUses) == 0 {
		return
	}
	switch cmd := cmd.(type) {
	case *syntax.TestClause:
		if test, ok := cmd.X.(*syntax.UnaryTest); ok {
			word, _ := test.X.(*syntax.Word)
			a.excuse(word)
		}
	case *syntax.DeclClause:
		a.excuseAssignments(cmd.Args)
	case *syntax.CallExpr:
		a.excuseAssignments(cmd.Assigns)
		for i := 1; i < len(cmd.Args); i++ {
			name, before := cmd.Args[0].Lit(), cmd.Args[i-1].Lit()
			tests := (name == "test" || name == "[") && (before == "-n" || before == "-z")
			connects := name != "" && hasWord(databaseClients, name) && (i == 1 || before == "-d" || before == "-u")
			if (tests || connects) && a.functions[name] == nil {
				a.excuse(cmd.Args[i])
			}
		}
	}
}

func (a *Analyzer) excuseAssignments(assigns []*syntax.Assign) {
	for _, as := range assigns {
		if as.Name != nil && secrets.InName(as.Name.Value) {
			a.excuse(as.Value)
		}
	}
}

// excuse forgets the expansions of a word, but not those of a command in it.
func (a *Analyzer) excuse(word *syntax.Word) {
	if word == nil {
		return
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.ParamExp:
			delete(a.out.secretUses, part)
		case *syntax.DblQuoted:
			a.excuse(&syntax.Word{Parts: part.Parts})
		}
	}
}

// noteExported marks the commands since start if all that they print becomes variables, as in export $(grep -v '^#' .env | xargs).
// A filter that selects may leave nothing, and a bare export lists the environment.
func (a *Analyzer) noteExported(decl *syntax.DeclClause, start int) {
	if !slices.ContainsFunc(decl.Args, func(as *syntax.Assign) bool { return as.Name != nil }) {
		for _, c := range a.out.Commands[start:] {
			c.declared = true
		}
	}
	if decl.Variant.Value != "export" || len(decl.Args) != 1 || decl.Args[0].Name != nil || len(decl.Args[0].Value.Parts) != 1 {
		return
	}
	substitution, ok := decl.Args[0].Value.Parts[0].(*syntax.CmdSubst)
	if !ok || len(substitution.Stmts) != 1 || slices.ContainsFunc(substitution.Stmts[0].Redirs, divertsOutput) {
		return
	}
	stages := a.out.Commands[start:]
	if pipe, ok := substitution.Stmts[0].Cmd.(*syntax.BinaryCmd); ok {
		if slices.ContainsFunc(pipe.Y.Redirs, divertsOutput) {
			return
		}
	} else if _, simple := substitution.Stmts[0].Cmd.(*syntax.CallExpr); !simple {
		return
	}
	for i, c := range stages {
		joins := c.Name == "xargs" && len(c.Args) == 0
		if !joins && (c.filterEffect() != keepsLines || !c.keepsEverySetting()) || i > 0 && stages[i-1].pipedTo != c {
			return
		}
	}
	for _, c := range stages {
		c.exported = true
	}
}
