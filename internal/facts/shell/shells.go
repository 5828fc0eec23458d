package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// shell handles sh and its kin, whose script is an argument, a file or their input.
func (a *Analyzer) shell(c *Command, sc scope) stream {
	inner, operands := sc.wrappedBy(c.Name), c.operands
	if startup := a.vars["BASH_ENV"]; startup.exported && startup.text != "" {
		a.withVariableEmpty("BASH_ENV", func() { a.run([]string{"source", startup.text}, inner) })
	}
	switch {
	case c.Flag("n") && !c.Flag("i") || c.DryRun:
	case c.Flag("c"):
		if len(operands) > 0 {
			return a.subprocess(operands[0], operands[1:], inner)
		}
	case len(operands) == 0 || c.Flag("s"):
		return a.runInput(c, append([]string{c.Name}, operands...), inner)
	case operands[0] == "-" || isStandardDevice(operands[0]) && !a.fileContent(operands[0], sc).present:
		return a.runInput(c, operands, inner)
	default:
		a.runShellFile(c, operands[0], operands, inner)
		if script, ok := a.scriptToRun(c, operands[0], sc); ok {
			return a.runStream(script, operands, inner)
		}
	}
	return stream{opaque: true}
}

// runInput runs a command's standard input in a new shell.
func (a *Analyzer) runInput(c *Command, args []string, sc scope) stream {
	if name := sc.stdin.file; name != "" {
		local := sc // the caller's shell opens the file, wherever it then runs
		local.remote, local.stdin = false, stream{}
		a.runShellFile(c, name, args, local)
	}
	return a.runStream(sc.stdin, args, sc)
}

// runStream runs a stream in a new shell.
func (a *Analyzer) runStream(script stream, args []string, sc scope) stream {
	if !script.present {
		return stream{opaque: true}
	}
	sc.stdin = stream{producers: script.producers}
	if script.opaque {
		return a.unknownCommand(nil, sc)
	}
	return a.subprocess(script.text, args, sc)
}

// scriptToRun returns the content of a file that c runs, unless it is simply a file on disk.
func (a *Analyzer) scriptToRun(c *Command, name string, sc scope) (stream, bool) {
	a.access(c, name, Access{Op: Read}, sc)
	if hasHole(name[strings.LastIndexByte(name, '/')+1:]) {
		return stream{opaque: true, present: true, producers: appendProducers(nil, name)}, true
	}
	content := a.fileContent(name, sc)
	return content, content.present && (!content.opaque || name == "-" || isStandardDevice(name) || isForeign(content))
}

func isForeign(s stream) bool {
	return slices.ContainsFunc(s.producers, func(name string) bool {
		if cmdlet, _ := programs.FindCmdlet(name); cmdlet != nil && cmdlet.Name == name {
			return cmdlet.Is(programs.ForeignOutput)
		}
		_, entry := identify(name)
		return entry.Program.Is(programs.ForeignOutput)
	})
}

func (a *Analyzer) sourceFile(c *Command, sc scope) {
	if len(c.operands) == 0 {
		return
	}
	saved := a.save()
	if len(c.operands) > 1 {
		a.args, a.argsKnown = c.operands, true
	}
	script, ok := a.scriptToRun(c, c.operands[0], sc)
	sc = sc.wrappedBy(c.Name)
	if a.sourceShellFile(c, c.operands[0], sc); ok {
		sc.stdin = stream{producers: script.producers}
		a.runInSameShell(script.value(), sc)
	}
	if len(c.operands) > 1 {
		a.args, a.argsKnown = saved.args, saved.argsKnown
	}
}
