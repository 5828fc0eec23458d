package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/batch"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// cutBuiltin divides a line that starts with one of cmd's own commands, whose name needs no blank after it: rd/s, cd.., echo(.
func cutBuiltin(line string) (name, rest string) {
	rest = strings.TrimLeftFunc(line, func(r rune) bool { return r < 0x80 && byte(r)|0x20-'a' < 26 })
	name = strings.ToLower(line[:len(line)-len(rest)])
	word, _, _ := strings.Cut(line, " ")
	switch entry := cmdEntry(name); {
	case entry == nil || !entry.Program.Is(programs.RunsInShell):
	case rest == "" || strings.IndexByte(" \t,;=/(\"", rest[0]) >= 0:
		return name, rest
	case strings.IndexByte(`.\:`, rest[0]) >= 0 && !paths.HasProgramExtension(word):
		return name, rest
	}
	return "", line
}

// command interprets one command of cmd, after all expansion.
func (s *cmdSession) command(line string, sc scope) stream {
	line = strings.TrimLeft(line, " \t@")
	name, rest := cutBuiltin(line)
	switch {
	case line == "" || !s.spend(commandWork):
		return stream{}
	case name == "":
		return s.program(line, sc)
	}
	argv := []string{name}
	for _, word := range batch.Words(rest) {
		argv = append(argv, batch.Unquote(word))
	}
	entry := cmdEntry(name)
	c, out := s.runByEntry(name, entry, argv, sc)
	switch strings.TrimPrefix(entry.Program.Name, "cmd:") {
	case "echo":
		out = knownStream(rest[min(1, len(rest)):] + "\n")
	case "set":
		s.set(c, strings.TrimLeft(rest, " \t"))
	case "setlocal":
		s.delaysExpansion = s.delaysExpansion || strings.Contains(strings.ToLower(rest), "enabledelayedexpansion")
	case "endlocal", "shift":
		s.forget(name)
	case "cd", "pushd", "popd":
		s.changeDirectory(c)
	case "goto":
		if len(c.operands) > 0 && !strings.EqualFold(c.operands[0], ":eof") {
			s.jumps, s.firstJump = true, cmp.Or(s.firstJump, new(s.save()))
		}
	case "call":
		return s.call(strings.TrimLeft(rest, " \t"), sc)
	case "start":
		s.start(rest, sc.wrappedBy(name))
	}
	out.present, out.producers = true, addName(slices.Clip(c.PipedFrom), name)
	return out
}

// program runs a line that starts with a program's name. cmd looks for a batch file in the current directory first.
func (s *cmdSession) program(line string, sc scope) stream {
	end, quoted := len(line), false
	if i := strings.IndexFunc(line, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && strings.ContainsRune(" \t,;=", r)
	}); i >= 0 {
		end = i
	}
	file := batch.Unquote(line[:end])
	if name, switches, ok := strings.Cut(file, "/"); ok && plainName(name) && cmdTakesSwitches(name) { // as in cmd/c
		file, end = name, end-len(switches)-1
	}
	if len(file) == len("C:") && file[1] == ':' { // it changes to the directory that was last current on that drive
		s.chdir(file)
		return stream{}
	}
	argv := []string{file}
	for _, arg := range batch.Arguments(strings.TrimLeft(line[end:], ",;=")) {
		if !strings.ContainsAny(arg, " \t") { // programs expand wildcards themselves
			arg = markWindowsWildcards(arg)
		}
		argv = append(argv, arg)
	}
	// Only a batch file can change this cmd: to it, cd and export are not Bash's.
	saved, first := s.save(), len(s.out.Commands)
	name := paths.WithoutExe(file)
	if entry := cmdEntry(name); entry != nil && !entry.Program.Is(programs.RunsInShell) {
		s.runByEntry(name, entry, argv, sc) // Git's program of that name may come first on the PATH, so both count
	}
	out := s.run(argv, sc)
	if paths.IsBatchFile(file) {
		return out
	}
	s.restore(saved)
	switch c := s.commandAt(first); {
	case hasMarks(file):
	case paths.HasProgramExtension(file):
		if !strings.ContainsAny(file, `/\`) { // with a directory, it has been followed already
			s.runExecutable(c, argv, sc)
		}
	default:
		for _, extension := range [...]string{".bat", ".cmd"} {
			s.runBatchFile(c, append([]string{file + extension}, argv[1:]...), sc.wrappedBy(c.Name))
		}
	}
	return out
}

// commandAt returns the command that was listed at an index, or a stand-in inside a script that lists none.
func (s *cmdSession) commandAt(i int) *Command {
	if i < len(s.out.Commands) && s.place.addsFacts() {
		return s.out.Commands[i]
	}
	return &Command{}
}

func cmdTakesSwitches(name string) bool {
	_, entry := identify(name)
	return entry.Program.Is(programs.SlashOptions)
}

// set follows NAME=value. The value keeps its quotes and blanks, unless quotes enclose the whole.
func (s *cmdSession) set(c *Command, text string) {
	computed := c.Flag("a") || c.Flag("p")
	if computed && len(text) >= len("/a") {
		text = strings.TrimLeft(text[len("/a"):], " \t")
	}
	if inner, ok := strings.CutPrefix(text, `"`); ok {
		if text = inner; strings.Contains(inner, `"`) {
			text = inner[:strings.LastIndexByte(inner, '"')]
		}
	}
	name, value, ok := strings.Cut(text, "=")
	switch {
	case !ok:
		return
	case hasHole(name):
		s.forget("set")
		return
	case c.Flag("a"):
		name = strings.TrimRight(name, " +-*/%&|^<>")
		value = numberHole(name)
	case computed || value == "" && s.parameters == nil: // on a command line, an unset variable stays as it is written
		value = variableHole(name)
	}
	s.export(cmp.Or(s.exportNamed(name), name), value)
}

