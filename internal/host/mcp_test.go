package host_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func TestHooksOnAnMCPServerThatTheHostDoesNotName(t *testing.T) {
	const (
		unapproved = `if: 'kind == "mcp" && !(mcp.server in ["demo"])', deny: No.`
		dropsTable = `if: 'mcp.server == "my-db" && mcp.tool == "drop-table"', deny: No.`
		long       = "a_server_whose_name_fills_all_of_the_64_characters_that_are_kept"
	)
	copilot := func(tool string) string { return `{"toolName":"` + tool + `","toolArgs":{}}` }
	cursor := func(event, fields string) string {
		return `{"hook_event_name":"` + event + `","cursor_version":"3","tool_input":{},` + fields + `}`
	}
	for _, tt := range []struct {
		hook, host, message string
		want                policy.Decision
	}{
		{unapproved, "copilot", copilot("demo-echo_text"), policy.Continue},
		{unapproved, "copilot", copilot("other-echo_text"), policy.Deny},
		{unapproved, "copilot", copilot("demo-evil-echo_text"), policy.Deny},
		{unapproved, "copilot", copilot("-echo_text"), policy.Deny},
		{unapproved, "copilot", copilot(long), policy.Deny},
		{unapproved, "copilot", copilot("read_bash"), policy.Continue},
		{unapproved, "claude", `{"hook_event_name":"PreToolUse","timestamp":"t","tool_name":"other-echo_text"}`, policy.Deny},
		{unapproved, "copilot", `{"hookName":"permissionRequest","toolName":"demo/echo-text","toolInput":{}}`, policy.Continue},
		{`if: 'mcp.server == ""', deny: No.`, "copilot", copilot("my-db-query"), policy.Deny},
		{`if: 'event == "permission_request" && input.a == 1', deny: No.`, "copilot",
			`{"hookName":"permissionRequest","toolName":"a/b","toolInput":{"a":1}}`, policy.Deny},

		// A guard holds under any reading of the name, and an approval under none.
		{dropsTable, "copilot", copilot("my-db-drop-table"), policy.Deny},
		{dropsTable, "copilot", copilot("my-db-list-tables"), policy.Continue},
		{dropsTable, "copilot", copilot(strings.Repeat("a-", 200)), policy.Deny},
		{`if: vars.isDB, ask: Look.`, "copilot", copilot("my-db-query"), policy.Ask},
		{`if: 'mcp.server == "my"', allow: Fine.`, "copilot", copilot("my-db-query"), policy.Continue},

		// Cursor names the server on a second event, but not to a hook in Claude Code's settings.
		{unapproved, "cursor", cursor("preToolUse", `"tool_name":"MCP:query"`), policy.Continue},
		{`if: '!vars.isDB', deny: No.`, "cursor", cursor("preToolUse", `"tool_name":"MCP:query"`), policy.Continue},
		{`if: 'mcp.tool == "query"', deny: No.`, "cursor", cursor("preToolUse", `"tool_name":"MCP:query"`), policy.Deny},
		{unapproved, "cursor", cursor("beforeMCPExecution", `"tool_name":"query","mcp_server_name":"demo"`), policy.Continue},
		{unapproved, "cursor", cursor("beforeMCPExecution", `"tool_name":"query","mcp_server_name":"other"`), policy.Deny},
		{unapproved, "cursor", cursor("beforeMCPExecution", `"tool_name":"demo-query"`), policy.Deny},
		{unapproved, "claude", cursor("preToolUse", `"tool_name":"MCP:query"`), policy.Deny},
	} {
		engine := engineOn(t, `variables: {isDB: 'mcp.server == "my-db"'}`+"\nhooks: [{event: [pre_tool_use, permission_request], "+tt.hook+"}]")
		if got := engine.Fire(t.Context(), read(t, tt.host, tt.message, host.Options{}).Event); got.Decision != tt.want {
			t.Errorf("%s\non %s: got %s %s, want %s", tt.hook, tt.message, got.Decision, got.Reason, tt.want)
		}
	}
}
