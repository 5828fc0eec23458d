//go:build unix

package server_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

const claudeDeny = `"permissionDecision":"deny"`

// wantRefused checks that both routes refuse a harmless command, each in its own way.
func (p *process) wantRefused(status int, fault, command string, headers ...string) {
	p.t.Helper()
	if a := p.post("/v1/eval", shellEvent(command), headers...); a.status != status || a.fault != fault || a.result().Decision != policy.Deny {
		p.t.Errorf("eval with %q = %+v, want a deny with status %d for %s", headers, a, status, fault)
	}
	if a := p.post("/v1/hook/claude", claudeEvent("PreToolUse", command), headers...); a.status != 200 || a.fault != fault || !strings.Contains(a.body, claudeDeny) {
		p.t.Errorf("hook with %q = %+v, want a deny with status 200 for %s", headers, a, fault)
	}
}

func (p *process) wantServed(headers ...string) {
	p.t.Helper()
	if a := p.post("/v1/eval", shellEvent("ls"), headers...); a.status != 200 || a.result().Decision != policy.Continue {
		p.t.Errorf("eval with %q = %+v, want continue", headers, a)
	}
}

func TestEval(t *testing.T) {
	p := serve(t, guard, "--log", "log.jsonl")
	for _, tt := range []struct {
		name, body string
		status     int
		want       string
	}{
		{"no opinion", shellEvent("ls"), 200, `{"decision":"continue"}`},
		{"byte order mark", "\ufeff" + shellEvent("ls") + "\r\n", 200, `{"decision":"continue"}`},
		{"deny", shellEvent("git push --force"), 200, `{"decision":"deny","reason":"No forcing.","hook":"force"`},
		{"large", shellEvent(strings.Repeat("x", 1<<20) + " --force"), 200, `"hook":"force"`},
		{"rewrite", shellEvent("migrate"), 200, `"payload":{"input":{"command":"migrate --dry-run"}}`},
		{"undeclared", `{"event":"made_up"}`, 200, `neither built in nor declared`},
		{"empty", ``, 400, `{"decision":"deny","reason":"bad event: empty input"`},
		{"key twice", `{"event":"stop","event":"stop"}`, 400, `{"decision":"deny","reason":"bad event: duplicate`},
	} {
		if a := p.post("/v1/eval", tt.body); a.status != tt.status || !strings.Contains(a.body, tt.want) {
			t.Errorf("%s: got %+v, want %d with %s", tt.name, a, tt.status, tt.want)
		}
	}
	p.wantMetrics(
		`celgate_decisions_total{celgate_decision="deny",celgate_event="pre_tool_use",celgate_hook="force"} 2`,
		`celgate_failures_total{celgate_event="other",celgate_hook=""} 1`,
		`celgate_decision_duration_seconds_bucket{celgate_event="pre_tool_use",le="+Inf"} 5`,
		`celgate_requests_refused_total{error_type="bad_request"} 2`,
		`celgate_policy_stale 0`)

	var health struct {
		Digest string `json:"digest"`
	}
	must(t, jsonval.Unmarshal([]byte(p.get("/healthz").body), &health))
	log, err := os.ReadFile(p.path("log.jsonl"))
	must(t, err)
	if n := strings.Count(string(log), `"digest":"`+health.Digest+`","user"`); n != 8 {
		t.Errorf("%d log records have the digest %q, want 6 decisions and 2 refusals", n, health.Digest)
	}
}

