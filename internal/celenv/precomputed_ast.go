package celenv

import (
	"math"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/precomputed"
)

// An astWriter writes a checked AST without its positions, which only faults need. cel-go's own
// form for this is a protobuf message, and the first use of one costs as much as checking does.
//
// Each method has a counterpart of the same name in [astReader].
type astWriter struct {
	precomputed.Writer
	checked     *ast.AST
	unit        *Unit
	unsupported bool // the AST holds something that cannot be written
}

type astReader struct {
	*precomputed.Reader
	factory    ast.ExprFactory
	unit       *Unit
	types      map[int64]*types.Type
	references map[int64]*ast.ReferenceInfo
}

// restoreExpr returns an expression that is good only for planning.
func (u *Unit) restoreExpr(saved *precomputed.Reader) *Expr {
	text := saved.Text()
	r := astReader{
		Reader: saved, factory: ast.NewExprFactory(), unit: u,
		types: make(map[int64]*types.Type, saved.Int()), references: make(map[int64]*ast.ReferenceInfo, saved.Int()),
	}
	return &Expr{Unit: u, Text: text, AST: ast.NewCheckedAST(ast.NewAST(r.expr(), nil), r.types, r.references), restored: true}
}

func (w *astWriter) expr(e ast.Expr) {
	w.Uint(uint64(e.ID()))
	if t, ok := w.checked.TypeMap()[e.ID()]; w.Branch(ok) {
		w.celType(t)
	}
	if reference, ok := w.checked.ReferenceMap()[e.ID()]; w.Branch(ok) {
		w.reference(reference)
	}
	w.Int(int(e.Kind()))
	switch e.Kind() {
	case ast.LiteralKind:
		w.literal(e.AsLiteral())
	case ast.IdentKind:
		w.Text(e.AsIdent())
	case ast.SelectKind:
		w.Bool(e.AsSelect().IsTestOnly())
		w.expr(e.AsSelect().Operand())
		w.Text(e.AsSelect().FieldName())
	case ast.CallKind:
		call := e.AsCall()
		w.Bool(call.IsMemberFunction())
		w.Text(call.FunctionName())
		if call.IsMemberFunction() {
			w.expr(call.Target())
		}
		w.exprs(call.Args())
	case ast.ListKind:
		w.exprs(e.AsList().Elements())
		w.Int(len(e.AsList().OptionalIndices()))
		for _, i := range e.AsList().OptionalIndices() {
			w.Int(int(i))
		}
	case ast.MapKind:
		w.Int(e.AsMap().Size())
		for _, entry := range e.AsMap().Entries() {
			w.Uint(uint64(entry.ID()))
			w.expr(entry.AsMapEntry().Key())
			w.expr(entry.AsMapEntry().Value())
			w.Bool(entry.AsMapEntry().IsOptional())
		}
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		w.expr(loop.IterRange())
		w.Text(loop.IterVar())
		w.Text(loop.IterVar2())
		w.Text(loop.AccuVar())
		w.expr(loop.AccuInit())
		w.expr(loop.LoopCondition())
		w.expr(loop.LoopStep())
		w.expr(loop.Result())
	default:
		w.unsupported = true
	}
}

func (r *astReader) expr() ast.Expr {
	id := int64(r.Uint())
	if r.Bool() {
		r.types[id] = r.celType()
	}
	if r.Bool() {
		r.references[id] = r.reference()
	}
	switch f := r.factory; ast.ExprKind(r.Int()) {
	case ast.LiteralKind:
		return f.NewLiteral(id, r.literal())
	case ast.IdentKind:
		return f.NewIdent(id, r.Text())
	case ast.SelectKind:
		if r.Bool() {
			return f.NewPresenceTest(id, r.expr(), r.Text())
		}
		return f.NewSelect(id, r.expr(), r.Text())
	case ast.CallKind:
		if r.Bool() {
			return f.NewMemberCall(id, r.Text(), r.expr(), r.exprs()...)
		}
		return f.NewCall(id, r.Text(), r.exprs()...)
	case ast.ListKind:
		return f.NewList(id, r.exprs(), precomputed.List(r.Reader, func() int32 { return int32(r.Int()) }))
	case ast.MapKind:
		return f.NewMap(id, precomputed.List(r.Reader, func() ast.EntryExpr { return f.NewMapEntry(int64(r.Uint()), r.expr(), r.expr(), r.Bool()) }))
	default:
		return f.NewComprehensionTwoVar(id, r.expr(), r.Text(), r.Text(), r.Text(), r.expr(), r.expr(), r.expr(), r.expr())
	}
}

