package eval_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func TestCallbackGetsItsOwnCopyOfTheEvent(t *testing.T) {
	var got policy.Event
	engine := engineOn(t, preToolHooks(`callback: c`), eval.WithCallback("c", func(_ context.Context, e policy.Event) (actions.Answer, error) {
		got = e
		e.Payload["input"].(map[string]any)["command"] = "changed"
		return actions.Answer{Decision: policy.Ask, Reason: "sure?"}, nil
	}))
	event := toolCall(t, `{"command":"ls"}`)
	event.Name, event.ToolUseID, event.SessionID, event.Cwd = "PreToolUse", "t1", "s1", "/w/app/src"
	res := engine.Fire(t.Context(), event)
	if res.Decision != policy.Ask || res.Reason != "sure?" || jsonval.Text(res.Payload) != `{"input":{"command":"ls"}}` {
		t.Errorf("got %s with payload %v", asJSON(res), res.Payload)
	}
	if got.Name != policy.PreToolUse || got.Tool != "Bash" || got.ToolUseID != "t1" || got.SessionID != "s1" || got.Cwd != "/w/app/src" {
		t.Errorf("the callback got %+v", got)
	}
}

func TestCallbackFailures(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	for name, fn := range map[string]func() (actions.Answer, error){
		"error":            func() (actions.Answer, error) { return actions.Answer{Decision: policy.Allow}, errors.New("down") },
		"panic":            func() (actions.Answer, error) { panic("boom") },
		"ignored timeout":  func() (actions.Answer, error) { <-release; return actions.Answer{}, nil },
		"unknown decision": func() (actions.Answer, error) { return actions.Answer{Decision: "block"}, nil },
		"cyclic input":     func() (actions.Answer, error) { return actions.Answer{Decision: policy.Allow, Input: cyclic}, nil },
	} {
		for onError, want := range map[string]policy.Decision{"": policy.Deny, ", on_error: continue": policy.Continue} {
			engine := engineOn(t, preToolHooks(`name: guard, callback: c, timeout: 50ms`+onError),
				eval.WithCallback("c", func(context.Context, policy.Event) (actions.Answer, error) { return fn() }))
			res := engine.Fire(t.Context(), toolCall(t, `{}`))
			if res.Decision != want || len(res.Errors) != 1 || want == policy.Deny && !strings.Contains(res.Reason, `"guard"`) {
				t.Errorf("%s%s: got %s, want %s with one error", name, onError, asJSON(res), want)
			}
		}
	}
}

func TestNewRefusesWhatItCannotCall(t *testing.T) {
	p, err := policy.Parse("guard.yaml", []byte(preToolHooks(`callback: nobody`, `mcp_tool: {server: nowhere, tool: t}`)))
	if err != nil {
		t.Fatal(err)
	}
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	_, err = eval.New(set)
	faults, _ := errors.AsType[policy.Diagnostics](err)
	if len(faults) != 2 || faults[0].Line != 2 || !strings.Contains(faults[0].Message, "nobody") || !strings.Contains(faults[1].Message, "nowhere") {
		t.Errorf("New = %v, want a fault for each hook", err)
	}
	if _, err := eval.New(nil); err == nil {
		t.Error("New(nil) gave an engine that would allow everything")
	}
}

// A list of callbacks under one regex matcher, each with its result available in order.
func TestStepsAreInOrder(t *testing.T) {
	engine := engineOn(t, preToolHooks(
		`name: a, matcher: "^Ba", callback: allow`,
		`name: b, matcher: "^Ba", callback: throws, on_error: continue`,
		`name: c, matcher: "^Ed", callback: deny`,
		`name: d, matcher: "^Ba", callback: deny`),
		answering("allow", actions.Answer{Decision: policy.Allow}),
		answering("deny", actions.Answer{Decision: policy.Deny}),
		eval.WithCallback("throws", func(context.Context, policy.Event) (actions.Answer, error) {
			return actions.Answer{}, errors.New("thrown")
		}))
	var got []string
	for _, step := range (<-engine.FireAsync(t.Context(), toolCall(t, `{}`))).Steps {
		got = append(got, step.Hook+" "+string(step.Decision))
		if failed := strings.Contains(step.Error, "thrown"); failed != (step.Hook == "b") {
			t.Errorf("step %s has error %q", step.Hook, step.Error)
		}
	}
	if want := []string{"a allow", "b continue", "d deny"}; !slices.Equal(got, want) {
		t.Errorf("steps = %q, want %q", got, want)
	}
}

