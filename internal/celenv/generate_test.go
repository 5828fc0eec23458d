package celenv

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// A generator writes random expressions. It takes the functions from the
// language's own declarations, so it also covers those that are added later.
type generator struct {
	*rand.Rand
	overloads []overload
	leaves    map[string][]string // expressions without parts, by type
	bound     []boundName
}

type overload struct {
	function string
	*decls.OverloadDecl
}

type boundName struct{ name, typeName string }

var (
	stringsType = types.NewListType(types.StringType)
	objectType  = types.NewMapType(types.StringType, types.DynType)

	someTypes = []*types.Type{
		types.BoolType, types.IntType, types.UintType, types.DoubleType, types.StringType, types.StringType, types.BytesType,
		types.TimestampType, types.DurationType, types.DynType, types.DynType, stringsType, objectType, commandType.cel, fileType.cel,
		types.NewListType(types.IntType), types.NewListType(types.DynType), types.NewOptionalType(types.StringType),
	}
	somePatterns = []string{`a`, `^a`, `b$`, `a*`, `(a+)b?`, `\\b\\w`, `\\B`, `(?m)^`, `a*b|a`, `(x)?a`, `.`, ``, `(?i)É`, `a{2}`, `ab`, `\\Qa.`, `(a)|(b)`}
)

func newGenerator(t testing.TB, seed uint64, leaves map[string][]string) *generator {
	t.Helper()
	l, err := sharedLanguage()
	if err != nil {
		t.Fatal(err)
	}
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), leaves: leaves}
	for _, name := range slices.Sorted(maps.Keys(l.funcs)) {
		if !l.funcs[name].IsDeclarationDisabled() && name != operators.NotStrictlyFalse && !isMemoryFunction(name) { // stock CEL has no marks
			for _, decl := range l.funcs[name].OverloadDecls() {
				g.overloads = append(g.overloads, overload{name, decl})
			}
		}
	}
	return g
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

// expr returns an expression of type t. Now and then it is a dyn of another type.
func (g *generator) expr(t *types.Type, depth int) string {
	if depth <= 0 {
		return g.leaf(t)
	}
	switch roll := g.IntN(40); {
	case roll == 0:
		return "dyn(" + g.expr(pick(g, someTypes), depth-1) + ")"
	case roll < 4:
		return "dyn(" + g.expr(t, depth-1) + ")"
	case t.Kind() == types.DynKind:
		return "dyn(" + g.expr(pick(g, someTypes), depth) + ")"
	case roll < 10:
		return g.leaf(t)
	case roll < 18:
		return g.construct(t, depth-1)
	}
	for range 100 {
		o, params := pick(g, g.overloads), map[string]*types.Type{}
		// A result that fits every type would crowd out the others.
		if unify(o.ResultType(), t, params) && (o.ResultType().Kind() != types.TypeParamKind || g.IntN(3) == 0) {
			return g.call(o, params, depth-1)
		}
	}
	return g.leaf(t)
}

// unify reports whether declared can stand for t, and binds its parameters to make it so.
func unify(declared, t *types.Type, params map[string]*types.Type) bool {
	if declared.Kind() == types.TypeParamKind {
		params[declared.TypeName()] = t
		return true
	}
	return declared.TypeName() == t.TypeName() &&
		slices.EqualFunc(declared.Parameters(), t.Parameters(), func(d, t *types.Type) bool { return unify(d, t, params) })
}

func (g *generator) instantiate(t *types.Type, params map[string]*types.Type) *types.Type {
	switch {
	case t.Kind() == types.TypeParamKind:
		if params[t.TypeName()] == nil {
			params[t.TypeName()] = pick(g, someTypes)
		}
		return params[t.TypeName()]
	case t.Kind() == types.ListKind:
		return types.NewListType(g.instantiate(t.Parameters()[0], params))
	case t.Kind() == types.MapKind:
		return types.NewMapType(g.instantiate(t.Parameters()[0], params), g.instantiate(t.Parameters()[1], params))
	case t.TypeName() == types.OptionalType.TypeName():
		return types.NewOptionalType(g.instantiate(t.Parameters()[0], params))
	}
	return t
}

func (g *generator) call(o overload, params map[string]*types.Type, depth int) string {
	var args []string
	for _, t := range o.ArgTypes() {
		args = append(args, "("+g.expr(g.instantiate(t, params), depth)+")")
	}
	return g.spell(o, args)
}

// spell writes a call whose operands are in parentheses. It replaces a regex with one that is known at load.
func (g *generator) spell(o overload, args []string) string {
	if isRegexFunction(o.function) {
		args[1] = `"` + pick(g, somePatterns) + `"`
		if len(args) > 2 { // reversing twice replaces invalid UTF-8
			args[2] += ".reverse().reverse()"
		}
	}
	switch o.function {
	case operators.Conditional:
		return args[0] + " ? " + args[1] + " : " + args[2]
	case operators.Index:
		return args[0] + "[" + args[1] + "]"
	case operators.OptIndex:
		return args[0] + "[?" + args[1] + "]"
	case operators.OptSelect:
		return args[0] + ".?a"
	case "math.@min":
		return "math.least(" + strings.Join(args, ", ") + ")"
	case "math.@max":
		return "math.greatest(" + strings.Join(args, ", ") + ")"
	case "@sortByAssociatedKeys":
		return "dyn" + args[0] + ".sortBy(k, " + pick(g, []string{"k", "string(k)", "size(k)"}) + ")"
	}
	symbol, isOperator := operators.FindReverse(o.function)
	switch {
	case isOperator && len(args) == 1:
		return symbol + args[0]
	case isOperator:
		return args[0] + " " + symbol + " " + args[1]
	case o.IsMemberFunction():
		return args[0] + "." + o.function + "(" + strings.Join(args[1:], ", ") + ")"
	}
	return o.function + "(" + strings.Join(args, ", ") + ")"
}

