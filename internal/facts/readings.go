package facts

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/powershell"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A reading is what one of several shells would make of a command's text.
type reading struct {
	dialect Dialect
	doubted bool // the text is written for another shell
}

// script adds the effects of a command's text in each shell that may run it.
func (r *inputReader) script(text string, shells shellChoice) error {
	if shells.unreadable {
		r.effects.Commands = append(r.effects.Commands, &Command{Cwd: r.env.Cwd, Unknown: true})
	}
	if len(shells.possible) == 1 {
		return r.runAs(shells.possible[0], text, &r.effects)
	}
	readings := r.readingsOf(text, shells)
	if err := r.runAs(readings[0].dialect, text, &r.effects); err != nil {
		return err
	}
	for _, other := range readings[1:] {
		var effects shell.Effects
		if err := r.runAs(other.dialect, text, &effects); err != nil {
			return err
		}
		r.merge(effects, other, readings[0].dialect)
	}
	return nil
}

func (r *inputReader) runAs(d Dialect, text string, out *shell.Effects) error {
	switch d {
	case PowerShell:
		return r.analyzer.RunWith(text, r.env, out, powershell.Run)
	case Cmd:
		return r.analyzer.RunCmd(text, r.env, out)
	}
	return r.analyzer.Run(text, r.env, out)
}

// readingsOf returns the readings that count, at least one. Those that are not doubted come first.
func (r *inputReader) readingsOf(text string, shells shellChoice) []reading {
	possible := func(d Dialect) bool { return slices.Contains(shells.possible, d) }
	named := func(d Dialect) bool { return shells.trusted && shells.possible[0] == d }

	isPowerShell, forPowerShell := powershell.Recognize(text)
	isBash, forBash := r.analyzer.RecognizeBash(text)
	forCmd, sameInAll := shell.RecognizeCmd(text, &r.env)
	forCmd = possible(Cmd) && forCmd || named(Cmd)
	forPowerShell = possible(PowerShell) && forPowerShell || named(PowerShell)
	forBash = possible(Bash) && (forBash || isBash && !isPowerShell && !forPowerShell && !forCmd) || named(Bash)
	forAny := forPowerShell || forBash || forCmd
	onlyForCmd := forCmd && !forPowerShell && !forBash
	if onlyForCmd && sameInAll {
		return []reading{{dialect: Cmd}}
	}

	var sure, doubted []reading
	for _, d := range shells.possible {
		// A shell that cannot parse the text is left out, unless the text is meant for it.
		// cmd parses nearly anything, so it is left out unless something points to it.
		var meant, counts bool
		switch d {
		case PowerShell:
			meant, counts = forPowerShell, isPowerShell || !forAny && !isBash
		case Bash:
			meant, counts = forBash, isBash || !possible(PowerShell) && !forAny
		case Cmd:
			meant, counts = onlyForCmd || named(Cmd), forCmd || !forAny && shells.possible[0] == Cmd
		}
		switch {
		case meant || counts && !forAny:
			sure = append(sure, reading{dialect: d})
		case counts:
			doubted = append(doubted, reading{dialect: d, doubted: true})
		}
	}
	if len(sure) == 0 {
		sure = append(sure, reading{dialect: shells.possible[0]})
	}
	return append(sure, doubted...)
}
