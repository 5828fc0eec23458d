package powershell

import (
	"encoding/base64"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
)

// Launch follows pwsh or powershell, given its arguments. It suits [shell.Env].
func Launch(s shell.Bridge, c *shell.Command, args []string) shell.Stream {
	version5 := c.Name == "powershell"
	in := newInterpreter(s.WithInput(shell.Stream{}), version5 || s.Env().System == paths.Windows || paths.IsExe(c.Path))
	in.launch(c, args, s.Input(), version5)
	in.runUncalled()
	return shell.Stream{Present: true, Opaque: true}
}

func (in *interpreter) launch(c *shell.Command, args []string, input shell.Stream, version5 bool) {
	for i := 0; i < len(args); i++ {
		option, rest := launchOption(args[i]), args[i+1:]
		switch {
		case option == "" && shell.HasHole(args[i]) && !isScript(args[i]) && !version5:
			in.unknown(textValue(args[i])) // it may be any option
			return
		case option == "" && (version5 || strings.ContainsAny(args[i], " ;(\n") && !isScript(args[i])): // the latter is a script block
			option, rest = "command", args[i:]
		case option == "":
			option, rest = "file", args[i:]
		}
		switch {
		case option == "version" && !version5, option == "help", option == "?":
			return
		case len(rest) == 0:
		case rest[0] == "-" && (option == "command" || option == "file"):
			i = len(args)
		case option == "command":
			in.runCommand(strings.Join(rest, " "), input)
			return
		case option == "commandwithargs":
			in.store(in.scope, "args", in.listOf(in.lines(shell.Stream{Present: true, Text: strings.Join(rest[1:], "\n")}).items))
			in.runCommand(rest[0], input)
			return
		case option == "file":
			in.runScript(c, rest[0], invocation{args: scriptArguments(rest[1:])})
			return
		case option == "encodedcommand":
			in.runEncoded(rest[0], input)
			return
		case option == "workingdirectory":
			in.shell.Chdir(in.locate(rest[0]).path)
			fallthrough
		case strings.Contains(launchValues, " "+option+" "):
			i++
		}
	}
	if input.Opaque {
		in.shell.WithInput(shell.Stream{Producers: input.Producers}).Unknown()
	} else {
		in.evaluate(input.Text)
	}
}

func (in *interpreter) runCommand(text string, input shell.Stream) {
	if input.Present || input.Opaque {
		in.store(in.scope, "input", in.listOf(in.lines(input).items))
	}
	in.evaluate(text)
}

func (in *interpreter) runEncoded(encoded string, input shell.Stream) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(encoded), ""))
	if err != nil {
		in.unknown(textValue(encoded))
		return
	}
	in.runCommand(scripts.DecodeUTF16(data, false), input)
}

// scriptArguments reads the words after -File, among which -Name is still a parameter.
func scriptArguments(words []string) []argument {
	args := plainArguments(words)
	for i, word := range words {
		if len(word) > 1 && word[0] == '-' && !shell.HasMarks(word) {
			name, value, attached := strings.Cut(word, ":")
			args[i] = argument{parameter: name, attached: attached, value: textValue(value)}
		}
	}
	return args
}

// The options of pwsh and powershell. A prefix means the first one that has it.
const (
	launchOptions = "command commandwithargs file encodedcommand executionpolicy encodedarguments windowstyle workingdirectory version help " +
		"outputformat interactive inputformat configurationname configurationfile custompipename sta settingsfile psconsolefile"
	launchValues = " executionpolicy encodedarguments windowstyle version outputformat inputformat configurationname configurationfile " +
		"custompipename settingsfile psconsolefile "
)

// launchOption returns the full name of the option that a word is, or "" if it is none.
func launchOption(word string) string {
	name := strings.ToLower(strings.TrimLeft(word, "-–—―/"))
	if len(name) == len(word) || name == "" || strings.ContainsAny(name, `/\. `) || shell.HasMarks(name) {
		return ""
	}
	switch name {
	case "cwa":
		return "commandwithargs"
	case "ec":
		return "encodedcommand"
	case "ea":
		return "encodedarguments"
	case "ep":
		return "executionpolicy"
	case "wd":
		return "workingdirectory"
	case "if":
		return "inputformat"
	case "of":
		return "outputformat"
	case "in", "inp":
		return "inputformat"
	}
	for option := range strings.FieldsSeq(launchOptions) {
		if strings.HasPrefix(option, name) {
			return option
		}
	}
	return name // such as -NoProfile
}
