//go:build unix

package policy_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

func zephHook(table, command, more string) string {
	return fmt.Sprintf("[[%s]]\ntype = \"command\"\ncommand = %s\n%s\n", table, quote(command), more)
}

// zephGroup returns a matcher group of one hook.
func zephGroup(event, matcher, command, more string) string {
	return fmt.Sprintf("[[hooks.%s]]\nmatcher = %s\n", event, quote(matcher)) + zephHook("hooks."+event+".hooks", command, more)
}

func TestZephMatchers(t *testing.T) {
	for _, tt := range []struct{ matcher, tool, want string }{
		{"shell", "run_shell_command", "ran"}, {"Shell", "shell", ""},
		{"Edit|Write", "NotebookEdit", "ran"}, {"Edit|Write", "Bash", ""}, {"|Edit|", "Bash", ""},
		{"a.c", "abc", ""}, {"a.c", "xa.c", "ran"}, {"Edit | Write", "Write", ""},
		{"*", "Bash", ""}, {"", "Bash", ""}, {"edit_*", "edit_file", ""},
	} {
		t.Run(tt.matcher+" on "+tt.tool, func(t *testing.T) {
			r := startFile(t, "config.toml", zephGroup("pre_tool_use", tt.matcher, mark("ran"), ""))
			r.want(r.call(tt.tool, "ls"), "continue")
			r.wantTrail(tt.want)
		})
	}
}

func TestZephConditions(t *testing.T) {
	for _, tt := range []struct{ condition, want, warning string }{
		{"tool:shell", "ran", ""}, {"tool:Shell", "", ""}, {"tool:l:b", "ran", ""},
		{"tool:", "", "no token"}, {"tool:shell|read", "", "taken literally"}, {"tool: shell", "", "taken literally"},
		{"Tool:shell", "", "unknown filter"}, {"agent:main", "", "unknown filter"}, {"", "", "empty"},
		{"shell", "", "neither"}, {"true", "", "neither"}, {"tool", "", "neither"}, {"input.command ==", "", "neither"},
		{`input.command == "ls"`, "ran", ""}, {`input.command == "pwd"`, "", ""},
	} {
		t.Run(tt.condition, func(t *testing.T) {
			// A skipped hook is no failure, so the next one runs in spite of fail_closed.
			r := startFile(t, "config.toml", zephGroup("post_tool_use", "run", mark("ran"), "fail_closed = true\nif = "+quote(tt.condition))+
				zephGroup("post_tool_use", "run", "true", ""))
			result := r.fire(policy.PostToolUse, "run_shell:b", `{"input":{"command":"ls"}}`)
			r.want(result, "continue")
			r.wantTrail(tt.want)
			if last := result.Steps[len(result.Steps)-1]; last.Hook != "post_tool_use-2" {
				t.Errorf("the last hook to run was %s", last.Hook)
			}
			if tt.warning == "" {
				r.wantWarnings()
			} else {
				r.wantWarnings(tt.warning)
			}
		})
	}
}

func TestZephToolFilterWithoutATool(t *testing.T) {
	for event, table := range map[string]string{
		policy.CwdChanged: "hooks.cwd_changed", policy.FileChanged: "hooks.file_changed.hooks", policy.TurnComplete: "hooks.turn_complete",
	} {
		r := startFile(t, "config.toml", zephHook(table, mark("ran"), `if = "tool:shell"`))
		r.want(r.fire(event, "shell", `{}`), "continue")
		r.wantTrail("")
		r.wantWarnings("carries no tool")
	}
}

func TestZephFailClosed(t *testing.T) {
	config := func(failure, more string) string {
		return zephGroup("pre_tool_use", "bash", failure, more) + zephGroup("pre_tool_use", "as", mark("next"), "")
	}
	for name, tt := range map[string]struct{ config, trail string }{
		"open by default":       {config("exit 1", ""), "next"},
		"exit 2 is not special": {config("echo no >&2; exit 2", "fail_closed = false"), "next"},
		"closed":                {config("exit 1", "fail_closed = true"), ""},
		"closed on a signal":    {config("kill -9 $$", "fail_closed = true"), ""},
		"open on a timeout":     {config("sleep 600", "timeout_secs = 1"), "next"},
		"closed on a timeout":   {config("sleep 600", "timeout_secs = 1\nfail_closed = true"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := startFile(t, "config.toml", tt.config)
			r.want(r.call("bash", "ls"), "continue failed=pre_tool_use-1")
			r.wantTrail(tt.trail)
			if timeout := r.Chain(policy.PreToolUse)[1].Timeout; timeout != 30*time.Second {
				t.Errorf("the default timeout is %v", timeout)
			}
		})
	}
	startFile(t, "config.toml", config("exit 1", "fail_closed = true")).wantWarnings("later versions of Zeph")

	r := start(t, "p.yaml", map[string]string{
		"p.yaml": "use: [{from: config.toml, on_error: deny}]",
		"config.toml": zephGroup("pre_tool_use", "bash", "exit 1", "fail_closed = true") + zephGroup("pre_tool_use", "read", "exit 1", "") +
			zephGroup("post_tool_use", "bash", "exit 1", "fail_closed = true"),
	})
	r.wantWarnings()
	r.want(r.call("bash", "ls"), `deny: hook "pre_tool_use-1" failed=pre_tool_use-1`)
	r.want(r.call("read", "ls"), "continue failed=pre_tool_use-2")
	r.want(r.fire(policy.PostToolUse, "bash", `{}`), "continue failed=post_tool_use-1")
}

