package syntax

import (
	"strings"
	"unicode"
)

// A commaRule says whether a comma makes an array, or ends the expression as among a method's arguments.
type commaRule bool

const (
	withCommas    commaRule = true
	withoutCommas commaRule = false
)

// The precedences of binary operators, loosest first.
const (
	logical = iota + 1
	bitwise
	comparison
	coalescing
	additive
	multiplicative
	formatting
	ranging
)

func precedence(operator string) int {
	switch operator {
	case "-and", "-or", "-xor":
		return logical
	case "-band", "-bor", "-bxor":
		return bitwise
	case "-is", "-isnot", "-as", "-join", "-shl", "-shr":
		return comparison
	case "??":
		return coalescing
	case "+", "-":
		return additive
	case "*", "/", "%":
		return multiplicative
	case "-f":
		return formatting
	case "..":
		return ranging
	}
	if name, ok := strings.CutPrefix(operator, "-"); ok && (isComparison(name) || isOneOf(rune(name[0]), "ci") && isComparison(name[1:])) {
		return comparison
	}
	return 0
}

// isComparison reports whether name is an operator that may also start with c or i, to say if case counts.
func isComparison(name string) bool {
	switch name {
	case "eq", "ne", "lt", "le", "gt", "ge", "like", "notlike", "match", "notmatch", "contains", "notcontains", "in", "notin", "replace", "split":
		return true
	}
	return false
}

// peekOperator returns what may be an operator, and the offset after it.
func (p *parser) peekOperator() (operator string, after int) {
	start := p.pos
	switch r := p.peek(); {
	case isDash(r):
		p.take()
		if operator = "-" + strings.ToLower(p.takeWhile(unicode.IsLetter)); operator == "-" && isDash(p.peek()) {
			operator = "--"
			p.take()
		}
	case p.at("..") || p.at("??") || p.at("++"):
		operator = p.take() + p.take()
	case isOneOf(r, "+*/%!,") && !p.at("*>"):
		operator = p.take()
	}
	if p.at("=") { // an assignment
		operator = ""
	}
	after, p.pos = p.pos, start
	return operator, after
}

func isUnary(operator string) bool {
	switch operator {
	case "-", "+", "--", "++", "!", ",", "-not", "-bnot", "-join", "-split", "-csplit", "-isplit":
		return true
	}
	return false
}

// atExpression reports whether an expression starts here, and not a command.
func (p *parser) atExpression() bool {
	operator, _ := p.peekOperator()
	r := p.peek()
	return isUnary(operator) || isQuote(r) || isOneOf(r, "({[@") || p.at("$(") || p.atVariable() || p.numberLength() > 0
}

func (p *parser) expression(commas commaRule) Node {
	defer p.leave()
	if !p.enter() {
		return nil
	}
	test := p.binary(logical, commas)
	if p.at("??") || !p.accept("?") {
		return test
	}
	branch := func() []Statement { return []Statement{p.numbered(func() Node { return p.expression(commas) })} }
	then := branch()
	p.expect(":")
	return &If{[]Clause{{test, then}, {nil, branch()}}}
}

// binary reads operands joined by operators whose precedence is at least the given one.
func (p *parser) binary(least int, commas commaRule) Node {
	node, level := p.array(commas), 0
	for {
		p.skipBlanks()
		operator, after := p.peekOperator()
		next := precedence(operator)
		if next < least {
			return node
		}
		if next != level {
			node, level = &Binary{First: node}, next
		}
		p.pos = after
		p.skipLines()
		b := node.(*Binary)
		b.Rest = append(b.Rest, Operation{operator, p.binary(level+1, commas)})
	}
}

func (p *parser) array(commas commaRule) Node {
	first := p.unary()
	if p.skipBlanks(); commas == withoutCommas || !p.at(",") {
		return first
	}
	items := []Node{first}
	for ; p.accept(","); p.skipBlanks() {
		p.skipLines()
		items = append(items, p.unary())
	}
	return &Array{Items: items}
}

func (p *parser) unary() Node {
	if operator, after := p.peekOperator(); isUnary(operator) {
		p.pos = after
		p.skipLines()
		return &Unary{operator, p.nestedUnary()}
	}
	if !p.at("[") {
		return p.postfix(p.primary(), inExpression)
	}
	t := p.typeLiteral()
	start := p.pos
	if p.skipBlanks(); t.Attribute {
		p.skipLines()
	}
	if !p.at(",") && p.atExpression() {
		return &Cast{t, p.nestedUnary()}
	}
	p.backTo(start)
	return p.postfix(t, inExpression)
}

func (p *parser) nestedUnary() Node {
	defer p.leave()
	if !p.enter() {
		return nil
	}
	return p.unary()
}

// numberLength returns the length of the number that is next, or 0 if there is none, as in 7z.
func (p *parser) numberLength() int {
	start := p.pos
	defer p.backTo(start)
	var digits string
	if p.accept("0x") || p.accept("0X") || p.accept("0b") {
		digits = p.takeWhile(func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) })
	} else if digits = p.takeWhile(isDigit); !p.at("..") && p.accept(".") {
		digits += p.takeWhile(isDigit)
	}
	if digits == "" {
		return 0
	}
	if isOneOf(p.peek(), "eE") && (isDigit(p.peekSecond()) || isOneOf(p.peekSecond(), "+-")) {
		p.pos += len("e+")
		p.takeWhile(isDigit)
	}
	suffix := strings.ToLower(p.takeWhile(isNamePart))
	for _, multiplier := range [...]string{"kb", "mb", "gb", "tb", "pb"} {
		suffix = strings.TrimSuffix(suffix, multiplier)
	}
	switch suffix {
	case "", "d", "l", "n", "s", "u", "y", "ul", "us", "uy":
		if r := p.peek(); endsWord(r) || isDash(r) || isOneOf(r, "!#%*+./<=>]:") {
			return p.pos - start
		}
	}
	return 0
}
