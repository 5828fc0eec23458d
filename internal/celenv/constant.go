package celenv

import (
	"sync"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/facts"
)

const (
	// maxChoices bounds the values that are tried for one part of an expression.
	maxChoices = 10_000
	// maxJoined bounds a string that is put together at load.
	maxJoined = 1 << 16
)

// Constant returns the value of a part of the expression if it can only have
// one, and nil if not.
func (x *Expr) Constant(e ast.Expr, b *Binding) ref.Val {
	if values, ok := x.choices(e, b); ok && len(values) == 1 {
		return values[0]
	}
	return nil
}

// Strings returns the strings of a constant that is a string or a list of them.
func Strings(constant ref.Val) ([]string, bool) { return stringsOf(constant) }

// choices returns every value that a part of the expression can have, if they
// are all known at load and it cannot fail. It follows literals, params,
// variables, loops over them and joined strings.
func (x *Expr) choices(e ast.Expr, b *Binding) ([]ref.Val, bool) {
	switch e.Kind() {
	case ast.LiteralKind:
		return []ref.Val{e.AsLiteral()}, true
	case ast.IdentKind:
		return x.identChoices(e, b)
	case ast.ListKind:
		items := make([]ref.Val, e.AsList().Size())
		for i, item := range e.AsList().Elements() {
			if items[i] = x.Constant(item, b); items[i] == nil {
				return nil, false
			}
		}
		return []ref.Val{types.NewRefValList(types.DefaultTypeAdapter, items)}, len(e.AsList().OptionalIndices()) == 0
	case ast.SelectKind:
		parents, ok := x.choices(e.AsSelect().Operand(), b)
		if !ok || e.AsSelect().IsTestOnly() {
			return nil, false
		}
		return combine(parents, []ref.Val{types.String(e.AsSelect().FieldName())}, lookUp)
	case ast.CallKind:
		op := join
		if name := e.AsCall().FunctionName(); name == operators.Index {
			op = lookUp
		} else if name != operators.Add {
			return nil, false
		}
		if left, ok := x.choices(e.AsCall().Args()[0], b); ok {
			if right, ok := x.choices(e.AsCall().Args()[1], b); ok {
				return combine(left, right, op)
			}
		}
	}
	return nil, false
}

func (x *Expr) identChoices(e ast.Expr, b *Binding) ([]ref.Val, bool) {
	bound := b.Find(e.AsIdent())
	if bound == nil {
		if v := x.Unit.Variable(b.Global(e)); v != nil {
			return []ref.Val{v.constant}, v.constant != nil
		}
		reference := x.AST.ReferenceMap()[e.ID()]
		if reference == nil || reference.Value == nil {
			return nil, false
		}
		return []ref.Val{reference.Value}, true
	}
	if bound.Over == nil {
		return nil, false
	}
	ranges, ok := x.choices(bound.Over, bound.Outer)
	var items []ref.Val
	for _, r := range ranges {
		iterable, isIterable := r.(traits.Iterable)
		if !isIterable {
			return nil, false
		}
		for it := iterable.Iterator(); it.HasNext() == types.True; {
			items = append(items, it.Next())
		}
	}
	return items, ok && len(items) <= maxChoices
}

// combine applies op, which returns nil where it cannot, to every pair.
func combine(left, right []ref.Val, op func(l, r ref.Val) ref.Val) ([]ref.Val, bool) {
	if len(left)*len(right) > maxChoices {
		return nil, false
	}
	var results []ref.Val
	for _, l := range left {
		for _, r := range right {
			result := op(l, r)
			if result == nil || types.IsError(result) {
				return nil, false
			}
			results = append(results, result)
		}
	}
	return results, true
}

func lookUp(parent, key ref.Val) ref.Val {
	if indexer, ok := parent.(traits.Indexer); ok {
		return indexer.Get(key)
	}
	return nil
}

func join(l, r ref.Val) ref.Val {
	if adder, ok := l.(traits.Adder); ok && length(l)+length(r) <= maxJoined {
		return adder.Add(r)
	}
	return nil
}

// A stringList is a constant list that Go functions can read without converting it.
type stringList struct {
	traits.Lister
	texts []string
	globs func() *facts.Globs
}

func newStringList(texts []string) *stringList {
	items := make([]ref.Val, len(texts))
	for i, text := range texts {
		items[i] = types.String(text)
	}
	globs := sync.OnceValue(func() *facts.Globs { return facts.NewGlobs(texts...) })
	return &stringList{types.NewRefValList(types.DefaultTypeAdapter, items), texts, globs}
}
