package shell

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// temporaryMark ends the name of what mktemp makes.
const temporaryMark = "XXX"

// output returns what a command prints, if that can be worked out.
func (a *Analyzer) output(c *Command, args []string, sc scope) (string, bool) {
	operands := c.operandsAfterSubcommand()
	switch c.program.Behavior {
	case programs.Echo:
		return echo(args), true
	case programs.Printf:
		if c.Flag("v") {
			text, ok := a.printf(operands)
			if !ok {
				text = variableHole(c.value("v"))
			}
			a.assign(c.value("v"), text)
			return "", true
		}
		if sc.capture && len(c.options) == 0 {
			return a.printf(operands)
		}
	case programs.Cat:
		if len(c.options) == 0 {
			return a.input(c, sc)
		}
	case programs.Tee:
		for _, name := range operands {
			a.recordContent(name, sc.stdin, c.Flag("append"))
		}
		return sc.stdin.text, sc.stdin.present && !sc.stdin.opaque
	case programs.SelectsLines:
		// A selection of the files that find prints still fits their pattern.
		text := sc.stdin.text
		if c.Name != "sort" && c.Name != "uniq" {
			text = strings.ReplaceAll(text, anyPath+"\n", anyPath+someName+"\n")
		}
		return text, strings.Contains(text, anyPath) && !c.readsFiles() &&
			!c.Flag("only-matching") && !c.Flag("count")
	case programs.Base64, programs.Xxd, programs.Rev:
		if text, ok := a.input(c, sc); ok && !hasMarks(text) && a.spendOnTokens(text) {
			return decode(c, text)
		}
	case programs.PrintsDirectory:
		if c.Name == "pwd" {
			return a.cwd + "\n", true
		}
		inProject := strings.HasPrefix(a.cwd+"/", a.env.Project+"/")
		return a.env.Project + "\n", inProject && c.Flag("show-toplevel")
	case programs.Mktemp:
		name := a.temporaryName(c, operands)
		if sc.capture && c.Flag("d") && !c.Flag("u") && !c.Flag("dry-run") {
			c.temporary = a.absolute(name)
		}
		return name + "\n", true
	case programs.Which:
		if len(operands) == 1 {
			return "/usr/bin/" + operands[0] + "\n", true
		}
	case programs.PrintsPath:
		if len(operands) != 1 || hasMarks(operands[0]) {
			break
		}
		switch c.Name {
		case "dirname":
			return path.Dir(strings.TrimSuffix(operands[0], "/")) + "\n", len(operands[0]) > 1
		case "basename":
			return path.Base(operands[0]) + "\n", len(c.options) == 0
		case "wslpath", "cygpath":
			return a.absolute(operands[0]) + "\n", c.hasHarmlessOptions()
		}
		return a.absolute(operands[0]) + "\n", c.Name == "realpath" && len(c.options) == 0 || c.Flag("canonicalize")
	case programs.Date:
		numeric := len(operands) == 1 && len(operands[0]) > 2 && hasWord("+%Y +%s +%F +%y +%m +%d +%H", operands[0][:3])
		return numberHole(c.Name), numeric && strings.Trim(operands[0], "+%YsFymdHMSTN_-:") == ""
	}
	return "", false
}

// temporaryName returns what mktemp prints, with its template's letters in place of the random ones.
func (a *Analyzer) temporaryName(c *Command, operands []string) string {
	name := "tmp.XXXXXXXXXX"
	if len(operands) > 0 {
		if name = operands[0]; !c.Flag("t") && !c.Flag("tmpdir") && !c.Flag("p") {
			return name
		}
	}
	return cmp.Or(c.value("p"), c.value("tmpdir"), a.lookup("TMPDIR").text) + "/" + name
}

// readsFiles reports whether a filter is given files, and so leaves its input alone.
func (c *Command) readsFiles() bool {
	head := c.program.Operands.Head
	return len(c.operandsAfterSubcommand()) > 1 || len(c.operandsAfterSubcommand()) == 1 && (len(head) == 0 || head[0] != programs.Pattern)
}

// input returns the text of a filter's operands or standard input.
func (a *Analyzer) input(c *Command, sc scope) (string, bool) {
	if len(c.operands) == 0 {
		return sc.stdin.text, sc.stdin.present && !sc.stdin.opaque
	}
	var all collector
	for _, name := range c.operands {
		content := a.fileContent(name, sc)
		if !content.present || !a.spend(len(content.text)) {
			return "", false
		}
		all.add(content)
	}
	return all.stream().value(), true
}

func echo(args []string) string {
	end, escapes := "\n", false
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		if strings.Contains(args[0], "n") {
			end = ""
		}
		escapes = escapes || strings.Contains(args[0], "e")
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if escapes {
		text = unescape(text, true)
	}
	return text + end
}

// printf knows the conversions that copy their argument.
func (a *Analyzer) printf(operands []string) (string, bool) {
	if len(operands) == 0 {
		return "", false
	}
	var out strings.Builder
	args := wordQueue{operands[1:]}
	for a.spend(len(operands[0])) {
		before := len(args.args)
		for format := operands[0]; format != ""; {
			text, rest, found := strings.Cut(format, "%")
			out.WriteString(unescape(text, false))
			if !found {
				break
			}
			switch rest[:min(1, len(rest))] {
			case "%":
				out.WriteString("%")
			case "s", "d":
				out.WriteString(args.take())
			case "b":
				out.WriteString(unescape(args.take(), true))
			default:
				return "", false
			}
			format = rest[1:]
		}
		if len(args.args) == 0 || len(args.args) == before {
			return out.String(), true
		}
	}
	return "", false
}

// decode undoes the encodings in which commands are commonly hidden.
func decode(c *Command, text string) (string, bool) {
	if c.program.Behavior == programs.Rev {
		var out strings.Builder
		for line := range strings.Lines(text) {
			runes := []rune(strings.TrimSuffix(line, "\n"))
			slices.Reverse(runes)
			out.WriteString(string(runes) + "\n")
		}
		return out.String(), true
	}
	decoder := base64.StdEncoding.DecodeString
	if c.program.Behavior == programs.Xxd {
		decoder = hex.DecodeString
	}
	data, err := decoder(strings.Join(strings.Fields(text), ""))
	return string(data), err == nil && c.Flag("decode")
}
