package host_test

import (
	"testing"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func TestAReplySaysWhatItTells(t *testing.T) {
	for _, tt := range []struct {
		host, event, result string
		want                policy.Decision
		rewrites            bool
	}{
		{"claude", "PreToolUse", askRewrite, policy.Ask, true},
		{"claude", "PreToolUse", allow, policy.Allow, false},
		{"claude", "PermissionRequest", allow, policy.Allow, false},
		{"claude", "PermissionRequest", rewrite, policy.Deny, false},
		{"claude", "PostToolUse", redact(`"***"`), policy.Continue, true},
		{"claude", "PostToolUseFailure", deny, policy.Deny, false},
		{"claude", "Notification", deny, policy.Continue, false},
		{"codex", "PreToolUse", ask, policy.Deny, false},
		{"codex", "PreToolUse", rewrite, policy.Continue, true},
		{"codex", "PostToolUse", redact(`"***"`), policy.Deny, false},
		{"gemini", "BeforeTool", allow, policy.Continue, false},
		{"gemini", "BeforeTool", askRewrite, policy.Ask, true},
		{"kimi", "PostToolUse", deny, policy.Continue, false},
		{"cursor", "preToolUse", pass, policy.Continue, false},
		{"cursor", "beforeShellExecution", ask, policy.Ask, false},
		{"cursor", "beforeSubmitPrompt", deny, policy.Deny, false},
		{"cursor", "postToolUse", deny, policy.Continue, false},
		{"cursor", "stop", deny, policy.Deny, false},
		{"copilot", "postToolUse", deny, policy.Deny, false},
		{"copilot", "preToolUse", rewrite, policy.Continue, true},
		{"pi", "pre_tool_use", ask, policy.Ask, false},
	} {
		var result eval.Result
		if err := jsonval.Unmarshal([]byte(tt.result), &result); err != nil {
			t.Fatal(err)
		}
		reply := answer(read(t, tt.host, `{"hook_event_name":"`+tt.event+`","tool_name":"Bash"}`, host.Options{}), result)
		if reply.Decision != tt.want || reply.Rewrites != tt.rewrites {
			t.Errorf("%s, %s: %s is read back as %s, rewrites %t", tt.host, tt.event, reply.Stdout, reply.Decision, reply.Rewrites)
		}
	}
}

func TestEveryHostsDenyIsReadBack(t *testing.T) {
	for _, h := range host.All() {
		call := h.Read(h.SampleCall("s", "/w", "ls"), host.Options{})
		for _, decision := range []policy.Decision{policy.Continue, policy.Ask, policy.Deny} {
			reply := answer(call, eval.Result{Decision: decision, Reason: "r"})
			if _, denied := h.Denial(reply.Stdout); denied != (reply.Decision == policy.Deny) {
				t.Errorf("%s: %s is read back as %s", h.Name, reply.Stdout, reply.Decision)
			}
		}
	}
}
