//go:build unix

package server_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const secret = "ghp" + "_Zk3vQ8mXw1Lr7TnB5yHc2JdF9sGa4PeU6oNi"

// celgate returns another command of the program, in the server's directory and home.
func (p *process) celgate(stdin string, args ...string) *exec.Cmd {
	cmd := p.command()
	cmd.Args, cmd.Stdin = append([]string{"celgate"}, args...), strings.NewReader(stdin)
	return cmd
}

// records returns what each line of a log says, without what differs from run to run.
func (p *process) records(name string) (records []string) {
	data, _ := os.ReadFile(p.path(name)) // no log is no records
	for line := range bytes.Lines(data) {
		var r struct {
			Refused, Digest string
			Result          json.RawMessage
		}
		must(p.t, json.Unmarshal(line, &r))
		records = append(records, r.Refused+" "+r.Digest+" "+string(r.Result))
	}
	return records
}

// Each case is a conversation. `celgate hook` and `celgate serve` must give the
// same bytes for every message in it, and leave the same records.
func TestHookAndServeAgree(t *testing.T) {
	const (
		user, project = ".config/celgate/p.yaml", ".celgate/p.yaml"
		slowClaude    = `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"sleep 30; exit 2"}]}]}}`
		slowZeph      = "[[hooks.pre_tool_use]]\nmatcher = \"Bash\"\n[[hooks.pre_tool_use.hooks]]\ntype = \"command\"\ncommand = \"sleep 30\"\n"
		failure       = `{"hook_event_name":"PostToolUseFailure","session_id":"s","tool_name":"Bash","tool_input":{},"error":"` + secret + `"}`
		checkpoint    = `{"hook_event_name":"PostToolBatch","session_id":"s"}`
		start         = `{"hook_event_name":"SessionStart","session_id":"s"}`
	)
	call := func(command string) string { return claudeEvent("PreToolUse", command) }
	gemini := `{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"deploy"}}`
	plugin := `{"hook_event_name":"pre_tool_use","tool_name":"bash","tool_input":{"command":"deploy"}}`
	qwenFailure, qwenResults := `{"tool_call_id":"a",`+failure[1:], `{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":""}`
	qwenBatch := func(ids ...string) string {
		return `{"tool_calls":[{"tool_call_id":"` + strings.Join(ids, `"},{"tool_call_id":"`) + `"}],` + checkpoint[1:]
	}
	type exchange struct{ message, want string } // a part of the answer; empty is silence
	for _, tt := range []struct {
		name, host, timeout string
		files               []string
		trusted             bool
		talk                []exchange
		logged              string // a part of the first record
	}{
		{name: "decisions", files: []string{user, guard}, talk: []exchange{
			{call("ls"), ""},
			{call("x --force"), `"No forcing. [celgate policy: hook force]"`},
			{call("deploy"), `"permissionDecision":"ask"`},
			{call("migrate"), `"command":"migrate --dry-run"`},
			{call("git reset --hard"), "git/discard-changes"},
		}},
		{name: "an ask that the host cannot show", host: "codex", files: []string{user, guard}, talk: []exchange{{call("deploy"), claudeDeny}}},
		{name: "Cursor", host: "cursor", files: []string{user, guard}, talk: []exchange{
			{`{"hook_event_name":"beforeShellExecution","command":"deploy"}`, `"permission":"ask"`},
		}},
		{name: "Copilot", host: "copilot", files: []string{user, guard}, talk: []exchange{
			{`{"toolName":"bash","toolArgs":{"command":"x --force"}}`, claudeDeny},
		}},
		{name: "Kimi Code with Claude Code's hook", files: []string{user, guard}, talk: []exchange{
			{`{"client_type":"kimi_code_cli",` + call("deploy")[1:], claudeDeny},
		}},
		{name: "Kimi Code", host: "kimi", files: []string{user, guard}, talk: []exchange{{call("deploy"), claudeDeny}}},
		{name: "OpenCode", host: "opencode", files: []string{user, guard}, talk: []exchange{{plugin, `"decision":"deny"`}}},
		{name: "Pi", host: "pi", files: []string{user, guard}, talk: []exchange{{plugin, `"decision":"ask"`}}},
		{name: "Qwen Code's failed call is replaced in its own batch", host: "qwen", talk: []exchange{
			{qwenFailure, `"continue":false`}, {qwenBatch("b"), ""}, {qwenBatch("b", "a"), "REDACTED"}, {qwenResults, ""},
		}},
		{name: "Qwen Code's failed call is not the last of its batch", host: "qwen", talk: []exchange{
			{qwenFailure, `"continue":false`}, {qwenBatch("a", "b"), "{}"}, {qwenResults, "The turn was ended"}, {qwenResults, ""},
		}},
		{name: "a guard that fails open is cut short", timeout: "300ms", files: []string{".config/celgate/p.json", slowClaude},
			talk: []exchange{{call("ls"), "did not get to answer"}}, logged: `"decision":"deny"`},
		{name: "a hook that could not have refused is cut short", timeout: "300ms", files: []string{".config/celgate/p.toml", slowZeph},
			talk: []exchange{{call("ls"), ""}}},
		{name: "an untrusted ask on Gemini", host: "gemini", files: []string{project, guard}, talk: []exchange{{gemini, `"decision":"deny"`}}},
		{name: "an untrusted ask through a pack that the default also loads", host: "gemini",
			files: []string{project, "use: [{from: builtin/network, params: {allowed_domains: [corp.example]}}]"},
			talk:  []exchange{{strings.Replace(gemini, "deploy", "curl $URL", 1), "not trusted"}}},
		{name: "a trusted ask on Gemini", host: "gemini", files: []string{project, guard}, trusted: true, talk: []exchange{{gemini, `"decision":"ask"`}}},
		{name: "an untrusted project is mentioned", files: []string{project, guard}, talk: []exchange{{start, "celgate trust"}}},
		{name: "a broken untrusted project", files: []string{project, "hoks: []", user, "hooks: [{event: stop, deny: Test first.}]"},
			talk: []exchange{{call("ls"), "does not load"}, {`{"hook_event_name":"Stop"}`, "Test first."}}},
		{name: "an empty file is mentioned", files: []string{user, ""}, talk: []exchange{{start, "this file is empty"}}},
		{name: "a failed call's secret", talk: []exchange{
			{checkpoint, ""}, {failure, `"continue":false`}, {checkpoint, "The turn was ended"}, {checkpoint, ""},
		}},
		{name: "a secret in a key", talk: []exchange{
			{`{"hook_event_name":"PostToolUse","tool_name":"mcp__a__b","tool_response":{"` + secret + `":1}}`, `{"[REDACTED:`},
		}},
		{name: "bad input", logged: "bad_request", talk: []exchange{
			{`{oops`, claudeDeny},
			{`{"hook_event_name":"Stop",`, ""},
			{`{"session_id":"s","hook_event_name":"PostToolUse","tool_response":{"stdout":"`, `"continue":false`},
			{checkpoint, "The turn was ended"},
		}},
		{name: "doctor's test call", talk: []exchange{{strings.Replace(call("ls"), `"s"`, `"celgate-doctor"`, 1), "celgate doctor"}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p, host, timeout := prepare(t, tt.files...), cmp.Or(tt.host, "claude"), cmp.Or(tt.timeout, "1m")
			if tt.trusted {
				must(t, p.celgate("", "trust").Run())
			}
			p.start("--timeout", timeout, "--log", "served.jsonl")
			for _, e := range tt.talk {
				hooked, _ := p.celgate(e.message, "hook", "--host", host, "--timeout", timeout, "--log", "hooked.jsonl").Output()
				// Only a hook offers an approval, since nobody can reach a server's store.
				hooked = regexp.MustCompile(`Ask the user to run celgate approve .*? as it is\.`).ReplaceAll(hooked, []byte("Tell the user, who can do it or change the policy."))
				served := p.post("/v1/hook/"+host, e.message).body
				if string(hooked) != served || !strings.Contains(served, e.want) || e.want == "" && served != "" {
					t.Errorf("%s\n hook: %s\nserve: %s\n want: %s", e.message, hooked, served, e.want)
				}
			}
			hooked, served := p.records("hooked.jsonl"), p.records("served.jsonl")
			if !slices.Equal(hooked, served) || tt.logged != "" && (len(served) == 0 || !strings.Contains(served[0], tt.logged)) {
				t.Errorf("the logs differ, or lack %s:\n hook: %q\nserve: %q", tt.logged, hooked, served)
			}
		})
	}
}

