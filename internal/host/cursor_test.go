package host_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func TestCursorRefusesARewriteThatItWouldNotApply(t *testing.T) {
	for _, tt := range []struct {
		tool, was, now string
		applied        bool
	}{
		{"Write", `{"file_path":"a","content":"x"}`, `{"file_path":"b","content":"x"}`, true},
		{"Write", `{"file_path":"a","content":"x"}`, `{"file_path":"b","content":"y"}`, false},
		{"Grep", `{"pattern":"a"}`, `{"pattern":"a","glob":"!.env"}`, false},
		{"Shell", `{"command":"a"}`, `{"command":"b","timeout":1000}`, true},
		{"Shell", `{"command":"a"}`, `{"command":"a","timeout":"1000"}`, false},
		{"Shell", `{"command":"a"}`, `{"command":["b"]}`, false},
		{"Task", `{"prompt":"a"}`, `{"prompt":"b"}`, false},
		{"MCP:query", `{"a":1}`, `{"a":2,"b":[]}`, true},
		{"MCP:query", `{"a":1,"force":true}`, `{"a":1}`, false},
	} {
		call := read(t, "cursor", `{"hook_event_name":"preToolUse","tool_name":"`+tt.tool+`","tool_input":`+tt.was+`}`, host.Options{})
		changed := map[string]any{"input": decode(t, tt.now)}
		reply := answer(call, eval.Result{Decision: policy.Continue, Payload: changed, Delta: changed})
		if want := map[bool]string{true: `"allow","updated_input"`, false: `"deny"`}[tt.applied]; !strings.Contains(string(reply.Stdout), want) {
			t.Errorf("%s from %s to %s: %s", tt.tool, tt.was, tt.now, reply.Stdout)
		}
	}
}

func TestCursorGetsNoMoreContextThanItTakes(t *testing.T) {
	call := read(t, "cursor", `{"hook_event_name":"preToolUse","tool_name":"Shell"}`, host.Options{})
	reply := answer(call, eval.Result{Decision: policy.Continue, Context: []string{strings.Repeat("x", 20_000)}})
	if context := decode(t, string(reply.Stdout)).(map[string]any)["additional_context"].(string); len(context) > 10_000 || context == "" {
		t.Errorf("the context has %d characters", len(context))
	}
}
