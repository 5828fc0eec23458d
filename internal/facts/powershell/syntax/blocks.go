package syntax

import "slices"

func (p *parser) function(filter bool) Node {
	p.skipLines()
	name, ok := p.word().(*Text)
	if !ok {
		p.fail("a function needs a name")
		return nil
	}
	var params []Param
	if p.skipLines(); p.at("(") {
		params = p.params()
	}
	body := p.scriptBlock()
	body.Params, body.Process = append(params, body.Params...), body.Process || filter
	return &Function{name.Value, body}
}

func (p *parser) scriptBlock() *Block {
	p.expect("{")
	start := p.pos
	block := p.blockContents()
	block.Source = p.text[start:p.pos]
	p.expect("}")
	return block
}

func (p *parser) blockContents() *Block {
	block := &Block{}
	for p.skipSeparators(); p.peekKeyword() == "using"; p.skipSeparators() {
		block.Body = append(block.Body, p.numbered(p.statement))
	}
	for p.atAttribute() {
		block.Body = append(block.Body, p.numbered(func() Node { return p.typeLiteral() }))
		p.skipLines()
	}
	if p.acceptKeyword("param") {
		block.Params = p.params()
	}
	order := [...]string{"dynamicparam", "begin", "process", "end", "clean"}
	var named [len(order)][]Statement
	for p.skipSeparators(); ; p.skipSeparators() {
		start, i := p.pos, slices.Index(order[:], p.peekKeyword())
		if i < 0 {
			break
		}
		p.pos += len(order[i])
		if p.skipLines(); !p.at("{") { // a program of that name
			p.backTo(start)
			break
		}
		named[i], block.Process = append(named[i], p.body()...), block.Process || order[i] == "process"
	}
	block.Body = slices.Concat(block.Body, slices.Concat(named[:]...), p.statements())
	return block
}

// atAttribute reports whether [Name( is next.
func (p *parser) atAttribute() bool {
	start := p.pos
	defer p.backTo(start)
	return p.accept("[") && p.typeName() != "" && p.at("(")
}

func (p *parser) params() (params []Param) {
	p.expect("(")
	for p.skipLines(); p.err == nil && !p.accept(")"); p.skipLines() {
		if len(params) > 0 {
			p.expect(",")
		}
		var param Param
		for p.skipLines(); p.at("["); p.skipLines() {
			param.Attributes = append(param.Attributes, p.typeLiteral())
		}
		p.expect("$")
		param.Name = p.variableName()
		if p.skipLines(); p.accept("=") {
			p.skipLines()
			param.Default = p.expression(withoutCommas)
		}
		params = append(params, param)
	}
	return params
}

// typeLiteral reads a type or an attribute, in its brackets.
func (p *parser) typeLiteral() *Type {
	p.expect("[")
	t := &Type{Name: p.typeName()}
	if t.Name == "" {
		p.unexpected()
	}
	if t.Attribute = p.accept("("); t.Attribute {
		for p.skipLines(); p.err == nil && !p.accept(")"); p.skipLines() {
			if isNamePart(p.peek()) && !isDigit(p.peek()) { // its value may be left out
				t.Named = append(t.Named, p.takeWhile(isNamePart))
				if p.skipLines(); !p.accept("=") {
					p.accept(",")
					continue
				}
				p.skipLines()
			}
			t.Args = append(t.Args, p.expression(withoutCommas))
			p.skipLines()
			p.accept(",")
		}
	}
	p.expect("]")
	return t
}

// typeName reads a name such as System.Collections.Generic.List[string], and the blanks around it.
func (p *parser) typeName() string {
	p.skipBlanks()
	depth := 0
	name := p.takeWhile(func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
			return depth >= 0
		case ',', ' ':
			return depth > 0
		}
		return r == '[' || isNamePart(r) || isOneOf(r, ".+`")
	})
	p.skipBlanks()
	return name
}
