package celenv

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common"

	"github.com/celgate/celgate/internal/text/suggest"
)

func unknownFault(what, name string, known []string, otherwise string) *Fault {
	f := &Fault{Message: fmt.Sprintf("unknown %s %q", what, name), Hint: suggest.Hint(name, known)}
	if f.Hint == "" {
		f.Hint = otherwise
	}
	return f
}

func offsetOf(source common.Source, err *common.Error) int {
	if offset, ok := source.LocationOffset(err.Location); ok {
		return int(offset)
	}
	return -1
}

func syntaxFault(source common.Source, err *common.Error) Fault {
	f := Fault{Offset: offsetOf(source, err), Message: strings.Replace(err.Message, "Syntax error", "syntax error", 1)}
	text := []rune(source.Content())
	rest := string(text[min(max(f.Offset, 0), len(text)):])
	word, _, _ := strings.Cut(rest, " ")
	switch {
	case strings.Contains(source.Content(), "${{"):
		f.Hint = "this is CEL already: leave out the ${{ }}"
	case word == "and" || word == "or" || strings.HasPrefix(source.Content(), "not "):
		f.Hint = "CEL spells and, or and not as &&, || and !"
	case strings.HasPrefix(rest, "=~"):
		f.Hint = `match a regex with text.matches("pattern")`
	case strings.HasPrefix(rest, "="):
		f.Hint = "compare with =="
	case word == "contains" || word == "matches" || word == "startsWith" || word == "endsWith":
		f.Hint = fmt.Sprintf(`call it as a method: text.%s("...")`, word)
	case strings.Contains(rest, `\`):
		f.Hint = `a backslash in a string must be doubled, or the string written raw: r"\d+"`
	case strings.ContainsAny(rest, "“”‘’"):
		f.Hint = "use straight quotes"
	default:
		f.Hint = "check the quotes, brackets and operators"
	}
	return f
}

// typeFault puts the checker's most common complaints in a policy author's words.
func (u *Unit) typeFault(l *language, source common.Source, err *common.Error) Fault {
	f := &Fault{Message: err.Message}
	kind, rest, _ := strings.Cut(err.Message, " '")
	name, _, _ := strings.Cut(rest, "'")
	offset := offsetOf(source, err)
	switch kind {
	case "undeclared reference to":
		text := []rune(source.Content())
		if offset >= 0 && offset < len(text) && text[offset] == '(' {
			f = unknownFault("function", name, l.functionNames(), "docs/cel.md lists the functions")
		} else {
			f = u.unknownName(name)
		}
	case "undefined field":
		var known []string
		for _, s := range recordTypes() {
			known = append(known, s.fieldNames()...)
		}
		f = unknownFault("field", name, known, "docs/cel.md and docs/facts.md list the fields")
	case "found no matching overload for":
		_, operands, _ := strings.Cut(rest, "applied to ")
		f.Message = fmt.Sprintf("%s cannot be applied to %s", strings.Trim(name, "_@"), strings.Trim(operands, "'"))
		f.Hint = "check the types of its operands"
	}
	f.Offset = offset
	return *f
}

func (u *Unit) unknownName(name string) *Fault {
	f := unknownFault("name", name, append(eventNames[:], "params", "vars", "true", "false"),
		fmt.Sprintf("write a string in quotes (%q), and a field of the tool's input as input.%s", name, name))
	if _, ok := u.params[name]; ok {
		f.Hint = fmt.Sprintf("did you mean params.%s?", name)
	} else if u.variables["vars."+name] != nil {
		f.Hint = fmt.Sprintf("did you mean vars.%s?", name)
	} else if name == "memory" {
		f.Hint = `read marks with memory.has("name") or memory.count("name")`
	} else if ours, ok := map[string]string{"tool_name": "tool", "tool_input": "input", "tool_response": "output", "command": "input.command"}[name]; ok {
		f.Hint = fmt.Sprintf("did you mean %q?", ours)
	}
	return f
}

func (l *language) functionNames() []string {
	names := slices.Collect(maps.Keys(l.funcs))
	for _, macro := range l.env.Macros() {
		names = append(names, macro.Function())
	}
	slices.Sort(names)
	return names
}
