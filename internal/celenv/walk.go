package celenv

import (
	"strings"

	"cel.dev/cel-go/common/ast"
)

// A Binding is a name that a comprehension gives, with those that enclose it.
// Outside all comprehensions it is nil.
type Binding struct {
	Name  string
	Over  ast.Expr // the list that the name runs over; nil for an accumulator
	Outer *Binding
}

// Find returns the binding of an identifier, or nil if it is global.
func (b *Binding) Find(name string) *Binding {
	for b != nil && b.Name != name {
		b = b.Outer
	}
	return b
}

// Global returns the name of e if it is an identifier that no comprehension
// binds, and "" if not. Once checked, params.x and vars.x are identifiers too.
func (b *Binding) Global(e ast.Expr) string {
	if e.Kind() != ast.IdentKind || b.Find(e.AsIdent()) != nil {
		return ""
	}
	return strings.TrimPrefix(e.AsIdent(), ".")
}

// Inside returns the bindings in force in the body of a comprehension.
func (b *Binding) Inside(loop ast.ComprehensionExpr) *Binding {
	element := &Binding{Name: loop.IterVar(), Over: loop.IterRange(), Outer: b}
	return &Binding{Name: loop.AccuVar(), Outer: element}
}

// Walk calls visit on e and, unless that returns false, on its parts.
func Walk(e ast.Expr, b *Binding, visit func(ast.Expr, *Binding) bool) {
	if !visit(e, b) {
		return
	}
	switch e.Kind() {
	case ast.CallKind:
		call := e.AsCall()
		if call.IsMemberFunction() {
			Walk(call.Target(), b, visit)
		}
		for _, arg := range call.Args() {
			Walk(arg, b, visit)
		}
	case ast.SelectKind:
		Walk(e.AsSelect().Operand(), b, visit)
	case ast.ListKind:
		for _, item := range e.AsList().Elements() {
			Walk(item, b, visit)
		}
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			Walk(entry.AsMapEntry().Key(), b, visit)
			Walk(entry.AsMapEntry().Value(), b, visit)
		}
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			Walk(field.AsStructField().Value(), b, visit)
		}
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		inside := b.Inside(loop)
		Walk(loop.IterRange(), b, visit)
		Walk(loop.AccuInit(), b, visit)
		Walk(loop.LoopCondition(), inside, visit)
		Walk(loop.LoopStep(), inside, visit)
		Walk(loop.Result(), &Binding{Name: loop.AccuVar(), Outer: b}, visit)
	}
}

// Operands returns a call's arguments, after its receiver if it has one.
func Operands(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}
