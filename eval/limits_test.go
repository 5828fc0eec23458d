package eval_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/celgate/celgate/policy"
)

type panicky struct{}

func (panicky) MarshalJSON() ([]byte, error) { panic("boom") }

func TestPayloadsFromGo(t *testing.T) {
	nested := func(levels int) any {
		var v any = "x"
		for range levels {
			v = []any{v}
		}
		return v
	}
	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	var shared any = "x"
	for range 100 {
		shared = []any{shared, shared}
	}
	type input struct {
		Command string `json:"command"`
	}
	engine := denyWhen(t, `type(input) == map && input.?command.orValue("") == "rm"`)
	for _, tt := range []struct {
		name   string
		input  any
		reason string // empty if the call may go ahead
	}{
		{"a struct", input{"rm"}, "no"},
		{"a typed map", map[string]string{"command": "rm"}, "no"},
		{"just small enough", strings.Repeat("x", 32<<20-100), ""},
		{"just too large", strings.Repeat("x", 32<<20), "32 MiB"},
		{"200 deep with the event and its payload", nested(198), ""},
		{"201 deep", nested(199), "200 levels"},
		{"a cycle", cyclic, "200 levels"},
		{"exponential sharing", shared, "32 MiB"},
		{"a channel", make(chan int), "chan int"},
		{"NaN in a typed list", []float64{math.NaN()}, "NaN"},
		{"a marshaller that panics", panicky{}, "boom"},
	} {
		res := engine.Fire(t.Context(), policy.Event{Name: policy.PreToolUse, Payload: map[string]any{"input": tt.input}})
		if res.Proceed() != (tt.reason == "") || !strings.Contains(res.Reason, tt.reason) {
			t.Errorf("%s: got %s %q, want reason %q", tt.name, res.Decision, res.Reason, tt.reason)
		}
	}
	res := engine.Fire(t.Context(), policy.Event{Name: policy.TurnComplete, Payload: cyclic})
	if !res.Proceed() || len(res.Errors) != 1 {
		t.Errorf("on a stop event: got %s with errors %v, want continue with one", res.Decision, res.Errors)
	}
}

func TestCostBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("it spends the whole budget many times")
	}
	list := make([]any, 5000)
	for i := range list {
		list[i] = fmt.Sprint("item-", i)
	}
	event := policy.Event{Name: policy.PreToolUse, Payload: map[string]any{
		"input": map[string]any{"list": list, "text": strings.Repeat("0123456789abcdef", 5<<16)},
	}}
	for condition, over := range map[string]bool{
		`input.list.exists(a, a == "none" || size(input.list) == 0)`:            false,
		`params.words.exists(w, input.text.lowerAscii().contains(w))`:           false,
		`input.list.map(a, a + "x").size() == 0`:                                false,
		`input.list.exists(a, input.list.exists(b, a == b + "x")) || true`:      true,
		`input.list.exists(a, input.text.contains(a))`:                          true,
		`input.list.exists(a, !(a in input.list))`:                              true,
		`input.text.replace("", input.text) == ""`:                              true,
		`input.list.join(input.text) == ""`:                                     true,
		`(input.list + input.list).distinct().size() == 0`:                      true,
		`lists.range(1000000000).size() == 0`:                                   true,
		`[input.text]` + strings.Repeat(`.map(x, x + x)`, 30) + `.size() == 0`:  true,
		`string([1]` + strings.Repeat(`.map(x, [x, x])`, 60) + ` == []) == "x"`: false,
	} {
		res := denyWhen(t, condition).Fire(t.Context(), event)
		if spent := strings.Contains(res.Reason, "cost budget"); spent != over || res.Proceed() == over {
			t.Errorf("%s: got %s %q, want over budget: %v", condition, res.Decision, res.Reason, over)
		}
	}
}

func TestNoCandidateNoAllocation(t *testing.T) {
	if raceDetector {
		t.Skip("under the race detector, a sync.Pool drops items at random")
	}
	var hooks []string
	for i := range 200 {
		hooks = append(hooks,
			fmt.Sprintf(`matcher: Tool%d|Bash, if: input.command.contains("word%d "), deny: no`, i, i),
			fmt.Sprintf(`if: 'has(input.path) && input.path.matches("(?i)^/secret%d/")', deny: no`, i))
	}
	engine, event := engineOn(t, preToolHooks(hooks...)), toolCall(t, `{"command":"go test ./..."}`)
	if n := testing.AllocsPerRun(100, func() { engine.Fire(t.Context(), event) }); n != 0 {
		t.Errorf("%v allocations a fire, want 0", n)
	}
}
