package compile_test

import (
	"slices"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func TestEveryDeclarationOfANameCounts(t *testing.T) {
	declaring := func(role string, untrusted bool) policy.File {
		return policy.File{Untrusted: untrusted, Programs: map[string]policy.Program{"zork": {Operands: []string{role}}}}
	}
	files := []policy.File{declaring("read", true), declaring("write", false), declaring("delete", false), {Hooks: []policy.Hook{{
		Events: []string{policy.PreToolUse}, Deny: `${{ files.map(f, f.op).sort().join(" ") }} by ${{ commands.size() }}`,
	}}}}
	for range 2 {
		set, err := compile.Policy(&policy.Policy{Files: slices.Clone(files)})
		if err != nil {
			t.Fatal(err)
		}
		engine, err := eval.New(set)
		if err != nil {
			t.Fatal(err)
		}
		got := engine.Fire(t.Context(), policy.Event{Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": "zork a"}}})
		// A fourth command would be the reading as an undeclared program, which a trusted declaration replaces.
		if want := "delete read write by 3"; got.Reason != want {
			t.Errorf("got %q, want %q", got.Reason, want)
		}
		slices.Reverse(files)
	}
}
