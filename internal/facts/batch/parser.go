// Package batch reads the language of Windows' cmd, as a command line or a batch file.
//
// cmd replaces the variables in a statement before it parses that, and runs it before it
// reads the next. So a [Parser] gives one statement at a time, and has each line expanded.
package batch

import (
	"errors"
	"slices"
	"strings"
)

// maxNesting bounds the blocks, conditions and loops inside one another.
const maxNesting = 200

// ErrSyntax means that cmd would reject a statement, or that this package cannot read it.
var ErrSyntax = errors.New("batch: the statement cannot be read")

// A Kind says what a [Node] is.
type Kind uint8

// The kinds.
const (
	Command  Kind = iota // Text is its line, without carets and redirections
	Label                // a place that goto and call can reach
	Sequence             // the Body runs in order, as with & or in parentheses
	And                  // each of the Body runs if the one before succeeded
	Or                   // each of the Body runs if the one before failed
	Pipeline             // each of the Body reads the output of the one before
	If                   // at most one of the Body runs
	For                  // the Body runs for each item of the set in Text
)

// A Node is a statement or a part of one.
type Node struct {
	Kind      Kind
	Text      string
	Header    []string // of a loop: its options, and last its variable
	Body      []*Node
	Redirects []Redirect
	Line      int // from 1
}

// A Redirect connects a descriptor to a file.
type Redirect struct {
	Descriptor byte   // a digit
	Operator   string // "<", ">" or ">>"
	File       string // without quotes
}

// A Parser reads the statements of one text.
type Parser struct {
	unread string
	expand func(line string) string

	rest            string // of the current line, expanded
	line            int
	blocks, nesting int
	failed          bool
}

// NewParser returns a parser that passes each line through expand, when the statement that holds it is asked for.
func NewParser(text string, expand func(line string) string) *Parser {
	return &Parser{unread: strings.TrimPrefix(text, "\ufeff"), expand: expand}
}

// Next returns the next statement, or nil at the end. With [ErrSyntax] it returns as much as it has read.
func (p *Parser) Next() (*Node, error) {
	if !p.nextLine() {
		return nil, nil
	}
	p.failed = false
	n := p.list()
	if p.skip(" \t"); p.failed || p.rest != "" {
		return n, ErrSyntax
	}
	return n, nil
}

func (p *Parser) nextLine() bool {
	if p.rest = ""; p.unread == "" {
		return false
	}
	var line string
	line, p.unread, _ = strings.Cut(p.unread, "\n")
	p.rest = strings.ReplaceAll(p.expand(line), "\r", "")
	p.line++
	return true
}

func (p *Parser) skip(characters string) { p.rest = strings.TrimLeft(p.rest, characters) }

// take consumes a token, unless it is the start of a longer one.
func (p *Parser) take(token, longer string) bool {
	if p.skip(" \t"); !strings.HasPrefix(p.rest, token) || longer != "" && strings.HasPrefix(p.rest, longer) {
		return false
	}
	p.rest = p.rest[len(token):]
	return true
}

// keyword consumes a word in any case, if one of the given characters or the end of the line follows it.
func (p *Parser) keyword(word, followers string) bool {
	p.skip(separators)
	n := len(word)
	if len(p.rest) < n || !strings.EqualFold(p.rest[:n], word) || len(p.rest) > n && !strings.Contains(separators+followers, p.rest[n:n+1]) {
		return false
	}
	p.rest = p.rest[n:]
	return true
}

// operators are listed from the one that binds least.
var operators = [...]struct {
	kind          Kind
	token, longer string
}{{Sequence, "&", "&&"}, {Or, "||", ""}, {And, "&&", ""}, {Pipeline, "|", "||"}}

func (p *Parser) list() *Node {
	if p.nesting == maxNesting {
		p.failed, p.rest = true, ""
		return &Node{Kind: Sequence}
	}
	p.nesting++
	defer func() { p.nesting-- }()
	return p.chain(0)
}

func (p *Parser) chain(level int) *Node {
	if level == len(operators) {
		return p.unit()
	}
	operator := operators[level]
	body := []*Node{p.chain(level + 1)}
	for p.take(operator.token, operator.longer) {
		body = append(body, p.chain(level+1))
	}
	if len(body) == 1 {
		return body[0]
	}
	return &Node{Kind: operator.kind, Body: body, Line: body[0].Line}
}

func (p *Parser) unit() *Node {
	n := &Node{Kind: Sequence, Line: p.line}
	for p.skip(separators + "@"); p.redirect(n); {
		p.skip(separators + "@")
	}
	switch {
	case p.take("(", ""):
		p.block(n)
	case strings.HasPrefix(p.rest, "::"), p.keyword("rem", ""), p.blocks == 0 && strings.HasPrefix(p.rest, ")"):
		p.rest = ""
	case strings.HasPrefix(p.rest, ":"):
		n.Kind, p.rest = Label, ""
	case p.keyword("if", "/"):
		p.condition(n)
	case p.keyword("for", "/"):
		p.loop(n)
	default:
		p.command(n)
	}
	return n
}

// block reads up to the closing parenthesis, and the redirections after that.
func (p *Parser) block(n *Node) {
	for p.blocks++; !p.take(")", ""); {
		if len(n.Body) > 0 && (p.rest != "" || !p.nextLine()) {
			p.failed = true
			break
		}
		n.Body = append(n.Body, p.list())
	}
	p.blocks--
	for p.skip(" \t"); p.redirect(n); {
		p.skip(" \t")
	}
}

func (p *Parser) condition(n *Node) {
	n.Kind = If
	p.keyword("/i", "")
	p.keyword("not", "")
	if !slices.ContainsFunc([]string{"exist", "defined", "errorlevel", "cmdextversion"}, func(test string) bool { return p.keyword(test, "") }) {
		p.word()
		if !p.take("==", "") && !slices.Contains([]string{"equ", "neq", "lss", "leq", "gtr", "geq"}, strings.ToLower(p.word())) {
			p.failed = true
		}
	}
	p.word()
	n.Body = []*Node{p.list()}
	if p.keyword("else", "(") {
		n.Body = append(n.Body, p.list())
	}
}

func (p *Parser) loop(n *Node) {
	n.Kind = For
	for !p.keyword("in", "(") && !p.failed {
		word := p.word()
		n.Header, p.failed = append(n.Header, word), word == ""
	}
	if p.failed = p.failed || len(n.Header) == 0 || !p.take("(", ""); p.failed {
		n.Kind = Sequence
		return
	}
	var set strings.Builder
	for p.copyUntil(&set, ")"); p.rest == "" && p.nextLine(); p.copyUntil(&set, ")") {
		set.WriteByte(' ')
	}
	p.failed = !p.take(")", "") || !p.keyword("do", "(@")
	n.Text, n.Body = strings.TrimSpace(set.String()), []*Node{p.list()}
}