func TestTimedOutGuardDeniesAnEventToo(t *testing.T) {
	p := prepare(t, "p.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"sleep 30"}]}]}}`).start("-p", "p.json", "--timeout", "100ms")
	if got := p.post("/v1/eval", shellEvent("ls")).result(); got.Proceed() || got.Hook != "PreToolUse-1" {
		t.Errorf("got %+v", got)
	}
}

func TestStrangersLeaveNoRecordAndNoState(t *testing.T) {
	p := prepare(t, "token", token).start("--token-file", "token", "--log", "log.jsonl")
	p.post("/v1/hook/claude", `{"hook_event_name":"PostToolUseFailure","session_id":"s","tool_name":"Bash"}`)
	if records := p.records("log.jsonl"); len(records) > 0 {
		t.Errorf("the log has %q", records)
	}
	if a := p.post("/v1/hook/claude", `{"hook_event_name":"PostToolBatch","session_id":"s"}`, "Authorization", "Bearer "+token); a.body != "" {
		t.Errorf("a stranger ended the turn: %s", a.body)
	}
}

func TestDoctorKnowsHTTPHooks(t *testing.T) {
	p := prepare(t, "token", token).start("--token-file", "token")
	handler := `{"type":"http","url":"` + p.url + `/v1/hook/claude","onFailure":"block",` +
		`"headers":{"Authorization":"Bearer $GATE_TOKEN"},"allowedEnvVars":["GATE_TOKEN"]}`
	settings := func(extra, handler string) string {
		return `{` + extra + `"hooks":{"PreToolUse":[{"hooks":[` + handler + `]}]}}`
	}
	p.env = []string{"GATE_TOKEN=" + token}
	for _, tt := range []struct{ file, content, want string }{
		{".claude/settings.json", settings("", handler), `"ok":true,.*"test":"denied".*"code":"event-missing","severity":"warning","host":"claude"`},
		{".claude/settings.json", settings("", strings.Replace(handler, `"onFailure":"block",`, "", 1)), `"ok":false,.*"code":"fails-open"`},
		{".claude/settings.json", settings("", strings.Replace(handler, `["GATE_TOKEN"]`, "[]", 1)), `"code":"test-failed".*needs its token`},
		{".claude/settings.json", settings(`"allowedHttpHookUrls":["https://*"],`, handler), `"code":"switched-off"`},
		{".claude/settings.json", settings(`"allowedHttpHookUrls":["http://127.0.0.1:*"],`, handler), `"ok":true`},
		{".claude/settings.json", settings("", strings.Replace(handler, "/v1/hook/claude", "/audit", 1)), `"code":"not-installed"`},
		{".codex/hooks.json", settings("", handler), `"code":"http-unsupported"`},
	} {
		p.write(tt.file, tt.content)
		host, _, _ := strings.Cut(tt.file[1:], "/")
		out, _ := p.celgate("", "doctor", "--json", "--root", "image", "--host", host).Output()
		if !regexp.MustCompile(tt.want).Match(out) {
			t.Errorf("%s\ngave ...%s\nwant %s", tt.content, out[max(bytes.Index(out, []byte(`"hosts"`)), 0):], tt.want)
		}
	}
}

func TestDoctorWarnsThatTheServerDoesNotReadTheProject(t *testing.T) {
	p := prepare(t, "app/README", "").start()
	p.write(".claude/settings.json", `{"hooks":{"PreToolUse":[{"hooks":[{"type":"http","url":"`+p.url+`/v1/hook/claude"}]}]}}`)
	p.workDir = p.path("app")
	warns := func() bool {
		out, _ := p.celgate("", "doctor", "--json", "--root", "image", "--host", "claude").Output()
		return bytes.Contains(out, []byte(`"code":"project-policy-unread"`))
	}
	if warns() {
		t.Error("a warning, though the project has no policy")
	}
	p.write("app/.celgate/p.yaml", denyAll("unread"))
	if !warns() {
		t.Error("no warning of the project's policy")
	}
}
