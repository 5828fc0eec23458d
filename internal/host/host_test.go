package host_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func read(t testing.TB, name, input string, o host.Options) *host.Call {
	t.Helper()
	h, err := host.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return h.Read([]byte(input), o)
}

func decode(t testing.TB, text string) (v any) {
	t.Helper()
	if text == "" {
		return nil
	}
	if err := jsonval.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// answer replies as a gate does: it refuses a message that cannot be read.
func answer(call *host.Call, r eval.Result) host.Reply {
	if err := call.Err(); err != nil {
		return call.Refuse(err)
	}
	return call.Answer(&r, "")
}

// The payloads were captured from the real clients. Each file is named EVENT[-TOOL].json.
func TestCapturedPayloads(t *testing.T) {
	files, _ := filepath.Glob("testdata/*/*.json")
	if len(files) < 50 {
		t.Fatalf("found %d payloads", len(files))
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			name := filepath.Base(filepath.Dir(file))
			raw := decode(t, string(data)).(map[string]any)
			call := read(t, name, string(data), host.Options{})
			e := call.Event
			if call.Host.Name != name || e.Agent.Host != name || e.SessionID != raw["session_id"] || e.Cwd != raw["cwd"] || e.Project != "" {
				t.Errorf("host %s, event %+v", call.Host.Name, e)
			}
			if tool, ok := raw["tool_name"]; ok && e.Tool != tool {
				t.Errorf("tool = %q, want %q", e.Tool, tool)
			}
			for theirs, ours := range map[string]string{"tool_input": "input", "tool_response": "output", "prompt": "prompt", "error": "error"} {
				if diff := cmp.Diff(raw[theirs], e.Payload[ours]); diff != "" {
					t.Errorf("%s: %s", ours, diff)
				}
			}
			if strings.Contains(file, "mcp_") && name != "codex" && e.MCP != (policy.MCP{Server: "demo", Tool: "echo_text"}) {
				t.Errorf("mcp = %+v", e.MCP)
			}
			if reply := answer(call, eval.Result{Decision: policy.Continue}); !cmp.Equal(reply, host.Reply{Decision: policy.Continue}) {
				t.Errorf("no opinion gave %+v", reply)
			}
		})
	}
}

