package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// builtin carries out a command that changes the shell itself.
func (a *Analyzer) builtin(c *Command, sc scope) {
	switch operands := c.operands; c.program.Behavior {
	case programs.ChangesDirectory:
		previous := a.cwd
		switch {
		case c.Name == "cd" && len(operands) == 0:
			a.chdir(a.lookup("HOME").text)
		case c.Name == "cd" && operands[0] == "-":
			a.chdir(a.lookup("OLDPWD").text)
		case c.Name == "popd" || len(operands) != 1 || c.Flag("n") || strings.HasPrefix(operands[0], "+") || a.vars["CDPATH"].set:
			a.cwd = variableHole("PWD")
		default:
			a.chdir(operands[0])
		}
		c.entered = a.cwd
		a.assign("OLDPWD", previous)
	case programs.Declares:
		a.hasNameRefs = a.hasNameRefs || c.Flag("n") && c.Name != "export" || c.Flag("u") || c.Flag("l")
		for _, operand := range operands {
			name, value, hasValue := strings.Cut(operand, "=")
			v := variable{text: value}
			if !hasValue {
				v = a.lookup(name)
			}
			v.exported = c.Name == "export" || c.Flag("x")
			a.hasNameRefs = a.hasNameRefs || hasHole(name) && !startsWithHole(name)
			a.store(name, v)
		}
	case programs.ReadsVariables:
		for _, name := range append(slices.Clip(operands), c.value("a"), "REPLY") {
			text := variableHole(name)
			// Each line of what find prints fits its pattern.
			if line := strings.TrimSuffix(sc.stdin.text, "\n"); len(operands) == 1 && strings.Contains(line, anyPath) && !strings.Contains(line, "\n") {
				text = line
			} else if len(sc.stdin.producers) > 0 {
				text = outputHole(sc.stdin.producers)
			}
			if !a.spend(len(text)) {
				return
			}
			a.assign(name, text)
		}
	case programs.Unsets:
		for _, name := range operands {
			if name == "IFS" {
				a.assign(name, " \t\n")
			} else if !c.Flag("f") {
				a.assign(name, "")
			}
		}
	case programs.SetsArguments:
		if len(operands) > 0 || c.operandsBeforeDashes >= 0 {
			a.args, a.argsKnown = append([]string{a.scriptName()}, operands...), true
		}
	case programs.Shifts:
		if len(operands) > 0 || len(a.args) < 2 || hasMarks(a.args[1]) {
			a.args, a.argsKnown = nil, false
		} else if a.spend(len(a.args)) {
			a.args = slices.Concat(a.args[:1], a.args[2:])
		}
	case programs.DefinesAlias:
		for _, operand := range operands {
			if name, text, ok := strings.Cut(operand, "="); ok {
				a.alias(name, text)
			}
		}
	}
}

func (a *Analyzer) alias(name, text string) {
	if a.aliases == nil {
		a.aliases = map[string]string{}
	}
	a.aliases[name] = text
}

// scriptName returns $0.
func (a *Analyzer) scriptName() string {
	if !a.argsKnown || len(a.args) == 0 {
		return variableHole("0")
	}
	return a.args[0]
}
