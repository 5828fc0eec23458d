package celenv

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// Indexing and the building of lists and maps are not calls in cel-go's plan,
// so they cannot be replaced. Their operands are put through these functions
// instead, which no expression can spell.
const (
	keyGuard      = "@key"      // is charged for hashing a key
	optionalGuard = "@optional" // fails before cel-go would print the whole of a value that is no optional
)

func checkKey(_ *Scope, args []ref.Val) ref.Val {
	if _, unhashable := args[0].(types.Bytes); unhashable {
		return types.NewErr("bytes cannot be a key")
	}
	return args[0]
}

func checkOptional(_ *Scope, args []ref.Val) ref.Val {
	if _, ok := args[0].(*types.Optional); !ok {
		return types.NewErr("an element or entry marked with ? must be an optional, not a %s", args[0].Type().TypeName())
	}
	return args[0]
}

// withGuards returns x, or a copy with guards around the operands that need them.
func (x *Expr) withGuards() *Expr {
	if x.restored || !strings.ContainsAny(x.Text, "[{") {
		return x
	}
	needed := false
	Walk(x.AST.Expr(), nil, func(e ast.Expr, b *Binding) bool {
		needed = needed || needsGuard(e, b)
		return !needed
	})
	if !needed {
		return x
	}
	guarded := x.copy()
	g := guardAdder{ast.NewExprFactory(), ast.MaxID(guarded.AST)}
	Walk(guarded.AST.Expr(), nil, func(e ast.Expr, b *Binding) bool {
		if needsGuard(e, b) {
			e.SetKindCase(g.guardOperands(e))
		}
		return true
	})
	return guarded
}

func needsGuard(e ast.Expr, b *Binding) bool {
	switch e.Kind() {
	case ast.CallKind:
		// Outside loops an index is exempt, like a scan.
		name := e.AsCall().FunctionName()
		return b != nil && (name == operators.Index || name == operators.OptIndex) && !isPlainKey(e.AsCall().Args()[1])
	case ast.ListKind:
		return len(e.AsList().OptionalIndices()) > 0
	case ast.MapKind:
		return slices.ContainsFunc(e.AsMap().Entries(), func(entry ast.EntryExpr) bool {
			return entry.AsMapEntry().IsOptional() || !isPlainKey(entry.AsMapEntry().Key())
		})
	}
	return false
}

// isPlainKey reports whether e is a short literal that can be hashed.
func isPlainKey(e ast.Expr) bool {
	return e.Kind() == ast.LiteralKind && e.AsLiteral().Type() != types.BytesType &&
		textLength(e.AsLiteral()) <= smallWeight*readBytesPerUnit
}

type guardAdder struct {
	ast.ExprFactory
	lastID int64
}

func (g *guardAdder) guard(function string, e ast.Expr) ast.Expr {
	g.lastID++
	return g.NewCall(g.lastID, function, e)
}

func (g *guardAdder) guardOperands(e ast.Expr) ast.Expr {
	switch e.Kind() {
	case ast.CallKind:
		args := e.AsCall().Args()
		return g.NewCall(e.ID(), e.AsCall().FunctionName(), args[0], g.guard(keyGuard, args[1]))
	case ast.ListKind:
		items, optional := slices.Clone(e.AsList().Elements()), e.AsList().OptionalIndices()
		for _, i := range optional {
			items[i] = g.guard(optionalGuard, items[i])
		}
		return g.NewList(e.ID(), items, optional)
	}
	var entries []ast.EntryExpr
	for _, entry := range e.AsMap().Entries() {
		key, value, optional := entry.AsMapEntry().Key(), entry.AsMapEntry().Value(), entry.AsMapEntry().IsOptional()
		if !isPlainKey(key) {
			key = g.guard(keyGuard, key)
		}
		if optional {
			value = g.guard(optionalGuard, value)
		}
		entries = append(entries, g.NewMapEntry(entry.ID(), key, value, optional))
	}
	return g.NewMap(e.ID(), entries)
}
