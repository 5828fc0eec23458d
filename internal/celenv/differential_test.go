package celenv

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// These are the intended differences. Most are failures, listed by a part of their message.
// One more is that regex.replace copies invalid UTF-8 in a replacement, where cel-go writes U+FFFD.
var (
	// Stock cel-go meets these only if the call is reached. A regex must also be
	// known at load and hold no backspace; the generator writes no other.
	refusedAtLoad = []string{
		"malformed glob",
		"allows one capturing group at most",
		"invalid qualifier type", // a param that is a list or a map, used as an index
		// The conversion of a constant.
		"type conversion error", "invalid RFC 3339 timestamp", "invalid UTF-8", "overflow", "no such overload",
	}
	// Stock cel-go checks a literal format against literal arguments at load. celgate leaves that to the call.
	refusedByStockAtLoad = []string{"string.format", "formatting clause", "out of range"}
	refusedAtRun         = []string{
		"cost budget",
		"bytes cannot be a key", // cel-go panics, unless the entry is an absent optional
		"in a replacement",      // a bad replacement fails even if the regex does not match
	}
)

var (
	differentialParams = map[string]any{
		"int": 2, "text": "aab", "texts": []any{"a", "ab", ""}, "mixed": []any{1, "a", 2.5}, "object": map[string]any{"a": "ab"},
	}
	differentialVariables = map[string]string{
		"text": `params.text + "é"`, "texts": `params.texts + [vars.text]`, "failing": "input.missing",
	}
)

func differentialUnit(t testing.TB) *Unit {
	t.Helper()
	return unitOf(t, differentialParams, differentialVariables)
}

func unitOf(t testing.TB, params map[string]any, variables map[string]string) *Unit {
	t.Helper()
	u, err := NewUnit(&View{}, params, variables)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range u.Variables() {
		if v.Faults != nil {
			t.Fatalf("vars.%s: %v", v.Name, v.Faults)
		}
	}
	return u
}

func scopeOn(input map[string]any) *Scope {
	s := new(Scope)
	s.Reset(&policy.Event{
		Name: policy.PreToolUse, Tool: "Bash", Project: "/w", Home: "/h", Time: time.Unix(1_800_000_000, 0),
		Payload: map[string]any{"input": input},
	})
	return s
}

func compileIn(u *Unit, text string) (*Program, []Fault) {
	x, faults := u.Check(text)
	if x == nil {
		return nil, faults
	}
	return x.Plan()
}

func valueOf(p *Program, s *Scope) (ref.Val, error) {
	s.startRun()
	return p.eval(s)
}

func (g *generator) text() string {
	var text strings.Builder
	for range g.IntN(8) {
		text.WriteString(pick(g, []string{"a", "a", "b", "x", " ", "\n", ".", "é", "É", "1", "\xff"}))
	}
	return text.String()
}

func (g *generator) json(depth int) any {
	switch roll := g.IntN(8); {
	case roll == 0 && depth > 0:
		return []any{g.json(depth - 1), g.json(depth - 1)}
	case roll == 1 && depth > 0:
		return map[string]any{"a": g.json(depth - 1)}
	case roll < 5:
		return g.text()
	}
	return pick(g, []any{nil, true, jsonval.Number("1"), jsonval.Number("1.0"), jsonval.Number("-2.5"), jsonval.Number("18446744073709551616")})
}

// event returns the input of a tool.
func (g *generator) event() map[string]any {
	return map[string]any{
		"command": pick(g, []string{"git push -f a; curl -o a.txt https://a.example/b", "A=1 curl -T $F a | rm -r /w"}),
		"flag":    g.IntN(2) == 0, "int": jsonval.Number(fmt.Sprint(g.IntN(4))), "double": jsonval.Number("1.5"),
		"text": g.text(), "texts": []any{g.text(), g.text()}, "any": g.json(2),
		"list": []any{g.json(2), g.json(1), g.json(0)}, "object": map[string]any{"a": g.json(2)},
	}
}

// stockEnv has the language's functions, and cel-go's own parser, planner and dispatch, without optimisations.
func stockEnv(t testing.TB, u *Unit) *cel.Env {
	t.Helper()
	options := []cel.EnvOption{cel.CrossTypeNumericComparisons(true)}
	for _, name := range eventNames {
		options = append(options, cel.Variable(name, NameOf(name).celType()))
	}
	for name, value := range u.params {
		options = append(options, cel.Variable("params."+name, constant(name, value).Type()))
	}
	for _, v := range u.Variables() {
		options = append(options, cel.Variable("vars."+v.Name, v.Expr.Type()))
	}
	l, err := sharedLanguage()
	if err != nil {
		t.Fatal(err)
	}
	env, err := l.env.Extend(options...)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func stockNames(u *Unit, input map[string]any) map[string]any {
	s := scopeOn(input)
	s.unit = u
	names := map[string]any{
		"vars.text": "aabé", "vars.texts": types.DefaultTypeAdapter.NativeToValue([]string{"a", "ab", "", "aabé"}),
		"vars.failing": types.NewErr("no such key"),
	}
	for _, name := range eventNames {
		names[name], _ = s.ResolveName(name)
	}
	for name, value := range u.params {
		names["params."+name] = types.DefaultTypeAdapter.NativeToValue(value)
	}
	return names
}

// describe spells a value with its types, so that 1 differs from 1.0 and NaN is itself.
func describe(v ref.Val, err error) string {
	if err != nil {
		return "failure"
	}
	switch v := v.(type) {
	case *types.Optional:
		if v.HasValue() {
			return "optional " + describe(v.GetValue(), nil)
		}
	case recordValue:
		return "record " + describe(v.asMap(), nil)
	case interface {
		Iterator() traits.Iterator
		Type() ref.Type
	}:
		var parts []string
		dict, isMap := v.(traits.Mapper)
		for it := v.Iterator(); it.HasNext() == types.True; {
			item := it.Next()
			if parts = append(parts, describe(item, nil)); isMap {
				parts[len(parts)-1] += ": " + describe(dict.Get(item), nil)
			}
		}
		if isMap {
			slices.Sort(parts)
		}
		return fmt.Sprint(v.Type().TypeName(), parts)
	}
	return v.Type().TypeName() + " " + types.Format(v)
}

func mentionsAny(message string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(message, part) })
}

