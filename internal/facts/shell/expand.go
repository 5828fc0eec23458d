package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A quoting is the context in which a word's parts are expanded.
type quoting int

const (
	bare     quoting = iota // split into fields, and wildcards are active
	assigned                // unquoted, but one value
	quoted                  // between double quotes
	document                // in a here-document
	verbatim                // in a here-document with a quoted delimiter
)

// A splitter gathers the fields that words expand to.
type splitter struct {
	fields  []string
	current []byte
	open    bool // there is a current field, even if it is empty
}

func (s *splitter) write(text string) {
	s.current, s.open = append(s.current, text...), true
}

func (s *splitter) end() {
	if s.open {
		s.fields = append(s.fields, string(s.current))
	}
	s.current, s.open = s.current[:0], false
}

// split writes the unquoted result of an expansion, which separators divide.
// It stops once there are more than maxFields.
func (s *splitter) split(text, separators string, maxFields int) {
	text = markWildcards(text)
	afterSpace := false
	for i := 0; i < len(text) && len(s.fields) <= maxFields; i++ {
		switch c := text[i]; {
		case strings.IndexByte(separators, c) < 0:
			s.write(text[i : i+1])
			afterSpace = false
		case c == ' ' || c == '\t' || c == '\n':
			afterSpace = afterSpace || s.open
			s.end()
		default:
			s.open = s.open || !afterSpace
			afterSpace = false
			s.end()
		}
	}
}

// fields expands words as the arguments of a command.
func (a *Analyzer) fields(words []*syntax.Word, sc scope) []string {
	s := splitter{fields: make([]string, 0, len(words))}
	for _, word := range words {
		if text, ok := literalWord(word); ok {
			a.spend(wordWork + len(text))
			s.fields = append(s.fields, text)
			continue
		}
		a.braces(&s, a.splitBraces(word), sc)
	}
	return s.fields
}

// literalWord returns the text of the most common words, in which there is nothing to expand.
func literalWord(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		for i := range len(part.Value) {
			switch part.Value[i] {
			case '\\', '*', '?', '[', '{', '~':
				return part.Value, part.Value == "["
			}
		}
		return part.Value, true
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if lit, ok := part.Parts[0].(*syntax.Lit); ok {
				return lit.Value, !strings.Contains(lit.Value, `\`)
			}
		}
	}
	return "", false
}

// join expands parts to one value.
func (a *Analyzer) join(parts []syntax.WordPart, mode quoting, sc scope) string {
	var s splitter
	a.expand(&s, parts, mode, sc)
	s.end()
	return strings.Join(s.fields, " ")
}

func (a *Analyzer) expand(s *splitter, parts []syntax.WordPart, mode quoting, sc scope) {
	if a.nesting == MaxNesting {
		a.fail(errNesting)
	}
	a.nesting++
	for i, part := range parts {
		if a.err != nil {
			break
		}
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && mode <= assigned {
				text = a.tilde(s, text, parts[1:])
			}
			a.spend(len(text))
			s.literal(text, mode)
		case *syntax.SglQuoted:
			text := part.Value
			if part.Dollar {
				text, _, _ = strings.Cut(unescape(text, false), "\x00")
			}
			a.spend(len(text))
			s.write(text)
		case *syntax.DblQuoted:
			s.open = s.open || len(part.Parts) == 0
			a.expand(s, part.Parts, quoted, sc)
		case *syntax.ParamExp:
			a.parameter(s, part, mode, sc)
		case *syntax.CmdSubst:
			inner := sc
			inner.capture = true
			a.writeExpansion(s, strings.TrimRight(a.subshell(part.Stmts, inner).value(), "\n"), mode)
		case *syntax.ProcSubst:
			s.write(a.processSubstitution(part, sc))
		case *syntax.ArithmExp:
			a.notPlain = true
			a.scanForEffects(part, sc)
			s.write(numberHole("_"))
		case *syntax.ExtGlob:
			// The parser leaves the pattern as text, but the shell expands what is in it.
			if strings.ContainsAny(part.Pattern.Value, "`(") {
				a.unknownCommand(nil, sc)
			}
			s.write(variableHole("_"))
		default:
			s.write(variableHole("_"))
		}
	}
	a.nesting--
}

// writeExpansion writes the value of an expansion.
func (a *Analyzer) writeExpansion(s *splitter, text string, mode quoting) {
	if !a.spend(len(text)) {
		return
	}
	if mode != bare {
		s.write(text)
		return
	}
	separators := a.lookup("IFS").text
	if strings.ContainsFunc(separators, func(r rune) bool { return r > '~' }) {
		s.write(variableHole("IFS"))
		return
	}
	before := len(s.fields)
	s.split(text, separators, before+a.work/wordWork)
	a.spend(wordWork * (len(s.fields) - before))
}

func (s *splitter) literal(text string, mode quoting) {
	if mode == verbatim {
		s.write(text)
		return
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			next := text[i+1]
			if mode <= assigned || next == '$' || next == '`' || next == '\\' || next == '"' && mode == quoted {
				i++
			}
		case mode == bare && (c == '*' || c == '?' || c == '['):
			s.write(wildcard)
		}
		s.write(text[i : i+1])
	}
}

// tilde writes the directory that a leading ~ stands for, and returns the rest of text.
func (a *Analyzer) tilde(s *splitter, text string, following []syntax.WordPart) string {
	if name, value, ok := strings.Cut(text, "=~"); ok && syntax.ValidName(name) { // as in dd of=~/x
		s.write(name + "=")
		text = "~" + value
	}
	if !strings.HasPrefix(text, "~") {
		return text
	}
	user, _, slash := strings.Cut(text[1:], "/")
	if strings.HasPrefix(user, ":") && len(following) == 0 { // as in docker run -v ~:/home
		user = ""
	} else if strings.Contains(user, ":") { // shells differ in where the name ends
		s.write(variableHole("_"))
		return text[1+len(user):]
	}
	if !slash && len(following) > 0 {
		if lit, ok := following[0].(*syntax.Lit); !ok || lit.Value != "" && lit.Value[0] != '/' {
			return text
		}
	}
	switch {
	case user == "":
		a.writeExpansion(s, a.lookup("HOME").text, quoted)
	case user == "+":
		a.writeExpansion(s, a.cwd, quoted)
	case user == "root":
		s.write("/root")
	case plainName(user):
		s.write(variableHole("HOME_OF_" + user))
	default:
		return text
	}
	return text[1+len(user):]
}

// processSubstitution returns the name of a file that holds the commands' output.
func (a *Analyzer) processSubstitution(p *syntax.ProcSubst, sc scope) string {
	defer a.runInBackground(a.position())
	a.descriptors++
	name := "/dev/fd/" + strconv.Itoa(62+a.descriptors)
	if sc.capture = p.Op != syntax.CmdOut; sc.capture {
		a.recordContent(name, a.subshell(p.Stmts, sc), false)
	} else {
		sc.stdin = stream{opaque: true, present: true, producers: sc.stdin.producers}
		a.subshell(p.Stmts, sc)
	}
	return name
}