func TestHook(t *testing.T) {
	p := serve(t, guard+`  - {event: pre_tool_use, if: 'project == "/p" && home == "/h"', deny: Both known.}`)
	for _, tt := range []struct{ name, host, body, fault, want string }{
		{"deny", "claude", claudeEvent("PreToolUse", "x --force"), "", claudeDeny},
		{"ask", "claude", claudeEvent("PreToolUse", "deploy"), "", `"permissionDecision":"ask"`},
		{"rewrite", "claude", claudeEvent("PreToolUse", "migrate"), "", `"updatedInput":{"command":"migrate --dry-run"}`},
		{"another host", "gemini", claudeEvent("BeforeTool", "x --force"), "", `"decision":"deny"`},
		{"not JSON", "claude", `{oops`, "bad_request", claudeDeny},
		{"cut short", "claude", claudeEvent("PermissionRequest", "ls")[:90], "bad_request", `"behavior":"deny"`},
		{"misspelt host", "cluade", claudeEvent("PreToolUse", "ls"), "bad_request", claudeDeny},
		{"no host", "", claudeEvent("PreToolUse", "ls"), "bad_request", claudeDeny},
		{"trailing slash", "claude/", claudeEvent("PreToolUse", "ls"), "bad_request", claudeDeny},
	} {
		if a := p.post("/v1/hook/"+tt.host, tt.body); a.status != 200 || a.fault != tt.fault || !strings.Contains(a.body, tt.want) {
			t.Errorf("%s: got %+v, want 200 with %s", tt.name, a, tt.want)
		}
	}
	if a := p.post("/v1/hook/claude", claudeEvent("PreToolUse", "ls")); a != (answer{status: 200}) {
		t.Errorf("no opinion = %+v, want an empty 200", a)
	}
	if a := p.post("/v1/hook/claude", claudeEvent("PreToolUse", "ls"), "Celgate-Project", "/p", "Celgate-Home", "/h"); !strings.Contains(a.body, "Both known.") {
		t.Errorf("the headers did not reach the policy: %+v", a)
	}
	for _, name := range host.Names() {
		if a := p.post("/v1/hook/"+name, ""); a.status != 200 || !strings.Contains(a.body, `"deny"`) {
			t.Errorf("%s with no body = %+v, want a deny", name, a)
		}
	}
}

func TestRefusalFitsTheEvent(t *testing.T) {
	p := prepare(t, "policy.yaml", guard, "token", token).start("-p", "policy.yaml", "--token-file", "token")
	output := func(size int) string {
		return `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"` + strings.Repeat("x", size) + `"}}`
	}
	for _, tt := range []struct{ body, want string }{
		{claudeEvent("PermissionRequest", "ls"), `"behavior":"deny"`},
		{`{"hook_event_name":"UserPromptSubmit","prompt":"hi"}`, `"decision":"block"`},
		{output(10), `"stdout":"[output withheld`},
		{output(1 << 20), `"continue":false`}, // its shape is unknown, so only ending the turn withholds it
	} {
		if a := p.post("/v1/hook/claude", tt.body); a.status != 200 || !strings.Contains(a.body, tt.want) {
			t.Errorf("%.60s: got %+v, want 200 with %s", tt.body, a, tt.want)
		}
	}
	// A block would mean "keep working".
	if a := p.post("/v1/hook/claude", `{"hook_event_name":"Stop"}`); a != (answer{200, "unauthorized", ""}) {
		t.Errorf("Stop = %+v, want an empty 200", a)
	}
}

func TestWebPagesAreRefused(t *testing.T) {
	p := serve(t, guard)
	for _, header := range [][]string{
		{"Origin", "https://page.example"},
		{"Origin", "null"},
		{"Origin", p.url},
		{"Sec-Fetch-Site", "cross-site"},
		{"Sec-Fetch-Site", "same-origin"},
		{"Host", "page.example:7433"},
		{"Host", "localhost.page.example"},
		{"Host", "127.0.0.1.page.example"},
	} {
		p.wantRefused(403, "forbidden", "ls", header...)
		if a := p.get("/metrics", header...); a.status != 403 {
			t.Errorf("metrics with %q: status %d", header, a.status)
		}
		if a := p.get("/healthz", header...); strings.Contains(a.body, "digest") {
			t.Errorf("health with %q = %s", header, a.body)
		}
	}
	p.wantServed("Host", "LOCALHOST:1")
	p.wantServed("Host", "[::1]:1")
	p.wantServed("Sec-Fetch-Mode", "cors")
}

