package celenv

import (
	"sync"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

const (
	// maxChoices bounds the values that are tried for one part of an expression.
	maxPossibleValues = 10_000
	// maxJoined bounds a string that is put together at load.
	maxJoined = 1 << 16
	// maxFolded bounds the bytes that are built for the constants of one expression.
	// Past it, a part is left to be worked out when the expression runs.
	maxFolded = 16 << 20
	// valueBytes is the memory of one value in a list, apart from its text.
	valueBytes = 16
)

// folding remembers the possible values of an expression's parts. Without it, loops
// over lists of the enclosing loop's name would take exponential time.
type folding struct {
	sync.Mutex
	known map[boundPart]foldedPart
	built int64 // bytes
}

type boundPart struct {
	id       int64
	bindings *Binding
}

type foldedPart struct {
	values []ref.Val
	ok     bool
}

// afford counts bytes that are about to be built, and reports whether they may be.
func (f *folding) afford(bytes int64) bool {
	if f.built+bytes > maxFolded {
		return false
	}
	f.built += bytes
	return true
}

// Constant returns the value of a part of the expression if it can only have
// one, and nil if not.
func (x *Expr) Constant(e ast.Expr, b *Binding) ref.Val {
	if values, ok := x.possibleValues(e, b); ok && len(values) == 1 {
		return values[0]
	}
	return nil
}

// possibleValues returns every value that a part of the expression can have, if they
// are all known at load and it cannot fail. It follows literals, params,
// variables, loops over them and joined strings.
func (x *Expr) possibleValues(e ast.Expr, b *Binding) ([]ref.Val, bool) {
	x.folding.Lock()
	defer x.folding.Unlock()
	return x.fold(e, b)
}

// fold is possibleValues for a caller that holds the lock.
func (x *Expr) fold(e ast.Expr, b *Binding) ([]ref.Val, bool) {
	if kind := e.Kind(); kind != ast.CallKind && kind != ast.SelectKind && b.Find(e.AsIdent()) == nil {
		return x.foldAfresh(e, b) // it is as quick as remembering
	}
	known, ok := x.folding.known[boundPart{e.ID(), b}]
	if ok {
		return known.values, known.ok
	}
	known.values, known.ok = x.foldAfresh(e, b)
	if known.ok {
		if x.folding.known == nil {
			x.folding.known = map[boundPart]foldedPart{}
		}
		x.folding.known[boundPart{e.ID(), b}] = known
	}
	return known.values, known.ok
}

func (x *Expr) foldAfresh(e ast.Expr, b *Binding) ([]ref.Val, bool) {
	switch e.Kind() {
	case ast.LiteralKind:
		return []ref.Val{e.AsLiteral()}, true
	case ast.IdentKind:
		return x.possibleValuesOfName(e, b)
	case ast.ListKind:
		items := make([]ref.Val, e.AsList().Size())
		for i, item := range e.AsList().Elements() {
			values, ok := x.fold(item, b)
			if !ok || len(values) != 1 {
				return nil, false
			}
			items[i] = values[0]
		}
		return []ref.Val{types.NewRefValList(types.DefaultTypeAdapter, items)}, len(e.AsList().OptionalIndices()) == 0
	case ast.SelectKind:
		parents, ok := x.fold(e.AsSelect().Operand(), b)
		if !ok || e.AsSelect().IsTestOnly() {
			return nil, false
		}
		return x.folding.combine(parents, []ref.Val{types.String(e.AsSelect().FieldName())}, lookUp)
	case ast.CallKind:
		op := x.folding.join
		if name := e.AsCall().FunctionName(); name == operators.Index {
			op = lookUp
		} else if name != operators.Add {
			return nil, false
		}
		if left, ok := x.fold(e.AsCall().Args()[0], b); ok {
			if right, ok := x.fold(e.AsCall().Args()[1], b); ok {
				return x.folding.combine(left, right, op)
			}
		}
	}
	return nil, false
}

func (x *Expr) possibleValuesOfName(e ast.Expr, b *Binding) ([]ref.Val, bool) {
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
	ranges, ok := x.fold(bound.Over, bound.Outer)
	var items []ref.Val
	for _, r := range ranges {
		iterable, isIterable := r.(traits.Iterable)
		if !isIterable || int64(len(items))+length(r) > maxPossibleValues || !x.folding.afford(valueBytes*length(r)) {
			return nil, false
		}
		for it := iterable.Iterator(); it.HasNext() == types.True; {
			items = append(items, it.Next())
		}
	}
	return items, ok
}

// combine applies op, which returns nil where it cannot, to every pair.
func (f *folding) combine(left, right []ref.Val, op func(l, r ref.Val) ref.Val) ([]ref.Val, bool) {
	if pairs := len(left) * len(right); pairs > maxPossibleValues || pairs > 1 && !f.afford(valueBytes*int64(pairs)) {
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
	if indexer, ok := parent.(traits.Indexer); ok && isScalar(key) && textLength(key) <= maxJoined {
		return indexer.Get(key)
	}
	return nil
}

func (f *folding) join(l, r ref.Val) ref.Val {
	size := length(l) + length(r)
	bytes := size
	if !isScalar(l) {
		bytes *= valueBytes
	}
	if adder, ok := l.(traits.Adder); ok && size <= maxJoined && f.afford(bytes) {
		return add(adder, r)
	}
	return nil
}
