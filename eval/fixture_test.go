package eval_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func engineFor(t testing.TB, p *policy.Policy, opts ...eval.Option) *eval.Engine {
	t.Helper()
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set, opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := engine.Close(); err != nil {
			t.Error(err)
		}
	})
	return engine
}

func engineOn(t testing.TB, yaml string, opts ...eval.Option) *eval.Engine {
	t.Helper()
	p, err := policy.Parse("guard.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return engineFor(t, p, opts...)
}

// preToolHooks makes a policy of pre_tool_use hooks, each the inside of a flow map.
func preToolHooks(hooks ...string) string {
	return "hooks:\n  - {event: pre_tool_use, " + strings.Join(hooks, "}\n  - {event: pre_tool_use, ") + "}\n"
}

func denyWhen(t testing.TB, condition string) *eval.Engine {
	t.Helper()
	return engineFor(t, &policy.Policy{Files: []policy.File{{
		Params: map[string]any{"words": []string{"sudo", "doas"}, "patterns": []string{`^a+$`, `^b+$`}, "none": []string{}, "n": 2},
		Hooks:  []policy.Hook{{Events: []string{policy.PreToolUse}, If: condition, Deny: "no"}},
	}}})
}

// toolCall is a Bash call with the given input, in JSON.
func toolCall(t testing.TB, input string) policy.Event {
	t.Helper()
	event := policy.Event{Name: policy.PreToolUse, Tool: "Bash", Project: "/w/app", Home: "/home/dev"}
	if err := jsonval.Unmarshal([]byte(`{"input":`+input+`}`), &event.Payload); err != nil {
		t.Fatal(err)
	}
	return event
}

// asJSON returns a result as the eval command prints it, without the file names.
func asJSON(r eval.Result) string {
	return strings.ReplaceAll(jsonval.Text(r), `,"source":"guard.yaml"`, "")
}
