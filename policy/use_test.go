package policy_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/policy"
)

func using(use string) (*policy.Policy, error) {
	return policy.LoadFS(tree(map[string]string{
		"main.yaml":    "use: " + use,
		"lib/all.yaml": "use: [{from: git.yaml, params: {branches: [trunk]}}, net.yaml]",
		"lib/git.yaml": "params: {branches: [main], remote: origin}\nhooks: [{name: git/force}, {name: git/reset, mode: shadow}]",
		"lib/net.yaml": "params: {domains: []}\nhooks: [{name: net/post}, {name: net/log, async: true}]",
		"loop.yaml":    "use: main.yaml",
	}), "main.yaml")
}

func TestUseSettingsReachThrough(t *testing.T) {
	p, err := using("[{from: lib/all.yaml, disable: git/force, params: {branches: [prod]}, mode: enforce, on_error: deny}]")
	want := []policy.File{
		{
			Name: "lib/git.yaml", Params: map[string]any{"branches": []any{"prod"}, "remote": "origin"},
			Hooks: []policy.Hook{{Name: "git/force", Disabled: true, OnError: "deny"}, {Name: "git/reset", OnError: "deny"}},
		},
		{
			Name: "lib/net.yaml", Params: map[string]any{"domains": []any{}},
			Hooks: []policy.Hook{{Name: "net/post", OnError: "deny"}, {Name: "net/log", Async: true}},
		},
		{Name: "lib/all.yaml"},
		{Name: "main.yaml"},
	}
	if diff := cmp.Diff(want, p.Files, withoutOrigins); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestUseLoadsIdenticalEntriesOnce(t *testing.T) {
	for use, want := range map[string]string{
		"[lib/net.yaml, ./lib/../lib/net.yaml, {from: lib/net.yaml, mode: enforce}]": "lib/net.yaml main.yaml",
		"[lib/net.yaml, {from: lib/all.yaml, disable: git/force}]":                   "lib/net.yaml lib/git.yaml lib/all.yaml main.yaml",
		"[lib/net.yaml, {from: lib/net.yaml, params: {domains: [a]}}]":               "lib/net.yaml lib/net.yaml main.yaml",
	} {
		if p, err := using(use); err != nil || names(p) != want || p.Warnings != nil {
			t.Errorf("%s loads %q, %v, %v; want %q", use, names(p), err, p.Warnings, want)
		}
	}
}

func TestUseWarnsOfADefeatedDisable(t *testing.T) {
	p, err := using("[lib/all.yaml, {from: lib/net.yaml, disable: net/post}]")
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, p.Warnings, `main.yaml:1:51: hook "net/post" still runs`)
}

func TestUseFaults(t *testing.T) {
	for use, want := range map[string]string{
		"loop.yaml": "main.yaml -> loop.yaml -> main.yaml",
		".":         "uses itself",
		"none.yaml": "main.yaml:1:6: cannot use none.yaml",
		"git":       `did you mean "builtin/git"?`,
		"[{from: lib/all.yaml, disable: git/froce}]":        `did you mean "git/force"?`,
		"[{from: lib/all.yaml, disable: force}]":            `did you mean "git/force"?`,
		"[{from: lib/all.yaml, params: {domain: []}}]":      `did you mean "domains"?`,
		"[{from: lib/all.yaml, params: {domains: a.test}}]": "param domains must be a list",
		"[{from: lib/all.yaml, on_error: block}]":           "on_error must be one of",
		"[{disable: a}]": `needs the key "from"`,
	} {
		_, err := using(use)
		wantText(t, err, want)
	}
}
