package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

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
	sc.isolated = sc.isolated || p.Is(programs.RunsIsolated)
	if !p.Is(programs.RunsInShell) {
		defer a.restore(a.save())
	}
	if p.Is(programs.RunsIsolated) {
		sc.mounts = a.mounts(c)
	}
	if p.Is(programs.RunsRemotely | programs.RunsIsolated) {
		if a.cwd = variableHole("PWD"); p.Is(programs.RunsIsolated) && IsAbs(c.value("workdir")) {
			a.cwd = c.value("workdir")
		}
	}
	var out stream
	switch {
	case len(argv) == 0:
		if (p.Is(programs.OpensShell) || c.has(programs.UsesShell)) && !c.hasOptionInRole(programs.Shell) {
			a.runStream(sc.stdin, nil, sc)
		}
		return stream{opaque: true}
	case p.Is(programs.JoinsCommand) && p.Is(programs.RunsInShell):
		out = a.runInSameShell(strings.Join(argv, " "), sc)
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

// mounts returns the directories of this machine that a container is given.
func (a *Analyzer) mounts(c *Command) []link {
	var links []link
	for _, o := range c.options {
		outside, rest, _ := strings.Cut(o.value, ":")
		inside, _, _ := strings.Cut(rest, ":")
		if o.named("volume") && IsAbs(inside) && (!plainName(outside) || outside[0] == '.') { // a plain name is a volume's
			links = append(links, link{name: path.Clean(inside), target: a.absolute(outside), mount: true})
		}
	}
	return links
}

// mayLaunch reports whether nothing rules out that the command runs what follows "--".
// A policy's declaration only adds facts, so it cannot rule that out.
func (c *Command) mayLaunch() bool {
	if c.operandsBeforeDashes < 0 || c.program.Operands.Command {
		return false
	}
	return c.program.Operands.Empty() && (c.program.Behavior == "" || c.program.Commands != nil) || c.isOnlyDeclared()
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

// shell handles sh and its kin, whose script is an argument, a file or their input.
func (a *Analyzer) shell(c *Command, sc scope) stream {
	inner, operands := sc.wrappedBy(c.Name), c.operands
	switch {
	case c.Flag("n") && !c.Flag("i") || c.DryRun:
	case c.Flag("c"):
		if len(operands) > 0 {
			return a.subprocess(operands[0], operands[1:], inner)
		}
	case len(operands) == 0 || c.Flag("s"):
		return a.runStream(sc.stdin, append([]string{c.Name}, operands...), inner)
	default:
		if script, ok := a.scriptToRun(c, operands[0], sc); ok {
			return a.runStream(script, operands, inner)
		}
	}
	return stream{opaque: true}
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
		_, entry := identify(name)
		return entry.Program.Is(programs.ForeignOutput)
	})
}

func (a *Analyzer) sourceFile(c *Command, sc scope) {
	if len(c.operands) == 0 {
		return
	}
	if script, ok := a.scriptToRun(c, c.operands[0], sc); ok {
		sc.stdin = stream{producers: script.producers}
		saved := a.save()
		if len(c.operands) > 1 {
			a.args, a.argsKnown = c.operands, true
		}
		a.runInSameShell(script.value(), sc.wrappedBy(c.Name))
		a.args, a.argsKnown = saved.args, saved.argsKnown
	}
}

// runWrittenFile runs a file that the script itself wrote, by its first line.
func (a *Analyzer) runWrittenFile(c *Command, argv []string, sc scope) {
	content := a.fileContent(argv[0], sc)
	if !content.present || content.opaque && !isForeign(content) {
		return
	}
	sc = sc.wrappedBy(c.Name)
	if line, ok := strings.CutPrefix(content.text, "#!"); ok {
		line, _, _ = strings.Cut(line, "\n")
		if a.spendOnTokens(line) {
			a.run(append(strings.Fields(line), argv...), sc)
		}
		return
	}
	a.runStream(content, argv, sc)
}

// splitWords divides text at blanks, minding quotes and backslashes, as xargs and env -S do.
func splitWords(text string) []string {
	var s splitter
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			s.write(text[i : i+1])
		case c == '\'' || c == '"':
			quote, s.open = c, true
		case c == '\\' && i+1 < len(text):
			i++
			s.write(text[i : i+1])
		case c == ' ' || c == '\t' || c == '\n' || c == 0:
			s.end()
		default:
			s.write(text[i : i+1])
		}
	}
	s.end()
	return s.fields
}

