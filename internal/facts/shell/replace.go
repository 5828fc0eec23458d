package shell

import "github.com/celgate/celgate/internal/facts/programs"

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
	}
	return c.Is("sponge", "truncate", "dd", "Set-Content", "Clear-Content", "Out-File", "Tee-Object", "New-Item -Force", "Invoke-WebRequest",
		"System.IO.File.WriteAllText", "System.IO.File.WriteAllLines", "System.IO.File.WriteAllBytes", "System.IO.File.Copy")
}

// markReplaced notes that the latest write, if it is the shell's own to that file, replaces it.
func (a *Analyzer) markReplaced(name string) {
	if last := len(a.out.Accesses) - 1; last >= 0 {
		if access := &a.out.Accesses[last]; access.Op == Write && access.Command == nil && access.Path == display(a.absolute(name)) {
			access.Replaces = true
		}
	}
}
