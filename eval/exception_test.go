package eval_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/policy"
)

// exceptions makes the key from the insides of flow maps, which lack only what every exception needs.
func exceptions(all ...string) string {
	text := "exceptions:\n"
	for _, e := range all {
		text += "  - {<<: {owner: ops, reason: why, expires: 2999-01-01}, " + e + "}\n"
	}
	return text
}

// waivers sums a result up as its decision, its hook, the hooks that were waived, and the number of failures.
func waivers(r eval.Result) string {
	var hooks []string
	for _, w := range r.Waived {
		hooks = append(hooks, w.Hook)
	}
	return fmt.Sprintf("%s %s %v %d", r.Decision, r.Hook, hooks, len(r.Errors))
}

func TestExceptions(t *testing.T) {
	const (
		deny, ask = `name: a, deny: x`, `name: a, ask: x`
		external  = `name: a, callback: deny`
		rewrite   = `name: r, modify: {input: {command: pwd}}`
		onLs      = `hooks: a, if: 'input.command == "ls"'`
	)
	type list = []string
	for name, tt := range map[string]struct {
		hooks, exceptions list
		want              string
	}{
		"a deny":                       {list{deny}, list{`hooks: a`}, "continue  [a] 0"},
		"an ask":                       {list{ask}, list{`hooks: a`}, "continue  [a] 0"},
		"softened":                     {list{deny}, list{`hooks: a, to: ask`}, "ask a [a] 0"},
		"an ask is not softened":       {list{ask}, list{`hooks: a, to: ask`}, "ask a [] 0"},
		"waiving beats softening":      {list{deny}, list{`hooks: a, to: ask`, `hooks: a`}, "continue  [a] 0"},
		"the chain goes on":            {list{deny, `name: b, deny: x`}, list{`hooks: a`}, "deny b [a] 0"},
		"also when softened":           {list{deny, `name: b, deny: x`}, list{`hooks: a, to: ask`}, "deny b [a] 0"},
		"a pack":                       {list{`name: p/a, deny: x`, `name: p/b, ask: x`, `name: pq/c, ask: x`}, list{`hooks: p/*`}, "ask pq/c [p/a p/b] 0"},
		"a hook that does not match":   {list{deny + `, if: tool == "Read"`}, list{`hooks: a`}, "continue  [] 0"},
		"expired":                      {list{deny}, list{`hooks: a, expires: 2020-01-01`}, "deny a [] 0"},
		"its condition holds":          {list{deny}, list{onLs}, "continue  [a] 0"},
		"its condition does not":       {list{deny}, list{`hooks: a, if: tool == "Read"`}, "deny a [] 0"},
		"its condition fails":          {list{deny}, list{`hooks: a, if: input.absent == 1`}, "deny a [] 1"},
		"an unknown fact":              {list{deny}, list{`hooks: a, if: '!("interns" in machine.groups)'`}, "deny a [] 0"},
		"an empty fact":                {list{deny}, list{`hooks: a, if: 'urls.all(u, u.host == "a")'`}, "deny a [] 0"},
		"a failed condition":           {list{deny + `, if: input.absent == 1`}, list{`hooks: a`}, "deny a [] 1"},
		"an external deny":             {list{external}, list{`hooks: a`}, "continue  [a] 0"},
		"an external failure":          {list{`name: a, callback: fail`}, list{`hooks: a`}, "deny a [] 1"},
		"listed once after a rewrite":  {list{deny, rewrite}, list{`hooks: a`}, "continue  [a] 0"},
		"rewritten out of it":          {list{deny, rewrite}, list{onLs}, "deny a [] 0"},
		"external, rewritten out":      {list{external, rewrite}, list{onLs}, "deny a [] 0"},
		"external, rewritten within":   {list{external, rewrite}, list{`hooks: a`}, "continue  [a] 0"},
		"external, rewrites itself":    {list{`name: a, callback: rewrite`}, list{onLs}, "ask a [] 0"},
		"shadow hooks are not counted": {list{deny + `, mode: shadow`}, list{`hooks: a`}, "continue  [] 0"},
	} {
		answer := func(name string, a actions.Answer, err error) eval.Option {
			return eval.WithCallback(name, func(context.Context, policy.Event) (actions.Answer, error) { return a, err })
		}
		engine := engineOn(t, preToolHooks(tt.hooks...)+exceptions(tt.exceptions...),
			answer("deny", actions.Answer{Decision: policy.Deny}, nil), answer("fail", actions.Answer{}, errors.New("down")),
			answer("rewrite", actions.Answer{Decision: policy.Ask, Input: map[string]any{"command": "pwd"}}, nil))
		r := engine.Fire(machine.WithSource(t.Context(), &machine.Given{}), toolCall(t, `{"command":"ls"}`))
		if got := waivers(r); got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

func TestTheJSONOfAWaiver(t *testing.T) {
	engine := engineOn(t, preToolHooks(`name: a, deny: x`, `name: b, deny: y, mode: shadow`)+exceptions(`hooks: [a, b]`))
	const want = `{"decision":"continue","shadow":[{"hook":"b","action":"deny","decision":"continue","reason":"y","waived":true}],` +
		`"waived":[{"hook":"a","owner":"ops","reason":"why"}]}`
	if got := asJSON(engine.Fire(t.Context(), toolCall(t, `{}`))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnExceptionReadsMemory(t *testing.T) {
	engine := engineOn(t, preToolHooks(`name: a, deny: x`, `remember: runs`)+exceptions(`hooks: a, if: memory.count("runs") < 2`))
	for i, want := range []policy.Decision{policy.Continue, policy.Continue, policy.Deny} {
		event := toolCall(t, `{}`)
		event.SessionID = "s"
		if r := engine.Fire(t.Context(), event); r.Decision != want || len(r.Errors) > 0 {
			t.Errorf("call %d: got %+v, want %s", i, r, want)
		}
	}
}

func TestAnExceptionNeedsTheMCPServerThatItReads(t *testing.T) {
	engine := engineOn(t, preToolHooks(`name: a, deny: x`)+exceptions(`hooks: a, if: mcp.server != "prod"`))
	for server, want := range map[string]policy.Decision{"dev": policy.Continue, "": policy.Deny} {
		event := toolCall(t, `{}`)
		event.Tool, event.MCP = "MCP:query", policy.MCP{Server: server, Tool: "query"}
		if got := engine.Fire(t.Context(), event).Decision; got != want {
			t.Errorf("server %q: got %s, want %s", server, got, want)
		}
	}
}

func TestAFileInShadowModeWaivesNothing(t *testing.T) {
	p, err := policy.LoadFS(fstest.MapFS{
		"main.yaml":  {Data: []byte("use: [{from: trial.yaml, mode: shadow}]\n" + preToolHooks(`name: a, deny: x`))},
		"trial.yaml": {Data: []byte(exceptions(`hooks: a`))},
	}, "main.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if got := waivers(engineFor(t, p).Fire(t.Context(), toolCall(t, `{}`))); got != "deny a [] 0" {
		t.Error(got)
	}
}

func TestWhenAnExceptionEnds(t *testing.T) {
	const (
		yaml = "hooks: [{name: a, event: pre_tool_use, deny: x}]\nexceptions: [{hooks: a, owner: o, reason: r, expires: %s}]"
		toml = "hooks = [{name = 'a', event = 'pre_tool_use', deny = 'x'}]\n[[exceptions]]\nhooks = 'a'\nowner = 'o'\nreason = 'r'\nexpires = %s"
		json = `{"hooks": [{"name": "a", "event": "pre_tool_use", "deny": "x"}], "exceptions": [{"hooks": "a", "owner": "o", "reason": "r", "expires": %s}]}`
	)
	end := time.Date(2027, 1, 15, 16, 0, 0, 0, time.FixedZone("", -8*60*60))
	for _, tt := range [][3]string{
		{"p.yaml", yaml, "2027-01-15"}, {"p.yaml", yaml, "'2027-01-15'"}, {"p.yaml", yaml, "2027-01-16T01:00:00+01:00"},
		{"p.toml", toml, "2027-01-15"}, {"p.toml", toml, "2027-01-16 00:00:00Z"}, {"p.json", json, `"2027-01-15"`},
	} {
		p, err := policy.Parse(tt[0], fmt.Appendf(nil, tt[1], tt[2]))
		if err != nil {
			t.Fatal(err)
		}
		engine, event := engineFor(t, p), toolCall(t, `{}`)
		for at, want := range map[time.Time]policy.Decision{end.Add(-time.Nanosecond): policy.Continue, end: policy.Deny} {
			if event.Time = at; engine.Fire(t.Context(), event).Decision != want {
				t.Errorf("%s, %s, at %s: want %s", tt[0], tt[2], at, want)
			}
		}
	}
}

func TestFaultsOfExceptions(t *testing.T) {
	const rest = "owner: o, reason: r, expires: 2027-01-15"
	for text, want := range map[string]string{
		"a":              "3:5: an exception must be a map",
		"{" + rest + "}": `3:5: an exception needs the key "hooks"`,
		"{hooks: a, reason: r, expires: 2027-01-15}":                    `3:5: an exception needs the key "owner"`,
		"{hooks: a, owner: o, expires: 2027-01-15}":                     `3:5: an exception needs the key "reason"`,
		"{hooks: a, owner: o, reason: r}":                               `3:5: an exception needs the key "expires"`,
		"{expires: 2027-02-30, hooks: a, owner: o, reason: r}":          "3:15: expires must be a date that exists",
		"{expires: 2027-01-15T10:00:00, hooks: a, owner: o, reason: r}": `3:15: expires "2027-01-15T10:00:00" has no time zone`,
		"{hooks: [], " + rest + "}":                                     "3:13: the exception names no hook",
		"{hooks: [a, guards], " + rest + "}":                            `3:17: no hook is named "guards"`,
		"{hooks: 'nothing/*', " + rest + "}":                            `no hook is named "nothing/*"`,
		"{hooks: '*', " + rest + "}":                                    `no hook is named "*"`,
		"{to: allow, hooks: a, " + rest + "}":                           "3:10: to must be continue or ask",
		"{when: x, hooks: a, " + rest + "}":                             `3:6: unknown key "when"`,
		"{if: '', hooks: a, " + rest + "}":                              "the condition is empty",
		"{if: tol == 'x', hooks: a, " + rest + "}":                      `3:10: unknown name "tol"`,
		"{if: tool, hooks: a, " + rest + "}":                            "3:10: the condition is a string",
	} {
		p, _ := policy.Parse("p.yaml", []byte("hooks: [{name: a, event: pre_tool_use, deny: x}]\nexceptions:\n  - "+text))
		if _, err := compile.Policy(p); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "hint:") {
			t.Errorf("%s: got %v, want %s and a hint", text, err, want)
		}
	}
}
