//go:build unix

package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

// atomCodeFile returns hooks named a, b, c and so on, with more keys for the first.
func atomCodeFile(event, more string, commands ...string) string {
	var entries []string
	for i, command := range commands {
		entries = append(entries, fmt.Sprintf(`"%c": {"event": %q, "command": %s, %s}`, 'a'+i, event, quote(command), more))
		more = ""
	}
	return `{"hooks": {` + strings.Join(entries, ",\n") + "}}"
}

func TestAtomCodePreTool(t *testing.T) {
	allow, block := say(`{"action":"allow"}`), say(`{"action":"block","reason":"no"}`)
	modify := func(key string) string { return say(`{"action":"modify","args":{"` + key + `":1}}`) }
	for name, tt := range map[string]struct {
		commands   []string
		more, want string
	}{
		"any block wins":         {[]string{allow, modify("x"), block, allow}, "", "deny: no"},
		"the last modify wins":   {[]string{modify("x"), modify("y"), allow}, "", `continue payload={"input":{"y":1}}`},
		"allow is no approval":   {[]string{allow}, "", "continue"},
		"silence":                {[]string{"true"}, "", "continue"},
		"a timeout":              {[]string{"sleep 600"}, `"timeout_ms": 50`, "continue failed=a"},
		"a crash":                {[]string{"kill -9 $$", "exit 1", "./absent"}, "", "continue failed=a failed=b failed=c"},
		"not JSON":               {[]string{"echo hello", say(`{"action":`)}, "", "continue failed=a failed=b"},
		"a block after a crash":  {[]string{"exit 1", block}, "", "deny: no failed=a"},
		"disabled":               {[]string{block}, `"disabled": true`, "continue"},
		"a later ask":            {[]string{say(`{"hookSpecificOutput":{"permissionDecision":"ask","permissionDecisionReason":"sure?"}}`), allow}, "", "ask: sure?"},
		"a later exit 2":         {[]string{"echo no >&2; exit 2"}, "", "deny: no"},
		"a condition that holds": {[]string{block}, `"if": "input.command == 'ls'"`, "deny: no"},
		"one that does not":      {[]string{block}, `"if": "input.command == 'pwd'"`, "continue"},
	} {
		t.Run(name, func(t *testing.T) {
			r := startFile(t, "hooks.json", atomCodeFile("pre_tool_use", tt.more, tt.commands...))
			r.want(r.call("bash", "ls"), tt.want)
		})
	}
}

