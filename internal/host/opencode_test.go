package host_test

import (
	"testing"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func TestOpenCodesMCPNames(t *testing.T) {
	const (
		approved = `hooks: [{event: pre_tool_use, if: 'kind == "mcp" && !(mcp.server in ["db", "my.docs"])', deny: No.}]`
		banned   = `hooks: [{event: pre_tool_use, if: 'mcp.server == "db_prod" && mcp.tool == "drop_table"', deny: No.}]`
	)
	for _, tt := range []struct {
		tool, policy string
		mcp          policy.MCP
		want         policy.Decision
	}{
		{"db_drop_table", approved, policy.MCP{Server: "db", Tool: "drop_table"}, policy.Continue},
		{"my_docs_find", approved, policy.MCP{Server: "my.docs", Tool: "find"}, policy.Continue},
		{"read_all", approved, policy.MCP{Server: "read", Tool: "all"}, policy.Deny},
		{"read_mcp_resource", approved, policy.MCP{}, policy.Continue},
		{"a_plugins_tool", approved, policy.MCP{}, policy.Continue},
		{"db_prod_drop_table", approved, policy.MCP{Tool: "db_prod_drop_table"}, policy.Deny},
		{"db_prod_drop_table", banned, policy.MCP{Tool: "db_prod_drop_table"}, policy.Deny},
		{"db_prod_query", banned, policy.MCP{Tool: "db_prod_query"}, policy.Continue},
	} {
		message := `{"hook_event_name":"pre_tool_use","tool_name":"` + tt.tool + `","mcp_servers":["db","db_prod","my.docs","read"]}`
		event := read(t, "opencode", message, host.Options{}).Event
		if got := engineOn(t, tt.policy).Fire(t.Context(), event).Decision; event.MCP != tt.mcp || got != tt.want {
			t.Errorf("%s is %+v, and gets %s; want %+v and %s", tt.tool, event.MCP, got, tt.mcp, tt.want)
		}
	}
}
