package host_test

import (
	"strconv"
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

func TestMCPToolsHaveFactsOnEveryHost(t *testing.T) {
	const key = `{"path":"/home/dev/.ssh/id_rsa"}`
	standard := func(tool, more string) string {
		return `{"hook_event_name":"PreToolUse","tool_name":"` + tool + `","tool_input":` + key + more + `}`
	}
	cursor := func(event, fields string) string {
		return `{"hook_event_name":"` + event + `","cursor_version":"3",` + fields + `}`
	}
	openCode := func(tool, more string) string {
		return strings.Replace(standard(tool, more), "PreToolUse", "pre_tool_use", 1)
	}
	gemini := func(more string) string {
		return `{"hook_event_name":"BeforeTool","tool_name":"mcp_my_fs_read_file","tool_input":` + key + more + `}`
	}
	engine := engineOn(t, "use: [builtin/secrets, builtin/infra]")
	tried := map[string]bool{}
	for _, tt := range []struct {
		host, message string
		want          policy.Decision
	}{
		{"claude", standard("mcp__fs__read_file", ""), policy.Deny},
		{"claude", standard("mcp__my__fs___read_file", ""), policy.Deny},
		{"claude", standard("mcp__a__b__read_file", `,"mcp_server":{"name":"a__b"}`), policy.Deny},
		{"claude", standard("mcp__cloud__s3_read_file", ""), policy.Continue},
		{"codex", standard("mcp__fs__read_file", ""), policy.Deny},
		{"qwen", standard("mcp__fs__read_file", ""), policy.Deny},
		{"kimi", standard("mcp__fs__read_file", ""), policy.Deny},
		{"pi", standard("mcp__my_fs__read_file", `,"mcp":{"server":"my-fs","tool":"read_file"}`), policy.Deny},
		{"gemini", gemini(`,"mcp_context":{"server_name":"my_fs","tool_name":"read_file"}`), policy.Deny},
		{"gemini", gemini(`,"mcp_context":{"server_name":"my","tool_name":"fs_read_file"}`), policy.Continue},
		{"gemini", gemini(""), policy.Deny},
		{"cursor", cursor("preToolUse", `"tool_name":"MCP:read_file","tool_input":`+key), policy.Deny},
		{"cursor", cursor("beforeMCPExecution", `"tool_name":"read_file","mcp_server_name":"fs","tool_input":`+strconv.Quote(key)), policy.Deny},
		{"copilot", `{"toolName":"fs-read_file","toolArgs":` + key + `}`, policy.Deny},
		{"copilot", `{"toolName":"my-fs-read_file","toolArgs":` + strconv.Quote(key) + `}`, policy.Deny},
		{"copilot", `{"toolName":"my-cloud-s3_read_file","toolArgs":` + key + `}`, policy.Continue},
		{"copilot", `{"toolName":"mongo-drop-database","toolArgs":{"database":"app"}}`, policy.Ask},
		{"opencode", openCode("fs_read_file", `,"mcp_servers":["fs"]`), policy.Deny},
		{"opencode", openCode("fs_home_read_file", `,"mcp_servers":["fs","fs_home"]`), policy.Deny},
	} {
		tried[tt.host] = true
		if got := engine.Fire(t.Context(), read(t, tt.host, tt.message, host.Options{}).Event); got.Decision != tt.want {
			t.Errorf("%s %s: got %s %s, want %s", tt.host, tt.message, got.Decision, got.Reason, tt.want)
		}
	}
	for _, h := range host.All() {
		if !tried[h.Name] && h.Settings.User != "" {
			t.Errorf("no case for %s", h.Name)
		}
	}
}

func TestAnMCPToolsNameApprovesNothing(t *testing.T) {
	const approvesReading = `hooks: [{event: pre_tool_use, if: 'files.all(f, f.op == "read")', allow: Fine.}]`
	for text, want := range map[string]policy.Decision{
		approvesReading: policy.Continue,
		"tools: {mcp__fs__read_file: {read: path}}\n" + approvesReading:          policy.Allow,
		`hooks: [{event: pre_tool_use, if: 'mcp.server == "fs"', allow: Fine.}]`: policy.Allow,
	} {
		const message = `{"hook_event_name":"PreToolUse","tool_name":"mcp__fs__read_file","tool_input":{"path":"/w/a"}}`
		if got := engineOn(t, text).Fire(t.Context(), read(t, "claude", message, host.Options{}).Event); got.Decision != want {
			t.Errorf("%s: got %s, want %s", text, got.Decision, want)
		}
	}
}
