package syntax

import (
	"slices"
	"strings"
)

// statements reads up to a closing bracket or the end.
func (p *parser) statements() (list []Statement) {
	for p.skipSeparators(); !p.atEnd() && !isOneOf(p.peek(), ")}"); p.skipSeparators() {
		if s := p.numbered(p.statement); p.err == nil {
			list = append(list, s)
		}
	}
	return list
}

func (p *parser) numbered(read func() Node) Statement {
	p.skipLines()
	line := p.currentLine()
	return Statement{line, read()}
}

// body reads statements in braces.
func (p *parser) body() []Statement {
	p.expect("{")
	list := p.statements()
	p.expect("}")
	return list
}

// condition reads a pipeline in parentheses.
func (p *parser) condition() Node {
	p.expect("(")
	p.skipLines()
	test := p.chain()
	p.expect(")")
	return test
}

func (p *parser) statement() Node {
	defer p.leave()
	if !p.enter() {
		return nil
	}
	if p.at(":") && isNamePart(p.peekSecond()) { // a loop's label
		p.take()
		p.takeWhile(isNamePart)
		if p.skipLines(); !slices.Contains([]string{"for", "foreach", "while", "do", "switch"}, p.peekKeyword()) {
			p.fail("a label must have a loop")
		}
	}
	start, keyword := p.pos, p.peekKeyword()
	p.pos += len(keyword)
	switch keyword {
	case "if":
		return p.ifStatement()
	case "switch":
		return p.switchStatement()
	case "foreach":
		return p.forEach()
	case "for":
		return p.forLoop()
	case "while":
		return &Loop{Body: append([]Statement{p.numbered(p.condition)}, p.body()...)}
	case "do":
		body := p.body()
		if !p.acceptKeyword("while") && !p.acceptKeyword("until") {
			p.fail("do lacks its while or until")
		}
		return &Loop{Body: append(body, p.numbered(p.condition))}
	case "try":
		return p.try()
	case "trap":
		return &Try{Handlers: [][]Statement{p.handler()}}
	case "function", "filter":
		return p.function(keyword == "filter")
	case "return", "exit", "throw", "break", "continue":
		return p.jump(keyword)
	case "using":
		return p.using()
	case "class", "enum", "data", "workflow", "configuration", "else", "elseif", "catch", "finally", "until":
		p.fail("%s is not understood here", keyword)
		return nil
	}
	p.pos = start
	chain := p.chain()
	if p.skipBlanks(); !p.atStatementEnd() && !endsInBraceOrAmpersand(chain) {
		p.unexpected()
	}
	return chain
}

func (p *parser) atStatementEnd() bool { return p.atEnd() || isOneOf(p.peek(), "\r\n;)}") }

// endsInBraceOrAmpersand reports whether another statement may follow on the same line.
func endsInBraceOrAmpersand(node Node) bool {
	switch node := node.(type) {
	case *Pipeline:
		return node.Background
	case *Chain:
		return endsInBraceOrAmpersand(node.Rest[len(node.Rest)-1].Operand)
	}
	_, assigns := node.(*Assignment) // its value is a statement, which has checked its own end
	return assigns
}

func (p *parser) ifStatement() Node {
	clauses := []Clause{{p.condition(), p.body()}}
	for p.acceptKeyword("elseif") {
		clauses = append(clauses, Clause{p.condition(), p.body()})
	}
	if p.acceptKeyword("else") {
		clauses = append(clauses, Clause{Body: p.body()})
	}
	return &If{clauses}
}

func (p *parser) switchStatement() Node {
	s := &Switch{Exact: true}
	for p.skipLines(); isDash(p.peek()); p.skipLines() {
		p.take()
		option := strings.ToLower(p.takeWhile(isNamePart))
		if s.Exact = false; strings.HasPrefix(option, "f") {
			p.skipLines()
			s.File, s.Subject = true, p.argument()
		}
	}
	if !s.File {
		s.Subject = p.condition()
	}
	p.expect("{")
	for p.skipSeparators(); p.err == nil && !p.accept("}"); p.skipSeparators() {
		var test Node
		if !p.acceptKeyword("default") {
			test = p.argument()
		}
		s.Clauses = append(s.Clauses, Clause{test, p.body()})
	}
	return s
}

func (p *parser) forEach() Node {
	p.expect("(")
	p.expect("$")
	loop := &ForEach{Variable: p.variableName()}
	if p.skipLines(); !strings.EqualFold(p.takeWhile(isNamePart), "in") {
		p.fail("foreach lacks its in")
	}
	p.skipLines()
	loop.In = p.chain()
	p.expect(")")
	loop.Body = p.body()
	return loop
}

func (p *parser) forLoop() Node {
	var parts [3]Statement // start, condition and step
	p.expect("(")
	for i := range parts {
		if p.skipLines(); !isOneOf(p.peek(), ";)") {
			parts[i] = p.numbered(p.chain)
		}
		p.skipLines()
		p.accept(";")
	}
	p.expect(")")
	return &Loop{Start: parts[0].Node, Body: slices.Concat(parts[1:2], p.body(), parts[2:])}
}

func (p *parser) try() Node {
	t := &Try{Body: p.body()}
	for p.acceptKeyword("catch") {
		t.Handlers = append(t.Handlers, p.handler())
	}
	if p.acceptKeyword("finally") {
		t.Finally = p.body()
	}
	return t
}

// handler reads what follows catch or trap.
func (p *parser) handler() []Statement {
	for p.skipLines(); p.at("["); p.skipLines() {
		p.typeLiteral()
		p.skipLines()
		p.accept(",")
	}
	return p.body()
}

func (p *parser) jump(keyword string) Node {
	j := &Jump{Keyword: keyword}
	switch p.skipBlanks(); {
	case p.atStatementEnd():
	case keyword == "break" || keyword == "continue":
		if p.takeWhile(isNamePart) == "" { // the label is computed
			j.Value = p.nestedUnary()
		}
	default:
		j.Value = p.chain()
	}
	return j
}

func (p *parser) using() Node {
	p.skipBlanks()
	kind := strings.ToLower(p.takeWhile(isNamePart))
	p.skipBlanks()
	name, ok := p.argument().(*Text)
	if !ok {
		p.fail("using needs a name")
		return nil
	}
	return &Using{kind, name.Value}
}
