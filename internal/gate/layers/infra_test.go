package layers

import (
	"testing"

	"github.com/celgate/celgate/policy"
)

func TestOwnInfraReplacesTheDefaultsCopy(t *testing.T) {
	const (
		off     = "{from: builtin/infra, disable: [infra/database]}"
		useOff  = "use: [" + off + "]"
		useAll  = "use: [builtin/recommended]"
		project = "repo/.celgate/a.yaml"
	)
	for _, tt := range []struct {
		name, command string
		files         map[string]string
		copies        int
		want          policy.Decision
	}{
		{"no policy", "dropdb app", nil, 1, policy.Ask},
		{"beside the default layer", "dropdb app", map[string]string{"user/a.yaml": useOff}, 1, policy.Continue},
		{"before", "dropdb app", map[string]string{"user/a.yaml": "use: [" + off + ", builtin/recommended]"}, 1, policy.Continue},
		{"after", "dropdb app", map[string]string{"user/a.yaml": "use: [builtin/recommended, {from: builtin/infra, mode: shadow}]"}, 1, policy.Continue},
		{"in another file", "dropdb app", map[string]string{"system/a.yaml": useAll, "system/b.yaml": useOff}, 1, policy.Continue},
		{"its own mode", "dropdb app", map[string]string{"user/a.yaml": "use: [{from: builtin/recommended, mode: shadow}, builtin/infra]"}, 1, policy.Ask},
		{"strict reaches it", "dropdb app_test", map[string]string{"user/a.yaml": "use: [builtin/infra, {from: builtin/recommended, params: {strict: true}}]"}, 1, policy.Ask},
		{"a user under the system", "dropdb app", map[string]string{"system/a.yaml": useAll, "user/a.yaml": useOff}, 2, policy.Ask},
		{"a project under the default", "dropdb app", map[string]string{project: useOff}, 2, policy.Ask},
	} {
		t.Run(tt.name, func(t *testing.T) {
			m := newMachine(t, tt.files)
			p, copies := m.load("repo"), 0
			for _, file := range p.Files {
				if file.Name == infra {
					copies++
				}
			}
			if copies != tt.copies || copies == 1 && len(p.Warnings) > 0 {
				t.Errorf("got %d copies and the warnings %v, want %d copies", copies, p.Warnings, tt.copies)
			}
			if got := m.decide([]string{tt.command})[0]; got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}
