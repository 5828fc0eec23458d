package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func Example() {
	p, err := policy.Load("../examples/guard.yaml")
	if err != nil {
		log.Fatal(err)
	}
	set, err := compile.Policy(p)
	if err != nil {
		log.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close() //nolint:errcheck // this policy starts nothing that could fail to stop

	res := engine.Fire(context.Background(), policy.Event{
		Name:    policy.PreToolUse,
		Tool:    "Bash",
		Payload: map[string]any{"input": map[string]any{"command": "git push -f"}},
	})
	fmt.Println(res.Proceed(), res.Decision, res.Hook)
	// Output: false deny no-force-push
}

// A policy can be built from Go values, and a hook can be a Go function.
func ExampleWithCallback() {
	set, err := compile.Policy(&policy.Policy{Files: []policy.File{{Hooks: []policy.Hook{
		{Events: []string{policy.PreToolUse}, Matcher: "^(Glob|Grep)$", Callback: "only-src"},
	}}}})
	if err != nil {
		log.Fatal(err)
	}
	engine, err := eval.New(set, eval.WithCallback("only-src", func(context.Context, policy.Event) (actions.Answer, error) {
		return actions.Answer{Decision: policy.Allow, Delta: map[string]any{"input": map[string]any{"path": "src"}}}, nil
	}))
	if err != nil {
		log.Fatal(err)
	}

	res := engine.Fire(context.Background(), policy.Event{
		Name:    policy.PreToolUse,
		Tool:    "Grep",
		Payload: map[string]any{"input": map[string]any{"pattern": "TODO"}},
	})
	fmt.Println(res.Decision, res.Payload)
	// Output: allow map[input:map[path:src pattern:TODO]]
}
