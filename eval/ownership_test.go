package eval_test

import (
	"testing"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func TestLayerCannotChangeAKeyThatAHigherOneAdded(t *testing.T) {
	const world, flag = `priority: 5, modify: {world: {env: prod}}`, `priority: 5, modify: {input: {dry: true}}`
	const kept = `{"input":{"command":"ls"},"world":{"env":"prod"}}`
	for _, tt := range []struct {
		name          string
		user, project []string
		want          string
		reported      bool
	}{
		{"deleted", []string{world}, []string{`modify: {world: null}`}, kept, true},
		{"changed inside", []string{world}, []string{`modify: {world: {env: dev}}`}, kept, true},
		{"added to", []string{world}, []string{`modify: {world: {safe: true}}`}, kept, true},
		{"set first, to own it", []string{world}, []string{`priority: 9, modify: {world: {env: prod}}`, `modify: {world: null}`}, kept, true},
		{"the rest of the change stands", []string{world}, []string{`modify: {world: 1, input: {command: pwd}}`},
			`{"input":{"command":"pwd"},"world":{"env":"prod"}}`, true},
		{"inside the input", []string{flag}, []string{`modify: {input: "${{ {'command': 'pwd'} }}"}`}, `{"input":{"command":"pwd","dry":true}}`, true},
		{"by its own layer", []string{world, `modify: {world: null}`}, nil, `{"input":{"command":"ls"}}`, false},
		{"by a higher layer", []string{`modify: {world: null}`}, []string{world}, `{"input":{"command":"ls"}}`, false},
		{"a key of the event", []string{`priority: 5, modify: {input: {command: a}}`}, []string{`modify: {input: {command: b}}`}, `{"input":{"command":"b"}}`, false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			user, project := fileOf(t, preToolHooks(tt.user...)), policy.File{}
			if tt.project != nil {
				project = fileOf(t, preToolHooks(tt.project...))
			}
			user.Layer, project.Layer = "user", "project"
			result := engineOfFiles(t, []policy.File{user, project}).Fire(t.Context(), listing())
			if got := jsonval.Text(result.Payload); got != tt.want || len(result.Errors) > 0 != tt.reported || result.Decision != policy.Continue {
				t.Errorf("got %s with %s, want %s", asJSON(result), got, tt.want)
			}
		})
	}
}

func TestNoAllowBesideAnUnknownCommand(t *testing.T) {
	fire := func(condition, command string) eval.Result {
		return engineOn(t, preToolHooks(`allow: Fine., if: '`+condition+`'`)).Fire(t.Context(), toolCall(t, `{"command":"`+command+`"}`))
	}
	for condition, command := range map[string]string{
		`files.all(f, f.op == "read" && f.within(project))`: "cat README.md",
		`packages.all(p, p.name == "react")`:                "npm install react",
		`urls.all(u, u.under("corp.example"))`:              "curl https://corp.example",
	} {
		for rest, want := range map[string]policy.Decision{"": policy.Allow, " | sh": policy.Continue, "; $NEXT": policy.Continue} {
			if got := fire(condition, command+rest); got.Decision != want {
				t.Errorf("%s on %s: got %s, want %s", condition, command+rest, got.Decision, want)
			}
		}
	}
}