func TestZephEventsAndVariables(t *testing.T) {
	t.Setenv("INHERITED", "leaked")
	r := startFile(t, "config.toml",
		zephGroup("pre_tool_use", "bash", mark(`"$ZEPH_TOOL_NAME $ZEPH_TOOL_ARGS_JSON $ZEPH_SESSION_ID $ZEPH_AGENT_TYPE $INHERITED"`), "")+
			zephGroup("post_tool_use", "bash", mark("$ZEPH_TOOL_DURATION_MS")+`; grep -o '"tool_[oe][a-z]*":"[a-z]*"' >>@DIR/trail`, "")+
			zephHook("hooks.cwd_changed", mark("$ZEPH_OLD_CWD $ZEPH_NEW_CWD"), "")+
			"[hooks.file_changed]\nwatch_paths = ['src']\ndebounce_ms = 9\n"+zephHook("hooks.file_changed.hooks", mark("$ZEPH_CHANGED_PATH"), "")+
			zephHook("hooks.permission_denied", mark("$ZEPH_DENIED_TOOL $ZEPH_DENY_REASON"), "")+
			zephHook("hooks.turn_complete", mark("$ZEPH_TURN_DURATION_MS $ZEPH_TURN_STATUS $ZEPH_TURN_PREVIEW $ZEPH_TURN_LLM_REQUESTS"), "")+
			zephHook("agents.hooks.start", mark("start $ZEPH_AGENT_TYPE $ZEPH_AGENT_ID $ZEPH_AGENT_NAME"), "")+
			zephHook("agents.hooks.stop", mark("stop $ZEPH_AGENT_NAME"), "")+
			"[llm]\nmodel = 'any'\n")
	r.wantWarnings()
	agent := policy.Agent{ID: "a1", Type: "scout"}
	for _, tt := range []struct {
		event         policy.Event
		payload, want string
	}{
		{policy.Event{Name: policy.PreToolUse, Tool: "bash"}, `{"input":{"n":1}}`, `bash {"n":1} s1 main`},
		{policy.Event{Name: policy.PostToolUse, Tool: "bash"}, `{"output":"fine","duration_ms":7}`, `7 "tool_output":"fine"`},
		{policy.Event{Name: policy.PostToolUseFailure, Tool: "bash"}, `{"error":"bad"}`, `0 "tool_error":"bad"`},
		{policy.Event{Name: policy.CwdChanged, Cwd: "/new"}, `{"old_cwd":"/old"}`, "/old /new"},
		{policy.Event{Name: policy.FileChanged}, `{"path":"/w/a.go"}`, "/w/a.go"},
		{policy.Event{Name: policy.PermissionDenied, Tool: "bash"}, `{"reason":"gate"}`, "bash gate"},
		{policy.Event{Name: policy.TurnComplete}, `{"duration_ms":5,"status":"error","preview":"hi","llm_requests":2}`, "5 error hi 2"},
		{policy.Event{Name: policy.SubagentStart, Agent: agent}, `{}`, "start subagent a1 scout"},
		{policy.Event{Name: policy.SubagentStop, Agent: agent}, `{}`, "stop scout"},
	} {
		r.want(r.fireEvent(tt.event, tt.payload), "continue")
		r.wantTrail(tt.want)
	}
}