func TestAtomCodePrompt(t *testing.T) {
	block := func(reason string) string { return say(`{"decision":"block","reason":"` + reason + `"}`) }
	for name, tt := range map[string]struct {
		commands   []string
		more, want string
	}{
		"the first reason wins": {[]string{"true", block("one"), block("two")}, "", "deny: one"},
		"no reason":             {[]string{say(`{"decision":"block"}`)}, "", "deny: user prompt blocked by hook"},
		"any non-zero exit":     {[]string{"echo out; echo why >&2; exit 7"}, "", "deny: why"},
		"a reason on stdout":    {[]string{"echo out; exit 1"}, "", "deny: out"},
		"noise before a block":  {[]string{"echo debug; " + block("one")}, "", "deny: one"},
		"context adds up":       {[]string{say(`{"hookSpecificOutput":{"additionalContext":"one"}}`), "echo two"}, "", "continue context=one|two"},
		"silence":               {[]string{"true", say(`{"broken":`), say(`{"other":1}`)}, "", "continue"},
		"a timeout":             {[]string{"sleep 600"}, `"timeout_ms": 50`, "continue failed=a"},
		"a matcher is ignored":  {[]string{"echo one"}, `"matcher": "bash"`, "continue context=one"},
		"standard input": {
			[]string{`grep -o -e '"prompt":"[a-z]*"' -e '"hook_event_name":"[A-Za-z]*"' -e '"session_id":"s1"' -e '"cwd"' | sort | tr -d '\n'`}, "",
			`continue context="cwd""hook_event_name":"UserPromptSubmit""prompt":"hi""session_id":"s1"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := startFile(t, "hooks.json", atomCodeFile("UserPromptSubmit", tt.more, tt.commands...))
			r.want(r.fire(policy.UserPromptSubmit, "", `{"prompt":"hi"}`), tt.want)
		})
	}
}

func TestAtomCodeFireAndForget(t *testing.T) {
	// The script cannot end before Fire has returned.
	script := "until [ -e @DIR/go ]; do sleep 0.05; done; " + mark("$ATOMCODE_HOOK_EVENT") + "; " + say(`{"action":"block","reason":"no"}`) + "; exit 1"
	for written, fired := range map[string]string{
		"post_tool_use": policy.PostToolUse, "PostToolUse": policy.PostToolUseFailure, "post_tool_use_failure": policy.PostToolUseFailure,
		"session_start": policy.SessionStart, "SessionEnd": policy.SessionEnd, "notification": policy.Notification,
		"stop": policy.TurnComplete, "StopFailure": "stop_failure",
	} {
		t.Run(written, func(t *testing.T) {
			r := startFile(t, "hooks.json", atomCodeFile(written, `"timeout_ms": 60000`, script))
			r.want(r.fire(fired, "bash", `{}`), "continue")
			if err := os.WriteFile(filepath.Join(r.dir, "go"), nil, 0o600); err != nil {
				t.Fatal(err)
			}
			r.drain()
			r.wantTrail(fired)
		})
	}
}

func TestAtomCodeVariables(t *testing.T) {
	r := startFile(t, ".hooks.json", atomCodeFile("pre_tool_use", "", mark(`"$ATOMCODE_HOOK_EVENT $ATOMCODE_TOOL_NAME $ATOMCODE_PROJECT_DIR $ATOMCODE_HOOK_CONTEXT"`)))
	r.want(r.call("bash", "ls"), "continue")
	r.wantTrail(`pre_tool_use bash @DIR {"event":"pre_tool_use","session_id":"s1","tool_args":{"command":"ls"},` +
		`"tool_name":"bash","tool_result":null,"tool_success":null,"working_dir":"@DIR"}`)
	if timeout := r.Chain(policy.PreToolUse)[0].Timeout; timeout != 10*time.Second {
		t.Errorf("the default timeout is %v", timeout)
	}
}

func TestAtomCodeMatchers(t *testing.T) {
	for _, tt := range []struct{ matcher, tool, want string }{
		{`null`, "bash", "ran"}, {`"*"`, "bash", "ran"}, {`""`, "bash", "ran"}, {`"bash"`, "bash_output", ""}, {`"Bash"`, "bash", ""},
		{`"edit_*"`, "edit_file", "ran"}, {`"edit_*"`, "credit_file", ""}, {`"a*b"`, "a_to_b", "ran"}, {`"a.b"`, "axb", ""},
		{`"read | write_*"`, "write_file", "ran"}, {`"read|write"`, "read_file", ""}, {`"|"`, "bash", ""},
	} {
		t.Run(tt.matcher+" on "+tt.tool, func(t *testing.T) {
			r := startFile(t, "hooks.json", atomCodeFile("pre_tool_use", `"matcher": `+tt.matcher, mark("ran")))
			r.call(tt.tool, "ls")
			r.wantTrail(tt.want)
		})
	}
}

func TestAtomCodeRunsInNameOrder(t *testing.T) {
	r := startFile(t, "hooks.json", `{"hooks": {
		"b": {"event": "pre_tool_use", "command": "`+mark("b")+`"},
		"lost": {"event": "pre_tool", "command": "`+mark("lost")+`"},
		"B": {"event": "pre_tool_use", "command": "`+mark("B")+`"}}}`)
	r.call("bash", "ls")
	r.wantTrail("B b")
	r.wantWarnings(`AtomCode has no event "pre_tool"`)
}

func TestAtomCodeWithoutHooks(t *testing.T) {
	r := startFile(t, "hooks.json", `{"hooks": {}}`)
	r.want(r.call("bash", "ls"), "continue")
	if r.Has(policy.PreToolUse) {
		t.Error("the engine says that it has hooks")
	}
}

func TestAtomCodeScriptRunner(t *testing.T) {
	for script, want := range map[string]string{
		"echo ok":                               "continue",
		"echo 'warning: hm'":                    "continue",
		"echo 'deny: not now'":                  "deny: not now",
		say(`{"result":"deny","message":"no"}`): "deny: no",
		say(`{"result":"ok"}`):                  "continue",
		"exit 1":                                "continue failed=guard",
		`grep -qF '"tool_args":"{\"command\":\"ls\"}"' && echo 'deny: seen'`: "deny: seen",
	} {
		r := start(t, "hooks/hooks.toml", map[string]string{
			"hooks/hooks.toml": "[[hooks]]\nname = 'guard'\ntrigger = 'pre_tool'\nscript = 'guard.sh'\ntimeout_secs = 60",
			"hooks/guard.sh":   script,
		})
		r.want(r.call("bash", "ls"), want)
	}
}

func TestAtomCodeFaults(t *testing.T) {
	for text, want := range map[string]string{
		`{"hooks": {"a": {"event": "pre_tool_use"}}}`:             `needs the key "command"`,
		atomCodeFile("pre_tool_use", `"timeout_ms": "5"`, "x"):    "must be a number",
		atomCodeFile("pre_tool_use", `"if": "inptu.a == 1"`, "x"): `did you mean "input"`,
	} {
		wantText(t, loadError("hooks.json", text), want)
	}
}
