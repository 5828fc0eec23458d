package celenv

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/precomputed"
)

// UnitKey sums up a file's params and variables. It is empty if a param is not a plain JSON value.
func UnitKey(params map[string]any, variables map[string]string) precomputed.Key {
	w := make(precomputed.Writer, 0, 512)
	if !writeJSON(&w, params, jsonval.MaxDepth) {
		return ""
	}
	key := precomputed.KeyOf("unit", string(w))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		key = precomputed.KeyOf("variable", string(key), name, variables[name])
	}
	return key
}

// writeJSON writes different values differently, and reports whether it could.
func writeJSON(w *precomputed.Writer, value any, depth int) bool {
	switch value := value.(type) {
	case nil:
		w.Text("null")
	case bool:
		w.Text("bool")
		w.Bool(value)
	case jsonval.Number:
		w.Text("number")
		w.Text(string(value))
	case string:
		w.Text("")
		w.Text(value)
	case []any:
		w.Text("list")
		w.Int(len(value))
		return depth > 0 && !slices.ContainsFunc(value, func(item any) bool { return !writeJSON(w, item, depth-1) })
	case map[string]any:
		w.Text("map")
		keys := slices.Sorted(maps.Keys(value))
		w.Texts(keys)
		return depth > 0 && !slices.ContainsFunc(keys, func(key string) bool { return !writeJSON(w, value[key], depth-1) })
	default:
		return false
	}
	return true
}

// Save writes the compiled variables of a unit, and reports whether [RestoreUnit] can stand in for compiling them.
func (u *Unit) Save(w *precomputed.Writer) bool {
	// Near the limit on constants, the order in which variables are compiled would matter.
	if u.constantBytes > maxFolded/16 {
		return false
	}
	for _, v := range u.Variables() {
		if v.Expr == nil {
			return false
		}
		// Planning needs the value of a constant, so those are compiled at every load.
		if w.Branch(v.constant == nil) && !v.Expr.Save(w) {
			return false
		}
	}
	return true
}

// RestoreUnit is [NewUnit] for params and variables that were saved. A variable is planned when
// it is first evaluated, and has an [Expr] only once [Unit.Check] has met its name.
func RestoreUnit(view *View, params map[string]any, variables map[string]string, r *precomputed.Reader) (*Unit, error) {
	u, err := declareUnit(view, params, variables)
	if err != nil {
		return nil, err
	}
	u.deferring = new(sync.Mutex)
	for _, v := range u.Variables() {
		if !r.Bool() {
			u.compile(v)
		} else if p := u.RestoreProgram(r); !v.done {
			v.program = p
		}
	}
	return u, nil
}

// Save writes an expression that was planned without faults, and reports whether it could.
func (x *Expr) Save(w *precomputed.Writer) bool {
	x = x.withGuards()
	a := astWriter{checked: x.AST, unit: x.Unit}
	a.Text(x.Text)
	a.Int(len(x.AST.TypeMap()))
	a.Int(len(x.AST.ReferenceMap()))
	a.expr(x.AST.Expr())
	w.Nested(a.Writer)
	return !a.unsupported
}

// RestoreProgram reads what [Expr.Save] wrote in a unit like this one. The program is planned
// when it first runs. If that finds a fault after all, every run fails.
func (u *Unit) RestoreProgram(r *precomputed.Reader) *Program {
	saved := r.Nested()
	return &Program{deferred: sync.OnceValues(func() (*Program, error) {
		p, faults := u.restoreExpr(saved).Plan()
		if len(faults) > 0 {
			return nil, errors.New(faults[0].Message)
		}
		return p, nil
	})}
}

// SaveTemplate writes a template and its expressions, which have no faults. It reports whether it could.
func SaveTemplate(w *precomputed.Writer, t *Template, exprs []Embedded) bool {
	w.Texts(t.texts)
	w.Int(len(exprs))
	return !slices.ContainsFunc(exprs, func(x Embedded) bool { return !x.Save(w) })
}

// RestoreTemplate reads what [SaveTemplate] wrote in a unit like this one.
func (u *Unit) RestoreTemplate(r *precomputed.Reader) *Template {
	return &Template{texts: r.Texts(), programs: precomputed.List(r, func() *Program { return u.RestoreProgram(r) })}
}
