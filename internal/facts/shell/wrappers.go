package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// wrap runs the command that follows a wrapper's own options and operands.
func (a *Analyzer) wrap(c *Command, sc scope) stream {
	p := c.program
	start := c.ownOperands()
	a.applyRoles(c, c.subcommandCount, start, sc)
	argv := c.operands[start:]
	for len(argv) > 0 && (argv[0] == "-" || argv[0] == "--") {
		argv = argv[1:]
	}
	if c.Flag("split-string") && a.spendOnTokens(c.value("split-string")) {
		argv = append(splitWords(c.value("split-string")), argv...)
	}
	if entrypoint := c.value("entrypoint"); entrypoint != "" && p.Is(programs.RunsIsolated) {
		argv = append([]string{entrypoint}, argv...)
	}
	if c.surelyHas(programs.LooksUp) {
		return knownStream(strings.Join(argv, "\n") + "\n")
	}
	if c.surelyHas(programs.EditsFiles) {
		for _, name := range argv {
			a.access(c, name, Access{Op: Write}, sc)
		}
		return stream{}
	}
	sc = sc.wrappedBy(c.Name)
	if p.Is(programs.RunsRemotely | programs.RunsIsolated) {
		sc.sealed = startsSealedContainer(c)
	}
	sc.remote = sc.remote || p.Is(programs.RunsRemotely)
	sc.isolated = sc.isolated || p.Is(programs.RunsIsolated)
	if !p.Is(programs.RunsInShell) {
		defer a.restore(a.save())
	}
	if p.Is(programs.RunsIsolated) {
		sc.mounts = a.mounts(c)
	}
	if p.Is(programs.RunsRemotely | programs.RunsIsolated) {
		if a.cwd = variableHole("PWD"); p.Is(programs.RunsIsolated) && paths.IsAbs(c.value("workdir")) {
			a.cwd = c.value("workdir")
		}
	}
	if p.Is(programs.RunsInLinux) {
		defer a.useStyle(a.useStyle(paths.Bash))
	}
	var out stream
	switch {
	case len(argv) == 0:
		if (p.Is(programs.OpensShell) || c.has(programs.UsesShell)) && !c.hasOptionInRole(programs.Shell) {
			a.runInput(c, nil, sc)
		}
		return stream{opaque: true}
	case p.Is(programs.JoinsCommand) && p.Is(programs.RunsInShell):
		out = a.runInSameShell(strings.Join(argv, " "), sc)
	case p.Is(programs.RunsInLinux) && !c.surelyHas(programs.SkipsShell):
		out = a.subprocess(joinQuotingBlanks(argv), nil, sc)
	case p.Is(programs.JoinsCommand) && !c.surelyHas(programs.SkipsShell) || c.has(programs.UsesShell) && len(argv) == 1:
		out = a.subprocess(strings.Join(argv, " "), nil, sc)
		// Versions differ in whether quotes survive the joining, so both readings count.
		if _, inner := identify(argv[0]); inner.Program.Behavior == programs.RunsShell && len(argv) > 2 {
			a.run(argv, sc)
		}
	default:
		out = a.run(argv, sc)
	}
	if p.Is(programs.RunsRemotely) {
		return stream{opaque: true}
	}
	return out
}

// joinQuotingBlanks makes one line of words, as Windows does for the program that it starts.
func joinQuotingBlanks(words []string) string {
	var line strings.Builder
	for _, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n") {
			line.WriteString(Quote(word))
		} else {
			line.WriteString(" " + word)
		}
	}
	return line.String()
}

// mayLaunch reports whether nothing rules out that the command runs what follows "--".
// A policy's declaration only adds facts, so it cannot rule that out.
func (c *Command) mayLaunch() bool {
	if c.operandsBeforeDashes < 0 || c.program.Operands.Command {
		return false
	}
	return c.program.Operands.Empty() && (c.program.Behavior == "" || c.program.Behavior == programs.PackageScript || c.program.Commands != nil) || c.isOnlyDeclared()
}

// isOnlyDeclared reports whether a policy knows the program, and the built-in table does not.
func (c *Command) isOnlyDeclared() bool {
	_, entry := identify(c.Name)
	return entry == unlisted && c.entry != unlisted
}

// afterDashes runs what follows "--" if it is a command that the table knows: most launchers take one in this way.
func (a *Analyzer) afterDashes(c *Command, sc scope) {
	if len(c.operands)-c.operandsBeforeDashes < 2 {
		return
	}
	if _, entry := identify(c.operands[c.operandsBeforeDashes]); entry != unlisted {
		defer a.restore(a.save())
		a.run(c.operands[c.operandsBeforeDashes:], sc.wrappedBy(c.Name))
	}
}

// customWrapper runs the arguments of a wrapper whose options are not known.
// After an option, the next word may be its value or the command, so both count.
func (a *Analyzer) customWrapper(c *Command, args []string, sc scope) {
	defer a.restore(a.save())
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		a.run(args[i:], sc.wrappedBy(c.Name))
		if i == 0 || !strings.HasPrefix(args[i-1], "-") || args[i-1] == "--" || strings.Contains(args[i-1], "=") {
			return
		}
	}
}
