package syntax

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ErrNesting is the error for text that is nested too deeply.
var ErrNesting = errors.New("nested too deeply")

// Parse reads a script in which at most maxNesting constructs are inside one another.
// With an error, it returns the statements that come before the fault.
func Parse(text string, maxNesting int) (*Block, error) {
	p := parser{text: text, line: 1, nestingLeft: maxNesting}
	p.accept("\ufeff")
	script := p.blockContents()
	if script.Source = text; !p.atEnd() {
		p.unexpected()
	}
	return script, p.err
}

// A parser has no separate scanner, since what makes a token depends on where it stands.
// After a fault it is at the end of the text, which ends every loop.
type parser struct {
	text string
	pos  int
	err  error

	line, lineAt int // the line at an offset that is not after pos
	nestingLeft  int
}

// end is what peek returns at the end of the text.
const end rune = -1

func (p *parser) fail(format string, args ...any) {
	p.failWith(fmt.Errorf("line %d: %s", p.currentLine(), fmt.Sprintf(format, args...)))
}

func (p *parser) failWith(err error) {
	if p.err == nil {
		p.err = err
	}
	p.pos = len(p.text)
}

func (p *parser) unexpected() {
	if p.atEnd() {
		p.fail("the text ends too early")
	} else {
		p.fail("unexpected %q", p.peek())
	}
}

// enter counts a level of nesting, which leave gives back.
func (p *parser) enter() bool {
	if p.nestingLeft--; p.nestingLeft < 0 {
		p.failWith(ErrNesting)
	}
	return p.err == nil
}

func (p *parser) leave() { p.nestingLeft++ }

func (p *parser) currentLine() int {
	if p.pos > p.lineAt {
		p.line, p.lineAt = p.line+strings.Count(p.text[p.lineAt:p.pos], "\n"), p.pos
	}
	return p.line
}

// backTo undoes a look ahead.
func (p *parser) backTo(pos int) {
	if p.err == nil {
		p.pos = pos
	}
}

func (p *parser) atEnd() bool { return p.pos == len(p.text) }

func (p *parser) rest() string { return p.text[p.pos:] }

func firstRune(text string) (r rune, size int) {
	if text == "" {
		return end, 0
	}
	return utf8.DecodeRuneInString(text)
}

func (p *parser) peek() rune {
	r, _ := firstRune(p.rest())
	return r
}

// peekSecond returns the character after the next.
func (p *parser) peekSecond() rune {
	_, size := firstRune(p.rest())
	r, _ := firstRune(p.text[p.pos+size:])
	return r
}

// take consumes one character, and returns it as it is written.
func (p *parser) take() string {
	_, size := firstRune(p.rest())
	p.pos += size
	return p.text[p.pos-size : p.pos]
}

func (p *parser) takeWhile(test func(rune) bool) string {
	start := p.pos
	for !p.atEnd() && test(p.peek()) {
		p.take()
	}
	return p.text[start:p.pos]
}

func (p *parser) at(prefix string) bool { return strings.HasPrefix(p.rest(), prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.at(prefix)
	if found {
		p.pos += len(prefix)
	}
	return found
}

// expect consumes a token, which may be on a later line.
func (p *parser) expect(token string) {
	if p.skipLines(); !p.accept(token) {
		p.unexpected()
	}
}

// skipBlanks skips to the next token of the line, past comments and continuations.
func (p *parser) skipBlanks() {
	for {
		switch r := p.peek(); {
		case isBlank(r):
			p.take()
		case r == '`' && (isBlank(p.peekSecond()) || isNewline(p.peekSecond())):
			if p.take(); !p.accept("\r\n") {
				p.take()
			}
		case r == '#':
			p.takeWhile(func(r rune) bool { return !isNewline(r) })
		case p.accept("<#"):
			length := strings.Index(p.rest(), "#>")
			if length < 0 {
				p.fail("a comment is not closed")
				return
			}
			p.pos += length + len("#>")
		default:
			return
		}
	}
}

func (p *parser) skipLines() {
	for p.skipBlanks(); isNewline(p.peek()); p.skipBlanks() {
		p.take()
	}
}

func (p *parser) skipSeparators() {
	for p.skipLines(); p.accept(";"); {
		p.skipLines()
	}
}

// peekKeyword returns the next token in lower case if it is all letters, or else "".
func (p *parser) peekKeyword() string {
	start := p.pos
	word := p.takeWhile(func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' })
	whole := endsWord(p.peek())
	if p.pos = start; !whole {
		return ""
	}
	return strings.ToLower(word)
}

// acceptKeyword consumes a keyword, which may be on a later line.
func (p *parser) acceptKeyword(keyword string) bool {
	start := p.pos
	if p.skipLines(); p.peekKeyword() != keyword {
		p.backTo(start)
		return false
	}
	p.pos += len(keyword)
	return true
}

func isNewline(r rune) bool { return r == '\n' || r == '\r' }

func isBlank(r rune) bool {
	return r == ' ' || r == '\t' || r == '\f' || r == '\v' || r == '\u0085' || r > unicode.MaxASCII && unicode.Is(unicode.Z, r)
}

// Text from a word processor works as typed: PowerShell takes its dashes and quotes for the plain ones.

func isDash(r rune) bool { return r == '-' || r >= '\u2013' && r <= '\u2015' }

func isSingleQuote(r rune) bool { return r == '\'' || r >= '\u2018' && r <= '\u201b' }

func isDoubleQuote(r rune) bool { return r == '"' || r >= '\u201c' && r <= '\u201e' }

func isQuote(r rune) bool { return isSingleQuote(r) || isDoubleQuote(r) }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isOneOf(r rune, set string) bool { return r != end && strings.ContainsRune(set, r) }

// endsWord reports whether a bare word cannot go on with r.
func endsWord(r rune) bool { return r == end || isBlank(r) || isOneOf(r, "\r\n&(),;{|}") }
