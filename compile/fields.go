package compile

import (
	"encoding/binary"
	"sync"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled/index"
)

// A fieldTable numbers the fields that the indexes read. It is safe for concurrent use.
type fieldTable struct {
	mu   sync.Mutex
	ids  map[fieldKey]int
	list []celenv.Field
}

type fieldKey struct {
	view            *celenv.View
	root            celenv.Names
	path, otherwise string
	optional        int
	presence        bool
}

func (t *fieldTable) term(f celenv.Field, op index.Op, text string) index.Term {
	return t.terms(f, op, []string{text})[0]
}

func (t *fieldTable) terms(f celenv.Field, op index.Op, texts []string) index.Clause {
	id, clause := t.id(f), make(index.Clause, len(texts))
	for i, text := range texts {
		clause[i] = index.Term{Field: id, Op: op, Text: text, Odds: odds(f, op, text)}
	}
	return clause
}

func (t *fieldTable) id(f celenv.Field) int {
	if f.Root&(celenv.FactNames|celenv.NameKind) == 0 {
		f.View = nil // the same in every layer
	}
	key := fieldKey{f.View, f.Root, pathKey(f.Path), f.Default, f.Optional, f.Presence}
	t.mu.Lock()
	defer t.mu.Unlock()
	id, ok := t.ids[key]
	if !ok {
		if t.ids == nil {
			t.ids = map[fieldKey]int{}
		}
		id, t.ids[key] = len(t.list), len(t.list)
		t.list = append(t.list, f.Prepared())
	}
	return id
}

// pathKey returns a different text for each path, whatever bytes its parts hold.
func pathKey(path []string) string {
	key := make([]byte, 0, 64)
	for _, part := range path {
		key = append(binary.AppendUvarint(key, uint64(len(part))), part...)
	}
	return string(key)
}

func (t *fieldTable) field(term index.Term) celenv.Field {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.list[term.Field]
}

// odds guesses how often a term hits. Files count as likelier than they are,
// because reading them at all costs system calls.
func odds(f celenv.Field, op index.Op, text string) float32 {
	switch {
	case f.IsFileTest():
		return index.Costly
	case f.Presence, f.Root == celenv.NameEvent:
		return 1
	case f.Root == celenv.NameFiles && op != index.Equals && op != index.Differs: // a part of a path
		return 0.03 + 1/float32(1+len(text)*len(text))
	case f.Root&(celenv.NameKind|celenv.NameAgent|celenv.NameFiles) != 0:
		return 0.5
	case f.Root == celenv.NameTool:
		return 0.2
	case f.Root == celenv.NameCommands && f.Path[0] == "name": // a few programs make most calls
		return 0.1
	case op == index.Contains:
		return 0.01 + 1/float32(1+len(text)*len(text))
	}
	return 0.02
}

// textField is [deriver.field] for an expression that is used as a string. It
// sees through orValue, and through a change of case, which it reports.
func (d deriver) textField(e ast.Expr, b *celenv.Binding) (f celenv.Field, recased, ok bool) {
	if inner, ok := d.variable(e, b); ok {
		return inner.textField(inner.AST.Expr(), nil)
	}
	switch call := e.AsCall(); call.FunctionName() {
	case "lowerAscii", "upperAscii":
		f, _, ok = d.textField(call.Target(), b)
		return f, true, ok
	case "orValue":
		f, ok = d.field(call.Target(), b)
		otherwise, isText := d.text(call.Args()[0], b)
		f.Default = otherwise
		return f, false, ok && isText && f.Optional > 0
	}
	f, ok = d.field(e, b)
	return f, false, ok && f.Optional == 0 && (f.Root == celenv.NamePayload || d.is(e, types.StringType))
}

// field returns the place in the event that e reads, if it is a fixed one.
func (d deriver) field(e ast.Expr, b *celenv.Binding) (celenv.Field, bool) {
	switch e.Kind() {
	case ast.IdentKind:
		if d.item != nil && b.Find(e.AsIdent()) == d.item {
			return d.list, true
		}
		name := b.Global(e)
		switch root := celenv.NameOf(name); {
		case root&(celenv.NameInput|celenv.NameOutput|celenv.NamePrompt) != 0:
			return celenv.Field{Root: celenv.NamePayload, Path: []string{name}}, true
		case root&^celenv.FactNames != 0:
			return celenv.Field{View: d.Unit.View, Root: root}, true
		}
	case ast.SelectKind:
		if sel := e.AsSelect(); !sel.IsTestOnly() {
			return d.below(sel.Operand(), sel.FieldName(), false, b)
		}
	case ast.CallKind:
		call := e.AsCall()
		if name := call.FunctionName(); name == operators.Index || name == operators.OptIndex || name == operators.OptSelect {
			if key, ok := d.text(call.Args()[1], b); ok {
				return d.below(call.Args()[0], key, name != operators.Index, b)
			}
		}
	}
	return celenv.Field{}, false
}

func (d deriver) below(parent ast.Expr, key string, optional bool, b *celenv.Binding) (celenv.Field, bool) {
	if d.isElement(parent, b) {
		return d.elementField(key), !optional && !celenv.IsOnMachine(d.fact, key)
	}
	f, ok := d.field(parent, b)
	if optional || f.Optional > 0 {
		f.Optional++
	}
	f.Path = append(f.Path, key)
	isRecord := f.Root&(celenv.NameAgent|celenv.NameMCP) != 0
	return f, ok && (f.Root == celenv.NamePayload || isRecord && !optional)
}

func (d deriver) isElement(e ast.Expr, b *celenv.Binding) bool {
	return d.element != nil && e.Kind() == ast.IdentKind && b.Find(e.AsIdent()) == d.element
}

func (d deriver) elementField(name string) celenv.Field {
	return celenv.Field{View: d.Unit.View, Root: d.fact, Path: []string{name}}
}
