package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/policy"
)

const (
	// maxNodes bounds a hook's expressions, with their variables written out.
	maxNodes = 20_000
	// maxUnrolled is the longest constant list whose loop is written out.
	maxUnrolled = 64
)

// A translation turns the expressions of one hook into formulas, and notes what it passes.
type translation struct {
	memory string // equal for hooks that see the same marks
	file   *compiled.File
	events []string // every event's canonical name

	nodes    int
	elements map[*celenv.Binding]term
	accesses []*access
	dead     []deadTest
}

// An access is a mention of a field of the tool's input.
type access struct {
	field string
	at    place
	fails bool       // if the field is absent
	when  []*formula // what must hold for its value to matter
}

// A deadTest compares with something that its subject can never be.
type deadTest struct {
	at        place
	why, hint string
}

// A scope is a place inside an expression.
type scope struct {
	*translation
	x      *celenv.Expr
	origin policy.Origin
	start  int // of the expression within its string
	loops  *celenv.Binding
	depth  int // of loops, counted through variables
}

func (t *translation) exhausted() bool { return t.nodes > maxNodes }

func (s scope) place(e ast.Expr) place { return place{s.origin, s.start + s.x.Start(e)} }

// resolve follows vars.NAME to its definition.
func (s scope) resolve(e ast.Expr) (scope, ast.Expr) {
	for {
		v := s.file.Unit.Variable(s.loops.Global(e))
		if s.nodes++; v == nil || s.exhausted() {
			return s, e
		}
		s.x, s.origin, s.start, s.loops = v.Expr, s.file.Origin.Field("variables", v.Name), 0, nil
		e = v.Expr.AST.Expr()
	}
}

// guard says that some accesses matter only when f holds.
func guard(accesses []*access, f *formula) {
	for _, a := range accesses {
		a.when = append(a.when, f)
	}
}

// branches translates c ? a : b.
func branches[T any](s scope, args []ast.Expr, translate func(ast.Expr) T) (c *formula, a, b T) {
	c = s.formula(args[0])
	first := len(s.accesses)
	a = translate(args[1])
	second := len(s.accesses)
	b = translate(args[2])
	guard(s.accesses[first:second], c)
	guard(s.accesses[second:], not(c))
	return c, a, b
}

func (s scope) formula(e ast.Expr) *formula {
	if s, e = s.resolve(e); s.exhausted() {
		return constant(true)
	}
	args := e.AsCall().Args()
	switch name := e.AsCall().FunctionName(); name {
	case operators.LogicalAnd, operators.LogicalOr:
		// Either side absorbs an error in the other.
		join, open := and, func(f *formula) *formula { return f }
		if name == operators.LogicalOr {
			join, open = or, not
		}
		first := len(s.accesses)
		a := s.formula(args[0])
		second := len(s.accesses)
		b := s.formula(args[1])
		guard(s.accesses[first:second], open(b))
		guard(s.accesses[second:], open(a))
		return join(a, b)
	case operators.LogicalNot:
		return not(s.formula(args[0]))
	case operators.Conditional:
		c, a, b := branches(s, args, s.formula)
		return or(and(c, a), and(not(c), b))
	}
	if holds, ok := e.AsLiteral().(types.Bool); ok {
		return constant(bool(holds))
	}
	if f := s.quantifier(e); f != nil {
		return f
	}
	return s.test(e)
}

// quantifier translates the macros exists and all, and returns nil for anything else.
func (s scope) quantifier(e ast.Expr) *formula {
	loop := e.AsComprehension()
	if e.Kind() != ast.ComprehensionKind {
		return nil
	}
	step := loop.LoopStep().AsCall()
	switch start := loop.AccuInit().AsLiteral(); {
	case start == types.False && step.FunctionName() == operators.LogicalOr:
		return s.exists(e, func(inside scope) *formula { return inside.formula(step.Args()[1]) })
	case start == types.True && step.FunctionName() == operators.LogicalAnd:
		return not(s.exists(e, func(inside scope) *formula { return not(inside.formula(step.Args()[1])) }))
	}
	return nil
}

func (s scope) exists(e ast.Expr, body func(scope) *formula) *formula {
	loop := e.AsComprehension()
	list := s.x.Constant(loop.IterRange(), s.loops)
	if texts, ok := celenv.Strings(list); ok && 0 < len(texts) && len(texts) <= maxUnrolled {
		cases, factory := make([]*formula, len(texts)), ast.NewExprFactory()
		for i, text := range texts {
			inside := s
			inside.loops = s.loops.Inside(loop)
			inside.loops.Find(loop.IterVar()).Over = factory.NewList(0, []ast.Expr{factory.NewLiteral(0, types.String(text))}, nil)
			cases[i] = body(inside)
		}
		return or(cases...)
	}
	source, kept := s.list(loop.IterRange())
	first := len(s.accesses)
	holds := body(s.enter(loop, source))
	guard(s.accesses[first:], existsIn(source, kept, place{}))
	return existsIn(source, and(kept, holds), s.place(e))
}

func existsIn(list term, body *formula, at place) *formula {
	return &formula{term: compose("exists", list, body.term), op: opExists, subject: list, parts: []*formula{body}, at: at}
}

// list sees through the filter macro: it returns what is filtered, and the test on its elements.
func (s scope) list(e ast.Expr) (source term, kept *formula) {
	s, e = s.resolve(e)
	loop := e.AsComprehension()
	if e.Kind() != ast.ComprehensionKind || loop.LoopStep().AsCall().FunctionName() != operators.Conditional {
		return s.term(e), constant(true)
	}
	// Its step is: keep ? result + [element] : result.
	step := loop.LoopStep().AsCall().Args()
	if sum := step[1].AsCall().Args(); len(sum) != 2 || sum[1].AsList().Size() != 1 || sum[1].AsList().Elements()[0].AsIdent() != loop.IterVar() {
		return s.term(e), constant(true)
	}
	source, kept = s.list(loop.IterRange())
	first := len(s.accesses)
	keep := s.enter(loop, source).formula(step[0])
	guard(s.accesses[first:], existsIn(source, kept, place{}))
	return source, and(kept, keep)
}