// inputItems returns the lines of input, or one hole if they cannot be known.
func inputItems(input stream, separators string) []string {
	if !input.present || input.opaque {
		return []string{outputHole(input.producers)}
	}
	return strings.FieldsFunc(input.text, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

// replace returns argv with each placeholder replaced by item.
func (a *Analyzer) replace(argv []string, placeholder, item string) []string {
	replaced := make([]string, len(argv))
	for i, arg := range argv {
		if !a.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
			return nil
		}
		replaced[i] = strings.ReplaceAll(arg, placeholder, item)
	}
	return replaced
}

func (a *Analyzer) xargs(c *Command, sc scope) {
	if len(c.operands) == 0 {
		return
	}
	defer a.restore(a.save())
	input := sc.stdin
	if c.Flag("arg-file") {
		input = a.fileContent(c.value("arg-file"), sc)
	}
	sc = sc.wrappedBy(c.Name)
	sc.stdin = stream{producers: input.producers}
	if !a.spendOnTokens(input.text) {
		return
	}
	list := inputItems(input, "\n\x00"+unescape(c.value("delimiter"), false))
	// Without the placeholder in the command, some versions append the items after all.
	placeholder := cmp.Or(c.value("I"), c.value("replace"), "{}")
	if (c.Flag("replace") || c.Flag("I")) && slices.ContainsFunc(c.operands, func(word string) bool { return strings.Contains(word, placeholder) }) {
		if len(list) == 0 {
			list = []string{""}
		}
		for _, item := range list {
			a.run(a.replace(c.operands, placeholder, item), sc)
		}
		return
	}
	if !c.Flag("null") && !c.Flag("delimiter") {
		list = splitWords(strings.Join(list, "\n"))
	}
	size, err := strconv.Atoi(c.value("max-args"))
	if err != nil || size < 1 || len(list) == 0 {
		a.run(slices.Concat(c.operands, list), sc)
		return
	}
	for batch := range slices.Chunk(list, size) {
		if a.err == nil {
			a.run(slices.Concat(c.operands, batch), sc)
		}
	}
}

// parallel handles GNU parallel, which builds shell text from a template and lists of arguments.
func (a *Analyzer) parallel(c *Command, sc scope) {
	if c.pretends || !a.spendOnTokens(sc.stdin.text) {
		return
	}
	isSeparator := func(word string) bool { return strings.HasPrefix(word, ":::") }
	template, list := c.operands, inputItems(sc.stdin, "\n\x00")
	if i := slices.IndexFunc(template, isSeparator); i >= 0 {
		fromFiles := slices.ContainsFunc(template, func(word string) bool { return strings.HasPrefix(word, "::::") })
		template, list = template[:i], slices.DeleteFunc(slices.Clone(template[i:]), isSeparator)
		if fromFiles {
			list = append(list, outputHole(nil))
		}
	} else if c.DryRun {
		return
	}
	sc = sc.wrappedBy(c.Name)
	sc.stdin = stream{producers: sc.stdin.producers}
	for _, item := range list {
		if a.err != nil {
			return
		}
		if len(template) == 0 {
			a.subprocess(item, nil, sc)
			continue
		}
		argv := a.replace(template, cmp.Or(c.value("I"), "{}"), "{}")
		for _, placeholder := range [...]string{"{1}", "{2}", "{3}", "{.}", "{/}", "{//}", "{/.}"} {
			argv = a.replace(argv, placeholder, "{}")
		}
		if !slices.ContainsFunc(argv, func(word string) bool { return strings.Contains(word, "{}") }) {
			argv = append(argv, "{}")
		}
		// Its words are joined and parsed again unless it is told to quote them; scripts rely on either.
		if len(template) == 1 || !c.Flag("quote") && slices.ContainsFunc(argv, func(word string) bool { return hasWord("; | && || >", word) }) {
			a.subprocess(strings.Join(a.replace(argv, "{}", Quote(item)[1:]), " "), nil, sc)
			continue
		}
		saved := a.save()
		if argv = a.replace(argv, "{}", item); len(argv) > 0 && a.spendOnTokens(argv[0]) {
			a.run(append(splitWords(argv[0]), argv[1:]...), sc)
		}
		a.restore(saved)
	}
}
