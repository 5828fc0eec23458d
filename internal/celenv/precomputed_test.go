package celenv

import (
	"fmt"
	"testing"

	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/precomputed"
)

// describeRun spells all that a run can be told by: its value or its message, and its cost.
func describeRun(p *Program, input map[string]any) string {
	s := scopeOn(input)
	value, err := valueOf(p, s)
	return fmt.Sprintln(describe(value, err), err, s.expression.spent)
}

func TestRestoredProgramsAreTheSame(t *testing.T) {
	params, err := jsonval.Normal(differentialParams)
	if err != nil {
		t.Fatal(err)
	}
	u, g := unitOf(t, params, differentialVariables), newGenerator(t, 1, ordinaryLeaves())
	var saved precomputed.Writer
	if !u.Save(&saved) {
		t.Fatal("the unit was not saved")
	}
	restored, err := RestoreUnit(u.View, params, differentialVariables, saved.Reader())
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		`{"a": 1u, ?"b": input.?text, "c": null}.c`, `[?input.?missing, b"\xff", -1, 2.5]`, `type(input.text) == string`,
		`params["text"] + vars.text`, `vars.failing`, `has(input.object.a)`, `input.texts.exists(params, params == "a")`,
	}
	for round := range 4 {
		for _, o := range g.overloads {
			text := g.call(o, map[string]*types.Type{}, round)
			texts = append(texts, text, "[0].map(i, "+text+")")
		}
	}
	compared := 0
	for _, text := range texts {
		x, _ := u.Check(text)
		if x == nil {
			continue
		}
		p, _ := x.Plan()
		if p == nil {
			continue
		}
		var w precomputed.Writer
		if !x.Save(&w) {
			t.Errorf("%s was not saved", text)
			continue
		}
		compared++
		input := g.event()
		if got, want := describeRun(restored.RestoreProgram(w.Reader()), input), describeRun(p, input); got != want {
			t.Errorf("%s\nrestored: %scompiled: %s", text, got, want)
		}
	}
	if compared < len(texts)/2 {
		t.Errorf("only %d of %d expressions compiled", compared, len(texts))
	}
}

func TestUnitKeysTellValuesApart(t *testing.T) {
	seen := map[precomputed.Key]any{}
	for _, value := range []any{
		nil, "null", "", true, false, jsonval.Number("1"), jsonval.Number("1.0"), "1",
		[]any{}, map[string]any{}, []any{"a", "b"}, []any{[]any{"a"}, "b"}, []any{[]any{"a", "b"}}, map[string]any{"a": "b"},
	} {
		key := UnitKey(map[string]any{"p": value}, nil)
		if other, taken := seen[key]; taken || key == "" {
			t.Errorf("%#v has the key %x, like %#v", value, key, other)
		}
		seen[key] = value
	}
	if key := UnitKey(map[string]any{"p": struct{}{}}, nil); key != "" {
		t.Error("a Go value has a key")
	}
}
