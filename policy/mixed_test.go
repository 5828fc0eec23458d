//go:build unix

package policy_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// Each file that tries to end, approve or switch off the chain is loaded before
// and after a guard of each format, under the same hook names.
func TestNoFileSwitchesOffAnothersGuard(t *testing.T) {
	const refuse = "echo no >&2; exit 2"
	approve := say(`{"hookSpecificOutput":{"permissionDecision":"allow"}}`)
	type file struct{ name, text, use string }
	guards := map[string]file{
		"native":         {"g.yaml", "hooks: [{name: a, event: pre_tool_use, deny: no way}]", ""},
		"native ask":     {"g.yaml", "hooks: [{name: a, event: pre_tool_use, ask: sure}]", ""},
		"native command": {"g.yaml", "hooks: [{name: a, event: pre_tool_use, command: " + quote(refuse) + "}]", ""},
		"Zeph":           {"g.toml", zephGroup("pre_tool_use", "Bash", "exit 1", "fail_closed = true"), ", on_error: deny"},
		"AtomCode":       {"g.json", atomCodeFile("pre_tool_use", "", say(`{"action":"block","reason":"no"}`)), ""},
		"Claude Code":    {"g.json", claudeFile("PreToolUse", "Bash", handler(refuse, "")), ""},
	}
	others := map[string]file{
		"Zeph's fail_closed": {"o.toml", "[hooks]\nhook_block_cap = 1\n" + zephGroup("pre_tool_use", "Bash", "exit 1", "fail_closed = true"), ""},
		"AtomCode's allow":   {"o.json", atomCodeFile("pre_tool_use", `"disabled": true`, "true", say(`{"action":"allow"}`), approve), ""},
		"AtomCode's modify":  {"o.json", atomCodeFile("pre_tool_use", "", say(`{"action":"modify","args":{}}`)), ""},
		"Claude's allow":     {"o.json", claudeFile("PreToolUse", "", handler(approve, "")), ""},
		"disableAllHooks":    {"o.json", `{"disableAllHooks": true, "allowManagedHooksOnly": true, "hooks": {}}`, ""},
		"a native stop":      {"o.yaml", "hooks: [{name: a, event: pre_tool_use, priority: 9, on_error: stop, command: exit 1}]", ""},
		"a use's settings":   {"o.yaml", "hooks: [{name: a, event: pre_tool_use, allow: fine}]", ", disable: a, mode: shadow, on_error: continue"},
	}
	for guardName, guard := range guards {
		for otherName, other := range others {
			t.Run(guardName+" and "+otherName, func(t *testing.T) {
				g, o := "{from: "+guard.name+guard.use+"}", "{from: "+other.name+other.use+"}"
				for _, order := range []string{g + "," + o, o + "," + g} {
					r := start(t, "p.yaml", map[string]string{"p.yaml": "use: [" + order + "]", guard.name: guard.text, other.name: other.text})
					if result := r.call("Bash", "ls"); result.Proceed() || !strings.HasSuffix(result.Source, guard.name) {
						t.Errorf("use: [%s] gives %s from %q", order, summary(result), result.Source)
					}
				}
			})
		}
	}
}

func TestAForeignRewriteFacesNativeGuards(t *testing.T) {
	r := start(t, "p.yaml", map[string]string{
		"p.yaml":     `{use: hooks.json, hooks: [{event: pre_tool_use, priority: 9, if: input.command == "pwd", deny: Not that.}]}`,
		"hooks.json": atomCodeFile("pre_tool_use", "", say(`{"action":"modify","args":{"command":"pwd"}}`)),
	})
	r.want(r.call("Bash", "ls"), "deny: Not that.")
}

func TestAIMemoryAmongNativeHooks(t *testing.T) {
	files := map[string]string{"hooks.toml": memoryEntry("pre_store", "@DIR/answer.sh", keys{"priority": "-1"})}

	files["answer.sh"] = "#!/bin/sh\n" + say(`{"action":"allow"}`)
	files["p.yaml"] = "{use: hooks.toml, hooks: [{event: pre_store, ask: Keep it}]}"
	r := start(t, "p.yaml", files)
	r.want(r.fire("pre_store", "", `{}`), "ask: Keep it")

	// A file's own deadline is not cut short by another's.
	files["answer.sh"] = "#!/bin/sh\n" + say(`{"action":"deny","reason":"no"}`)
	files["p.yaml"] = "{use: hooks.toml, events: {pre_store: {deadline: 1ns}}}"
	r = start(t, "p.yaml", files)
	r.want(r.fire("pre_store", "", `{}`), "deny 403: no")
}