func TestToken(t *testing.T) {
	p := prepare(t, "policy.yaml", `hooks: [{event: pre_tool_use, command: 'test -z "$CELGATE_TOKEN"'}]`)
	p.env = []string{"CELGATE_TOKEN=" + token}
	p.start("-p", "policy.yaml")
	for _, wrong := range []string{"", token, "Bearer", "Basic " + token, "Bearer " + token[1:], "Bearer " + token + "x"} {
		p.wantRefused(401, "unauthorized", "ls", "Authorization", wrong)
	}
	p.wantServed("Authorization", "bearer "+token, "Host", "celgate.corp.example")
	p.wantRefused(403, "forbidden", "ls", "Authorization", "Bearer "+token, "Origin", "https://page.example")
	if a := p.get("/metrics"); a.status != 401 {
		t.Errorf("metrics without the token: status %d", a.status)
	}
	if a := p.get("/healthz"); a.status != 200 || a.body != `{"status":"ok"}`+"\n" {
		t.Errorf("health without the token = %+v", a)
	}

	p = prepare(t, "policy.yaml", guard, "token", "\ufeff"+token+"\r\n").start("-p", "policy.yaml", "--token-file", "token")
	p.wantServed("Authorization", "Bearer "+token)
}

func TestUnixSocket(t *testing.T) {
	p := prepare(t, "policy.yaml", guard)
	socket := p.path("s.sock")
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(t, err)
	stale.SetUnlinkOnClose(false)
	must(t, stale.Close())

	args := []string{"-p", "policy.yaml", "--listen", "unix:" + socket}
	p.start(args...)
	if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is %v, %v: want mode 0600", info, err)
	}
	if out, err := p.command(args...).CombinedOutput(); err == nil || !strings.Contains(string(out), "another server") {
		t.Errorf("a second server: %v, %s", err, out)
	}
	p.wantServed()
	p.stop()
	if _, err := os.Lstat(socket); err == nil {
		t.Error("the socket was left behind")
	}
}

func TestBodyLimit(t *testing.T) {
	p := serve(t, guard)
	huge := strings.Repeat("x", jsonval.MaxBytes)
	p.wantRefused(413, "too_large", huge)
	// Each body of unknown length reserves the most that it could be, and must give it back.
	for range 6 {
		if a := p.do(http.MethodPost, "/v1/eval", io.MultiReader(strings.NewReader(shellEvent(huge[:200<<10])))); a.status != 200 {
			t.Fatalf("a chunked body = %+v", a)
		}
	}
	if a := p.do(http.MethodPost, "/v1/eval", io.MultiReader(strings.NewReader(shellEvent(huge)))); a.status != 413 {
		t.Errorf("a chunked body past the limit = %+v", a)
	}
}

func TestOverload(t *testing.T) {
	g := newSlowHook(t)
	p := serve(t, g.policy, "--max-concurrent", "1", "--timeout", "5m")

	stalled, err := net.Dial("tcp", strings.TrimPrefix(p.url, "http://"))
	must(t, err)
	_, err = io.WriteString(stalled, "POST /v1/eval HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{")
	must(t, err)
	p.wantServed() // a sender that stalls holds no slot

	held := g.hold(p)
	p.wantRefused(503, "overloaded", "ls")
	p.wantMetrics("celgate_requests_active 1")
	g.open()
	if a := <-held; a.result().Decision != policy.Allow {
		t.Errorf("the request in progress = %+v", a)
	}
	p.wantServed()
	must(t, stalled.Close())
}

func TestTimeoutDenies(t *testing.T) {
	p := serve(t, newSlowHook(t).policy, "--timeout", "50ms")
	if a := p.post("/v1/hook/claude", claudeEvent("PreToolUse", "wait")); a.status != 200 || !strings.Contains(a.body, claudeDeny) {
		t.Errorf("got %+v, want a deny", a)
	}
}

func TestDrain(t *testing.T) {
	g := newSlowHook(t)
	p := serve(t, g.policy+"\n", "--timeout", "5m")
	held := g.hold(p)
	must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.awaitLog("draining", 1)
	g.open()
	if a := <-held; a.result().Decision != policy.Allow {
		t.Errorf("the request in progress = %+v", a)
	}
	<-p.exited
}

func TestRootDirectoryIsNoProject(t *testing.T) {
	p := prepare(t)
	p.workDir = "/"
	if got := p.start("--policy", "builtin/filesystem").post("/v1/eval", shellEvent("rm -r /srv/data")).result(); got.Hook != "filesystem/outside-project" {
		t.Errorf("got %+v", got)
	}
}
