package eval_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func engineOfFiles(t *testing.T, files []policy.File, opts ...eval.Option) *eval.Engine {
	t.Helper()
	return engineFor(t, &policy.Policy{Files: files}, opts...)
}

func fileOf(t *testing.T, text string) policy.File {
	t.Helper()
	p, err := policy.Parse("p.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p.Files[0]
}

func listing() policy.Event {
	return policy.Event{Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": "ls"}}}
}

func TestFailuresHaveKinds(t *testing.T) {
	for text, want := range map[string]eval.FailureKind{
		`hooks: [{event: pre_tool_use, if: input.x, deny: No.}]`:                                                      eval.FailureCondition,
		`hooks: [{event: pre_tool_use, if: 'lists.range(9999).all(i, lists.range(9999).all(j, j >= 0))', deny: No.}]`: eval.FailureBudget,
		`hooks: [{event: pre_tool_use, callback: fail}]`:                                                              eval.FailureAction,
		`hooks: [{event: pre_tool_use, callback: wait, timeout: 1ms}]`:                                                eval.FailureTimeout,
		"events: {pre_tool_use: {deadline: 1ms}}\nhooks: [{event: pre_tool_use, callback: wait}]":                     eval.FailureTimeout,
		`hooks: [{event: pre_tool_use, callback: interrupt}]`:                                                         eval.FailureInterrupted,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		wait := func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
			<-ctx.Done()
			return actions.Answer{}, nil
		}
		result := engineOfFiles(t, []policy.File{fileOf(t, text)},
			eval.WithCallback("wait", wait),
			eval.WithCallback("interrupt", func(ctx context.Context, e policy.Event) (actions.Answer, error) { cancel(); return wait(ctx, e) }),
			eval.WithCallback("fail", func(context.Context, policy.Event) (actions.Answer, error) {
				return actions.Answer{}, errors.New("timed out")
			}),
		).Fire(ctx, listing())
		cancel()
		if len(result.Errors) != 1 || result.Errors[0].Kind != want || result.Steps[0].ErrorKind != want {
			t.Errorf("%s\ngave %+v, want the kind %s", text, result, want)
		}
	}
}

func TestDryRunStartsNothingAndKeepsNoLog(t *testing.T) {
	dir := t.TempDir()
	file := fileOf(t, `hooks:
  - {name: later, event: pre_tool_use, async: true, command: touch later}
  - {name: real, event: pre_tool_use, command: touch real}
  - {name: stubbed, event: pre_tool_use, timeout: 1ns, mcp_tool: {server: absent, tool: t}}`)
	file.Log.Path = filepath.Join(dir, "log")
	engine := engineOfFiles(t, []policy.File{file}, eval.WithDryRun(func(hook policy.Hook, source string) actions.Callback {
		if hook.Name == "real" {
			return nil
		}
		return func(context.Context, policy.Event) (actions.Answer, error) {
			return actions.Answer{Decision: policy.Ask, Reason: hook.Name + " in " + source}, nil
		}
	}))
	event := listing()
	event.Project = dir
	if result := engine.Fire(t.Context(), event); result.Reason != "stubbed in p.yaml" || len(result.Steps) != 3 {
		t.Errorf("got %+v", result)
	}
	_ = engine.Close()
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || entries[0].Name() != "real" {
		t.Errorf("the run left %v, want only the file real", entries)
	}
}

func TestBackgroundRunnerTakesAsyncHooks(t *testing.T) {
	file := fileOf(t, `hooks: [{name: later, event: pre_tool_use, async: true, mcp_tool: {server: s, tool: t, args: {tool: "${{ tool }}"}}}]`)
	file.Hooks[0].Lenient = true
	var taken []any
	engineOfFiles(t, []policy.File{file}, eval.WithBackgroundRunner(func(_ context.Context, hook policy.Hook, _ policy.Event, args map[string]any) {
		taken = append(taken, hook.Name, args["tool"])
	})).Fire(t.Context(), listing())
	if len(taken) != 2 || taken[0] != "later" || taken[1] != "Bash" {
		t.Errorf("the runner got %v", taken)
	}
}

func TestReviewIsLoggedAndCannotFailOpen(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	engine := engineOfFiles(t, nil, eval.WithLog(log), eval.WithReview(func(_ context.Context, event policy.Event, result *eval.Result) {
		if event.SessionID == "panic" {
			panic("oops")
		}
		result.Decision = policy.Ask
	}))
	event := listing()
	result := engine.Fire(t.Context(), event)
	if record, _ := os.ReadFile(log); result.Decision != policy.Ask || !strings.Contains(string(record), `"decision":"ask"`) {
		t.Errorf("got %+v, and the record %s", result, record)
	}
	event.SessionID = "panic"
	if result := engine.Fire(t.Context(), event); result.Decision != policy.Deny || result.Errors[0].Kind != eval.FailureEngine {
		t.Errorf("a panic gave %+v", result)
	}
}

func TestZeroValuesDoNotPanic(t *testing.T) {
	var set compile.Set
	if _, err := eval.New(&set, nil); err == nil || set.Warnings() != nil || (*compile.Set)(nil).Digest() != set.Digest() {
		t.Error("a zero set is not an empty one that no engine takes")
	}
	var engine eval.Engine
	if engine.Fire(t.Context(), listing()).Proceed() || engine.Has(policy.PreToolUse) || engine.Chain(policy.PreToolUse) != nil || engine.Close() != nil {
		t.Error("a zero engine does not just deny")
	}
	var runner actions.Runner
	if _, err := runner.Run(t.Context(), listing(), nil); err == nil || runner.Warm() != nil || runner.Close() != nil {
		t.Error("a zero runner does not just fail")
	}
	if _, err := actions.New(nil, actions.Config{}); err == nil {
		t.Error("a nil hook has a runner")
	}
}