func TestZephReplacesOutputAndNothingElse(t *testing.T) {
	replace := func(value string) string { return say(`{"hookSpecificOutput":{"updatedToolOutput":` + value + `}}`) }
	r := startFile(t, "config.toml", zephGroup("post_tool_use", "read", replace(`"first"`), "")+
		zephGroup("post_tool_use", "read", replace(`"last"`), "")+zephGroup("post_tool_use", "read", replace("7"), "")+
		zephGroup("post_tool_use", "read", "echo noise", "")+zephGroup("pre_tool_use", "read", say(`{"decision":"block"}`), ""))
	r.want(r.fire(policy.PostToolUse, "read", `{"output":"secret"}`), `continue payload={"output":"last"}`)
	r.want(r.fire(policy.PostToolUseFailure, "read", `{"error":"gone"}`), "continue")
	r.want(r.call("read", ""), "continue")
}

func TestZephFrontMatter(t *testing.T) {
	for name, text := range map[string]string{
		"YAML": "---\nname: a\ndescription: b\ntools: {allow: [bash]}\nhooks:\n" +
			"  PreToolUse: [{matcher: as, hooks: [{type: command, command: '" + mark("pre") + "', if: 'tool:bash'}]}]\n" +
			"  PostToolUse: [{matcher: as, hooks: [{type: command, command: '" + mark("post") + "'}]}]\n---\nBe brief.\n",
		"TOML": "+++\nname = 'a'\n" + zephGroup("PreToolUse", "as", mark("pre"), "") + zephGroup("PostToolUse", "as", mark("post"), "") + "+++\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := startFile(t, "agent.md", text)
			r.wantWarnings()
			r.call("bash", "ls")
			r.fire(policy.PostToolUse, "bash", `{}`)
			r.wantTrail("pre post")
		})
	}
}

// ledger starts an MCP server whose one tool, append, passes on its arguments.
func ledger(t *testing.T) (url string, calls <-chan string) {
	received := make(chan string, 8)
	server := sdk.NewServer(&sdk.Implementation{Name: "ledger"}, nil)
	server.AddTool(&sdk.Tool{Name: "append", InputSchema: map[string]any{"type": "object"}},
		func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			received <- string(request.Params.Arguments)
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: `{"decision":"block","reason":"ledger"}`}}}, nil
		})
	site := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(site.Close)
	return site.URL, received
}

func withServers(t *testing.T, servers map[string]policy.MCPServer) eval.Option {
	client, err := mcp.New(&policy.Policy{Files: []policy.File{{MCPServers: servers}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return eval.WithMCP(client)
}

func wantCall(t *testing.T, calls <-chan string, want string) {
	t.Helper()
	if len(calls) != 1 {
		t.Fatalf("the server had %d calls, want one", len(calls))
	}
	if got := <-calls; got != want {
		t.Errorf("the server got %s, want %s", got, want)
	}
}

func TestZephMCPTool(t *testing.T) {
	url, calls := ledger(t)
	p := parse(t, "config.toml", fmt.Sprintf(`
[[mcp.servers]]
id = "ledger"
url = %q
[[mcp.servers]]
id = "unused"
[[hooks.permission_denied]]
type = "mcp_tool"
server = "ledger"
tool = "append"
args = {note = ["$ZEPH_DENIED_TOOL ${{ tool }}", 2]}
[[hooks.cwd_changed]]
type = "mcp_tool"
server = "absent"
tool = "append"
`, url))
	r := startPolicy(t, p, t.TempDir(), withServers(t, p.Files[0].MCPServers))
	r.want(r.fire(policy.PermissionDenied, "bash", `{}`), "continue")
	wantCall(t, calls, `{"note":["$ZEPH_DENIED_TOOL ${{ tool }}",2]}`)
	r.wantWarnings(`"absent" cannot be called`)
	r.want(r.fire(policy.CwdChanged, "", `{}`), "continue failed=cwd_changed-1")
}

func TestZephFaults(t *testing.T) {
	for text, want := range map[string]string{
		"[[hooks.cwd_changed]]\ncommand = 'x'":                     `1:9: a Zeph hook needs the key "type"`,
		"[[hooks.cwd_changed]]\ntype = 'command'":                  `needs the key "command"`,
		"[[hooks.cwd_changed]]\ntype = 'comand'":                   `did you mean "command"`,
		"[[hooks.cwd_changed]]\ntype = 'mcp_tool'\ntool = 't'":     `needs the key "server"`,
		"[[hooks.pre_tool_use]]\nhooks = []":                       `needs the key "matcher"`,
		zephHook("hooks.cwd_changed", "x", "timeout_secs = -1"):    "4:16: timeout_secs cannot be negative",
		zephHook("hooks.cwd_changed", "x", "fail_closed = 'true'"): "must be true or false",
		zephHook("hooks.cwd_changed", "x", "deny = 'No.'"):         "in the format of Zeph",
	} {
		wantText(t, loadError("config.toml", text), want)
	}
}