// enter returns the scope of a loop's body. Its element is named after its depth.
func (s scope) enter(loop ast.ComprehensionExpr, list term) scope {
	s.loops = s.loops.Inside(loop)
	s.elements[s.loops.Find(loop.IterVar())] = term{key: "@" + strconv.Itoa(s.depth), reads: list.reads, readsParam: list.readsParam}
	s.depth++
	return s
}

func (s scope) term(e ast.Expr) term {
	if s, e = s.resolve(e); s.exhausted() {
		return term{}
	}
	t := s.shape(e)
	if t.value = s.x.Constant(e, s.loops); t.value == nil {
		return t
	}
	if text, ok := t.value.(types.String); ok {
		t.key = strconv.Quote(string(text))
	}
	// A switch that is off, or a list yet to be filled in, is no mistake.
	if zero, ok := t.value.(interface{ IsZeroValue() bool }); t.readsParam && (t.value.Type() == types.BoolType || ok && zero.IsZeroValue() && !isNumber(t.value)) {
		t.value = nil
	}
	return t
}

func (s scope) terms(list []ast.Expr) []term {
	terms := make([]term, len(list))
	for i, e := range list {
		terms[i] = s.term(e)
	}
	return terms
}

func (s scope) shape(e ast.Expr) term {
	switch e.Kind() {
	case ast.LiteralKind:
		return term{key: fmt.Sprintf("%T:%v", e.AsLiteral(), e.AsLiteral())}
	case ast.IdentKind:
		return s.identifier(e)
	case ast.SelectKind:
		sel := e.AsSelect()
		if sel.IsTestOnly() {
			return s.test(e).term
		}
		t := s.member(e, s.term(sel.Operand()), sel.FieldName(), true)
		field := s.x.AST.GetType(sel.Operand().ID()).TypeName() + "." + sel.FieldName()
		if t.form = forms[field]; field == "celgate.File.op" {
			t.domain = []string{"read", "write", "delete"}
		} else if field == "celgate.File.state" {
			t.domain = machine.States()
		}
		return t
	case ast.ListKind:
		return compose(fmt.Sprint("list", e.AsList().OptionalIndices()), s.terms(e.AsList().Elements())...)
	case ast.MapKind:
		var parts []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
		return compose("map", s.terms(parts)...)
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		list, start := s.term(loop.IterRange()), s.term(loop.AccuInit())
		first := len(s.accesses)
		body := s.enter(loop, list).terms([]ast.Expr{loop.LoopCondition(), loop.LoopStep(), loop.Result()})
		if loop.IterRange().Kind() != ast.ListKind {
			guard(s.accesses[first:], existsIn(list, constant(true), place{}))
		}
		return compose("loop", append(body, list, start)...)
	case ast.CallKind:
		return s.call(e)
	}
	return term{key: fmt.Sprintf("%p", e)}
}

func (s scope) identifier(e ast.Expr) term {
	name := s.loops.Global(e)
	if name == "" {
		if element, ok := s.elements[s.loops.Find(e.AsIdent())]; ok {
			return element
		}
		return term{key: e.AsIdent()}
	}
	t := named(name)
	switch {
	case name == "params" || strings.HasPrefix(name, "params."):
		t.key, t.readsParam = fmt.Sprintf("%s@%p", name, s.file), true
	case name == "event":
		t.domain = s.events
	case name == "outcome":
		t.domain = []string{outcome.OK, outcome.Failed, outcome.Unknown}
	case name == "kind":
		for _, kind := range []facts.Kind{facts.Shell, facts.Read, facts.Write, facts.Search, facts.Fetch, facts.MCP, facts.Agent, facts.Other} {
			t.domain = append(t.domain, string(kind))
		}
	}
	return t
}

// member returns the term for parent.field. Reading it fails if it is absent; asking for it does not.
func (s scope) member(e ast.Expr, parent term, field string, fails bool) term {
	if parent.key == "payload" && field == "input" {
		return named("input")
	}
	if parent.key == "input" {
		s.accesses = append(s.accesses, &access{field: field, at: s.place(e), fails: fails})
	}
	t := compose("", parent)
	t.key, t.testsPresence = parent.key+"."+field, t.testsPresence || !fails
	return t
}

func (s scope) call(e ast.Expr) term {
	name, args := e.AsCall().FunctionName(), celenv.Operands(e.AsCall())
	switch name {
	case operators.LogicalAnd, operators.LogicalOr:
		return s.formula(e).term
	case operators.Conditional:
		c, a, b := branches(s, args, s.term)
		return compose(name, c.term, a, b)
	}
	if strings.HasPrefix(name, "memory.") {
		name += s.memory
	}
	parts := s.terms(args)
	t := compose(name, parts...)
	if slices.Contains([]string{operators.Index, operators.OptIndex, operators.OptSelect, "first", "last"}, name) {
		if field, ok := parts[len(parts)-1].value.(types.String); ok && len(parts) == 2 {
			if member := s.member(e, parts[0], string(field), name == operators.Index); name == operators.Index {
				return member
			}
		}
		t.testsPresence = t.testsPresence || name != operators.Index
		t.partial = t.partial || celenv.NameOf(parts[0].key)&celenv.FactNames != 0
	}
	return t
}
