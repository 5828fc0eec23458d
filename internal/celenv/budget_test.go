package celenv

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// smallBudget lets a test spend whole budgets quickly. The values of [heavyInput] are large next to it.
const smallBudget = 4000

// allocatedBy returns the bytes that f allocates. Unlike time, that does not depend on load.
func allocatedBy(f func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

// doubled returns an expression that applies step, in which x is the value so far, n times to seed.
func doubled(seed, step string, n int) string {
	return "[" + seed + "]" + strings.Repeat(".map(x, dyn("+step+"))", n) + "[0]"
}

// heavyUnit has variables that are cheap to build and huge to read. Reading a leaf allocates,
// so allocation also counts the work of a comparison.
func heavyUnit(t testing.TB) *Unit {
	t.Helper()
	variables := map[string]string{
		"lists": doubled("input.leaf", "[x, x]", 17), "maps": doubled("input.leaf", `{"a": x, "b": x}`, 17),
		"optionals": doubled("input.leaf", "optional.of([x, x])", 17), "c0": "params.leaf",
	}
	for i := range 17 {
		variables[fmt.Sprint("c", i+1)] = fmt.Sprintf("[vars.c%d, vars.c%[1]d]", i)
	}
	input := heavyInput()
	u := unitOf(t, map[string]any{"leaf": input["leaf"], "text": input["text"], "texts": input["texts"]}, variables)
	u.budget = smallBudget
	return u
}

func heavyInput() map[string]any {
	texts, object := make([]any, 2000), map[string]any{}
	for i := range texts {
		texts[i] = fmt.Sprint("item", i)
		object[fmt.Sprint("key", i)] = i
	}
	return map[string]any{
		"leaf": []any{[]any{"x"}}, "text": strings.Repeat(`a"%s `, 10_000), "short": strings.Repeat("a", 1000), "texts": texts, "object": object,
		"command": "curl -o a https://a.example/; rm" + strings.Repeat(" -f a", 500),
	}
}

func heavyLeaves() map[string][]string {
	leaves := ordinaryLeaves()
	shared := []string{"vars.lists", "vars.maps", "vars.optionals", "dyn(vars.c17)"}
	leaves["bool"] = []string{"true", "false"}
	leaves["int"] = []string{"0", "1", "100", "1000", "1000000"}
	leaves["double"] = []string{"1.0", "1e308"}
	leaves["string"] = []string{`""`, `"a"`, `"%s"`, `"\\0\\0"`, "input.text", "input.short", "params.text"}
	leaves["bytes"] = []string{"bytes(input.text)"}
	leaves["dyn"] = append(shared, "input.text", "input.texts", "input.object")
	leaves["list(string)"] = []string{"input.texts", "params.texts", "[input.text, input.text]", "vars.lists"}
	leaves["list(int)"] = []string{"lists.range(300)", "vars.lists"}
	leaves["list(dyn)"] = []string{"vars.lists", "[vars.maps, vars.maps]", "vars.c17", "input.texts"}
	leaves["map(string, dyn)"] = []string{"vars.maps", "input.object"}
	return leaves
}

// heavyExpressions returns calls of every function: on random operands, in a loop, and on its own result.
func heavyExpressions(g *generator) []string {
	var texts []string
	for _, o := range g.overloads {
		for depth := range 3 {
			texts = append(texts,
				g.call(o, map[string]*types.Type{}, depth),
				"input.texts.map(i, "+g.call(o, map[string]*types.Type{}, depth)+")")
		}
		onItself := g.spell(o, slices.Repeat([]string{"(x)"}, len(o.ArgTypes())))
		for _, seed := range []string{"vars.lists", "vars.maps", "input.short", "input.texts", `"\""`} {
			texts = append(texts, doubled("dyn("+seed+")", onItself, 20))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func TestEveryExpressionEndsWithinItsBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs thousands of heavy expressions")
	}
	// Garbage included, and with room for one pass over the event, which a scan gets for nothing.
	const mostBytes = 400*budgetsPerRun*smallBudget + 256<<10
	u, s := heavyUnit(t), scopeOn(heavyInput())
	s.fact(u.View, NameFiles) // facts have limits of their own
	ran, overBudget := 0, 0
	for _, text := range heavyExpressions(newGenerator(t, 2, heavyLeaves())) {
		p, _ := compileIn(u, text)
		if p == nil {
			continue
		}
		var err error
		bytes := allocatedBy(func() {
			s.startRun()
			s.jsonRoom = smallBudget
			_, err = p.json(s)
		})
		// The race detector empties the pools that regular expressions reuse.
		if bytes > mostBytes && !raceDetector || err != nil && len(err.Error()) > 2*maxMessage {
			t.Errorf("%s\nallocated %d KiB, want at most %d; error: %.200v", text, bytes>>10, mostBytes>>10, err)
		}
		if ran++; errors.Is(err, ErrBudget) {
			overBudget++
		}
	}
	if ran < 1500 || overBudget < ran/10 || overBudget > ran*9/10 {
		t.Errorf("%d expressions ran and %d spent their budget, which is too few of one kind to tell", ran, overBudget)
	}
}

// Much of this work allocates nothing, so only the verdict shows that it is charged.
func TestWorkIsCharged(t *testing.T) {
	u := heavyUnit(t)
	inLoop := func(body string) string { return "lists.range(100).map(i, " + body + ")" }
	for text, over := range map[string]bool{
		"vars.lists != vars.lists":                    true,
		"vars.maps == vars.maps":                      true,
		"vars.optionals == vars.optionals":            true,
		"vars.c17 == vars.c17":                        true,
		"vars.lists == vars.c17":                      true,
		"vars.lists in [vars.lists]":                  true,
		"vars.lists in [vars.c17]":                    true,
		"sets.contains([], [vars.lists])":             true,
		"vars.lists.flatten(20)":                      true,
		`"%s".format([vars.lists])`:                   true,
		"vars.lists.join()":                           true,
		"secrets(vars.lists)":                         true,
		"redact(vars.maps)":                           true,
		`input.text.split("")`:                        true,
		`"".replace("", input.text + input.text)`:     true,
		"input.texts.sort()":                          true,
		`regex.extractAll(input.short, "a*b|a")`:      true,
		`regex.replace(input.short, "", input.short)`: true,
		`input.text.matches("(a?){1000}b")`:           true,
		doubled(`"\""`, "strings.quote(x)", 24):       true,
		doubled(`"a"`, `"%s%s".format([x, x])`, 24):   true,
		doubled("[1]", "x + x", 24):                   true,
		doubled(`"a"`, "[x, x].join()", 24):           true,
		inLoop("input.object[?input.text]"):           true,
		inLoop("{input.text: 1}"):                     true,
		inLoop("input.text in input.object"):          true,
		inLoop("input.text == params.text"):           true,
		inLoop("input.text.startsWith(params.text)"):  true,
		inLoop("input.text.size()"):                   true,
		inLoop(`commands[1].flag("a")`):               true,
		inLoop("commands[0].is(params.texts)"):        true,
		inLoop("files[0].within(params.texts)"):       true,
		inLoop("commands[1] == commands[1]"):          true,
		inLoop(`now.getHours("Europe/Paris")`):        true,
		inLoop("input.text in params.texts"):          false,
		inLoop(`input.text.startsWith("a")`):          false,
		inLoop("size(input.texts)"):                   false,
		"vars.lists == input.leaf":                    false,
		"input.leaf == vars.lists":                    false,
		`"a" in vars.lists`:                           false,
		strings.Repeat(`input.text.contains("b") || input.text.matches("b") || `, 20) + "false": false,
	} {
		p, faults := compileIn(u, text)
		if p == nil {
			t.Fatalf("%s: %v", text, faults)
		}
		if _, err := valueOf(p, scopeOn(heavyInput())); over && !errors.Is(err, ErrBudget) || !over && err != nil {
			t.Errorf("%.200s: got %v, want over budget: %v", text, err, over)
		}
	}
}

func TestAFunctionWithoutAPriceIsCharged(t *testing.T) {
	u := heavyUnit(t)
	call := ast.NewExprFactory().NewCall(1, "f", ast.NewExprFactory().NewIdent(2, "input"))
	price := new(planner).priceOf(call, nil)
	if price == nil || price(smallBudget, []ref.Val{u.Variable("vars.c17").constant}) <= smallBudget {
		t.Error("a call of an unlisted function on a huge value fits the budget")
	}
}

// Hooks share the values of variables, but each pays as if it were the first.
func TestVariablesCountTowardsTheirReader(t *testing.T) {
	u := unitOf(t, nil, map[string]string{
		"a": "lists.range(3000).size()", "b": "lists.range(3000).size()", "c": "lists.range(3000).size()",
		"ab": "vars.a + vars.b + vars.a",
	})
	u.budget = smallBudget
	conditions := []string{"vars.ab + vars.c > 0 || true", "vars.ab + vars.a > 0", "vars.c > 0"}
	for first := range conditions {
		s := scopeOn(nil)
		for i := range 2 * len(conditions) {
			n := (first + i) % len(conditions)
			p, _ := compileIn(u, conditions[n])
			if _, err := p.Holds(s); n == 0 && !errors.Is(err, ErrBudget) || n > 0 && err != nil {
				t.Errorf("%s, as number %d: got %v", conditions[n], i+1, err)
			}
		}
	}
}

func TestTemplatesShareTheirLimits(t *testing.T) {
	u := heavyUnit(t)
	for expression, want := range map[string]error{
		"lists.range(3000).size()": ErrBudget,
		"output":                   jsonval.ErrTooLarge,
	} {
		template, _, _ := u.Template("${{ " + expression + " }}")
		s := scopeOn(nil)
		s.SetPayload(map[string]any{"output": strings.Repeat("x", 12<<20)})
		if _, err := Render(s, map[string]any{"a": template, "b": []any{template, template}}, false); !errors.Is(err, want) {
			t.Errorf("three of %s: got %v, want %v", expression, err, want)
		}
		if _, err := Render(s, map[string]any{"a": template, "b": template}, false); err != nil {
			t.Errorf("two of %s: %v", expression, err)
		}
	}
}

func TestFailuresDoNotPrintHugeValues(t *testing.T) {
	u := heavyUnit(t)
	for _, text := range []string{"input.object[input.text]", "timestamp(input.text)", "[?vars.lists]", `{?"a": vars.maps}`} {
		p, _ := compileIn(u, text)
		s := scopeOn(heavyInput())
		var err error
		if bytes := allocatedBy(func() { _, err = valueOf(p, s) }); err == nil || len(err.Error()) > maxMessage || bytes > 2<<20 {
			t.Errorf("%s: allocated %d KiB, and failed with %.2000v", text, bytes>>10, err)
		}
	}
}

func TestLoadingIsBounded(t *testing.T) {
	chain := func(n int, first, next string) map[string]string {
		variables := map[string]string{"v0": first}
		for i := range n {
			variables[fmt.Sprint("v", i+1)] = strings.ReplaceAll(next, "@", fmt.Sprint("vars.v", i))
		}
		return variables
	}
	nestedLoops := `"a".matches(x20)`
	for i := 20; i > 0; i-- {
		nestedLoops = fmt.Sprintf("[[x%d, x%[1]d][0]].exists(x%d, %s)", i-1, i, nestedLoops)
	}
	words := make([]any, 100)
	for i := range words {
		words[i] = fmt.Sprint(i, strings.Repeat("x", 30_000))
	}
	params := map[string]any{"words": words, "object": map[string]any{}, "long": strings.Repeat("x", 1<<20)}
	for name, tt := range map[string]struct {
		variables   map[string]string
		text, fault string
	}{
		"constants of nested loops": {text: `["a"].exists(x0, ` + nestedLoops + ")"},
		"joined constants":          {text: `params.words.exists(a, params.words.exists(b, tool == a + b))`},
		"converted constants":       {text: "[" + strings.Repeat("bytes(params.long), ", 300) + "]"},
		"joined variables":          {variables: chain(2000, `params.words[0] + params.words[1]`, `@ + "x"`), text: "true"},
		"a huge key":                {variables: chain(22, "[1]", "[@, @]"), text: "params.object[dyn(vars.v22)] == 1"},
		"a huge regex":              {variables: chain(22, "[1]", "[@, @]"), text: "tool.matches([vars.v22, 1][0])", fault: "must be a string"},
		"types of variables":        {variables: chain(20, "1", "{@: @}"), text: "true"},
		"types of loops":            {text: "[1]" + strings.Repeat(".map(x, {x: x})", 18), fault: "computed keys"},
		"nested macros":             {text: "optional.of(1)" + strings.Repeat(".optMap(x, x)", 20), fault: "exceeds limit"},
	} {
		var faults []Fault
		bytes := allocatedBy(func() { _, faults = compileIn(unitOf(t, params, tt.variables), tt.text) })
		if bytes > 128<<20 || (tt.fault == "") != (faults == nil) || !strings.Contains(fmt.Sprint(faults), tt.fault) {
			t.Errorf("%s: allocated %d MiB, with faults %.200s, want %q", name, bytes>>20, fmt.Sprint(faults), tt.fault)
		}
	}
}

// Each command of a pipeline lists all the programs before it, in memory that they share.
func TestIndexDoesNotReadSharedFactsOutInFull(t *testing.T) {
	for stages, resolves := range map[int]bool{100: true, 3000: false} {
		command := "a"
		for i := range stages {
			command += fmt.Sprint(" | b", i)
		}
		field := Field{View: &View{}, Root: NameCommands, Path: []string{"piped_from"}}
		if values, ok := field.AppendValues(nil, scopeOn(map[string]any{"command": command})); ok != resolves || !ok && len(values) > 0 {
			t.Errorf("%d stages: got %d values and %v, want %v", stages, len(values), ok, resolves)
		}
	}
}
