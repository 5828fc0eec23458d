package powershell

import (
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// runProgram follows a command that is neither a cmdlet nor a function: a program, or a script's file.
func (in *interpreter) runProgram(call invocation) flow {
	name := in.withoutTilde(call.name)
	if isScript(name) {
		c := in.shell.WithInput(in.stream(call.input)).Record(shell.Binding{Name: path.Base(slashed(name)), Args: in.words(call.args)})
		c.Path = shell.Display(name)
		return in.runScript(c, name, call)
	}
	for _, arg := range call.args {
		if arg.value.kind == block && isPowerShell(name) { // it gets the block's text, and follows that
			arg.value.closure.called = true
		}
	}
	argv := []string{name}
	for _, arg := range call.args {
		argv = append(argv, in.programWords(arg)...)
	}
	out := in.shell.WithInput(in.stream(call.input)).Run(argv)
	if strings.ContainsAny(name, `/\`) && path.Ext(slashed(name)) == "" && in.windows { // .\build finds build.ps1
		in.runScript(new(shell.Command), name+".ps1", call)
	}
	return in.lines(out)
}

func isScript(name string) bool {
	extension := strings.ToLower(path.Ext(slashed(name)))
	return extension == ".ps1" || extension == ".psm1"
}

// programWords returns the words that a program gets for an argument.
func (in *interpreter) programWords(arg argument) []string {
	words := in.words([]argument{arg})
	if arg.tight {
		return []string{strings.Join(words, ",")}
	}
	if arg.bare && len(words) == 1 {
		words[0] = shell.MarkWildcards(in.withoutTilde(words[0]))
	}
	return words
}

// words returns arguments as text. An item that may be missing is unknown, unless it is a pattern anyway.
func (in *interpreter) words(args []argument) (words []string) {
	for _, arg := range args {
		switch {
		case arg.attached:
			words = append(words, arg.parameter+":"+in.join(in.items(arg.value), ","))
		case arg.parameter != "":
			words = append(words, arg.parameter)
		default:
			for _, item := range in.items(arg.value) {
				if word := in.join([]value{item}, ""); in.shell.Spend(0, len(word)/8) {
					words = append(words, word)
				}
			}
		}
	}
	return words
}

// splitCommandLine divides text into words as a Windows program does.
func (in *interpreter) splitCommandLine(line string) (words []string) {
	var word strings.Builder
	quoted, open := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case strings.HasPrefix(line[i:], `\"`), quoted && strings.HasPrefix(line[i:], `""`):
			i++
			word.WriteByte('"')
		case strings.HasPrefix(line[i:], `\\"`):
			i++
			word.WriteByte('\\')
		case c == '"':
			quoted = !quoted
		case quoted || c != ' ' && c != '\t':
			word.WriteByte(c)
		default:
			if open && in.shell.Spend(1, word.Len()) {
				words = append(words, word.String())
			}
			word.Reset()
			open = false
			continue
		}
		open = true
	}
	if open {
		words = append(words, word.String())
	}
	return words
}

// expandPercents replaces each %NAME% in what follows --%.
func (in *interpreter) expandPercents(line string) string {
	var parts []value
	for in.shell.Spend(2, 0) {
		before, rest, _ := strings.Cut(line, "%")
		name, after, closed := strings.Cut(rest, "%")
		if !closed {
			break
		}
		if name == "" || strings.ContainsAny(name, " \t\"") {
			parts, line = append(parts, textValue(before+"%")), rest
		} else {
			parts, line = append(parts, textValue(before), in.environmentVariable(name)), after
		}
	}
	return in.join(append(parts, textValue(line)), "")
}