func TestSpentDeadlineFailsExternalHooksOnly(t *testing.T) {
	var ran atomic.Bool
	engine := engineOn(t, `
events: {pre_store: {deadline: 20ms}}
hooks:
  - {event: pre_store, callback: slow, on_error: continue}
  - {event: pre_store, callback: next, on_error: continue}
  - {event: pre_store, deny: still judged}
`, eval.WithCallback("slow", func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
		<-ctx.Done()
		return actions.Answer{}, ctx.Err()
	}), eval.WithCallback("next", func(context.Context, policy.Event) (actions.Answer, error) {
		ran.Store(true)
		return actions.Answer{}, nil
	}))
	res := engine.Fire(t.Context(), policy.Event{Name: "pre_store"})
	if res.Reason != "still judged" || len(res.Errors) != 2 || !strings.Contains(res.Errors[1].Error, "deadline") || ran.Load() {
		t.Errorf("got %s; the second callback ran: %v", asJSON(res), ran.Load())
	}
}

func TestOneLayerCannotSpendAnothersDeadline(t *testing.T) {
	file := func(layer, callback string) policy.File {
		return policy.File{
			Layer:  layer,
			Events: map[string]policy.EventSpec{"pre_store": {Deadline: map[string]time.Duration{"project": 1, "system": time.Minute}[layer]}},
			Hooks:  []policy.Hook{{Events: []string{"pre_store"}, Callback: callback, OnError: policy.OnErrorContinue}},
		}
	}
	engine := engineFor(t, &policy.Policy{Files: []policy.File{file("project", "silent"), file("system", "deny")}},
		answering("silent", actions.Answer{}), answering("deny", actions.Answer{Decision: policy.Deny}))
	if res := engine.Fire(t.Context(), policy.Event{Name: "pre_store"}); res.Decision != policy.Deny {
		t.Errorf("got %s, want the system layer's deny", asJSON(res))
	}
}

func TestBackgroundHooks(t *testing.T) {
	var ran, reported atomic.Int64
	release := make(chan struct{})
	engine := engineOn(t, preToolHooks(`callback: c, async: true`),
		eval.WithCallback("c", func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
			<-release
			if ctx.Err() == nil {
				ran.Add(1)
			}
			return actions.Answer{Decision: policy.Deny}, errors.New("late")
		}),
		eval.WithBackgroundFailures(func(eval.Failure) { reported.Add(1) }))

	ctx, cancel := context.WithCancel(t.Context())
	var accepted int64
	for ; ; accepted++ {
		res := engine.Fire(ctx, toolCall(t, `{}`))
		if res.Decision != policy.Continue || accepted > 10_000 {
			t.Fatalf("fire %d gave %s", accepted, asJSON(res))
		}
		if len(res.Errors) > 0 {
			if !strings.Contains(res.Errors[0].Error, "queue is full") {
				t.Errorf("got %s, want a full queue", asJSON(res))
			}
			break
		}
	}
	cancel()
	close(release)
	if err := engine.Close(); err != nil {
		t.Fatal(err)
	}
	if ran.Load() != accepted || reported.Load() != accepted {
		t.Errorf("of %d accepted hooks, %d ran and %d failures were reported by the end of Close", accepted, ran.Load(), reported.Load())
	}
}

func TestConcurrentFiresAndClose(t *testing.T) {
	engine := engineOn(t, "use: [builtin/recommended]\nvariables: {n: input.n}\n"+preToolHooks(
		`callback: c, async: true`,
		`callback: c, on_error: continue`,
		`modify: {input: {double: "${{ vars.n * 2 }}"}}`,
		`if: input.double % 4 == 0, deny: "${{ vars.n }}"`),
		answering("c", actions.Answer{}))
	var wg sync.WaitGroup
	for worker := range 8 {
		wg.Go(func() {
			for i := range 200 {
				n := worker*1000 + i
				res := engine.Fire(t.Context(), policy.Event{Name: policy.PreToolUse, Tool: "Bash",
					Payload: map[string]any{"input": map[string]any{"n": n, "command": "cat notes.txt | wc -l"}}})
				if even := n%2 == 0; res.Proceed() == even || even && res.Reason != jsonval.Text(n) {
					t.Errorf("n = %d gave %s", n, asJSON(res))
					return
				}
				if i == 150 {
					if err := engine.Close(); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	wg.Wait()
}
