package syntax

// A position says where an operand stands. Among a command's arguments, fewer things extend it.
type position bool

const (
	inExpression position = false
	inArguments  position = true
)

func (p *parser) primary() Node {
	switch r := p.peek(); {
	case isQuote(r):
		var t template
		p.quoted(&t)
		return t.node(false)
	case r == '@' && isQuote(p.peekSecond()):
		return p.hereString()
	case r == '{':
		return p.scriptBlock()
	case r == '(':
		return &Group{Body: []Statement{p.numbered(p.condition)}}
	case p.accept("$("), p.accept("@("):
		group := &Group{Body: p.statements(), Array: r == '@'}
		p.expect(")")
		return group
	case p.accept("@{"):
		return p.table()
	case p.atVariable():
		p.take()
		return &Variable{p.variableName()}
	}
	length := p.numberLength()
	if length == 0 {
		p.unexpected()
		return nil
	}
	p.pos += length
	return &Number{p.text[p.pos-length : p.pos]}
}

func (p *parser) table() Node {
	t := &Table{}
	for p.skipSeparators(); p.err == nil && !p.accept("}"); p.skipSeparators() {
		if isNamePart(p.peek()) && p.numberLength() == 0 {
			t.Keys = append(t.Keys, &Text{Value: p.takeWhile(func(r rune) bool { return isNamePart(r) || r == '-' || r == '.' })})
		} else {
			t.Keys = append(t.Keys, p.nestedUnary())
		}
		p.expect("=")
		p.skipLines()
		t.Values = append(t.Values, p.statement())
	}
	return t
}

// postfix reads the members, calls and subscripts that follow an operand without a blank.
func (p *parser) postfix(node Node, where position) Node {
	defer func(left int) { p.nestingLeft = left }(p.nestingLeft)
	for {
		if p.at("?.") || p.at("?[") {
			p.take()
		}
		switch next := p.peekSecond(); {
		case p.accept("::"):
			node = p.member(&Member{Of: node, Static: true})
		case p.at(".") && next != '.' && (where == inExpression || isNamePart(next) || isQuote(next) || next == '$' || next == '('):
			p.take()
			node = p.member(&Member{Of: node})
		case p.accept("["):
			p.skipLines()
			node = &Index{node, p.expression(withCommas)}
			p.expect("]")
		case where == inArguments:
			return node
		default:
			p.skipBlanks()
			if operator, after := p.peekOperator(); operator == "++" || operator == "--" {
				p.pos, node = after, &Unary{operator, node}
			}
			return node
		}
		p.enter()
	}
}

func (p *parser) member(m *Member) Node {
	p.skipLines()
	if name := p.takeWhile(isNamePart); name != "" {
		m.Name = &Text{Value: name}
	} else {
		m.Name = p.primary()
	}
	switch {
	case p.at("{"): // list.Where{ }
		m.Call, m.Args = true, []Node{p.scriptBlock()}
	case p.accept("("):
		m.Call = true
		for p.skipLines(); p.err == nil && !p.accept(")"); p.skipLines() {
			if len(m.Args) > 0 {
				p.expect(",")
				p.skipLines()
			}
			m.Args = append(m.Args, p.expression(withoutCommas))
		}
	}
	return m
}

func (p *parser) atVariable() bool {
	next := p.peekSecond()
	return p.at("$") && (isNamePart(next) || isOneOf(next, "{?$^:"))
}

// variableName reads what follows a dollar sign.
func (p *parser) variableName() string {
	if isOneOf(p.peek(), "$^?") {
		return p.take()
	}
	if !p.accept("{") {
		return p.takeWhile(func(r rune) bool { return isNamePart(r) || r == '?' || r == ':' && !p.at("::") })
	}
	var name template
	for !p.accept("}") {
		switch {
		case p.atEnd():
			p.unexpected()
			return ""
		case p.accept("`"):
			p.escape(&name)
		default:
			name.text.WriteString(p.take())
		}
	}
	return name.text.String()
}
