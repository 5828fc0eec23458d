//go:build unix

package actions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// A sight is what a hook's process was given.
type sight struct {
	stdin, dir string
	env        map[string]string
}

func seenBy(t *testing.T, protocol policy.Protocol, event policy.Event) sight {
	t.Helper()
	out := t.TempDir()
	mustRun(t, runnerFor(t, policy.Hook{Protocol: protocol, Command: sh(fmt.Sprintf(`pwd -P >'%[1]s/dir'; cat >'%[1]s/stdin'; env -0 >'%[1]s/env'`, out))}), event)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	s := sight{stdin: read("stdin"), dir: strings.TrimSpace(read("dir")), env: map[string]string{}}
	for entry := range strings.SplitSeq(read("env"), "\x00") {
		name, value, _ := strings.Cut(entry, "=")
		s.env[name] = value
	}
	return s
}

func TestWhatEachProtocolSends(t *testing.T) {
	const (
		call   = `"tool":"Bash","tool_use_id":"t1","session_id":"s1","cwd":"/w/src","payload":{"input":{"command":"ls"}`
		claude = `"session_id":"s1","cwd":"/w/src","tool_name":"Bash","tool_use_id":"t1","tool_input":{"command":"ls"}`
		script = `"session_id":"s1","working_dir":"/w/src","turn_number":0,"tool_name":"Bash","tool_args":"{\"command\":\"ls\"}"`
	)
	type env = map[string]string
	for _, tt := range []struct {
		protocol     policy.Protocol
		event, stdin string
		env          env // every variable with the protocol's prefix
	}{
		{"claude", `"pre_tool_use","agent":{"mode":"plan","id":"a1","type":"Explore"},` + call + `}`,
			`"hook_event_name":"PreToolUse","permission_mode":"plan","agent_id":"a1","agent_type":"Explore",` + claude, env{}},
		{"claude", `"pre_tool_use",` + call + `,"tool_input":"decoy","tool_name":"decoy"}`, `"hook_event_name":"PreToolUse",` + claude, env{}},
		{"claude", `"post_tool_use",` + call + `,"output":{"n":1.50}}`, `"hook_event_name":"PostToolUse","tool_response":{"n":1.50},` + claude, env{}},
		{"claude", `"user_prompt_submit","project":"/no/such","payload":{"prompt":"hi"}`,
			`"hook_event_name":"UserPromptSubmit","session_id":"","cwd":"/no/such","prompt":"hi"`, env{"CLAUDE_PROJECT_DIR": "/no/such"}},
		{"claude", `"turn_complete","payload":{"stop_hook_active":true}`, `"hook_event_name":"Stop","session_id":"","cwd":"","stop_hook_active":true`, env{}},
		{"claude", `"deploy","payload":{"input":1}`, `"hook_event_name":"deploy","session_id":"","cwd":"","input":1`, env{}},

		{"zeph", `"pre_tool_use",` + call + `}`, `"agent_type":"main","session_id":"s1","tool_name":"Bash","tool_args":{"command":"ls"}`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_TOOL_NAME": "Bash", "ZEPH_TOOL_ARGS_JSON": `{"command":"ls"}`, "ZEPH_SESSION_ID": "s1"}},
		{"zeph", `"post_tool_use","tool":"shell","payload":{"input":{},"output":"ok","duration_ms":12}`,
			`"agent_type":"main","tool_name":"shell","tool_args":{},"tool_output":"ok","duration_ms":12`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_TOOL_NAME": "shell", "ZEPH_TOOL_ARGS_JSON": `{}`, "ZEPH_TOOL_DURATION_MS": "12"}},
		{"zeph", `"post_tool_use_failure","tool":"shell","agent":{"id":"a1","type":"writer"},"payload":{"input":{},"error":"no"}`,
			`"agent_type":"subagent","agent_id":"a1","tool_name":"shell","tool_args":{},"tool_error":"no","duration_ms":0`,
			env{"ZEPH_AGENT_TYPE": "subagent", "ZEPH_AGENT_ID": "a1", "ZEPH_AGENT_NAME": "writer", "ZEPH_TOOL_NAME": "shell", "ZEPH_TOOL_ARGS_JSON": `{}`, "ZEPH_TOOL_DURATION_MS": "0"}},
		{"zeph", `"cwd_changed","cwd":"/b","payload":{"old_cwd":"/a"}`, `"agent_type":"main","old_cwd":"/a"`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_OLD_CWD": "/a", "ZEPH_NEW_CWD": "/b"}},
		{"zeph", `"file_changed","payload":{"path":"/a/$(b) c"}`, `"agent_type":"main","path":"/a/$(b) c"`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_CHANGED_PATH": "/a/$(b) c"}},
		{"zeph", `"permission_denied","tool":"shell","payload":{"reason":"no"}`, `"agent_type":"main","tool_name":"shell","reason":"no"`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_DENIED_TOOL": "shell", "ZEPH_DENY_REASON": "no"}},
		{"zeph", `"turn_complete","payload":{"preview":"` + strings.Repeat("é", 161) + `","duration_ms":7}`,
			`"agent_type":"main","preview":"` + strings.Repeat("é", 161) + `","duration_ms":7`,
			env{"ZEPH_AGENT_TYPE": "main", "ZEPH_TURN_DURATION_MS": "7", "ZEPH_TURN_STATUS": "success", "ZEPH_TURN_PREVIEW": strings.Repeat("é", 160), "ZEPH_TURN_LLM_REQUESTS": "0"}},
		{"zeph", `"subagent_start"`, `"agent_type":"subagent"`, env{"ZEPH_AGENT_TYPE": "subagent", "ZEPH_TOOL_NAME": ""}},

		{"atomcode", `"pre_tool_use","project":"/no/such",` + call + `}`,
			`"hook_event_name":"PreToolUse","call_id":"t1","cwd":"/w/src","tool_use_id":"t1","tool_input":{"command":"ls"},` + script,
			env{"ATOMCODE_HOOK_EVENT": "pre_tool_use", "ATOMCODE_TOOL_NAME": "Bash", "ATOMCODE_PROJECT_DIR": "/no/such",
				"ATOMCODE_HOOK_CONTEXT": `{"event":"pre_tool_use","session_id":"s1","tool_args":{"command":"ls"},"tool_name":"Bash","tool_result":null,"tool_success":null,"working_dir":"/w/src"}`}},
		{"atomcode", `"post_tool_use",` + call + `,"output":"a"}`,
			`"hook_event_name":"PostToolUse","call_id":"t1","tool_response":"a",` + claude + `,"hook_context":{` + script +
				`},"result_context":{"tool_name":"Bash","tool_args":"{\"command\":\"ls\"}","result":"a","success":true,"duration_ms":0}`,
			env{"ATOMCODE_HOOK_EVENT": "post_tool_use", "ATOMCODE_TOOL_NAME": "Bash",
				"ATOMCODE_HOOK_CONTEXT": `{"event":"post_tool_use","session_id":"s1","tool_args":{"command":"ls"},"tool_name":"Bash","tool_result":"a","tool_success":true,"working_dir":"/w/src"}`}},
		{"atomcode", `"user_prompt_submit","session_id":"s1","cwd":"/w","payload":{"prompt":"hi"}`,
			`"hook_event_name":"UserPromptSubmit","session_id":"s1","cwd":"/w","prompt":"hi"`,
			env{"ATOMCODE_HOOK_EVENT": "user_prompt_submit",
				"ATOMCODE_HOOK_CONTEXT": `{"event":"user_prompt_submit","session_id":"s1","tool_args":null,"tool_name":null,"tool_result":null,"tool_success":null,"working_dir":"/w"}`}},

		{"ai-memory", `"pre_store","session_id":"s1","payload":{"content":"a\nb"}`, `"event":"pre_store","payload":{"content":"a\nb"}`, env{}},
		{"ai-memory", `"pre_recall"`, `"event":"pre_recall","payload":{}`, env{}},
	} {
		var event policy.Event
		if err := jsonval.Unmarshal([]byte(`{"event":`+tt.event+`}`), &event); err != nil {
			t.Fatal(err)
		}
		t.Run(string(tt.protocol)+"/"+event.Name, func(t *testing.T) {
			got := seenBy(t, tt.protocol, event)
			if diff := cmp.Diff(object(t, "{"+tt.stdin+"}"), object(t, got.stdin)); diff != "" || strings.Index(got.stdin, "\n") != len(got.stdin)-1 {
				t.Errorf("stdin %q is not the one line wanted (-want +got):\n%s", got.stdin, diff)
			}
			added := env{}
			for name, value := range got.env {
				if was, inherited := os.LookupEnv(name); strings.HasPrefix(name, strings.ToUpper(string(tt.protocol))) && (!inherited || was != value) {
					added[name] = value
				}
			}
			if diff := cmp.Diff(tt.env, added); diff != "" {
				t.Errorf("variables (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatEachProtocolInherits(t *testing.T) {
	realDir := func() string {
		dir, err := filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		return dir
	}
	own, event := realDir(), ls()
	event.Project, event.Cwd = realDir(), realDir()
	t.Chdir(own)
	t.Setenv("INHERITED", "yes")
	for protocol, want := range map[policy.Protocol]struct{ dir, inherited string }{
		"claude": {event.Project, "yes"}, "atomcode": {event.Project, "yes"}, "zeph": {own, ""}, "ai-memory": {own, "yes"},
	} {
		got := seenBy(t, protocol, event)
		if got.dir != want.dir || got.env["INHERITED"] != want.inherited || got.env["PATH"] != os.Getenv("PATH") {
			t.Errorf("%s ran in %s with INHERITED=%q and PATH=%q, want %v", protocol, got.dir, got.env["INHERITED"], got.env["PATH"], want)
		}
	}
}

func TestNoValueStopsAHookFromStarting(t *testing.T) {
	for name, value := range map[string]string{"huge": strings.Repeat("€", 100_000), "NUL": "a\x00b"} {
		for _, protocol := range protocols {
			for _, eventName := range []string{policy.PostToolUse, policy.FileChanged} {
				t.Run(name+"/"+string(protocol)+"/"+eventName, func(t *testing.T) {
					got := seenBy(t, protocol, policy.Event{
						Name: eventName, Tool: value, SessionID: value, Project: value, Agent: policy.Agent{ID: value, Type: value},
						Payload: map[string]any{"input": map[string]any{"text": value}, "path": value},
					})
					if !strings.Contains(got.stdin, jsonval.Text(map[string]any{"text": value})) {
						t.Error("the input is not on stdin whole")
					}
					for name, value := range got.env {
						if !utf8.ValidString(value) {
							t.Errorf("%s was cut inside a character", name)
						}
					}
				})
			}
		}
	}
}

func TestVariablesAreCutNoSoonerThanInTheirOwnSystem(t *testing.T) {
	event := toolCall(map[string]any{"command": strings.Repeat(" ", 120<<10) + "the end"})
	if got := seenBy(t, "atomcode", event).env["ATOMCODE_HOOK_CONTEXT"]; !strings.Contains(got, "the end") {
		t.Errorf("AtomCode's context was cut at %d bytes", len(got))
	}
	if got := seenBy(t, "zeph", event).env["ZEPH_TOOL_ARGS_JSON"]; got[64<<10:] != "…" {
		t.Errorf("Zeph's arguments have %d bytes, want 65,536 and an ellipsis", len(got))
	}
}
