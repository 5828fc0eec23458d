package syntax

import (
	"strconv"
	"strings"
)

// A template collects the parts of a string or a word.
type template struct {
	parts []Node
	text  strings.Builder // since the last part
}

func (t *template) add(part Node) {
	t.flush()
	t.parts = append(t.parts, part)
}

func (t *template) flush() {
	if t.text.Len() > 0 {
		t.parts = append(t.parts, &Text{Value: t.text.String()})
		t.text.Reset()
	}
}

func (t *template) node(bare bool) Node {
	if t.parts == nil {
		return &Text{t.text.String(), bare}
	}
	t.flush()
	return &Template{t.parts, bare}
}

// word reads a bare word, which may have quotes, variables and subexpressions in it.
func (p *parser) word() Node {
	if endsWord(p.peek()) || p.at("<") {
		p.unexpected()
	}
	var t template
	bare := true
	for !endsWord(p.peek()) {
		if isQuote(p.peek()) {
			bare = false
			p.quoted(&t)
		} else {
			p.expandable(&t, false)
		}
	}
	return t.node(bare)
}

// quoted reads a string in either kind of quotes. A doubled quote stands for itself.
func (p *parser) quoted(t *template) {
	closes, expands := isSingleQuote, isDoubleQuote(p.peek())
	if expands {
		closes = isDoubleQuote
	}
	for p.take(); !p.atEnd(); {
		switch {
		case closes(p.peek()):
			if p.take(); !closes(p.peek()) {
				return
			}
			t.text.WriteString(p.take())
		case expands:
			p.expandable(t, false)
		default:
			t.text.WriteString(p.take())
		}
	}
	p.fail("a string is not closed")
}

func (p *parser) hereString() Node {
	p.take()
	closes, expands := isSingleQuote, isDoubleQuote(p.peek())
	if expands {
		closes = isDoubleQuote
	}
	p.take()
	if p.takeWhile(isBlank); !isNewline(p.peek()) {
		p.fail("a here-string must start on a new line")
	}
	var t template
	for first := true; !p.atEnd(); first = false {
		switch {
		case isNewline(p.peek()):
			newline := "\r\n"
			if !p.accept(newline) {
				newline = p.take()
			}
			if closes(p.peek()) && p.peekSecond() == '@' {
				p.take()
				p.take()
				return t.node(false)
			}
			if !first {
				t.text.WriteString(newline)
			}
		case expands:
			p.expandable(&t, true)
		default:
			t.text.WriteString(p.take())
		}
	}
	p.fail("a here-string is not closed")
	return nil
}

// expandable reads one character, escape, variable or subexpression.
func (p *parser) expandable(t *template, inHereString bool) {
	switch {
	case p.accept("`"):
		p.escape(t)
	case p.at("$("):
		t.add(p.embedded(inHereString))
	case p.atVariable():
		p.take()
		t.add(&Variable{p.variableName()})
	default:
		t.text.WriteString(p.take())
	}
}

// escape reads what follows a backtick.
func (p *parser) escape(t *template) {
	if p.accept("u{") {
		code, err := strconv.ParseUint(p.takeWhile(isNamePart), 16, 21)
		if err != nil || !p.accept("}") {
			p.fail("bad Unicode escape")
		}
		t.text.WriteRune(rune(code))
	} else if i := strings.IndexRune("0abefnrtv", p.peek()); i >= 0 {
		p.take()
		t.text.WriteByte("\x00\a\b\x1b\f\n\r\t\v"[i])
	} else {
		t.text.WriteString(p.take())
	}
}

// embeddedNesting is how many levels a subexpression in a string counts for, since its text is read once more.
const embeddedNesting = 16

// embedded reads $( ) inside a string. As PowerShell does, it finds the end by counting
// parentheses, whether quoted or not, and undoes the string's own escaping of double quotes.
func (p *parser) embedded(inHereString bool) Node {
	inner := parser{line: p.currentLine(), nestingLeft: p.nestingLeft - embeddedNesting}
	var text strings.Builder
	text.WriteString(p.take() + p.take())
	for depth := 1; depth > 0 && !p.atEnd(); text.WriteString(p.take()) {
		switch r := p.peek(); {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case (r == '`' || isDoubleQuote(r)) && !inHereString && isDoubleQuote(p.peekSecond()):
			p.take()
		}
	}
	inner.text = text.String()
	inner.enter()
	group := inner.primary()
	if !inner.atEnd() {
		inner.unexpected()
	}
	if inner.err != nil {
		p.failWith(inner.err)
	}
	return group
}
