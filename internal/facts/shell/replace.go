package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// ReplacesFiles reports whether the command discards what a file held when it writes to it.
func (c *Command) ReplacesFiles() bool {
	if c.program == nil || c.Flag("append") {
		return false
	}
	switch c.program.Behavior {
	case programs.Copies, programs.Moves, programs.CopiesFiles, programs.MovesFiles:
		spares := c.Flag("no-clobber") || c.Flag("ignore-existing") || c.value("update") == "none"
		return c.Flag("force") || !spares && c.Name != "ln"
	case programs.Tee, programs.Downloads:
		return true
	case programs.Sed:
		return c.has(programs.InPlace) && c.sedLeavesNothing()
	}
	return c.Is("sponge", "truncate", "dd", "Set-Content", "Clear-Content", "Out-File", "Tee-Object", "New-Item -Force", "Invoke-WebRequest",
		"System.IO.File.WriteAllText", "System.IO.File.WriteAllLines", "System.IO.File.WriteAllBytes", "System.IO.File.Copy")
}

// sedLeavesNothing reports whether sed's script deletes every line, or prints none under -n.
func (c *Command) sedLeavesNothing() bool {
	first := 0
	if c.hasSeparateSuffix() {
		first++
	}
	script := c.sedScript(first)
	if c.Flag("quiet") && script != "" && !strings.ContainsAny(script, "pP") {
		return true
	}
	return slices.ContainsFunc(strings.Split(strings.ReplaceAll(script, " ", ""), ";"), func(command string) bool {
		return hasWord(`d 1,$d /^/d /./d /.*/d s/.*// s/.*//g s/^.*$// Q`, command) && command != ""
	})
}

// markReplaced notes that the latest write, if it is the shell's own to that file, replaces it.
func (a *Analyzer) markReplaced(name string) {
	if last := len(a.out.Accesses) - 1; last >= 0 {
		if access := &a.out.Accesses[last]; access.Op == Write && access.Command == nil && access.Path == display(a.absolute(name)) {
			access.Replaces = true
		}
	}
}