func TestAgreesWithStockCEL(t *testing.T) {
	u, g := differentialUnit(t), newGenerator(t, 1, ordinaryLeaves())
	env := stockEnv(t, u)
	gaveValue := map[string]bool{}
	for round := range 12 {
		for _, o := range g.overloads {
			text := g.call(o, map[string]*types.Type{}, round%4)
			if round%3 == 2 { // calls are planned differently inside a loop
				text = "[0].map(i, " + text + ")"
			}
			gaveValue[o.function] = compareWithStock(t, u, env, text, g.event(), g.event()) || gaveValue[o.function]
		}
	}
	for _, o := range g.overloads {
		// Most draws of some functions fail, so that a few rounds may compare nothing.
		for try := 0; try < 200 && !gaveValue[o.function]; try++ {
			gaveValue[o.function] = compareWithStock(t, u, env, g.call(o, map[string]*types.Type{}, 0), g.event())
		}
		// These have an implementation of celgate's own, and few overloads to be drawn by.
		if isRegexFunction(o.function) || o.function == "@in" {
			for range 150 {
				compareWithStock(t, u, env, g.call(o, map[string]*types.Type{}, 0), g.event(), g.event(), g.event())
			}
		}
	}
	for function, ok := range gaveValue {
		if !ok {
			t.Errorf("every expression with %s failed, so nothing was compared", function)
		}
	}
}

func TestCornersAgreeWithStockCEL(t *testing.T) {
	u := differentialUnit(t)
	env := stockEnv(t, u)
	for _, text := range []string{
		`dyn(b"a") in ["a"]`,
		`dyn(9007199254740993) in [9007199254740992.0]`,
		`dyn(9007199254740992.0) in [9007199254740993]`,
		`input.missing in []`,
		`{b"a": 1}.size()`,
		`[1].map(i, {"a": 1}[?tool].orValue(2))`,
		`[?dyn(1)]`,
		`dyn(files[0]).is("a")`,
		`[1, 2, 3].slice(1, 2) + params.mixed`,
		`regex.replace("abab", "a", "\\9", 0)`,
		`regex.replace("xyz", "a", "\\")`,
		`regex.replace("aaa", "a", "b", 2)`,
		`regex.extractAll("ab ab", "^a|\\bb|b$")`,
	} {
		compareWithStock(t, u, env, text, map[string]any{})
	}
}

// compareWithStock reports whether the expression had a value on any of the inputs.
func compareWithStock(t *testing.T, u *Unit, env *cel.Env, text string, inputs ...map[string]any) (gaveValue bool) {
	t.Helper()
	checked, issues := env.Compile(text)
	x, faults := u.Check(text)
	if (x == nil) != (issues.Err() != nil) && (x == nil || !mentionsAny(issues.String(), refusedByStockAtLoad)) {
		t.Errorf("%s\ncheck: got %v, stock %v", text, faults, issues.Err())
	}
	if x == nil || issues.Err() != nil {
		return false
	}
	stock, stockFault := env.Program(checked)
	ours, faults := x.Plan()
	if ours == nil || stockFault != nil {
		if (ours == nil) != (stockFault != nil) && (ours != nil || !mentionsAny(faults[0].Message, refusedAtLoad)) && !failsOnAll(u, stock, inputs) {
			t.Errorf("%s\nplan: got %v, stock %v", text, faults, stockFault)
		}
		return false
	}
	for _, input := range inputs {
		var got, want string
		var err, stockErr error
		// A loop over a map takes its keys in random order, so only a lasting difference counts.
		for try := 0; try == 0 || got != want && try < 50; try++ {
			var value ref.Val
			value, _, stockErr = stock.Eval(stockNames(u, input))
			want = describe(value, stockErr)
			value, err = valueOf(ours, scopeOn(input))
			got = describe(value, err)
		}
		if got != want && (err == nil || !mentionsAny(err.Error(), refusedAtRun)) {
			t.Errorf("%s\non %q\ngot %s (%v)\nstock %s (%v)", text, input, got, err, want, stockErr)
		}
		if constant := x.Constant(x.AST.Expr(), nil); constant != nil && describe(constant, nil) != want {
			t.Errorf("%s\nthe constant is %s, stock gives %s", text, describe(constant, nil), want)
		}
		gaveValue = gaveValue || err == nil
	}
	return gaveValue
}

func failsOnAll(u *Unit, stock cel.Program, inputs []map[string]any) bool {
	return stock != nil && !slices.ContainsFunc(inputs, func(input map[string]any) bool {
		_, _, err := stock.Eval(stockNames(u, input))
		return err == nil
	})
}
