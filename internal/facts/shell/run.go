package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call interprets a simple command.
func (a *Analyzer) call(call *syntax.CallExpr, sc scope) stream {
	argv := a.fields(call.Args, sc)
	before := len(a.undoLog)
	for _, as := range call.Assigns {
		a.assignment(as, len(argv) > 0, sc)
	}
	if len(argv) == 0 {
		return stream{}
	}
	prefix := slices.Clone(a.undoLog[before:])
	var out collector
	// Whether a function or an alias is in force is not certain, so the program of that name counts as well.
	direct := a.run(argv, sc)
	if f := a.functions[argv[0]]; f != nil {
		a.collect(&out, a.invoke(f, argv, sc))
	} else {
		a.collect(&out, direct)
	}
	if text, ok := a.aliases[argv[0]]; ok {
		delete(a.aliases, argv[0]) // an alias does not expand inside itself
		a.collect(&out, a.runInSameShell(text+Quote(argv[1:]...), sc))
		a.aliases[argv[0]] = text
	}
	for _, c := range slices.Backward(prefix) {
		a.vars[c.name] = c.old
	}
	return out.stream()
}

// run interprets an expanded command line, which may start with NAME=value words as for env.
func (a *Analyzer) run(argv []string, sc scope) stream {
	for len(argv) > 0 {
		name, value, ok := strings.Cut(argv[0], "=")
		if !ok || strings.Contains(name, "/") || hasMarks(name) {
			break
		}
		a.export(name, value)
		argv = argv[1:]
	}
	if len(sc.wrappers) > maxWrappers {
		a.fail(errWrappers)
	}
	if len(argv) == 0 || !a.spend(commandWork+wordWork*len(argv)) {
		return stream{}
	}
	name, root := identify(argv[0])
	if name == "" {
		return a.unknownCommand(argv, sc)
	}
	if sub, ok := strings.CutPrefix(name, "git-"); ok { // the file behind a subcommand
		first := len(a.out.Commands)
		out := a.run(append([]string{"git", sub}, argv[1:]...), sc)
		if first < len(a.out.Commands) {
			a.out.Commands[first].Path = display(argv[0])
		}
		return out
	}
	c := a.recordCommand(name, root, argv, sc)
	if a.err != nil {
		return stream{}
	}
	if (root.is(silent) || root.action == declares || root.action == formats) && slices.ContainsFunc(argv, isNameWithCommandInSubscript) {
		a.unknownCommand(nil, sc)
	}
	out := stream{opaque: true}
	if !c.isDryRun() {
		out = a.followEffects(c, root, argv[1:], sc)
	}
	if a.written != nil && strings.Contains(argv[0], "/") {
		a.runWrittenFile(c, argv, sc)
	}
	if slices.Contains(a.env.Wrappers, name) {
		a.customWrapper(c, argv[1:], sc)
	}
	if !sc.capture || root.is(silent) {
		return stream{}
	}
	if out.present = true; out.producers == nil {
		// Each stage of a pipeline extends the list of the one before, in place, which keeps a long one linear.
		out.producers = sc.stdin.producers
		if len(c.PipedFrom) > len(out.producers) || len(out.producers) < searchedNames {
			out.producers = c.PipedFrom
		}
		out.producers = addName(out.producers, name)
	}
	return out
}

// recordCommand adds a command to the effects.
func (a *Analyzer) recordCommand(name string, root *program, argv []string, sc scope) *Command {
	c := &Command{Name: name, Cwd: a.shownCwd(), Wrappers: sc.wrappers, PipedFrom: slices.Clip(sc.stdin.producers)}
	a.spend(wordWork / 4 * len(sc.wrappers))
	if c.Stdin = sc.stdin.text; hasMarks(c.Stdin) && a.spend(len(c.Stdin)) {
		a.addProducers(c, c.Stdin)
		c.Stdin = display(c.Stdin)
	}
	for _, word := range argv {
		if hasMarks(word) && a.spend(len(word)) && hasHole(word) {
			c.Unknown = true
			a.addProducers(c, word)
		}
	}
	if a.err != nil {
		argv = argv[:min(1, len(argv))]
	}
	if len(argv) > 0 {
		c.Path = display(argv[0])
	}
	args := argv[min(1, len(argv)):]
	a.parseArguments(c, root, args)
	c.Args, c.Operands = displayAll(args), displayAll(c.operands)
	c.DryRun = c.isDryRun() || c.asksForHelp(root)
	if len(a.exports) > 0 {
		var complete bool
		c.Env, complete = a.environment()
		c.Unknown = c.Unknown || !complete
	}
	a.out.Commands = append(a.out.Commands, c)
	return c
}

