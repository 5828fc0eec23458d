package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/batch"
)

// unknownParameters, as the last of a batch file's parameters, stands for any number of them.
const unknownParameters = openVariable + "_" + closeName

// expandPercents replaces %NAME% in a line, and in a batch file its parameters and %%.
func (s *cmdSession) expandPercents(line string) string {
	return s.replaceAfter(line, "%", func(rest string) (string, int) {
		if s.parameters == nil || rest == "" {
			return s.enclosedVariable(rest, "%")
		}
		if rest[0] == '%' {
			return "%", 1
		}
		if rest[0] == '*' {
			return strings.TrimSpace(batch.Join(s.parameters[1:])), 1
		}
		if modifiers, digit, ok := cutModifiers(rest, func(c byte) bool { return c-'0' < 10 }); ok {
			return s.modified(s.parameter(int(digit-'0')), modifiers), len(modifiers) + 1
		}
		if text, length := s.enclosedVariable(rest, "%"); length > 0 {
			return text, length
		}
		// In a file, cmd drops a lone percent sign, and a pair with all that lies between.
		if name, _, paired := strings.Cut(rest, "%"); paired {
			return variableHole(name), len(name) + 1
		}
		return "", 0
	})
}

// expandLate replaces what cmd does only when it runs a command: the variables of loops, and !NAME!.
func (s *cmdSession) expandLate(text string) string {
	if len(s.loopVariables) > 0 {
		text = s.replaceAfter(text, "%", func(rest string) (string, int) {
			modifiers, name, ok := cutModifiers(rest, func(c byte) bool { return s.loopVariables[c] != "" })
			if !ok {
				return "%", 0
			}
			return s.modified(s.loopVariables[name], modifiers), len(modifiers) + 1
		})
	}
	if s.delaysExpansion {
		text = s.replaceAfter(text, "!", func(rest string) (string, int) { return s.enclosedVariable(rest, "!") })
	}
	return text
}

// replaceAfter replaces each sign in text. From what follows one, replace tells its replacement and how much more that covers.
func (s *cmdSession) replaceAfter(text, sign string, replace func(rest string) (string, int)) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, sign)
		if !found {
			return out.String() + text
		}
		value, length := replace(rest)
		if !s.spendOnTokens(value) {
			return ""
		}
		out.WriteString(before + value)
		text = rest[length:]
	}
}

// enclosedVariable reads NAME and the closing sign. If those are not next, the opening sign stands for itself.
func (s *cmdSession) enclosedVariable(rest, sign string) (text string, length int) {
	inside, _, closed := strings.Cut(rest, sign)
	name, _, edited := strings.Cut(inside, ":") // as in %NAME:~0,3% and %NAME:old=new%
	switch {
	case !closed || name == "" || !plainName(strings.TrimSuffix(strings.ToLower(name), "(x86)")) && s.exportNamed(name) == "" && !hasHole(name):
		return sign, 0
	case edited:
		return variableHole(name), len(inside) + 1
	}
	return s.variable(name), len(inside) + 1
}

// exportNamed returns the spelling with which a variable was set, since Windows ignores the case of names.
func (s *cmdSession) exportNamed(name string) string {
	s.spend(len(s.exports))
	if i := slices.IndexFunc(s.exports, func(export string) bool { return strings.EqualFold(export, name) && s.vars[export].exported }); i >= 0 {
		return s.exports[i]
	}
	return ""
}

func (s *cmdSession) variable(name string) string {
	if export := s.exportNamed(name); export != "" {
		return s.lookup(export).text
	}
	switch text := s.env.Variable(name); {
	case len(s.exports) > maxExports: // it may be among those that are not listed
	case text != "":
		return text
	case strings.EqualFold(name, "CD"):
		return s.cwd
	case strings.EqualFold(name, "RANDOM"), strings.EqualFold(name, "ERRORLEVEL"):
		return numberHole(name)
	}
	return variableHole(name)
}

func (s *cmdSession) parameter(i int) string {
	switch {
	case i < len(s.parameters):
		return strings.TrimSpace(batch.Join(s.parameters[i : i+1]))
	case s.parameters[len(s.parameters)-1] == unknownParameters:
		return unknownParameters
	}
	return ""
}

// cutModifiers reads the name of a parameter or of a loop's variable, which may follow modifiers as in ~dp0.
func cutModifiers(text string, isName func(byte) bool) (modifiers string, name byte, ok bool) {
	end := 0
	if strings.HasPrefix(text, "~") {
		end = len(text) - len(strings.TrimLeft(text[1:], "fdpnxsatzFDPNXSATZ"))
	}
	for end = min(end, len(text)-1); end >= 0; end-- {
		if isName(text[end]) {
			return text[:end], text[end], true
		}
	}
	return "", 0, false
}

// modified applies the modifiers that give a whole path or its directory. What any other gives is unknown.
func (s *cmdSession) modified(value, modifiers string) string {
	if modifiers == "" {
		return value
	}
	switch value = batch.Unquote(value); strings.ToLower(modifiers) {
	case "~":
		return value
	case "~f":
		return s.absolute(value)
	case "~dp":
		if !hasHole(value) {
			abs := s.absolute(value)
			return abs[:strings.LastIndexByte(abs, '/')+1]
		}
	}
	return variableHole("_")
}
