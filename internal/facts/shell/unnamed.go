package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/paths"
)

// The values of [Command.UnnamedBecause].
const (
	variableWithDefault = "variable_with_default" // a variable from outside the call may replace a program that is listed too
	unclosedQuote       = "unclosed_quote"        // the shell will refuse the line
)

// runDefaultProgram follows ${NAME:-program} as a command's name, where the call has not set NAME.
// The command with the unknown name has just been listed at first.
func (a *Analyzer) runDefaultProgram(word *syntax.Word, argv []string, first int, sc scope) {
	parts := word.Parts
	if quotes, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 && len(quotes.Parts) == 1 {
		parts = quotes.Parts
	}
	p, ok := parts[0].(*syntax.ParamExp)
	if !ok || len(parts) != 1 || p.Param == nil || p.Excl || p.Index != nil || p.Exp == nil || p.Exp.Word == nil ||
		p.Exp.Op != syntax.DefaultUnsetOrNull && p.Exp.Op != syntax.DefaultUnset {
		return
	}
	name, program := p.Param.Value, p.Exp.Word.Lit()
	if _, assigned := a.vars[name]; assigned || !syntax.ValidName(name) || name == "_" || program == "" ||
		argv[0] != variableHole(name) || first >= len(a.out.Commands) || strings.Count(sc.text, name+"=") > 0 {
		return
	}
	a.out.Commands[first].UnnamedBecause = variableWithDefault
	a.run(append(strings.Fields(program), argv[1:]...), sc)
}

// onlyLacksQuote reports whether every shell refuses text, which does not parse, before it runs any of it.
// That is certain of one line with nothing in it that shells quote differently. On Windows it may be meant for another shell.
func (a *Analyzer) onlyLacksQuote(text string, cause error) bool {
	has := func(part string) bool { return strings.Contains(strings.TrimSpace(text), part) }
	return a.env.System != paths.Windows && a.depth == 0 && strings.Contains(cause.Error(), "without closing quote") &&
		!slices.ContainsFunc([]string{"\n", "`", "$(", "${", "$[", "#", "<<"}, has)
}

// sealedOptions give a container no way to this machine's files, devices or network.
const sealedOptions = "rm interactive i tty t init name platform pull quiet workdir entrypoint user memory cpus read-only"

// startsSealedContainer reports whether c runs a new container that it gives nothing of this machine.
func startsSealedContainer(c *Command) bool {
	if !c.Is("docker run", "docker container run", "podman run") || c.ambiguous || slices.ContainsFunc(c.operands[:c.ownOperands()], hasHole) {
		return false
	}
	return !slices.ContainsFunc(c.options, func(o option) bool {
		return o.spec == nil || hasHole(o.value) ||
			!slices.ContainsFunc(strings.Fields(sealedOptions), o.named) && (!o.named("network") || o.value != "none")
	})
}
