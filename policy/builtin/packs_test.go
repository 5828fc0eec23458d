package builtin_test

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/policy"
)

func load(t testing.TB, sources ...string) *policy.Policy {
	t.Helper()
	p, err := policy.Load(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func engineOf(t testing.TB, p *policy.Policy, compiler func(*policy.Policy) (*compile.Set, error)) *eval.Engine {
	t.Helper()
	set, err := compiler(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set)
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

func TestEverydayWorkGoesOn(t *testing.T) {
	engine := engineOf(t, load(t, "builtin/recommended", "builtin/infra"), compile.Policy)
	for _, command := range everyday {
		if res := engine.Fire(t.Context(), shellEvent(command)); res.Decision != policy.Continue {
			t.Errorf("%s: %+v", command, res)
		}
	}
}

func TestLargeCallsStayInsideTheBudget(t *testing.T) {
	engine := engineOf(t, load(t, "builtin/recommended"), compile.Policy)
	text := strings.Repeat("a line of an ordinary file, git_ sk-\n", 5<<20/36)
	for name, event := range map[string]policy.Event{
		"a 5 MiB write":    {Name: policy.PreToolUse, Tool: "Write", Payload: map[string]any{"input": map[string]any{"file_path": "a.txt", "content": text}}},
		"a 5 MiB MCP call": {Name: policy.PreToolUse, Tool: "mcp__files__put", Payload: map[string]any{"input": map[string]any{"content": text}}},
		"a 5 MiB output":   {Name: policy.PostToolUse, Tool: "Read", Payload: map[string]any{"output": text}},
		"a here-document":  shellEvent("cat > a.txt <<'EOF'\n" + text[:900<<10] + "\nEOF"),
		"5,000 commands":   shellEvent(strings.Repeat("cat a.txt | tee b.txt; git push origin topic; echo $A; rm c.txt\n", 1000)),
	} {
		event.Project, event.Home = inspect.DefaultProject, inspect.DefaultHome
		if res := engine.Fire(t.Context(), event); res.Decision != policy.Continue || len(res.Errors) > 0 {
			t.Errorf("%s: got %s %s", name, res.Decision, res.Reason)
		}
	}
}

// Verdicts depend neither on when a condition is compiled, nor on the machine's load.
func TestLazyEngineAgreesOnSaturatedCores(t *testing.T) {
	p := load(t, "builtin/recommended", "builtin/infra")
	calm, lazy := engineOf(t, p, compile.Policy), engineOf(t, p, compile.Lazy)
	var events []policy.Event
	var want []eval.Result
	for _, file := range p.Files {
		for _, hook := range file.Hooks {
			for _, event := range append(hook.Examples.Match, hook.Examples.NoMatch...) {
				event.Name, event.Project, event.Home = hook.Events[0], inspect.DefaultProject, inspect.DefaultHome
				events, want = append(events, event), append(want, calm.Fire(t.Context(), event))
			}
		}
	}
	var firing sync.WaitGroup
	for range 8 * runtime.NumCPU() {
		firing.Go(func() {
			for i, event := range events {
				if diff := cmp.Diff(want[i], lazy.Fire(t.Context(), event)); diff != "" {
					t.Errorf("%v:\n%s", event.Payload, diff)
				}
			}
		})
	}
	firing.Wait()
}
