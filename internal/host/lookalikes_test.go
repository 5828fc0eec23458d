package host_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// Kimi Code and Qwen Code send what looks like Claude Code's message, and would run
// a call that Claude Code's answer rewrites. Kimi Code would also run one that it asks about.
func TestLookalikesAreKnownByTheirValues(t *testing.T) {
	const call = `{"hook_event_name":"PreToolUse","permission_mode":"default","tool_name":"Bash","tool_input":{},`
	for _, configured := range []string{"claude", "codex", "gemini"} {
		for fields, want := range map[string]string{
			`"client_type":"kimi_code_cli","tool_call_id":"c"}`:            "kimi",
			`"timestamp":"t","prompt_id":"5eae63ec########0"}`:             "qwen",
			`"timestamp":"t","tool_use_id":"toolu_1798282616937_k9j9ia7"}`: "qwen",
		} {
			if got := read(t, configured, call+fields, host.Options{}).Host.Name; got != want {
				t.Errorf("--host %s takes %s for %s, want %s", configured, fields, got, want)
			}
		}
	}
	for _, fields := range []string{
		`"client_type":"cli","tool_call_id":"c"}`,
		`"timestamp":"t","prompt_id":"5eae63ec","tool_use_id":"toolu_bdrk_01A","tool_call_id":"c"}`,
	} {
		if got := read(t, "claude", call+fields, host.Options{}).Host.Name; got != "claude" {
			t.Errorf("Claude Code with %s is taken for %s", fields, got)
		}
	}

	reply := answer(read(t, "claude", call+`"client_type":"kimi_code_cli"}`, host.Options{}), eval.Result{Decision: policy.Ask, Reason: "r"})
	if !strings.Contains(string(reply.Stdout), `"permissionDecision":"deny"`) {
		t.Errorf("an ask on Kimi Code gave %s", reply.Stdout)
	}
}

func TestAPluginsEventNamesAreNoEvidence(t *testing.T) {
	if got := read(t, "gemini", `{"hook_event_name":"session_start"}`, host.Options{}).Host.Name; got != "gemini" {
		t.Errorf("taken for %s", got)
	}
}
