package celenv

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
)

// The checker's work grows with the size of types, and the type of {x: x} is
// twice that of x. These limits keep a short expression from doubling it again and again.
const (
	maxKeyNesting = 8  // maps with a computed key that are built from one another
	maxTypeSize   = 64 // of a variable; a larger type is declared as dyn
)

// checkKeyNesting reports a parsed expression whose types could be too large to check.
func (x *Expr) checkKeyNesting() []Fault {
	if strings.Count(x.Text, "{") <= maxKeyNesting || keyNesting(x.AST.Expr(), nil) <= maxKeyNesting {
		return nil
	}
	return []Fault{{Offset: -1, Message: fmt.Sprintf("the expression is over the limit of %d maps with computed keys that are built from one another", maxKeyNesting)}}
}

// A nestedName is a name that a loop binds, with the key nesting of its values.
type nestedName struct {
	name    string
	nesting int
	outer   *nestedName
}

// keyNesting returns the longest chain of maps with computed keys that feed into one another in e.
func keyNesting(e ast.Expr, names *nestedName) (deepest int) {
	Walk(e, nil, func(part ast.Expr, _ *Binding) bool {
		switch part.Kind() {
		case ast.IdentKind:
			for n := names; n != nil; n = n.outer {
				if n.name == part.AsIdent() {
					deepest = max(deepest, n.nesting)
					break
				}
			}
		case ast.MapKind:
			for _, entry := range part.AsMap().Entries() {
				key, value := entry.AsMapEntry().Key(), entry.AsMapEntry().Value()
				nesting := keyNesting(value, names)
				if key.Kind() != ast.LiteralKind {
					nesting = 1 + max(nesting, keyNesting(key, names))
				}
				deepest = max(deepest, nesting)
			}
			return false
		case ast.ComprehensionKind:
			loop := part.AsComprehension()
			source := max(keyNesting(loop.IterRange(), names), keyNesting(loop.AccuInit(), names))
			step := keyNesting(loop.LoopStep(), &nestedName{loop.IterVar(), source, names})
			result := max(source, step)
			deepest = max(deepest, result, keyNesting(loop.Result(), &nestedName{loop.AccuVar(), result, names}))
			return false
		}
		return true
	})
	return deepest
}

// declarable returns t, or dyn if t is too large to hand on to further expressions.
func declarable(t *types.Type) *types.Type {
	if typeSize(t) > maxTypeSize {
		return types.DynType
	}
	return t
}

func typeSize(t *types.Type) int {
	size := 1
	for _, parameter := range t.Parameters() {
		size += typeSize(parameter)
	}
	return size
}
