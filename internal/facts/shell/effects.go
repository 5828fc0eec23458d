package shell

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/programs"
)

// followEffects follows what a command does, and returns its output.
func (a *Analyzer) followEffects(c *Command, args []string, sc scope) stream {
	if c.mayLaunch() && !slices.Contains(a.env.Wrappers, c.Name) {
		a.afterDashes(c, sc)
	}
	if c.entry == unlisted {
		return stream{opaque: true}
	}
	cwd := a.cwd
	for _, o := range c.options {
		if o.role() == programs.Directory && o.value != "" {
			a.chdir(o.value)
			if !c.program.Operands.Command {
				c.Cwd = a.shownCwd()
			}
		}
	}
	moved := a.cwd != cwd
	a.applyOptions(c, sc)
	c.pretends = c.surelyHas(programs.DryRun)
	if c.entry.Program.Behavior == programs.Git {
		a.git(c, args, sc)
	}
	out := a.followBehavior(c, args, sc)
	if moved {
		a.cwd = cwd
	}
	return out
}

func (a *Analyzer) followBehavior(c *Command, args []string, sc scope) stream {
	if c.program.Operands.Command {
		return a.wrap(c, sc)
	}
	switch behavior := c.program.Behavior; behavior {
	case programs.RunsShell:
		return a.shell(c, sc)
	case programs.RunsPowerShell:
		return a.powerShell(c, args, sc)
	case programs.SourcesFile:
		a.sourceFile(c, sc)
	case programs.SetsTrap:
		if len(c.operands) > 1 && c.operands[0] != "-" {
			saved := a.save()
			a.runInSameShell(c.operands[0], sc.wrappedBy(c.Name))
			a.restore(saved)
		}
	case programs.Xargs:
		a.xargs(c, sc)
	case programs.Parallel:
		a.parallel(c, sc)
	case programs.Find:
		return a.find(c, args, sc)
	case programs.Fd:
		a.fd(c, args, sc)
	case programs.Sed:
		a.sed(c, sc)
	case programs.Editor:
		a.editor(c, sc)
	case programs.Make:
		a.make(c, sc)
	case programs.Just:
		a.just(c, args, sc)
	case programs.PackageScript:
		a.applyOperands(c, sc)
		a.packageScripts(c, sc)
	case programs.Interpreter:
		a.interpreter(c, sc)
	case programs.Unreadable:
		if !c.DryRun {
			a.unknownCommand(nil, sc.wrappedBy(c.Name))
		}
	case programs.ChangesDirectory, programs.Declares, programs.ReadsVariables, programs.Unsets, programs.SetsArguments, programs.Shifts, programs.DefinesAlias:
		a.builtin(c, sc)
	case programs.Copies, programs.Moves:
		a.transfer(c, behavior == programs.Moves, sc)
	case programs.Tar:
		a.archive(c, sc)
	case programs.GitCheckout:
		a.checkout(c, sc)
	case programs.ApplyPatch:
		a.patch(c, sc)
	case programs.Patch:
		a.diff(c, sc)
	case programs.Downloads:
		a.applyOperands(c, sc)
		a.download(c, sc)
	case programs.Cmd:
		return a.cmd(c, args, sc)
	case programs.Forfiles:
		a.forfiles(c, sc)
	case programs.DeletesFiles:
		a.deleteFiles(c, sc)
	case programs.CopiesFiles, programs.MovesFiles:
		a.byPosition(c, sc, a.copyFiles)
	case programs.Renames:
		a.byPosition(c, sc, a.rename)
	case programs.MakesLink:
		a.makeLink(c, sc)
	case programs.Attrib:
		a.attributes(c, args, sc)
	case programs.Robocopy:
		a.byPosition(c, sc, a.robocopy)
	case programs.Certutil:
		a.certutil(c, sc)
	case programs.Bitsadmin:
		a.bitsadmin(c, sc)
	case programs.Msiexec:
		a.msiexec(c, args, sc)
	default:
		a.applyOperands(c, sc)
		if sc.capture || behavior == programs.Tee || behavior == programs.Printf {
			if text, ok := a.output(c, args, sc); ok && a.spend(len(text)) {
				return knownStream(text)
			}
		}
	}
	return stream{opaque: true}
}
