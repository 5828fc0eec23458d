package syntax

import (
	"strings"
	"unicode"
)

// chain reads an assignment, or pipelines joined by && and ||.
func (p *parser) chain() Node {
	first := p.pipeline()
	var rest []Operation
	for p.skipBlanks(); p.at("&&") || p.at("||"); p.skipBlanks() {
		operator := p.take() + p.take()
		p.skipLines()
		rest = append(rest, Operation{operator, p.pipeline()})
	}
	if rest == nil {
		return first
	}
	return &Chain{first, rest}
}

func (p *parser) pipeline() Node {
	var first Stage
	if p.atExpression() {
		first.Node = p.expression(withCommas)
		if operator := p.assignmentOperator(); operator != "" {
			p.skipLines()
			return &Assignment{Target: first.Node, Operator: operator, Value: p.statement()}
		}
		for p.redirect(&first) {
			p.skipBlanks()
		}
	} else {
		first = p.command()
	}
	pipeline := &Pipeline{Stages: []Stage{first}}
	for p.acceptPipe() {
		if p.skipLines(); p.atExpression() {
			p.fail("only a command can follow a pipe")
		}
		pipeline.Stages = append(pipeline.Stages, p.command())
	}
	pipeline.Background = !p.at("&&") && p.accept("&")
	return pipeline
}

// acceptPipe consumes a pipe, which may start the next line.
func (p *parser) acceptPipe() bool {
	p.skipBlanks()
	start := p.pos
	if p.skipLines(); !p.at("||") && p.accept("|") {
		return true
	}
	p.backTo(start)
	return false
}

func (p *parser) assignmentOperator() string {
	p.skipBlanks()
	switch r := p.peek(); {
	case p.accept("="):
		return "="
	case p.accept("??="):
		return "??="
	case isDash(r) && p.peekSecond() == '=':
		p.take()
		return "-" + p.take()
	case isOneOf(r, "+*/%") && p.peekSecond() == '=':
		return p.take() + p.take()
	}
	return ""
}

func (p *parser) command() Stage {
	c := &Command{Line: p.currentLine()}
	stage := Stage{Node: c}
	if next := p.peekSecond(); p.at("&") && next != '&' || p.at(".") && (endsWord(next) || isQuote(next) || next == '$') {
		c.Operator = p.take()
		p.skipLines()
		c.Name = p.argument()
	} else {
		c.Name = p.commandName()
	}
	for p.skipBlanks(); !p.atStatementEnd() && !isOneOf(p.peek(), "|&"); p.skipBlanks() {
		if !p.redirect(&stage) {
			c.Args = append(c.Args, p.commandElement())
		}
	}
	return stage
}

// commandName reads a name that no operator precedes. PowerShell expands nothing in it.
func (p *parser) commandName() Node {
	start := p.pos
	if isOneOf(p.peek(), "]>=:") || isDash(p.peek()) || p.peekSecond() == '>' { // to PowerShell, a token of its own
		p.unexpected()
	}
	name, plain := p.word().(*Text)
	if plain {
		return name
	}
	written := p.text[start:p.pos]
	if strings.ContainsFunc(written, isQuote) || strings.ContainsAny(written, "`(") {
		p.fail("the name %q is not understood", written)
	}
	return &Text{written, true}
}

// redirect reads a redirection, if one is next.
func (p *parser) redirect(stage *Stage) bool {
	r := Redirect{Output: isOneOf(p.peek(), ">1*")}
	if isOneOf(p.peek(), "123456*") && p.peekSecond() == '>' {
		p.take()
	}
	if !p.accept(">") {
		return false
	}
	if p.accept("&1") || p.accept("&2") {
		return true
	}
	r.Append = p.accept(">")
	p.skipBlanks()
	r.Target = p.argument()
	stage.Redirects = append(stage.Redirects, r)
	return true
}

func (p *parser) commandElement() Node {
	switch r, next := p.peek(), p.peekSecond(); {
	case isDash(r) && (unicode.IsLetter(next) || next == '_' || next == '?'):
		if parameter := p.parameter(); parameter != nil {
			return parameter
		}
	case r == '@' && isNamePart(next):
		start := p.pos
		p.take()
		if name := p.variableName(); endsWord(p.peek()) {
			return &Splat{name}
		}
		p.backTo(start)
	}
	argument := p.arguments()
	if text, ok := argument.(*Text); ok && text.Bare && text.Value == "--%" {
		return p.verbatim()
	}
	return argument
}

// parameter reads -Name or -Name:value. It returns nil for a word with a quote in it, which is no parameter.
func (p *parser) parameter() Node {
	start := p.pos
	parameter := &Parameter{Dash: p.take()}
	parameter.Name = p.takeWhile(func(r rune) bool { return !endsWord(r) && !isQuote(r) && !isOneOf(r, ".[:") })
	switch {
	case isQuote(p.peek()):
		p.backTo(start)
		return nil
	case p.accept(":"):
		p.skipBlanks()
		parameter.Value = p.arguments()
	case p.at(","): // -Wl,x
		p.backTo(start)
		return nil
	}
	return parameter
}

// verbatim reads what follows --%, which only a pipe, && or the end of the line stops.
func (p *parser) verbatim() Node {
	quoted := false
	return &Verbatim{strings.TrimSpace(p.takeWhile(func(r rune) bool {
		quoted = quoted != isDoubleQuote(r)
		return !isNewline(r) && (quoted || r != '|' && !p.at("&&"))
	}))}
}

// arguments reads one argument, or several joined by commas.
func (p *parser) arguments() Node {
	array := &Array{Items: []Node{p.argument()}, Tight: true}
	for {
		after := p.pos
		if p.skipBlanks(); !p.accept(",") {
			break
		}
		p.skipLines()
		array.Tight = array.Tight && p.pos == after+len(",")
		array.Items = append(array.Items, p.argument())
	}
	if len(array.Items) == 1 {
		return array.Items[0]
	}
	return array
}

// argument reads an expression if one starts here, and else a bare word.
func (p *parser) argument() Node {
	defer p.leave()
	if !p.enter() {
		return nil
	}
	switch r, next := p.peek(), p.peekSecond(); {
	case r == '<':
		p.unexpected()
	case isQuote(r), r == '(', r == '{', r == '$' && next == '(', r == '@' && (next == '(' || next == '{' || isQuote(next)):
		return p.postfix(p.primary(), inArguments)
	case p.atVariable():
		start := p.pos
		if variable := p.primary(); endsWord(p.peek()) || isOneOf(p.peek(), ".[") || p.at("::") {
			return p.postfix(variable, inArguments)
		}
		p.backTo(start)
	}
	return p.word()
}
