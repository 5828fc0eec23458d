package compile_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func TestLazyDecidesThePacksExamplesAlike(t *testing.T) {
	for _, pack := range []string{"builtin/recommended", "builtin/session", "builtin/read-only"} {
		p, err := policy.Load(pack)
		if err != nil {
			t.Fatal(err)
		}
		decider := func(compiler func(*policy.Policy) (*compile.Set, error)) func(policy.Event) string {
			set, err := compiler(p)
			if err != nil {
				t.Fatal(err)
			}
			engine, err := eval.New(set)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = engine.Close() })
			return func(event policy.Event) string {
				r := engine.Fire(t.Context(), event)
				return jsonval.Text([]any{r.Decision, r.Hook, r.Reason, r.Context, r.Asks, r.Errors})
			}
		}
		eager, lazy := decider(compile.Policy), decider(compile.Lazy)
		for _, file := range p.Files {
			for _, hook := range file.Hooks {
				for _, event := range slices.Concat(hook.Examples.Match, hook.Examples.NoMatch) {
					event.Name, event.SessionID = cmp.Or(event.Name, hook.Events[0]), "s"
					event.Project, event.Cwd, event.Home = "/workspace/project", "/workspace/project", "/home/test"
					if got, want := lazy(event), eager(event); got != want {
						t.Errorf("%s on %v:\nlazy:  %s\neager: %s", hook.Name, event.Payload, got, want)
					}
				}
			}
		}
	}
}