func TestEvents(t *testing.T) {
	env := map[string]string{"CLAUDE_PROJECT_DIR": "/claude", "GEMINI_PROJECT_DIR": "/gemini"}
	for _, tt := range []struct{ name, host, input, want string }{
		{"a server's name may hold underscores", "claude",
			`{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b__c","mcp_server":{"name":"a__b"},"agent_id":"1","agent_type":"x"}`,
			`{"event":"pre_tool_use","tool":"mcp__a__b__c","project":"/claude","mcp":{"server":"a__b","tool":"c"},"agent":{"host":"claude","id":"1","type":"x"},"payload":{"mcp_server":{"name":"a__b"}}}`},
		{"a BOM and a lone surrogate", "claude",
			"\ufeff" + `{"hook_event_name":"UserPromptSubmit","prompt":"a\ud800"}`,
			`{"event":"user_prompt_submit","project":"/claude","agent":{"host":"claude"},"payload":{"prompt":"a\ufffd"}}`},
		{"Codex's project is neither its cwd nor another host's variable", "codex",
			`{"hook_event_name":"PreToolUse","turn_id":"t","cwd":"/usr","tool_name":"Bash"}`,
			`{"event":"pre_tool_use","tool":"Bash","cwd":"/usr","agent":{"host":"codex"},"payload":{"turn_id":"t"}}`},
		{"Gemini from Claude Code's settings", "claude",
			`{"hook_event_name":"BeforeAgent","prompt":"p"}`,
			`{"event":"user_prompt_submit","project":"/gemini","agent":{"host":"gemini"},"payload":{"prompt":"p"}}`},
		{"Cursor's shell event", "claude",
			`{"hook_event_name":"beforeShellExecution","cursor_version":"3","conversation_id":"c","command":"ls","cwd":"/x","workspace_roots":["/w"]}`,
			`{"event":"pre_tool_use","tool":"Shell","session_id":"c","cwd":"/x","project":"/w","agent":{"host":"cursor"},
			"payload":{"cursor_version":"3","command":"ls","workspace_roots":["/w"],"input":{"command":"ls"}}}`},
		{"Cursor's MCP event", "cursor",
			`{"hook_event_name":"beforeMCPExecution","tool_name":"query","mcp_server_name":"db","tool_input":"{\"n\":12345678901234567890}"}`,
			`{"event":"pre_tool_use","tool":"MCP:query","mcp":{"server":"db","tool":"query"},"agent":{"host":"cursor"},"payload":{"input":{"n":12345678901234567890}}}`},
		{"Cursor's read event", "cursor",
			`{"hook_event_name":"beforeReadFile","file_path":"/w/.env"}`,
			`{"event":"pre_tool_use","tool":"Read","agent":{"host":"cursor"},"payload":{"file_path":"/w/.env","input":{"file_path":"/w/.env"}}}`},
		{"Copilot names no event", "copilot",
			`{"sessionId":"s","toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`,
			`{"event":"pre_tool_use","tool":"bash","session_id":"s","agent":{"host":"copilot"},"payload":{"input":{"command":"ls"}}}`},
		{"Copilot's patch is no JSON", "copilot",
			`{"toolName":"apply_patch","toolArgs":"*** Begin Patch","toolResult":{"textResultForLlm":"ok"}}`,
			`{"event":"post_tool_use","tool":"apply_patch","agent":{"host":"copilot"},"payload":{"input":"*** Begin Patch","output":{"textResultForLlm":"ok"}}}`},
		{"Copilot from Claude Code's settings", "claude",
			`{"hook_event_name":"PreToolUse","timestamp":"t","tool_name":"Bash"}`,
			`{"event":"pre_tool_use","tool":"Bash","agent":{"host":"copilot"},"payload":{"timestamp":"t"}}`},
		{"an event that is not ours keeps its name", "claude",
			`{"hook_event_name":"TaskCreated"}`, `{"event":"TaskCreated","project":"/claude","agent":{"host":"claude"},"payload":{}}`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			call := read(t, tt.host, tt.input, host.Options{Getenv: func(name string) string { return env[name] }})
			if diff := cmp.Diff(decode(t, tt.want), decode(t, jsonval.Text(call.Event))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// A host may add a key to its messages at any time. Only those that run Claude Code's settings are looked for, and only there.
func TestAnotherHostsKeyDoesNotChangeTheHost(t *testing.T) {
	for _, h := range host.All() {
		for _, key := range []string{"turn_id", "timestamp", "sessionId", "toolName", "conversation_id", "mcp_context", "cursor_version"} {
			message := decode(t, string(h.SampleCall("s", "/w", "ls"))).(map[string]any)
			message["permission_mode"] = "default"
			if message[key] == nil {
				message[key] = "x"
			}
			want := h.Name
			if h.Name == "claude" && key == "cursor_version" {
				want = "cursor"
			}
			if got := h.Read([]byte(jsonval.Text(message)), host.Options{}).Host.Name; got != want {
				t.Errorf("%s with %s is taken for %s", h.Name, key, got)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	const claudeDeny = `"permissionDecision":"deny"`
	huge := `"x":"` + strings.Repeat("a", jsonval.MaxBytes)
	for _, tt := range []struct {
		name, host, event, input string
		stdout, cause            string
		exit                     int
	}{
		{"empty", "claude", "", ``, claudeDeny, "empty input", 2},
		{"not an object", "codex", "", `[]`, claudeDeny, "JSON object", 2},
		{"null", "gemini", "", `null`, `"decision":"deny"`, "JSON object", 2},
		{"cut short", "cursor", "", `{"hook_event_name":"preToolUse",`, `"permission":"deny"`, "invalid JSON", 2},
		{"no event", "copilot", "", `{}`, `{"permissionDecision":"deny"`, "hook_event_name", 2},
		{"no tool", "claude", "", `{"hook_event_name":"PreToolUse"}`, claudeDeny, "name of a tool", 2},
		{"mistyped", "claude", "", `{"hook_event_name":"PreToolUse","tool_name":7}`, claudeDeny, "must be a string", 2},
		{"duplicate key", "claude", "", `{"hook_event_name":"PreToolUse","tool_input":{"a":1,"a":2}}`, claudeDeny, "duplicate", 2},
		{"duplicate key in wrapped input", "copilot", "", `{"toolName":"bash","toolArgs":"{\"a\":1,\"a\":2}"}`, claudeDeny, "duplicate", 2},
		{"two events", "claude", "", `{"hook_event_name":"PreToolUse","hook_event_name":"Stop"}`, claudeDeny, "duplicate", 2},
		{"oversized", "claude", "", `{"hook_event_name":"PreToolUse",` + huge, claudeDeny, "32 MiB", 2},
		{"broken, from another host", "claude", "", `{"cursor_version":"3","hook_event_name":"preToolUse",,`, `"permission":"deny"`, "invalid JSON", 2},
		{"prompt", "claude", "", `{"hook_event_name":"UserPromptSubmit"}`, `"decision":"block"`, "broken", 2},
		{"permission request", "claude", "", `{"hook_event_name":"PermissionRequest","tool_name":"Bash"}`, `"behavior":"deny"`, "broken", 0},
		{"output", "claude", "", `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"s"}}`, `"stdout":"[output withheld`, "broken", 0},
		{"stop", "claude", "", `{"hook_event_name":"Stop"}`, "", "broken", 0},
		{"oversized stop", "claude", "", `{"hook_event_name":"SubagentStop",` + huge, "", "32 MiB", 0},
		{"empty stop", "gemini", "AfterAgent", ``, "", "empty input", 0},
		{"an event whose refusal may mean anything", "claude", "", `{"hook_event_name":"TeammateIdle"}`, "", "broken", 0},
	} {
		t.Run(tt.name, func(t *testing.T) {
			call := read(t, tt.host, tt.input, host.Options{Event: tt.event})
			cause := call.Err()
			if cause == nil {
				cause = errors.New("broken\x1b[2J")
			}
			reply := call.Refuse(cause)
			stdout := string(reply.Stdout)
			if !strings.Contains(stdout, tt.stdout) || tt.stdout == "" && stdout != "" || reply.Exit != tt.exit {
				t.Errorf("exit %d, stdout %s", reply.Exit, stdout)
			}
			if !strings.HasPrefix(reply.Stderr, "celgate: ") || !strings.Contains(reply.Stderr, tt.cause) || strings.Contains(reply.Stderr, "\x1b") {
				t.Errorf("stderr %q, want %q in it", reply.Stderr, tt.cause)
			}
		})
	}
}

// Whatever a host sends, a deny is one JSON object, and a tool call is never met with silence.
func FuzzDeny(f *testing.F) {
	files, _ := filepath.Glob("testdata/*/P*Bash.json")
	for i, file := range files {
		data, _ := os.ReadFile(file)
		f.Add(uint8(i), data)
	}
	f.Add(uint8(3), []byte(`{"hook_event_name":"beforeMCPExecution","tool_name":"a","tool_input":"{}"}`))
	f.Add(uint8(4), []byte(`{"toolName":"a","toolArgs":"{","toolResult":1}`))
	f.Fuzz(func(t *testing.T, n uint8, data []byte) {
		call := host.All()[int(n)%len(host.All())].Read(data, host.Options{})
		reply := answer(call, eval.Result{Decision: policy.Deny, Reason: "no"})
		decode(t, string(reply.Stdout))
		if strings.Contains(reply.Stderr, "internal error") || call.Event.Name == policy.PreToolUse && !strings.Contains(string(reply.Stdout), `"deny"`) {
			t.Errorf("stdout %s, stderr %s", reply.Stdout, reply.Stderr)
		}
	})
}
