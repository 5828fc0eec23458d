package facts

import (
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/powershell"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A dialect is the language of a tool's command. It follows from the call
// alone, since the computer that celgate runs on may be another one.
type dialect uint8

const (
	bash dialect = iota
	powerShell
	either // most likely PowerShell, but the user or the model may have chosen Bash
)

// dialectOf returns the dialect of one of a host's own tools.
func (r *inputReader) dialectOf(t *Tool) dialect {
	if t.Command == nil {
		return bash
	}
	switch chosen, _ := r.field("shell").(string); {
	case t.PowerShell:
		return powerShell
	case powershell.IsProgram(chosen): // Codex lets the model name the shell
		return either
	case r.env.System != paths.Windows:
		return bash
	}
	switch r.call.Host {
	case "gemini":
		return powerShell
	case "claude", "copilot", "pi", "": // these have a tool for each shell, or only Git Bash
		if t.Name == "Bash" || t.Name == "bash" || t.Name == "Monitor" {
			return bash
		}
	}
	return either
}

// usualDialect returns the dialect of a tool that a policy declares.
func (r *inputReader) usualDialect() dialect {
	if r.env.System == paths.Windows {
		return either
	}
	return bash
}

// script adds the effects of a command's text.
func (r *inputReader) script(text string, d dialect) error {
	switch d {
	case bash:
		return r.analyzer.Run(text, r.env, &r.effects)
	case powerShell:
		return r.analyzer.RunOther(text, r.env, &r.effects, powershell.Run)
	}
	parses, plainly := powershell.Recognize(text)
	isBash := r.analyzer.Parses(text)
	if !parses && !plainly && isBash {
		return r.script(text, bash)
	}
	if err := r.script(text, powerShell); err != nil || !isBash {
		return err
	}
	var asBash shell.Effects
	err := r.analyzer.Run(text, r.env, &asBash)
	r.addReading(asBash, plainly)
	return err
}

// addReading adds what Bash would do with a text besides what PowerShell would. If the text is
// plainly PowerShell, what Bash can make nothing of is left out: a cmdlet's name, and each unknown.
func (r *inputReader) addReading(other shell.Effects, plainlyPowerShell bool) {
	type commandKey struct{ name, args, cwd string }
	keyOf := func(c *Command) commandKey { return commandKey{c.Name, shell.Quote(c.Args...), c.Cwd} }
	commands, accesses, targets := map[commandKey]*Command{}, map[shell.Access]bool{}, map[shell.Target]bool{}
	for _, c := range r.effects.Commands {
		commands[keyOf(c)] = c
	}
	for _, access := range r.effects.Accesses {
		access.Moment, access.DotGlob = shell.Moment{Remote: access.Remote}, false
		accesses[access] = true
	}
	for _, target := range r.effects.Targets {
		targets[target] = true
	}
	twins := map[*Command]*Command{}
	for _, c := range other.Commands {
		if twin := commands[keyOf(c)]; twin != nil && twin.Stdin == c.Stdin && twin.ReadOnly() == c.ReadOnly() && maps.Equal(twin.Env, c.Env) {
			twins[c] = twin
		} else if !plainlyPowerShell || !c.Unknown && (c.Declaration() != "" || !powershell.IsCmdlet(c.Name)) {
			c.Moment = shell.Moment{Remote: c.Remote} // its steps are those of another reading
			r.effects.Commands = append(r.effects.Commands, c)
		}
	}
	for _, access := range other.Accesses {
		access.Moment = shell.Moment{Remote: access.Remote}
		if twin := twins[access.Command]; twin != nil {
			access.Command = twin
		}
		if !accesses[access] && (!plainlyPowerShell || !access.Unknown) {
			r.effects.Accesses = append(r.effects.Accesses, access)
		}
	}
	r.effects.Targets = append(r.effects.Targets, slices.DeleteFunc(other.Targets, func(t shell.Target) bool {
		return targets[t] || plainlyPowerShell && t.Known < len(t.URL)
	})...)
}
