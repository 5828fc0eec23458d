package eval_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func answering(name string, answer actions.Answer) eval.Option {
	return eval.WithCallback(name, func(context.Context, policy.Event) (actions.Answer, error) { return answer, nil })
}

func TestChainSemantics(t *testing.T) {
	const toRm = `name: m, modify: {input: {command: rm}}`
	const rewritten = `"payload":{"input":{"command":"rm"}},"delta":{"input":{"command":"rm"}}`
	for _, tt := range []struct {
		name  string
		hooks []string
		want  string
	}{
		{"no opinion", []string{`if: "false", deny: x`}, `{"decision":"continue"}`},
		{"higher priority first", []string{`name: a, deny: A`, `name: b, deny: B, priority: 1`},
			`{"decision":"deny","reason":"B","hook":"b"}`},
		{"ties keep load order", []string{`context: A`, `context: B`, `context: C, priority: 5`, `context: D`},
			`{"decision":"continue","context":["C","A","B","D"]}`},
		{"a disabled hook is left out", []string{`deny: x, enabled: false`}, `{"decision":"continue"}`},
		{"allow does not end the chain", []string{`allow: ok`, `name: d, deny: no, code: 451`},
			`{"decision":"deny","reason":"no","hook":"d","code":451}`},
		{"allow does not cancel an ask", []string{`name: a, ask: A`, `allow: ok`, `name: b, ask: B`},
			`{"decision":"ask","reason":"A","hook":"a","asks":[{"hook":"a","reason":"A"},{"hook":"b","reason":"B"}]}`},
		{"deny discards deltas and asks, and ends the chain", []string{toRm, `ask: A`, `context: before`, `name: d, deny: no`, `context: after`},
			`{"decision":"deny","reason":"no","hook":"d","context":["before"]}`},
		{"the payload is threaded, and the later delta wins",
			[]string{`modify: {input: {a: 1, b: 1}}`, `if: input.a == 1, modify: {input: {b: "${{ input.b + 1 }}", command: null}}`},
			`{"decision":"continue","payload":{"input":{"a":1,"b":2}},"delta":{"input":{"a":1,"b":2,"command":null}}}`},
		{"an expression replaces its place whole, nulls and all", []string{`modify: {input: "${{ {'k': null} }}"}`},
			`{"decision":"continue","payload":{"input":{"k":null}},"delta":{"input":{"command":null,"k":null}}}`},
		{"changes that cancel out are none", []string{toRm, `modify: {input: {command: ls}}`}, `{"decision":"continue"}`},
		{"an earlier deny judges the rewrite", []string{`name: d, if: input.command == "rm", deny: no`, toRm},
			`{"decision":"deny","reason":"no","hook":"d"}`},
		{"an earlier ask judges the rewrite, and asks once", []string{`name: a, ask: "${{ input.command }}?"`, toRm},
			`{"decision":"ask","reason":"rm?","hook":"a",` + rewritten + `,"asks":[{"hook":"a","reason":"rm?"}]}`},
		{"a rewrite does not erase an ask", []string{`name: a, if: input.command == "ls", ask: A`, toRm},
			`{"decision":"ask","reason":"A","hook":"a",` + rewritten + `,"asks":[{"hook":"a","reason":"A"}]}`},
		{"a rewrite voids an allow that no longer holds", []string{`if: input.command == "ls", allow: ok`, toRm},
			`{"decision":"continue",` + rewritten + `}`},
		{"an allow that still holds stays", []string{`name: a, allow: ok`, toRm},
			`{"decision":"allow","reason":"ok","hook":"a",` + rewritten + `}`},
		{"a rewrite that breaks an earlier guard fails closed", []string{`name: d, if: input.command == "rm", deny: no`, `modify: {input: {command: null}}`},
			`{"decision":"deny","reason":"hook \"d\" failed: no such key: command","hook":"d","errors":[{"hook":"d","error":"no such key: command"}]}`},
		{"a later change voids an external allow", []string{`callback: allow`, toRm}, `{"decision":"continue",` + rewritten + `}`},
		{"its own change does not", []string{`name: c, callback: allow-rm`}, `{"decision":"allow","hook":"c",` + rewritten + `}`},
		{"a callback's rewrite is judged too", []string{`name: d, if: input.command == "rm", deny: no`, `callback: allow-rm`},
			`{"decision":"deny","reason":"no","hook":"d"}`},
		{"shadow hooks are reported, without effect", []string{`name: d, deny: no, mode: shadow`, toRm + `, mode: shadow`},
			`{"decision":"continue","shadow":[{"hook":"d","action":"deny","decision":"deny","reason":"no"},{"hook":"m","action":"modify","decision":"continue","modified":true}]}`},
		{"a failing allow grants nothing", []string{`name: a, if: input.x, allow: ok`},
			`{"decision":"continue","errors":[{"hook":"a","error":"no such key: x"}]}`},
		{"on_error continue", []string{`name: d, if: input.x, deny: no, on_error: continue`, `context: next`},
			`{"decision":"continue","context":["next"],"errors":[{"hook":"d","error":"no such key: x"}]}`},
		{"on_error stop skips only external hooks", []string{`name: d, if: input.x, deny: no, on_error: stop`, `callback: allow`, `context: next`},
			`{"decision":"continue","context":["next"],"errors":[{"hook":"d","error":"no such key: x"}]}`},
		{"a deny stands when its reason fails", []string{`name: d, deny: "no ${{ input.x }}", on_error: continue`},
			`{"decision":"deny","reason":"no ${{ input.x }}","hook":"d","errors":[{"hook":"d","error":"no such key: x"}]}`},
		{"templates", []string{`context: "${{ '${{' }} ${{ tool }} ${{ [1, {'a': {'b': '}}'}}] }} ${{ agent.host }}."`},
			`{"decision":"continue","context":["${{ Bash [1,{\"a\":{\"b\":\"}}\"}}] ."]}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			engine := engineOn(t, preToolHooks(tt.hooks...),
				answering("allow", actions.Answer{Decision: policy.Allow}),
				answering("allow-rm", actions.Answer{Decision: policy.Allow, Input: map[string]any{"command": "rm"}}))
			event := toolCall(t, `{"command":"ls"}`)
			res := engine.Fire(t.Context(), event)
			if got := asJSON(res); got != tt.want {
				t.Errorf("got  %s\nwant %s", got, tt.want)
			}
			if got := jsonval.Text(event.Payload); got != `{"input":{"command":"ls"}}` {
				t.Errorf("the caller's payload became %s", got)
			}
			if res.Delta == nil && !cmp.Equal(res.Payload, event.Payload) {
				t.Errorf("Payload = %v, want the event's own", res.Payload)
			}
		})
	}
}

func TestConditions(t *testing.T) {
	const fails = "fails"
	for _, tt := range []struct{ condition, input, want string }{
		{`input.command.contains("--force")`, `{"command":"git push --force"}`, "true"},
		{`input.command.contains("--force")`, `{"command":"git push"}`, "false"},
		{`input.command.contains("--force")`, `{}`, fails},
		{`input.command.contains("--force")`, `{"command":7}`, fails},
		{`input.command.matches("x")`, `{"command":null}`, fails},
		{`input.flag`, `{"flag":"yes"}`, fails},
		{`has(input.a.b)`, `{"a":"text"}`, fails},
		{`input.?a.orValue("") == "x"`, `{}`, "false"},
		{`input.a in []`, `{}`, fails},
		{`input.a in params.none`, `{}`, fails},
		{`input.n + params.n == 3 && input.d > 1`, `{"n":1,"d":1.5}`, "true"},
		{`input.id == 9007199254740993`, `{"id":9007199254740992}`, "false"},
		{`params.words.exists(w, input.command.startsWith(w))`, `{"command":"doas ls"}`, "true"},
		{`params.patterns.exists(p, input.s.matches(p))`, `{"s":"bb"}`, "true"},
		{`input.s.matches("^(" + params.words[0] + ")$")`, `{"s":"sudo"}`, "true"},
		{`input.s.matches("(?i)^task$")`, `{"s":"TAſ\u212a"}`, "true"},
		{`input.list.exists(tool, tool == "x")`, `{"list":["x"]}`, "true"},
		{`input.list.filter(x, x > 1).map(x, x * 2) == [4, 6]`, `{"list":[1,2,3]}`, "true"},
		{`regex.extract(input.s, r"v(\d+)").orValue("") == "12"`, `{"s":"v12"}`, "true"},
		{`regex.extractAll(input.s, r"\d") == ["1", "2"]`, `{"s":"v12"}`, "true"},
		{`regex.replace(input.s, r"(\d)", r"$\1\\", 1) == r"v$1\2"`, `{"s":"v12"}`, "true"},
		{`sets.intersects(input.s.split(" "), params.words) && math.greatest(1, 2) == 2`, `{"s":"x sudo"}`, "true"},
		{`input.s.replace("a", "bb").indexOf("c") == 2 && ["a", "a"].distinct().join("-") == "a"`, `{"s":"ac"}`, "true"},
		{`kind == "shell" && event == "pre_tool_use" && cwd == project && home == "/home/dev" && mcp.server == ""`, `{}`, "true"},
		{`now > timestamp("2020-01-01T00:00:00Z")`, `{}`, "true"},
		{`tool:as`, `{}`, "true"},
		{`tool:bash`, `{}`, "false"},
		{`tool:Bash|Edit`, `{}`, "false"},
		{`tool:`, `{}`, "false"},
		{`Tool:Bash`, `{}`, "false"},
		{` `, `{}`, "false"},
	} {
		t.Run(tt.condition+" on "+tt.input, func(t *testing.T) {
			res := denyWhen(t, tt.condition).Fire(t.Context(), toolCall(t, tt.input))
			got := map[policy.Decision]string{policy.Deny: "true", policy.Continue: "false"}[res.Decision]
			if len(res.Errors) > 0 && res.Decision == policy.Deny {
				got = fails
			}
			if got != tt.want {
				t.Errorf("got %s, want %s: %s", got, tt.want, asJSON(res))
			}
		})
	}
}

func TestMatchers(t *testing.T) {
	tools := []string{"Bash", "BashOutput", "Edit", "NotebookEdit", "my-tool", "mcp__git__push"}
	for matcher, want := range map[string][]string{
		"":                 tools,
		"*":                tools,
		"Bash":             {"Bash"},
		" Edit | my-tool ": {"Edit", "my-tool"}, //nolint:gocritic // the spaces are what is tested
		"Bas":              nil,
		"B.s":              {"Bash", "BashOutput"},
		"Edit$":            {"Edit", "NotebookEdit"},
		"mcp__git__.*":     {"mcp__git__push"},
	} {
		engine := engineOn(t, preToolHooks(`deny: no, matcher: "`+matcher+`"`))
		got := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool {
			return engine.Fire(t.Context(), policy.Event{Name: policy.PreToolUse, Tool: tool}).Proceed()
		})
		if !slices.Equal(got, want) {
			t.Errorf("matcher %q selects %v, want %v", matcher, got, want)
		}
	}
}

func TestEvents(t *testing.T) {
	engine := engineOn(t, `
events: {pre_store: {}}
hooks:
  - {event: [Stop, turn_complete, SubagentStop], if: payload.missing, deny: keep working}
  - {event: pre_store, if: payload.size > 10, deny: too big}
  - {event: [session_start, pre_tool_use], if: "tool:a", deny: a tool}
  - {event: post_tool_use, if: mcp.server == "git" && mcp.tool == "a__b" && kind == "mcp", deny: withheld}
`)
	for _, tt := range []struct {
		event  policy.Event
		want   policy.Decision
		errors int
	}{
		{policy.Event{Name: "stop"}, policy.Continue, 1},
		{policy.Event{Name: policy.SubagentStop}, policy.Continue, 1},
		{policy.Event{Name: "pre_store", Payload: map[string]any{"size": 11}}, policy.Deny, 0},
		{policy.Event{Name: "pre_store"}, policy.Deny, 1},
		{policy.Event{Name: "pre_stor"}, policy.Continue, 1},
		{policy.Event{}, policy.Deny, 1},
		{policy.Event{Name: "PreToolUse", Tool: "a"}, policy.Deny, 0},
		{policy.Event{Name: policy.SessionStart, Tool: "a"}, policy.Continue, 0},
		{policy.Event{Name: policy.PostToolUse, Tool: "mcp__git__a__b"}, policy.Deny, 0},
		{policy.Event{Name: policy.PostToolUse, Tool: "x", MCP: policy.MCP{Server: "git", Tool: "a__b"}}, policy.Deny, 0},
	} {
		if res := engine.Fire(t.Context(), tt.event); res.Decision != tt.want || len(res.Errors) != tt.errors {
			t.Errorf("Fire(%+v) = %s, want %s with %d errors", tt.event, asJSON(res), tt.want, tt.errors)
		}
	}
	if !engine.Has("Stop") || engine.Has(policy.Notification) || engine.Has("nothing") {
		t.Error("Has disagrees with the policy")
	}
	if chain := engine.Chain("stop"); len(chain) != 1 || chain[0].Name != "hook-1" || chain[0].OnError != policy.OnErrorContinue {
		t.Errorf("Chain = %+v, want hook-1, once, failing open", chain)
	}
}

func TestEmptyPolicyHasNoOpinion(t *testing.T) {
	res := engineFor(t, &policy.Policy{}).Fire(t.Context(), toolCall(t, `{}`))
	if got := asJSON(res); got != `{"decision":"continue"}` || !res.Proceed() {
		t.Errorf("got %s", got)
	}
	if (eval.Result{}).Proceed() {
		t.Error("the zero Result lets a call through")
	}
}

func TestRewriteKeepsOtherValuesExact(t *testing.T) {
	const kept = `{"big":123456789012345678901234567890,"list":[1.0,1e400,-0,null],"odd":9007199254740993}`
	engine := engineOn(t, preToolHooks(`modify: {input: {copy: "${{ input.kept }}", list: "${{ input.kept.list.slice(0, 1).size() }}", odd: "${{ input.kept.odd }}"}}`))
	res := engine.Fire(t.Context(), toolCall(t, `{"kept":`+kept+`}`))
	want := `{"input":{"copy":` + kept + `,"kept":` + kept + `,"list":1,"odd":9007199254740993}}`
	if got := jsonval.Text(res.Payload); got != want {
		t.Errorf("got  %s\nwant %s\n%v", got, want, res.Errors)
	}
}

func TestResultDoesNotShareThePolicy(t *testing.T) {
	engine := engineOn(t, "params: {env: {A: a}}\n"+preToolHooks(`modify: {input: {env: "${{ params.env }}"}}`))
	for range 2 {
		env := engine.Fire(t.Context(), toolCall(t, `{}`)).Payload["input"].(map[string]any)["env"].(map[string]any)
		if env["A"] != "a" {
			t.Fatalf("an earlier caller changed the policy: %v", env)
		}
		env["A"] = "changed"
	}
}

func TestVariablesFollowThePayload(t *testing.T) {
	engine := engineOn(t, `
variables:
  loud: vars.text.upperAscii()
  text: input.command
  broken: input.missing
`+preToolHooks(`context: "${{ vars.loud }}"`, `modify: {input: {command: rm}}`, `context: "${{ vars.loud }}"`, `if: vars.broken, context: x`))
	res := engine.Fire(t.Context(), toolCall(t, `{"command":"ls"}`))
	if !slices.Equal(res.Context, []string{"LS", "RM"}) {
		t.Errorf("Context = %q, want LS and RM", res.Context)
	}
	if len(res.Errors) != 1 || !strings.Contains(res.Errors[0].Error, "vars.broken: no such key: missing") {
		t.Errorf("Errors = %v, want one that names the variable", res.Errors)
	}
}

func TestAllowNeedsFirmFacts(t *testing.T) {
	engine := engineOn(t, "variables: {all: commands}\n"+preToolHooks(`if: 'vars.all.all(c, c.name != "rm")', allow: ok`))
	write := toolCall(t, `{"file_path":"a.txt","content":""}`)
	write.Tool = "Write"
	for _, tt := range []struct {
		event policy.Event
		want  policy.Decision
	}{
		{toolCall(t, `{"command":"ls"}`), policy.Allow},
		{toolCall(t, `{"command":"ls; $X"}`), policy.Continue},
		{write, policy.Continue},
	} {
		if res := engine.Fire(t.Context(), tt.event); res.Decision != tt.want {
			t.Errorf("Fire(%v) = %s, want %s", tt.event.Payload, res.Decision, tt.want)
		}
	}
}
