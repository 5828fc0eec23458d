package eval_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

func inProject(t *testing.T, command string) policy.Event {
	event := shellCall(t, command)
	event.Project, event.Cwd = "/w", "/w"
	return event
}

func TestAnUnknownReachesAnAllowThroughAVariable(t *testing.T) {
	engine := engineOn(t, `variables: {off_main: 'commands.all(c, c.repo.branch != "main")'}`+"\n"+preToolHooks(
		`if: vars.off_main, context: read first`, `if: vars.off_main, allow: fine`))
	for branch, want := range map[string]policy.Decision{"topic": policy.Allow, "": policy.Continue} {
		ctx := machine.WithSource(t.Context(), &machine.Given{Repo: &machine.GivenRepo{Root: "/w", Branch: branch}})
		if got := engine.Fire(ctx, inProject(t, "git commit")).Decision; got != want {
			t.Errorf("on branch %q: got %s, want %s", branch, got, want)
		}
	}
}

func TestAnotherHooksUnknownDoesNotStopAnAllow(t *testing.T) {
	engine := engineOn(t, preToolHooks(`if: 'commands.exists(c, c.repo.clean)', deny: no`, `if: 'commands.all(c, c.is("ls"))', allow: fine`))
	if r := engine.Fire(machine.WithSource(t.Context(), &machine.Given{}), inProject(t, "ls")); r.Decision != policy.Allow {
		t.Errorf("got %+v", r)
	}
}

func TestTheIndexLetsFactsAboutTheMachineThrough(t *testing.T) {
	ctx := machine.WithSource(t.Context(), &machine.Given{
		Repo:  &machine.GivenRepo{Root: "/w", Branch: "main", Clean: new(true)},
		Files: map[string]machine.GivenFile{"/w/a": {State: machine.Committed}}, Target: "prod", Machine: policy.Machine{User: "ana", Groups: []string{"ops"}},
	})
	for condition, command := range map[string]string{
		`pushes.exists(p, p.branch == "main" && p.remote.startsWith("o"))`: "git push",
		`pushes.exists(p, p.unknown)`:                                      "$GIT push",
		`pushes.size() > 0`:                                                `git "$@"`,
		`commands.exists(c, c.repo.branch == "main" && c.repo.clean)`:      "ls",
		`commands.exists(c, c.loses_nothing)`:                              "git reset --hard",
		`commands.exists(c, c.target in ["prod"])`:                         "kubectl get pods",
		`files.exists(f, f.state == "committed")`:                          "rm a",
		`machine.user == "ana" && "ops" in machine.groups`:                 "ls",
		`["x"].exists(machine, machine == "x")`:                            "ls",
	} {
		if r := denyWhen(t, condition).Fire(ctx, inProject(t, command)); r.Reason != "no" {
			t.Errorf("%s on %s: %+v", condition, command, r)
		}
	}
}

func TestOutcomeSurvivesARewrite(t *testing.T) {
	engine := engineOn(t, `hooks:
  - {event: post_tool_use, modify: {output: gone}}
  - {event: post_tool_use, if: 'outcome == "failed"', context: failed}`)
	r := engine.Fire(t.Context(), policy.Event{Name: policy.PostToolUse, Tool: "x", Payload: map[string]any{"output": map[string]any{"isError": true}}})
	if !slices.Equal(r.Context, []string{"failed"}) {
		t.Errorf("got %+v", r)
	}
}

func TestExternalActionsGetTheFacts(t *testing.T) {
	requests := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- body
	}))
	defer server.Close()
	files := scripts.Given{}
	files.Add("/w/.env", "export PASSWORD=hunter2")
	ctx := machine.WithSource(scripts.WithSource(t.Context(), files), &machine.Given{Repo: &machine.GivenRepo{Root: "/w", Branch: "topic"}})

	for _, tt := range []struct{ settings, command, keys, has, lacks string }{
		{"", "git push; rm a", "commands files packages urls", `"path":"/w/a"`, "topic"},
		{", facts: [pushes, commands.repo]", "git push", "commands pushes", `"branch":"topic"`, "loses_nothing"},
		{", facts: [files.state, files.unsaved_for, machine]", "rm a", "files machine", `"state":"unknown"`, "commands"},
		{", protocol: claude, facts: urls", "curl x.example", "urls", `"host":"x.example"`, "commands"},
		{"", ". ./.env; ls", "commands files packages urls withheld", `"name":"ls"`, "hunter2"},
		{"", strings.Repeat("a;", 100_000), "error", "too large", "commands"},
		{", facts: []", "ls", "", "tool_input", "facts"},
		{", protocol: claude", "ls", "", "tool_input", "facts"},
		{", protocol: atomcode", "ls", "", "tool_input", "facts"},
	} {
		if r := engineOn(t, preToolHooks("http: "+server.URL+tt.settings)).Fire(ctx, inProject(t, tt.command)); len(r.Errors) > 0 {
			t.Fatalf("%s: %+v", tt.settings, r.Errors)
		}
		body := <-requests
		var request struct {
			Facts map[string]any `json:"facts"`
		}
		if err := jsonval.Unmarshal(body, &request); err != nil {
			t.Fatal(err)
		}
		keys := strings.Join(slices.Sorted(maps.Keys(request.Facts)), " ")
		if keys != tt.keys || !strings.Contains(string(body), tt.has) || strings.Contains(string(body), tt.lacks) {
			t.Errorf("%s on %.20s: got %.2000s", tt.settings, tt.command, body)
		}
	}
}
