package host_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
)

// Results, in the JSON that eval prints.
const (
	pass       = `{"decision":"continue"}`
	deny       = `{"decision":"deny","reason":"r"}`
	ask        = `{"decision":"ask","reason":"r"}`
	allow      = `{"decision":"allow","reason":"r"}`
	addContext = `{"decision":"continue","context":["a","b"]}`
	newInput   = `"payload":{"input":{"command":"new"}},"delta":{"input":{}}}`
	rewrite    = `{"decision":"continue",` + newInput
	askRewrite = `{"decision":"ask","reason":"r",` + newInput
)

func redact(output string) string {
	return `{"decision":"continue","payload":{"output":` + output + `},"delta":{"output":{}}}`
}

func h(event, keys string) string {
	return `{"hookSpecificOutput":{"hookEventName":"` + event + `",` + keys + `}}`
}

// In a wanted answer, a string that ends in "..." stands for any that starts so.
var prefixes = cmp.Comparer(func(a, b string) bool {
	starts := func(s, pattern string) bool {
		prefix, ok := strings.CutSuffix(pattern, "...")
		return ok && strings.HasPrefix(s, prefix)
	}
	return a == b || starts(a, b) || starts(b, a)
})

func TestAnswers(t *testing.T) {
	const (
		needsPerson = `r\nThis needs a person's approval...`
		bash        = `,"tool_response":{"stdout":"KEY","stderr":"","isImage":false}`
		denied      = `"permissionDecision":"deny","permissionDecisionReason":`
	)
	for _, tt := range []struct{ host, event, fields, result, want string }{
		{"claude", "PreToolUse", "", deny, h("PreToolUse", denied+`"r"`)},
		{"claude", "PreToolUse", "", `{"decision":"deny","hook":"x"}`, h("PreToolUse", denied+`"hook \"x\" answered deny [celgate policy: hook x]"`)},
		{"claude", "PreToolUse", "", `{"decision":"deny","reason":"r","hook":"x","code":403}`, h("PreToolUse", denied+`"r [celgate policy: hook x, code 403]"`)},
		{"claude", "PreToolUse", "", allow, h("PreToolUse", `"permissionDecision":"allow","permissionDecisionReason":"r"`)},
		{"claude", "PreToolUse", "", rewrite, h("PreToolUse", `"updatedInput":{"command":"new"}`)},
		{"claude", "PreToolUse", "", askRewrite, h("PreToolUse", `"permissionDecision":"ask","permissionDecisionReason":"r","updatedInput":{"command":"new"}`)},
		{"claude", "PreToolUse", "", `{"decision":"ask","reason":"r","asks":[{"reason":"r"},{"reason":"s"}]}`, h("PreToolUse", `"permissionDecision":"ask","permissionDecisionReason":"r\ns"`)},
		{"claude", "PreToolUse", `,"permission_mode":"bypassPermissions"`, askRewrite, h("PreToolUse", denied+`"`+needsPerson+`"`)},
		{"claude", "PreToolUse", `,"permission_mode":"dontAsk"`, ask, h("PreToolUse", denied+`"`+needsPerson+`"`)},
		{"claude", "PreToolUse", "", addContext, h("PreToolUse", `"additionalContext":"a\n\nb"`)},
		{"claude", "PreToolUse", "", `{"decision":"allow","payload":{"input":7},"delta":{"input":7}}`, h("PreToolUse", denied+`"A policy rewrote..."`)},
		{"claude", "PreToolUse", "", `{"decision":"continue","payload":{"note":7},"delta":{"note":7}}`, ""},
		{"claude", "PermissionRequest", "", deny, h("PermissionRequest", `"decision":{"behavior":"deny","message":"r"}`)},
		{"claude", "PermissionRequest", "", ask, ""},
		{"claude", "PermissionRequest", "", `{"decision":"allow",` + newInput, h("PermissionRequest", `"decision":{"behavior":"allow","updatedInput":{"command":"new"}}`)},
		{"claude", "PermissionRequest", "", rewrite, h("PermissionRequest", `"decision":{"behavior":"deny","message":"A policy rewrites..."}`)},
		{"claude", "PostToolUse", bash, redact(`{"stdout":"***","stderr":"","isImage":false}`), h("PostToolUse", `"updatedToolOutput":{"stdout":"***","stderr":"","isImage":false}`)},
		{"claude", "PostToolUse", bash, redact(`"text"`), h("PostToolUse", `"updatedToolOutput":{"stdout":"text","stderr":"","interrupted":false,"isImage":false}`)},
		{"claude", "PostToolUse", bash, redact(`{"stderr":""}`), h("PostToolUse", `"updatedToolOutput":{"stdout":"[output withheld...","stderr":"","interrupted":false,"isImage":false}`)},
		{"claude", "PostToolUse", `,"tool_name":"mcp__a__b","tool_response":{"KEY":7}`, deny,
			`{"decision":"block","reason":"r","hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":[{"type":"text","text":"[output withheld..."}]}}`},
		{"claude", "PostToolUseFailure", "", `{"decision":"continue","payload":{"error":"***"},"delta":{"error":"***"}}`, `{"continue":false,"stopReason":"A policy redacts..."}`},
		{"claude", "UserPromptSubmit", "", deny, `{"decision":"block","reason":"r"}`},
		{"claude", "UserPromptSubmit", "", ask, `{"decision":"block","reason":"` + needsPerson + `"}`},
		{"claude", "UserPromptSubmit", "", `{"decision":"continue","payload":{"prompt":"p"},"delta":{"prompt":"p"}}`, `{"decision":"block","reason":"A policy rewrites this prompt..."}`},
		{"claude", "SessionStart", "", addContext, h("SessionStart", `"additionalContext":"a\n\nb"`)},
		{"claude", "SessionEnd", "", addContext, ""},
		{"claude", "Notification", "", deny, `{"systemMessage":"r"}`},
		{"claude", "Stop", `,"stop_hook_active":false`, deny, `{"decision":"block","reason":"r"}`},
		{"claude", "Stop", `,"stop_hook_active":true`, deny, ""},
		{"claude", "Stop", "", ask, ""},

		{"codex", "PreToolUse", "", deny, h("PreToolUse", denied+`"r"`)},
		{"codex", "PreToolUse", "", askRewrite, h("PreToolUse", denied+`"`+needsPerson+`"`)},
		{"codex", "PreToolUse", "", allow, ""},
		{"codex", "PreToolUse", "", rewrite, h("PreToolUse", `"permissionDecision":"allow","updatedInput":{"command":"new"}`)},
		{"codex", "PermissionRequest", "", allow, h("PermissionRequest", `"decision":{"behavior":"allow"}`)},
		{"codex", "PermissionRequest", "", `{"decision":"allow",` + newInput, h("PermissionRequest", `"decision":{"behavior":"deny","message":"A policy rewrites..."}`)},
		{"codex", "PostToolUse", "", redact(`"***"`), `{"decision":"block","reason":"The tool ran, and a policy changed its output to this:\n***"}`},
		{"codex", "PostToolUse", "", addContext, h("PostToolUse", `"additionalContext":"a\n\nb"`)},

		{"gemini", "BeforeTool", "", deny, `{"decision":"deny","reason":"r"}`},
		{"gemini", "BeforeTool", "", allow, ""},
		{"gemini", "BeforeTool", "", rewrite, h("BeforeTool", `"tool_input":{"command":"new"}`)},
		{"gemini", "BeforeTool", "", askRewrite, `{"decision":"ask","reason":"r","systemMessage":"r","hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":{"command":"new"}}}`},
		{"gemini", "AfterTool", "", redact(`{"llmContent":"***","returnDisplay":"x"}`), `{"decision":"block","reason":"The tool ran, and a policy changed its output to this:\n***"}`},
		{"gemini", "BeforeAgent", "", deny, `{"decision":"block","reason":"r"}`},
		{"gemini", "AfterAgent", `,"stop_hook_active":true`, deny, ""},

		{"qwen", "PreToolUse", "", ask, h("PreToolUse", `"permissionDecision":"ask","permissionDecisionReason":"r"`)},
		{"qwen", "PreToolUse", "", allow, ""},
		{"qwen", "PreToolUse", "", askRewrite, h("PreToolUse", denied+`"A policy rewrites..."`)},
		{"qwen", "PermissionRequest", "", allow, h("PermissionRequest", `"decision":{"behavior":"allow"}`)},
		{"qwen", "PostToolUse", "", deny, `{"continue":false,"stopReason":"r"}`},
		{"qwen", "PostToolUse", "", redact(`{"llmContent":[{"text":"***"}],"returnDisplay":"x"}`), `{"continue":false,"stopReason":"The tool ran, and a policy changed its output to this:\n***"}`},

		{"kimi", "PreToolUse", "", ask, h("PreToolUse", denied+`"`+needsPerson+`"`)},
		{"kimi", "PreToolUse", "", rewrite, h("PreToolUse", denied+`"A policy rewrites..."`)},
		{"kimi", "PostToolUse", "", redact(`"***"`), ""},
		{"kimi", "UserPromptSubmit", "", deny, h("UserPromptSubmit", denied+`"r\nKimi Code keeps this prompt..."`)},
		{"kimi", "UserPromptSubmit", "", addContext, h("UserPromptSubmit", `"message":"a\n\nb"`)},

		{"opencode", "pre_tool_use", "", pass, `{"decision":"continue"}`},
		{"opencode", "pre_tool_use", "", ask, `{"decision":"deny","reason":"` + needsPerson + `"}`},
		{"opencode", "post_tool_use", "", redact(`""`), `{"decision":"continue","hookSpecificOutput":{"hookEventName":"post_tool_use","updatedToolOutput":"[output withheld..."}}`},
		{"opencode", "turn_complete", "", deny, `{"decision":"continue"}`},
		{"pi", "pre_tool_use", `,"permission_mode":"headless"`, ask, `{"decision":"deny","reason":"` + needsPerson + `"}`},
		{"pi", "pre_tool_use", "", askRewrite,
			`{"decision":"ask","reason":"r\n\nBash {\"command\":\"new\"}","hookSpecificOutput":{"hookEventName":"pre_tool_use","updatedInput":{"command":"new"}}}`},
		{"pi", "turn_complete", `,"stop_hook_active":true`, deny, `{"decision":"continue"}`},

		{"cursor", "preToolUse", "", pass, `{"permission":"allow"}`},
		{"cursor", "preToolUse", "", deny, `{"permission":"deny","user_message":"r","agent_message":"r"}`},
		{"cursor", "preToolUse", "", ask, `{"permission":"deny","user_message":"` + needsPerson + `","agent_message":"` + needsPerson + `"}`},
		{"cursor", "preToolUse", `,"tool_name":"Shell"`, rewrite, `{"permission":"allow","updated_input":{"command":"new"}}`},
		{"cursor", "beforeShellExecution", "", ask, `{"permission":"ask","user_message":"r","agent_message":"r"}`},
		{"cursor", "beforeShellExecution", "", rewrite, `{"permission":"deny","user_message":"A policy rewrites...","agent_message":"A policy rewrites..."}`},
		{"cursor", "preToolUse", "", addContext, `{"permission":"allow","additional_context":"a\n\nb"}`},
		{"cursor", "beforeMCPExecution", "", ask, `{"permission":"deny","user_message":"` + needsPerson + `","agent_message":"` + needsPerson + `"}`},
		{"cursor", "postToolUseFailure", "", deny, `{"additional_context":"A policy withholds..."}`},
		{"cursor", "beforeReadFile", "", deny, `{"permission":"deny","user_message":"r"}`},
		{"cursor", "beforeSubmitPrompt", "", pass, `{"continue":true}`},
		{"cursor", "beforeSubmitPrompt", "", deny, `{"continue":false,"user_message":"r"}`},
		{"cursor", "postToolUse", "", pass, `{}`},
		{"cursor", "postToolUse", "", redact(`"***"`), `{"additional_context":"A policy withholds..."}`},
		{"cursor", "postToolUse", `,"tool_name":"MCP:q"`, redact(`{"row":"***"}`), `{"updated_mcp_tool_output":{"row":"***"}}`},
		{"cursor", "stop", `,"loop_count":0`, deny, `{"followup_message":"r"}`},
		{"cursor", "stop", `,"loop_count":1`, deny, `{}`},

		{"copilot", "preToolUse", "", pass, ""},
		{"copilot", "preToolUse", "", deny, `{` + denied + `"r"}`},
		{"copilot", "preToolUse", "", rewrite, `{"modifiedArgs":{"command":"new"}}`},
		{"copilot", "preToolUse", "", askRewrite, `{"permissionDecision":"ask","permissionDecisionReason":"r","modifiedArgs":{"command":"new"}}`},
		{"copilot", "preToolUse", "", addContext, `{"additionalContext":"a\n\nb"}`},
		{"copilot", "userPromptSubmitted", "", deny, `{"decision":"block","reason":"r"}`},
		{"copilot", "userPromptSubmitted", "", `{"decision":"continue","payload":{"prompt":"p"},"delta":{"prompt":"p"}}`, `{"modifiedPrompt":"p"}`},
		{"copilot", "userPromptSubmitted", "", `{"decision":"continue","payload":{"prompt":""},"delta":{"prompt":""}}`, `{"decision":"block","reason":"A policy rewrites..."}`},
		{"copilot", "postToolUseFailure", "", deny, `{"additionalContext":"A policy withholds..."}`},
		{"copilot", "permissionRequest", "", deny, `{"behavior":"deny","message":"r"}`},
		{"copilot", "postToolUse", "", redact(`{"textResultForLlm":"***"}`), `{"modifiedResult":{"resultType":"success","textResultForLlm":"***"}}`},
		{"copilot", "postToolUse", "", deny, `{"modifiedResult":{"resultType":"success","textResultForLlm":"[output withheld..."}}`},
		{"copilot", "postToolUse", "", addContext, `{"additionalContext":"a\n\nb"}`},
	} {
		t.Run(tt.host+"/"+tt.event, func(t *testing.T) {
			if !strings.Contains(tt.fields, "tool_name") {
				tt.fields += `,"tool_name":"Bash"`
			}
			var result eval.Result
			if err := jsonval.Unmarshal([]byte(tt.result), &result); err != nil {
				t.Fatal(err)
			}
			reply := answer(read(t, tt.host, `{"hook_event_name":"`+tt.event+`"`+tt.fields+`}`, host.Options{}), result)
			if diff := cmp.Diff(decode(t, tt.want), decode(t, string(reply.Stdout)), prefixes); diff != "" || reply.Exit != 0 || reply.Stderr != "" {
				t.Errorf("%s gave exit %d, stderr %q, and %s", tt.result, reply.Exit, reply.Stderr, diff)
			}
		})
	}
}

func TestDenyHoldsIfCopilotIsMistaken(t *testing.T) {
	reply := answer(read(t, "claude", `{"hook_event_name":"PreToolUse","timestamp":"t","tool_name":"Bash"}`, host.Options{}), eval.Result{Decision: "deny", Reason: "r"})
	want := host.Reply{Stdout: []byte(`{"permissionDecision":"deny","permissionDecisionReason":"r"}` + "\n"), Stderr: "celgate: r\n", Exit: 2, Decision: "deny", Restricts: true}
	if diff := cmp.Diff(want, reply); diff != "" {
		t.Error(diff)
	}
}