func (w *astWriter) exprs(list []ast.Expr) {
	w.Int(len(list))
	for _, e := range list {
		w.expr(e)
	}
}

func (r *astReader) exprs() []ast.Expr { return precomputed.List(r.Reader, r.expr) }

// reference leaves out the value of a param, which the reader's unit has too.
func (w *astWriter) reference(reference *ast.ReferenceInfo) {
	w.Text(reference.Name)
	w.Texts(reference.OverloadIDs)
	if w.Branch(reference.Value != nil) && w.unit.param(reference.Name) == nil {
		w.unsupported = true
	}
}

func (r *astReader) reference() *ast.ReferenceInfo {
	reference := &ast.ReferenceInfo{Name: r.Text(), OverloadIDs: r.Texts()}
	if r.Bool() {
		reference.Value = r.unit.param(reference.Name).Value()
	}
	return reference
}

func (w *astWriter) literal(value ref.Val) {
	w.Int(int(scalarType(value).Kind()))
	switch value := value.(type) {
	case types.Bool:
		w.Bool(bool(value))
	case types.Int:
		w.Uint(uint64(value))
	case types.Uint:
		w.Uint(uint64(value))
	case types.Double:
		w.Uint(math.Float64bits(float64(value)))
	case types.String:
		w.Text(string(value))
	case types.Bytes:
		w.Text(string(value))
	case types.Null:
	default:
		w.unsupported = true
	}
}

func (r *astReader) literal() ref.Val {
	switch types.Kind(r.Int()) {
	case types.BoolKind:
		return types.Bool(r.Bool())
	case types.IntKind:
		return types.Int(r.Uint())
	case types.UintKind:
		return types.Uint(r.Uint())
	case types.DoubleKind:
		return types.Double(math.Float64frombits(r.Uint()))
	case types.StringKind:
		return types.String(r.Text())
	case types.BytesKind:
		return types.Bytes(r.Text())
	default:
		return types.NullValue
	}
}

// simpleType returns the only type of a kind, or nil if the kind has several.
func simpleType(kind types.Kind) *types.Type {
	for _, t := range [...]*types.Type{
		types.BoolType, types.StringType, types.DynType, types.IntType, types.UintType, types.DoubleType,
		types.BytesType, types.NullType, types.DurationType, types.TimestampType,
	} {
		if t.Kind() == kind {
			return t
		}
	}
	return nil
}

func (w *astWriter) celType(t *types.Type) {
	w.Int(int(t.Kind()))
	switch t.Kind() {
	case types.ListKind, types.MapKind:
		for _, parameter := range t.Parameters() {
			w.celType(parameter)
		}
	case types.StructKind:
		w.Text(t.TypeName())
	case types.OpaqueKind, types.TypeKind:
		w.Text(t.TypeName())
		w.Int(len(t.Parameters()))
		for _, parameter := range t.Parameters() {
			w.celType(parameter)
		}
	default:
		// A protobuf wrapper has the kind of its scalar, but may also be null.
		if simple := simpleType(t.Kind()); simple == nil || simple.IsAssignableType(types.NullType) != t.IsAssignableType(types.NullType) {
			w.unsupported = true
		}
	}
}

func (r *astReader) celType() *types.Type {
	switch kind := types.Kind(r.Int()); kind {
	case types.ListKind:
		return types.NewListType(r.celType())
	case types.MapKind:
		return types.NewMapType(r.celType(), r.celType())
	case types.StructKind:
		return types.NewObjectType(r.Text())
	case types.OpaqueKind, types.TypeKind:
		name, parameters := r.Text(), precomputed.List(r.Reader, r.celType)
		if kind == types.OpaqueKind {
			return types.NewOpaqueType(name, parameters...)
		}
		if len(parameters) == 0 {
			return types.TypeType
		}
		return types.NewTypeTypeWithParam(parameters[0])
	default:
		return simpleType(kind)
	}
}
