package shell

import (
	"slices"
	"strings"
)

// Expanded text is a plain string in which private-use runes mark the holes,
// whose value is unknown, and the wildcards that were left unquoted. The marks
// thus survive variables, pipes and a second parse by sh -c or eval. A script
// that spells one out only makes its own word unknown, or a pattern.
const (
	markPrefix = "\xee\x80" // the first bytes of every mark

	openVariable = "\ue000" // the variable's name follows, then closeName
	openNumber   = "\ue001" // the same, for a value that is known to start with a digit and hold no slash
	closeName    = "\ue002"
	openOutput   = "\ue003" // the programs that produce it follow, joined by "+", then closeOutput
	closeOutput  = "\ue004"
	wildcard     = "\ue005" // the next character is active in a glob

	anyName = wildcard + "*"
	anyPath = anyName + anyName

	someName = "/" + wildcard + "?" + anyName // some entries of a directory, where a lone star would be all of them
)

func variableHole(name string) string {
	if !plainName(name) {
		name = "_"
	}
	return openVariable + name + closeName
}

func numberHole(name string) string { return openNumber + name + closeName }

// outputHole stands for what the named programs print.
func outputHole(programs []string) string {
	var names []string
	for _, name := range programs {
		if plainName(name) && !slices.Contains(names, name) {
			if names = append(names, name); len(names) == 16 {
				break
			}
		}
	}
	return openOutput + strings.Join(names, "+") + closeOutput
}

// plainName reports whether name means nothing special to the parser.
func plainName(name string) bool {
	for i := range len(name) {
		if c := name[i]; !isWordByte(c) && c != '-' && c != '.' {
			return false
		}
	}
	return name != ""
}

func isWordByte(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

func hasMarks(text string) bool { return strings.Contains(text, markPrefix) }

// lastHole returns the offset just past the last hole of text, or 0 if it has none.
func lastHole(text string) int {
	for {
		i := strings.LastIndex(text, markPrefix)
		if i < 0 {
			return 0
		}
		if end := i + len(wildcard); end <= len(text) && text[i:end] < wildcard {
			return end
		}
		text = text[:i]
	}
}

func hasHole(text string) bool { return hasMarks(text) && lastHole(text) > 0 }

func startsWithHole(text string) bool {
	return strings.HasPrefix(text, openVariable) || strings.HasPrefix(text, openOutput)
}

// hasCommandInSubscript reports whether text has a subscript such as a[$(b)], which
// Bash runs when it takes the text for a number or a variable's name.
func hasCommandInSubscript(text string) bool {
	_, subscript, _ := strings.Cut(text, "[")
	return strings.Contains(subscript, "$(") || strings.Contains(subscript, "`")
}

// isNameWithCommandInSubscript is [hasCommandInSubscript] for a word that starts as a variable's name.
func isNameWithCommandInSubscript(word string) bool {
	name, _, _ := strings.Cut(word, "[")
	return len(name) < len(word) && plainName(name) && hasCommandInSubscript(word)
}

// appendProducers appends the programs whose output text contains.
func appendProducers(names []string, text string) []string {
	for names = slices.Clip(names); ; {
		_, rest, found := strings.Cut(text, openOutput)
		if !found {
			return slices.Clip(names)
		}
		var label string
		label, text, _ = strings.Cut(rest, closeOutput)
		for name := range strings.SplitSeq(label, "+") {
			names = addName(names, name)
		}
	}
}

// searchedNames is how much of a long list of programs is searched, which keeps building one linear.
const searchedNames = 64

// addName appends name unless it is there.
func addName(names []string, name string) []string {
	if name == "" || slices.Contains(names[:min(len(names), searchedNames)], name) {
		return names
	}
	return append(names, name)
}

func addNames(names, more []string) []string {
	for _, name := range more[:min(len(more), searchedNames)] {
		names = addName(names, name)
	}
	return names
}

// display spells holes the way a script would: ${NAME} and $(program).
func display(text string) string {
	if !hasMarks(text) {
		return text
	}
	var out strings.Builder
	for {
		i := strings.Index(text, markPrefix)
		if i < 0 || i+len(wildcard) > len(text) {
			return out.String() + text
		}
		out.WriteString(text[:i])
		switch mark := text[i : i+len(wildcard)]; mark {
		case openVariable, openNumber:
			out.WriteString("${")
		case closeName:
			out.WriteString("}")
		case openOutput:
			out.WriteString("$(")
		case closeOutput:
			out.WriteString(")")
		case wildcard:
		default:
			out.WriteString(mark)
		}
		text = text[i+len(wildcard):]
	}
}

// markWildcards marks every wildcard of text as active.
func markWildcards(text string) string {
	if !strings.ContainsAny(text, "*?[") {
		return text
	}
	var out strings.Builder
	for i := range len(text) {
		if c := text[i]; (c == '*' || c == '?' || c == '[') && !strings.HasSuffix(text[:i], wildcard) {
			out.WriteString(wildcard)
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// globPattern turns text into a glob in which inactive wildcards are escaped.
func globPattern(text string) string {
	var out strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[\{}`, text[i]) >= 0 && !strings.HasSuffix(text[:i], wildcard) {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return display(out.String())
}

// Quote joins words into shell text that expands to the same words.
func Quote(words ...string) string {
	var out strings.Builder
	for _, word := range words {
		out.WriteString(" '" + strings.ReplaceAll(word, "'", `'\''`) + "'")
	}
	return out.String()
}

// unescape decodes the backslash escapes of $'...', printf and echo -e. Only in
// the last may a zero precede three octal digits.
func unescape(text string, echo bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		i++
		c := text[i]
		if n := strings.IndexByte(`abeEfnrtv\'"?`, c); n >= 0 {
			out = append(out, "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[n])
			continue
		}
		base, width, start := 16, 0, i+1
		switch {
		case c == 'x':
			width = 2
		case c == 'u':
			width = 4
		case c == 'U':
			width = 8
		case c == '0' && echo:
			base, width, start = 8, 4, i
		case c >= '0' && c <= '7':
			base, width, start = 8, 3, i
		}
		code, end := 0, start
		for ; end < min(start+width, len(text)); end++ {
			digit := strings.IndexByte("0123456789abcdef"[:base], text[end]|0x20)
			if digit < 0 || text[end] < '0' {
				break
			}
			code = code*base + digit
		}
		switch {
		case end == start:
			out = append(out, '\\', c)
		case c == 'u' || c == 'U':
			out = append(out, string(rune(code))...)
		default:
			out = append(out, byte(code))
		}
		i = end - 1
	}
	return string(out)
}

// hasWord reports whether word is in a list separated by spaces.
func hasWord(list, word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}
