package taskfile

import (
	"strconv"
	"strings"
)

// An expr is a just expression.
type expr struct {
	kind exprKind
	text string // the literal, name, command or operator
	args []*expr
	at   position
}

type exprKind int

const (
	literalExpr  exprKind = iota
	nameExpr              // a variable
	backtickExpr          // a command
	callExpr              // a function or an operator
)

// A scanner reads one justfile. After a fault it is at the end of the text.
type scanner struct {
	*run
	rest   string
	pos    position
	parens int // inside brackets, a line end is only space
}

func (s *scanner) take(n int) string {
	text := s.rest[:n]
	s.rest, s.pos.line = s.rest[n:], s.pos.line+strings.Count(text, "\n")
	return text
}

// fail gives up on the file. A newer just may well understand the rest.
func (s *scanner) fail() {
	s.at = s.pos
	s.unknown()
	s.rest = ""
}

func (s *scanner) lineLength() int {
	if i := strings.IndexByte(s.rest, '\n'); i >= 0 {
		return i
	}
	return len(s.rest)
}

func (s *scanner) skipSpace() {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == ' ' || c == '\t' || c == '\n' && s.parens > 0:
			s.take(1)
		case c == '#':
			s.take(s.lineLength())
		case strings.HasPrefix(s.rest, "\\\n"):
			s.take(2)
		default:
			return
		}
	}
}

func (s *scanner) sees(token string) bool {
	s.skipSpace()
	return strings.HasPrefix(s.rest, token)
}

func (s *scanner) accept(token string) bool {
	found := s.sees(token)
	if found {
		s.take(len(token))
	}
	return found
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.fail()
	}
}

func (s *scanner) atLineEnd() bool { return s.sees("\n") || s.rest == "" }

var (
	justName    = lazyRegexp(`^[A-Za-z_][\w-]*`)
	stringStart = lazyRegexp("^([xf]?)('''|\"\"\"|```|['\"`])")
	escape      = lazyRegexp(`(?s)\\(u\{[0-9a-fA-F]+\}|.)`)
)

func (s *scanner) name() string {
	s.skipSpace()
	name := s.take(len(justName().FindString(s.rest)))
	if name == "" {
		s.fail()
	}
	return name
}

// list reads expressions up to a closing bracket. Commas are optional.
func (s *scanner) list(closing string) (items []*expr) {
	s.parens++
	for !s.sees(closing) && s.rest != "" {
		items = append(items, s.expression())
		if s.accept("=") { // the value of an attribute's keyword
			s.expression()
		}
		s.accept(",")
	}
	s.parens--
	s.expect(closing)
	return items
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"||"}, {"&&"}, {"==", "!=", "=~", "!~"}, {"+", "/"}}

func (s *scanner) expression() *expr { return s.binary(0) }

func (s *scanner) binary(level int) *expr {
	if level == len(precedence) {
		return s.value()
	}
	left := s.binary(level + 1)
	for _, op := range precedence[level] {
		if s.accept(op) && s.enter(0) {
			defer s.leave()
			return &expr{kind: callExpr, text: op, args: []*expr{left, s.binary(level)}, at: s.pos}
		}
	}
	return left
}

func (s *scanner) value() *expr {
	s.skipSpace()
	e := &expr{at: s.pos}
	if !s.enter(4 * callCost) {
		s.rest = ""
		return e
	}
	defer s.leave()
	if start := stringStart().FindStringSubmatch(s.rest[:min(4, len(s.rest))]); start != nil {
		s.take(len(start[0]))
		return s.quoted(e, start[1], start[2])
	}
	switch {
	case s.accept("("):
		e.kind, e.text, e.args = callExpr, "+", s.list(")")
	case s.accept("/"):
		e.kind, e.text, e.args = callExpr, "/", []*expr{{}, s.binary(len(precedence) - 1)}
	default:
		e.kind, e.text = nameExpr, s.name()
		if e.text == "if" {
			s.parens++
			e.kind, e.args = callExpr, []*expr{s.expression(), s.braced()}
			s.expect("else")
			s.parens--
			if s.sees("if") {
				e.args = append(e.args, s.value())
			} else {
				e.args = append(e.args, s.braced())
			}
		} else if strings.HasPrefix(s.rest, "(") {
			s.take(1)
			e.kind, e.args = callExpr, s.list(")")
		}
	}
	return e
}

func (s *scanner) braced() *expr {
	s.expect("{")
	return &expr{kind: callExpr, text: "+", args: s.list("}")}
}

// quoted reads the rest of a string or a backtick.
func (s *scanner) quoted(e *expr, prefix, quote string) *expr {
	end := 0
	for ; end < len(s.rest) && !strings.HasPrefix(s.rest[end:], quote); end++ {
		if s.rest[end] == '\\' && quote[0] == '"' {
			end++
		}
	}
	if end >= len(s.rest) {
		s.fail()
		return e
	}
	e.text = s.take(end)
	if s.take(len(quote)); len(quote) == 3 {
		e.text = unindent(e.text)
	}
	if quote[0] == '"' {
		e.text = s.literal(escape().ReplaceAllStringFunc(e.text, unescape))
	}
	switch {
	case quote[0] == '`':
		e.kind = backtickExpr
	case prefix == "x":
		return &expr{kind: callExpr, text: "x'", args: []*expr{e}, at: e.at}
	case prefix == "f":
		inner := &scanner{run: s.run, rest: e.text, pos: e.at}
		return inner.template(true)
	}
	return e
}

func unescape(sequence string) string {
	if n, err := strconv.ParseInt(strings.Trim(sequence[2:], "{}"), 16, 32); err == nil {
		return string(rune(n))
	}
	if text, ok := map[byte]string{'n': "\n", 'r': "\r", 't': "\t", '\n': ""}[sequence[1]]; ok {
		return text
	}
	return sequence[1:]
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func unindent(text string) string {
	lines := strings.Split(text, "\n")
	common := len(text)
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			common = min(common, len(indentOf(line)))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(common, len(line)):]
	}
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
}

// template reads text with {{ }} in it, to the end of the line or of everything.
// The first and last of the resulting parts are literals.
func (s *scanner) template(whole bool) *expr {
	e := &expr{kind: callExpr, text: "+", at: s.pos}
	for {
		n := 0
		for n < len(s.rest) && (whole || s.rest[n] != '\n') && !strings.HasPrefix(s.rest[n:], "{{") {
			n++
		}
		e.args = append(e.args, &expr{text: s.take(n)})
		switch {
		case strings.HasPrefix(s.rest, "{{{{"):
			e.args = append(e.args, &expr{text: s.take(4)[:2]})
		case strings.HasPrefix(s.rest, "{{"):
			s.take(2)
			e.args = append(e.args, s.list("}}")...)
		default:
			return e
		}
	}
}