// forget makes unknown what a command changes in a way that is not followed.
func (s *cmdSession) forget(command string) {
	if command == "shift" {
		if s.parameters != nil {
			s.parameters = []string{unknownParameters, unknownParameters}
		}
		return
	}
	for _, name := range s.exports {
		if s.vars[name].exported {
			s.export(name, variableHole(name))
		}
	}
	if command == "endlocal" && s.vars["OLDPWD"].set { // it also goes back to the directory of its setlocal
		s.cwd = UnknownDirectory
	}
}

// changeDirectory follows cd, which without /d leaves the current drive as it is.
func (s *cmdSession) changeDirectory(c *Command) {
	previous := s.cwd
	switch {
	case c.Name == "popd":
		s.cwd = UnknownDirectory
	case len(c.operands) == 0:
		return
	default:
		s.chdir(markWindowsWildcards(strings.Join(c.operands, " ")))
		if from, to := s.env.Volume(previous), s.env.Volume(s.cwd); c.Name != "pushd" && !c.Flag("d") && from != "" && to != "" && from != to {
			s.cwd = previous
		}
	}
	c.entered = s.cwd
	s.assign("OLDPWD", previous)
}

// call runs a subroutine or a command, whose line it expands a second time.
func (s *cmdSession) call(line string, sc scope) stream {
	if strings.HasPrefix(line, ":") {
		s.jumps = true
		s.landJump()
		return stream{opaque: true}
	}
	return s.inner(s.expandPercents(line), sc.wrappedBy("call"))
}

// inner runs a command that another one starts.
func (s *cmdSession) inner(line string, sc scope) stream {
	if len(sc.wrappers) > maxWrappers {
		s.fail(errWrappers)
	}
	if !s.spendOnTokens(line) {
		return stream{}
	}
	return s.command(line, sc)
}

// start runs what follows its options and its title, which is the first word if that is in quotes.
func (s *cmdSession) start(line string, sc scope) {
	defer s.restore(s.save())
	defer s.runInBackground(s.position())
	next := func() (word string) {
		line = strings.TrimLeft(line, " \t")
		if words := batch.Words(line); len(words) > 0 && s.spend(len(line)) {
			word = words[0]
			_, line, _ = strings.Cut(line, word)
		}
		return word
	}
	for hasTitle := false; ; {
		rest := line
		switch word := next(); {
		case strings.EqualFold(word, "/d"):
			s.chdir(batch.Unquote(next()))
		case len(word) > len("/d") && strings.EqualFold(word[:2], "/d"):
			s.chdir(batch.Unquote(word[2:]))
		case strings.EqualFold(word, "/node"), strings.EqualFold(word, "/affinity"), strings.EqualFold(word, "/machine"):
			next()
		case strings.HasPrefix(word, "/"):
		case strings.HasPrefix(word, `"`) && !hasTitle:
			hasTitle = true
		case strings.Contains(word, "://"):
			s.target(batch.Unquote(word))
			return
		default:
			s.inner(rest, sc)
			return
		}
	}
}
