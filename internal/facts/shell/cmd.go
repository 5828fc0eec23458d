package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/batch"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// cmd handles Windows' cmd, which runs what follows /c or /k, or else its input.
func (a *Analyzer) cmd(c *Command, args []string, sc scope) stream {
	if !a.spend(wordWork * len(args)) {
		return stream{opaque: true}
	}
	if c.Name == "start" && (a.env.System != paths.Windows || c.Path != c.Name) { // not Git Bash's script of that name
		if c.operandsBeforeDashes >= 0 {
			a.afterDashes(c, sc)
		}
		return stream{opaque: true}
	}
	args, sc = a.argumentsForWindows(args), sc.wrappedBy(c.Name)
	defer a.restore(a.save())
	s := &cmdSession{Analyzer: a}
	if c.Name == "start" {
		return s.interpret("start"+batch.Join(args), sc)
	}
	for i, arg := range args {
		for rest, isSwitch := strings.CutPrefix(arg, "/"); isSwitch && rest != ""; _, rest, isSwitch = strings.Cut(rest, "/") {
			s.delaysExpansion = s.delaysExpansion || rest[0]|0x20 == 'v' && !strings.HasPrefix(strings.ToLower(rest), "v:off")
			if strings.IndexByte("cCkKrR", rest[0]) >= 0 {
				return s.interpret(cmdLine(rest[1:], args[i+1:]), sc)
			}
		}
	}
	if c.Unknown { // any unknown word may be /c
		a.unknownCommand(nil, sc)
	}
	if input := sc.stdin; input.present || input.opaque {
		sc.stdin = stream{producers: input.producers}
		return s.interpret(input.value(), sc)
	}
	return stream{opaque: true}
}

// argumentsForWindows returns the arguments as Git Bash hands them to one of Windows' programs.
func (a *Analyzer) argumentsForWindows(args []string) []string {
	if a.style != paths.Bash {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		name, _, _ := strings.Cut(strings.TrimLeft(arg, "/"), " ")
		switch {
		case strings.HasPrefix(arg, "//") && (!strings.Contains(name, "/") || isSwitchCluster(name)):
			args[i] = arg[1:]
		case strings.HasPrefix(arg, "/") && strings.Contains(name, "/") && !isSwitchCluster(name) && a.env.System == paths.Windows:
			if args[i] = a.absolute(arg); !hasHole(arg) {
				args[i] = a.env.Clean(args[i])
			}
		}
	}
	return args
}

// cmdLine puts together what follows /c. cmd takes the quotes off its start, unless they enclose the path of a program.
func cmdLine(attached string, args []string) string {
	if attached != "" || len(args) == 0 {
		return attached + batch.Join(args)
	}
	first := args[0]
	if paths.IsAbsAnywhere(first) && paths.HasProgramExtension(first) && !strings.ContainsAny(first, "&<>@^|") {
		return batch.Join(args)
	}
	if len(args) == 1 && len(first) > 1 && first[0] == '"' && first[len(first)-1] == '"' && (first[1] == '"' || strings.Count(first, `"`) == 2) {
		first = first[1 : len(first)-1] // the caller has added a pair of its own
	}
	return first + batch.Join(args[1:])
}

// runCmdLine interprets text in a new cmd.
func (a *Analyzer) runCmdLine(text string, sc scope) {
	defer a.restore(a.save())
	(&cmdSession{Analyzer: a}).interpret(text, sc)
}

// runBatchFile interprets the file that argv[0] names, in the current cmd if there is one. It reports whether the file is there.
func (a *Analyzer) runBatchFile(c *Command, argv []string, sc scope) bool {
	run := func(text string) {
		s := &cmdSession{Analyzer: a, parameters: argv}
		a.unlessRecursing(c, func() { s.interpret(text, sc) })
	}
	found := a.followFile(c, argv[0], sc, func(file scripts.File) { run(file.Text) })
	content := a.fileContent(argv[0], sc)
	if content.present && (!content.opaque || isForeign(content)) {
		sc.stdin = stream{producers: content.producers}
		run(content.value())
	}
	return found || content.present
}

// forfiles runs its command for each file that it finds.
func (a *Analyzer) forfiles(c *Command, sc scope) {
	defer a.restore(a.save())
	defer a.runRepeatedly(a.position())
	if dir := c.value("p"); dir != "" {
		a.chdir(dir)
	}
	found := anyName
	if mask := c.value("m"); mask != "" {
		found = markWindowsWildcards(mask)
	}
	if c.Flag("s") {
		found = anyPath + "/" + found
	}
	const asciiLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	var line strings.Builder
	for i, part := range strings.Split(c.value("c"), "@") {
		end := len(part) - len(strings.TrimLeft(part, asciiLetters))
		switch {
		case i == 0:
		case hasWord("file path relpath", strings.ToLower(part[:end])):
			part = `"` + found + `"` + part[end:]
		default:
			part = variableHole(part[:end]) + part[end:]
		}
		if a.spend(len(part)) {
			line.WriteString(part)
		}
	}
	a.runCmdLine(line.String(), sc.wrappedBy(c.Name))
}

// cmdEntry returns the table's entry for what a name means to cmd alone, or nil.
func cmdEntry(name string) *programs.Entry {
	if entries := programs.Builtin().Find("cmd:" + name); len(entries) > 0 {
		return &entries[0]
	}
	return nil
}