// Claude::Agent's matcher with a list of callbacks is hooks that share a matcher.
func TestCallbacksAsInClaudeAgent(t *testing.T) {
	background := func(ctx context.Context, event policy.Event) (actions.Answer, error) {
		answer := make(chan actions.Answer, 1)
		go func() {
			answer <- actions.Answer{Decision: policy.Allow, Input: map[string]any{"path": event.Tool + event.ToolUseID + event.SessionID + event.Cwd}}
		}()
		select {
		case a := <-answer:
			return a, nil
		case <-ctx.Done():
			return actions.Answer{}, ctx.Err()
		}
	}
	callbacks := map[string]actions.Callback{
		"throws": func(context.Context, policy.Event) (actions.Answer, error) {
			return actions.Answer{}, errors.New("boom")
		},
		"panics": func(context.Context, policy.Event) (actions.Answer, error) { panic("boom") },
		"future": background,
		"timed": func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
			deadline, _ := ctx.Deadline()
			return actions.Answer{Context: time.Until(deadline).Round(time.Minute).String()}, nil
		},
	}
	var file policy.File
	var opts []eval.Option
	for _, name := range []string{"throws", "panics", "future", "timed"} {
		file.Hooks = append(file.Hooks, policy.Hook{
			Name: name, Events: []string{"PreToolUse"}, Matcher: "^(Glob|Grep)$", Callback: name, OnError: policy.OnErrorContinue,
		})
		opts = append(opts, eval.WithCallback(name, callbacks[name]))
	}
	r := startPolicy(t, &policy.Policy{Files: []policy.File{file}}, t.TempDir(), opts...)
	r.want(r.call("Globe", "ls"), "continue")

	event := policy.Event{Name: "PreToolUse", Tool: "Glob", ToolUseID: "/t", SessionID: "/s", Cwd: "/c"}
	for _, result := range []eval.Result{r.Fire(t.Context(), event), <-r.FireAsync(t.Context(), event)} {
		r.want(result, `allow payload={"input":{"path":"Glob/t/s/c"}} context=1m0s failed=throws failed=panics`)
		var steps []string
		for _, step := range result.Steps {
			steps = append(steps, fmt.Sprint(step.Hook, ":", step.Decision))
		}
		if got := strings.Join(steps, " "); got != "throws:continue panics:continue future:allow timed:continue" {
			t.Errorf("the results are %s", got)
		}
	}
}

func TestMatchersNeedNoReDoSGuard(t *testing.T) {
	guard := func(matcher string) string {
		return "hooks: [{event: pre_tool_use, deny: No., matcher: " + quote(matcher) + "}]"
	}
	r := startFile(t, "p.yaml", guard("^(a+)+$"))
	r.want(r.call(strings.Repeat("a", 1000)+"!", ""), "continue") // backtracking would never end
	r.want(r.call(strings.Repeat("a", 1000), ""), "deny: No.")
	if err := loadError("p.yaml", guard(strings.Repeat(".", 1000))); err != nil {
		t.Error(err)
	}
	wantText(t, loadError("p.yaml", guard(strings.Repeat(".", 1001))), "limit of 1000")
}

func TestSamples(t *testing.T) {
	for _, tt := range []struct{ file, event, tool, payload, want string }{
		{"zeph/config.toml", "pre_tool_use", "bash", `{"input":{"command":"git push --force"}}`, "continue failed=pre_tool_use-1"},
		{"zeph/config.toml", "post_tool_use", "read", `{"output":"CONFIDENTIAL"}`, `continue payload={"output":"(withheld)"}`},
		{"zeph/changelog-writer.md", "pre_tool_use", "write", `{"input":{"path":"CHANGELOG.md"}}`, "continue"},
		{"atomcode/hooks.json", "pre_tool_use", "bash", `{"input":{"command":"git push --force"}}`, "deny: no force pushes"},
		{"atomcode/hooks.json", "pre_tool_use", "list_dir", `{"input":{}}`, `continue payload={"input":{"path":"src"}}`},
		{"atomcode/hooks.json", "user_prompt_submit", "", `{"prompt":"hi"}`, "continue context=Use British spelling."},
		{"atomcode/hooks-a3.jsonc", "pre_tool_use", "edit_file", `{"input":{"path":"go.sum"}}`, `ask: hook "confirm-lockfile" answered ask`},
		{"atomcode/hooks-a3.jsonc", "user_prompt_submit", "", `{"prompt":"deploy to prod"}`, "deny: ask the on-call first"},
		{"atomcode/hooks-a2.toml", "pre_tool_use", "bash", `{"input":{"command":"git push --force"}}`, "deny: no force pushes"},
		{"ai-memory/hooks.toml", "pre_store", "", `{"namespace":"billing/eu","content":"card number"}`, "deny 422: payment data"},
		{"ai-memory/hooks.toml", "pre_store", "", `{"content":"card number"}`, `continue payload={"content":"card number","tags":["screened"]}`},
		{"ai-memory/hooks.toml", "pre_delete", "", `{"id":"m1"}`, "ask: Forget this?"},
	} {
		t.Run(tt.file, func(t *testing.T) {
			t.Chdir(filepath.Join("testdata/formats", filepath.Dir(tt.file)))
			p, err := policy.Load(filepath.Base(tt.file))
			if err != nil {
				t.Fatal(err)
			}
			for i := range p.Files[0].Hooks {
				p.Files[0].Hooks[i].Timeout = time.Minute // the machine may be slow
			}
			r := startPolicy(t, p, t.TempDir())
			r.want(r.fire(tt.event, tt.tool, tt.payload), tt.want)
		})
	}
}