// construct returns a literal, a macro or a selection.
func (g *generator) construct(t *types.Type, depth int) string {
	part := func(t *types.Type) string { return "(" + g.expr(t, depth) + ")" }
	switch roll := g.IntN(4); {
	case t.Kind() == types.BoolKind && roll == 0:
		return "has(" + part(objectType) + ".a)"
	case t.Kind() == types.BoolKind:
		return g.loop(pick(g, []string{"exists", "all", "exists_one"}), pick(g, someTypes), t, depth)
	case t.Kind() == types.ListKind:
		switch item := t.Parameters()[0]; roll {
		case 0:
			return g.loop("filter", item, types.BoolType, depth)
		case 1:
			return g.loop("map", pick(g, someTypes), item, depth)
		case 2:
			return "[" + part(item) + ", ?" + part(types.NewOptionalType(item)) + "]"
		default:
			return "[" + part(item) + ", " + part(item) + "]"
		}
	case t.Kind() == types.MapKind && roll == 0:
		return "{?" + part(t.Parameters()[0]) + ": " + part(types.NewOptionalType(t.Parameters()[1])) + "}"
	case t.Kind() == types.MapKind:
		return "{" + part(t.Parameters()[0]) + ": " + part(t.Parameters()[1]) + "}"
	case t.TypeName() == types.OptionalType.TypeName() && roll < 2:
		return part(t) + pick(g, []string{".optMap(o, o)", ".optFlatMap(o, optional.of(o))"})
	}
	return `{"a": ` + part(t) + "}.a"
}

func (g *generator) loop(macro string, item, body *types.Type, depth int) string {
	list, name := g.expr(types.NewListType(item), depth), fmt.Sprint("x", len(g.bound))
	g.bound = append(g.bound, boundName{name, item.String()})
	defer func() { g.bound = g.bound[:len(g.bound)-1] }()
	return fmt.Sprintf("(%s).%s(%s, %s)", list, macro, name, g.expr(body, depth))
}

func (g *generator) leaf(t *types.Type) string {
	for _, b := range slices.Backward(g.bound) {
		if b.typeName == t.String() && g.IntN(3) > 0 {
			return b.name
		}
	}
	if leaves := g.leaves[t.String()]; leaves != nil {
		return pick(g, leaves)
	}
	switch {
	case t.Kind() == types.ListKind:
		return "[" + g.leaf(t.Parameters()[0]) + ", " + g.leaf(t.Parameters()[0]) + "]"
	case t.Kind() == types.MapKind:
		return "{" + g.leaf(t.Parameters()[0]) + ": " + g.leaf(t.Parameters()[1]) + "}"
	case t.TypeName() == types.OptionalType.TypeName():
		return pick(g, []string{"optional.none()", "optional.of(" + g.leaf(t.Parameters()[0]) + ")", "optional.of(" + g.leaf(t.Parameters()[0]) + ")"})
	}
	return g.leaf(types.DynType)
}

// ordinaryLeaves read the events of [generator.event] and the unit of [differentialUnit].
func ordinaryLeaves() map[string][]string {
	return map[string][]string{
		"bool":   {"true", "false", "input.flag", "commands[0].unknown"},
		"int":    {"0", "1", "2", "-1", "9223372036854775807", "9007199254740993", "input.int", "params.int"},
		"uint":   {"0u", "1u", "18446744073709551615u"},
		"double": {"0.0", "-0.0", "1.0", "2.5", "9007199254740992.0", "(0.0 / 0.0)", "input.double"},
		"string": {
			`""`, `"a"`, `"ab aab.é"`, `"1"`, `"%s"`, `"<\\0\\\\$1>"`, `"\\1"`, `"UTC"`, `"1h"`, `"true"`, `"git push"`, `"force"`, `"*.txt"`,
			"input.text", "input.text", "params.text", "vars.text", "tool", "project", "commands[0].name",
		},
		"bytes":                     {`b""`, `b"a"`, `b"\xff"`},
		"google.protobuf.Timestamp": {"now", `timestamp("2027-01-31T09:00:00Z")`},
		"google.protobuf.Duration":  {`duration("90m")`, `duration("-1s")`},
		"dyn":                       {"input.any", "input.any", "input.missing", "input.list", "input.object", "params.mixed", "dyn(null)", "vars.failing"},
		"list(string)":              {`["a", "1"]`, `["a"]`, "params.texts", "vars.texts", "commands[0].args", "input.texts"},
		"list(int)":                 {"[1, 2, 9007199254740993]", "[0]", "[]", "lists.range(3)"},
		"list(double)":              {"[1.0, -0.0, 9007199254740992.0]", "[2.5]"},
		"list(dyn)":                 {"[]", `[1, "a", 2u, 2.5]`, "[[1], null]", "input.list", "params.mixed"},
		"map(string, dyn)":          {"{}", `{"a": dyn(1)}`, "input.object", "payload", "params.object"},
		"celgate.Command":           {"commands[0]", "commands[1]"},
		"celgate.File":              {"files[0]"},
		"celgate.URL":               {"urls[0]"},
		"celgate.Package":           {"packages[0]"},
		"list(celgate.Command)":     {"commands"},
		"list(celgate.File)":        {"files"},
	}
}
