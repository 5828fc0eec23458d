package celenv

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// A Unit is the names that one policy file adds to the language.
// Once made, it may be shared by goroutines.
type Unit struct {
	View *View

	budget        int64 // of each expression
	constantBytes int64 // that working out its variables has built
	params        map[string]any
	variables     map[string]*Variable // by "vars.NAME"
	deferring     *sync.Mutex          // held by a check that may compile a variable; nil once all are compiled

	checker func() (*checker.Env, error) // made when first needed: a restored unit may never check anything
}

// A Variable is a named expression of a unit.
type Variable struct {
	Name   string
	Expr   *Expr // nil if it has faults
	Faults []Fault

	text      string
	program   *Program
	constant  ref.Val  // its value, if that is known at load
	markNames []string // that it reads
	checking  bool
	done      bool
}

// NewUnit declares a file's params and compiles its variables.
// Faults in the latter are left in [Unit.Variables].
func NewUnit(view *View, params map[string]any, variables map[string]string) (*Unit, error) {
	u, err := declareUnit(view, params, variables)
	if err != nil {
		return nil, err
	}
	u.CompileVariables()
	return u, nil
}

// declareUnit returns a unit whose variables are not compiled yet.
func declareUnit(view *View, params map[string]any, variables map[string]string) (*Unit, error) {
	params, err := jsonval.Normal(params)
	if err != nil {
		return nil, fmt.Errorf("params: %w", err)
	}
	u := &Unit{View: view, budget: Budget, params: jsonval.Clone(params), variables: make(map[string]*Variable, len(variables))}
	u.checker = sync.OnceValues(u.newChecker)
	for name, text := range variables {
		u.variables["vars."+name] = &Variable{Name: name, text: text}
	}
	return u, nil
}

// CompileVariables compiles the variables of a restored unit after all. Call it before the unit is shared.
func (u *Unit) CompileVariables() {
	for _, v := range u.Variables() {
		u.compile(v)
	}
	u.deferring = nil
}

// Variables returns the unit's variables in name order.
func (u *Unit) Variables() []*Variable {
	sorted := make([]*Variable, 0, len(u.variables))
	for _, name := range slices.Sorted(maps.Keys(u.variables)) {
		sorted = append(sorted, u.variables[name])
	}
	return sorted
}

// Variable returns the variable that an identifier such as "vars.x" names, or nil.
func (u *Unit) Variable(ident string) *Variable { return u.variables[ident] }

// newChecker returns a checker that knows the unit's params.
func (u *Unit) newChecker() (*checker.Env, error) {
	l, err := sharedLanguage()
	if err != nil {
		return nil, err
	}
	shared, err := l.checker()
	if err != nil {
		return nil, fmt.Errorf("set up the CEL checker: %w", err)
	}
	env, err := l.newChecker(checker.ValidatedDeclarations(shared))
	if err != nil {
		return nil, err
	}
	constants := []*decls.VariableDecl{u.param("params")}
	for name := range u.params {
		constants = append(constants, u.param("params."+name))
	}
	if err := env.AddIdents(constants...); err != nil {
		return nil, fmt.Errorf("params: %w", err)
	}
	return env, nil
}

// param declares "params" or "params.NAME". It returns nil for any other identifier.
func (u *Unit) param(ident string) *decls.VariableDecl {
	if ident == "params" {
		return constant(ident, u.params)
	}
	name, isParam := strings.CutPrefix(ident, "params.")
	if value, ok := u.params[name]; ok && isParam {
		return constant(ident, value)
	}
	return nil
}

func constant(name string, value any) *decls.VariableDecl {
	v := types.DefaultTypeAdapter.NativeToValue(value)
	switch value := value.(type) {
	case map[string]any:
		return decls.NewConstant(name, types.NewMapType(types.StringType, types.DynType), v)
	case []any:
		if texts, ok := Strings(v); ok && len(value) > 0 {
			return decls.NewConstant(name, types.NewListType(types.StringType), newStringList(texts))
		}
		return decls.NewConstant(name, types.NewListType(types.DynType), v)
	}
	return decls.NewConstant(name, scalarType(v), v)
}

func scalarType(v ref.Val) *types.Type {
	if t, ok := v.Type().(*types.Type); ok && v != types.NullValue {
		return t
	}
	return types.DynType
}

// compile compiles a variable, which first compiles those that it reads.
// A faulty one is still declared, so that its readers report only their own faults.
func (u *Unit) compile(v *Variable) {
	if v.done {
		return
	}
	v.checking = true
	result := types.DynType
	if v.Expr, v.Faults = u.check(v.text); v.Expr != nil {
		result, v.markNames = declarable(v.Expr.Type()), v.Expr.MarkNames()
		// The values of variables stay in memory, so they share one allowance.
		v.Expr.folding.built = u.constantBytes
		v.constant = v.Expr.Constant(v.Expr.AST.Expr(), nil)
		u.constantBytes = v.Expr.folding.built
		v.program, v.Faults = v.Expr.Plan()
	}
	env, err := u.checker()
	if err == nil {
		err = env.AddIdents(decls.NewVariable("vars."+v.Name, result))
	}
	if err != nil {
		v.Faults = append(v.Faults, Fault{Offset: -1, Message: err.Error()})
	}
	if len(v.Faults) > 0 {
		v.Expr = nil
	}
	v.checking, v.done = false, true
}
