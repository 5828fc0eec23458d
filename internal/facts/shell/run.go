package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// call interprets a simple command.
func (a *Analyzer) call(call *syntax.CallExpr, sc scope) stream {
	argv := a.fields(a.withTemporaryPaths(call.Args), sc)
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
	first := len(a.out.Commands)
	direct := a.run(argv, sc)
	if hasHole(argv[0]) {
		a.runDefaultProgram(call.Args[0], argv, first, sc)
	}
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

// withTemporaryPaths fills in, for rm, each variable that is either unset or holds what mktemp made.
// To other programs, such as cd, a missing operand means something.
func (a *Analyzer) withTemporaryPaths(words []*syntax.Word) []*syntax.Word {
	if !a.hasTemporaryPaths || len(words) == 0 || words[0].Lit() != "rm" {
		return words
	}
	words = slices.Clone(words)
	for i, word := range words {
		parts := word.Parts
		if quotes, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 && len(quotes.Parts) == 1 {
			parts = quotes.Parts
		}
		if p, ok := parts[0].(*syntax.ParamExp); ok && len(parts) == 1 && p.Param != nil && !hasOperator(p) && p.Index == nil {
			if name := a.lookup(p.Param.Value).temporaryPath; name != "" {
				words[i] = &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: name}}}
			}
		}
	}
	return words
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
	name, entry := identify(a.programFile(argv[0]))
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
	c, out := a.runByEntries(name, entry, argv, sc)
	if a.err != nil {
		return stream{}
	}
	root := entry.Program
	if (root.Is(programs.NoOutput) || root.Behavior == programs.Declares || root.Behavior == programs.Printf) && slices.ContainsFunc(argv, isNameWithCommandInSubscript) {
		a.unknownCommand(nil, sc)
	}
	if a.hasHiddenEnvironment(c) {
		a.unknownCommand(nil, sc.wrappedBy(c.Name))
	}
	a.runProgramFile(c, argv, sc)
	if slices.Contains(a.env.Wrappers, c.Name) {
		a.customWrapper(c, argv[1:], sc)
	}
	if !sc.capture || root.Is(programs.NoOutput) {
		return stream{}
	}
	if out.present = true; out.producers == nil {
		// Each stage of a pipeline extends the list of the one before, in place, which keeps a long one linear.
		out.producers = sc.stdin.producers
		if len(c.PipedFrom) > len(out.producers) || len(out.producers) < searchedNames {
			out.producers = c.PipedFrom
		}
		out.producers = addName(out.producers, c.Name)
	}
	return out
}

// runByEntries follows a command by its built-in entry and by each that a policy declares.
// It returns the first reading, and the output.
func (a *Analyzer) runByEntries(name string, entry *programs.Entry, argv []string, sc scope) (*Command, stream) {
	if a.env.Programs == nil {
		return a.runByEntry(name, entry, argv, sc)
	}
	declaredName, declared := lookUp(a.env.Programs, a.programFile(argv[0]))
	if entry != unlisted {
		declared = a.env.Programs.Find(name)
	} else if name = declaredName; len(declared) > 0 && !declared[0].Untrusted {
		entry, declared = &declared[0], declared[1:]
	}
	c, out := a.runByEntry(name, entry, argv, sc)
	for i := range declared {
		if entry == unlisted || a.speaksOf(&declared[i], argv[1:]) {
			a.runByEntry(name, &declared[i], argv, sc)
		}
	}
	return c, out
}

// speaksOf reports whether an entry says anything about these arguments.
func (a *Analyzer) speaksOf(entry *programs.Entry, args []string) bool {
	c := Command{entry: entry}
	forks := a.parseArguments(&c, args, 0)
	return forks > 0 && slices.ContainsFunc(args, func(arg string) bool { return entry.Program.Command(arg) != nil }) ||
		c.subcommandCount > 0 || !c.program.Operands.Empty() || slices.ContainsFunc(c.options, func(o option) bool { return o.spec != nil })
}

func (a *Analyzer) runByEntry(name string, entry *programs.Entry, argv []string, sc scope) (*Command, stream) {
	c, forks := a.recordCommand(name, entry, argv, sc)
	if a.err != nil {
		return c, stream{}
	}
	// Only Git Bash translates the paths that it hands to one of Windows' programs.
	if c.takesSlashOptions() && a.env.System != paths.Windows && entry.Program.Behavior != programs.Cmd {
		defer a.useStyle(a.useStyle(paths.Native))
	}
	out := a.followEffects(c, argv[1:], sc)
	if forks > 0 {
		a.followOtherReadings(c, argv[1:], forks, sc)
	}
	return c, out
}

// recordCommand adds a command to the effects, by the likeliest reading of its arguments.
func (a *Analyzer) recordCommand(name string, entry *programs.Entry, argv []string, sc scope) (c *Command, forks int) {
	c = a.newCommand(name, entry, argv, sc)
	forks = a.readArguments(c, c.words, 0)
	a.addCommand(c)
	return c, forks
}

// newCommand returns a command whose arguments are yet to be read.
func (a *Analyzer) newCommand(name string, entry *programs.Entry, argv []string, sc scope) *Command {
	c := &Command{entry: entry, fileSystem: a.env.FileSystem, style: a.style, Origin: a.place.Origin, Name: name, Cwd: a.shownCwd(), Wrappers: sc.wrappers, PipedFrom: slices.Clip(sc.stdin.producers)}
	a.spend(wordWork / 4 * len(sc.wrappers))
	if c.Stdin = sc.stdin.text; hasMarks(c.Stdin) && a.spend(len(c.Stdin)) {
		a.addProducers(c, c.Stdin)
		c.mayDoMore = strings.Contains(c.Stdin, openVariable)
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
	c.words, c.Args = args, displayAll(args)
	if len(a.exports) > 0 {
		var complete bool
		c.Env, complete = a.environment()
		c.Unknown, c.lacksExports = c.Unknown || !complete, !complete
	}
	c.captured = sc.capture
	c.Moment, c.succeeded, c.setsToolVariable = a.now(sc), sc.succeeded, a.setsToolVariable
	return c
}

func (a *Analyzer) addCommand(c *Command) {
	if a.place.addsFacts() {
		a.out.Commands = append(a.out.Commands, c)
	}
}

// readArguments sets what depends on a reading of c's arguments, and returns how many forks that met.
func (a *Analyzer) readArguments(c *Command, args []string, r reading) (forks int) {
	forks = a.parseArguments(c, args, r)
	c.Operands = displayAll(c.operands)
	c.DryRun = c.surelyHas(programs.DryRun) || c.asksForHelp()
	return forks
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
	c, _ := a.recordCommand("", unlisted, argv, sc)
	c.Unknown, c.DryRun = true, false
	return stream{opaque: true, present: true, producers: c.PipedFrom}
}