// addProducers notes that the programs whose output text contains reach c.
func (a *Analyzer) addProducers(c *Command, text string) {
	before := len(c.PipedFrom)
	if c.PipedFrom = appendProducers(c.PipedFrom, text); len(c.PipedFrom) > before {
		a.spend(wordWork * len(c.PipedFrom))
	}
}

// unknownCommand records a command whose name cannot be known. argv may be empty.
func (a *Analyzer) unknownCommand(argv []string, sc scope) stream {
	c := a.recordCommand("", &anyProgram, argv, sc)
	c.Unknown, c.DryRun = true, false
	return stream{opaque: true, present: true, producers: c.PipedFrom}
}

// followEffects follows what a command does, and returns its output.
func (a *Analyzer) followEffects(c *Command, root *program, args []string, sc scope) stream {
	if root == &anyProgram {
		if !slices.Contains(a.env.Wrappers, c.Name) {
			a.afterDashes(c, sc)
		}
		return stream{opaque: true}
	}
	cwd := a.cwd
	for _, o := range c.options {
		if o.role() == chdirRole && o.value != "" {
			a.chdir(o.value)
			if c.program.action != wraps {
				c.Cwd = a.shownCwd()
			}
		}
	}
	moved := a.cwd != cwd
	a.applyOptions(c, sc)
	if root.action == runsGit {
		a.git(c, args, sc)
	}
	out := a.followAction(c, args, sc)
	if moved {
		a.cwd = cwd
	}
	return out
}

func (a *Analyzer) followAction(c *Command, args []string, sc scope) stream {
	switch action := c.program.action; action {
	case wraps:
		return a.wrap(c, sc)
	case runsShell:
		return a.shell(c, sc)
	case runsSource:
		a.sourceFile(c, sc)
	case runsTrap:
		if len(c.operands) > 1 && c.operands[0] != "-" {
			saved := a.save()
			a.runInSameShell(c.operands[0], sc.wrappedBy(c.Name))
			a.restore(saved)
		}
	case runsXargs:
		a.xargs(c, sc)
	case runsParallel:
		a.parallel(c, sc)
	case runsFind:
		return a.find(c, args, sc)
	case runsFd:
		a.fd(c, args, sc)
	case runsCode:
		a.interpreter(c, sc)
	case runsUnparsed:
		if !c.DryRun {
			a.unknownCommand(nil, sc.wrappedBy(c.Name))
		}
	case changesDir, declares, readsInput, unsets, setsArgs, shiftsArgs, definesAlias:
		a.builtin(c, sc)
	case copies, moves:
		a.transfer(c, action == moves, sc)
	case archives:
		a.archive(c, sc)
	case checksOut:
		a.checkout(c, sc)
	case patches:
		a.patch(c, sc)
	case appliesDiff:
		a.diff(c, sc)
	case downloads:
		a.applyOperands(c, c.operandsAfterSubcommand(), sc)
		a.download(c, sc)
	default:
		a.applyOperands(c, c.operandsAfterSubcommand(), sc)
		if sc.capture || action == tees || action == formats {
			if text, ok := a.output(c, args, sc); ok && a.spend(len(text)) {
				return knownStream(text)
			}
		}
	}
	return stream{opaque: true}
}

// builtin carries out a command that changes the shell itself.
func (a *Analyzer) builtin(c *Command, sc scope) {
	switch operands := c.operands; c.program.action {
	case changesDir:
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
		a.assign("OLDPWD", previous)
	case declares:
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
	case readsInput:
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
	case unsets:
		for _, name := range operands {
			if name == "IFS" {
				a.assign(name, " \t\n")
			} else if !c.Flag("f") {
				a.assign(name, "")
			}
		}
	case setsArgs:
		if len(operands) > 0 || c.operandsBeforeDashes >= 0 {
			a.args, a.argsKnown = append([]string{variableHole("0")}, operands...), true
		}
	case shiftsArgs:
		if len(operands) > 0 || len(a.args) < 2 || hasMarks(a.args[1]) {
			a.args, a.argsKnown = nil, false
		} else if a.spend(len(a.args)) {
			a.args = slices.Concat(a.args[:1], a.args[2:])
		}
	case definesAlias:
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
