//go:build unix

package server_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/cli"
)

// TestMain lets the test binary stand in for celgate, so that -race covers the server too.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "celgate" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

const (
	token = "0123456789abcdef0123"

	guard = `
hooks:
  - {name: force, event: pre_tool_use, if: 'input.command.contains("--force")', deny: No forcing.}
  - {name: deploy, event: pre_tool_use, if: 'input.command == "deploy"', ask: "Deploy?"}
  - {name: dry, event: pre_tool_use, if: 'input.command == "migrate"', modify: {input: {command: migrate --dry-run}}}
`
)

// denyAll is a policy that can be told from others by its reason.
func denyAll(reason string) string {
	return "hooks: [{event: pre_tool_use, deny: " + reason + "}]\n"
}

func shellEvent(command string) string {
	return `{"event":"pre_tool_use","tool":"Bash","payload":{"input":{"command":"` + command + `"}}}`
}

func claudeEvent(name, command string) string {
	return `{"session_id":"s","cwd":"/w","hook_event_name":"` + name + `","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
}

// A process is `celgate serve`, in a directory that is also its home.
type process struct {
	t       testing.TB
	dir     string
	workDir string // the default is dir
	env     []string
	cmd     *exec.Cmd
	log     syncBuffer
	exited  chan struct{}
	url     string
	client  *http.Client
}

// prepare writes files, given as names and contents in turn.
func prepare(t testing.TB, files ...string) *process {
	dir, err := os.MkdirTemp("", "serve") // a test's own name is too long for a socket's path
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	p := &process{t: t, dir: dir}
	for ; len(files) > 0; files = files[2:] {
		p.write(files[0], files[1])
	}
	return p
}

func serve(t testing.TB, policy string, args ...string) *process {
	return prepare(t, "policy.yaml", policy).start(append(args, "--policy", "policy.yaml")...)
}

func (p *process) path(name string) string { return filepath.Join(p.dir, name) }

func (p *process) write(name, content string) {
	must(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	must(p.t, os.WriteFile(p.path(name), []byte(content), 0o600))
}

func (p *process) replace(name, content string) {
	p.write(name+".tmp", content)
	must(p.t, os.Rename(p.path(name+".tmp"), p.path(name)))
}

func (p *process) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(p.t, err)
	cmd := exec.Command(self, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Args[0], cmd.Dir = "celgate", cmp.Or(p.workDir, p.dir)
	cmd.Env = append([]string{"HOME=" + p.dir, "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}, p.env...)
	return cmd
}

// start returns once the server listens. The test fails unless it later exits cleanly.
func (p *process) start(args ...string) *process {
	p.t.Helper()
	p.cmd, p.exited = p.command(args...), make(chan struct{})
	p.cmd.Stderr = &p.log
	must(p.t, p.cmd.Start())
	var exit error
	go func() { exit = p.cmd.Wait(); close(p.exited) }()
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	p.t.Cleanup(func() {
		transport.CloseIdleConnections()
		p.stop()
		if exit != nil {
			p.t.Errorf("the server ended with %v:\n%s", exit, &p.log)
		}
	})

	var found []string
	p.await("the server to listen", func() bool {
		found = regexp.MustCompile(`msg=listening address=(\S+)\n`).FindStringSubmatch(p.log.String())
		return found != nil
	})
	p.url, p.client = "http://"+found[1], &http.Client{Transport: transport}
	if strings.HasSuffix(found[1], ".sock") {
		p.url = "http://any.example"
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return net.Dial("unix", found[1]) }
	}
	return p
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	<-p.exited
}

func (p *process) await(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		select {
		case <-p.exited:
			if done() {
				return
			}
			p.t.Fatalf("the server ended while waiting for %s:\n%s", what, &p.log)
		default:
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s:\n%s", what, &p.log)
		}
	}
}

func (p *process) awaitLog(text string, times int) {
	p.t.Helper()
	p.await(text, func() bool { return strings.Count(p.log.String(), text) >= times })
}

type answer struct {
	status      int
	fault, body string
}

// result decodes the body, or else is no valid result.
func (a answer) result() (r eval.Result) {
	if json.Unmarshal([]byte(a.body), &r) != nil {
		return eval.Result{}
	}
	return r
}

// do sends headers given as names and values in turn. A failure is an answer with no status.
func (p *process) do(method, path string, body io.Reader, headers ...string) answer {
	request, err := http.NewRequest(method, p.url+path, body)
	if err != nil {
		return answer{body: err.Error()}
	}
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := p.client.Do(request)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{body: err.Error()}
	}
	return answer{response.StatusCode, response.Header.Get("Celgate-Error"), string(data)}
}

func (p *process) get(path string, headers ...string) answer {
	return p.do(http.MethodGet, path, nil, headers...)
}

func (p *process) post(path, body string, headers ...string) answer {
	return p.do(http.MethodPost, path, strings.NewReader(body), headers...)
}

func (p *process) reason() string { return p.post("/v1/eval", shellEvent("ls")).result().Reason }

func (p *process) awaitReason(want string) {
	p.t.Helper()
	p.await("the reason "+want, func() bool { return p.reason() == want })
}

func (p *process) wantMetrics(lines ...string) {
	p.t.Helper()
	got := p.get("/metrics").body
	for _, line := range lines {
		if !strings.Contains(got, "\n"+line+"\n") {
			p.t.Errorf("no line %s in:\n%s", line, got)
		}
	}
}

// A slowHook is the far end of an http hook, which holds each call until it is opened.
type slowHook struct {
	policy  string // calls it for the command "wait"
	entered chan struct{}
	open    func()
}

func newSlowHook(t *testing.T) *slowHook {
	opened := make(chan struct{})
	g := &slowHook{entered: make(chan struct{}, 16), open: sync.OnceFunc(func() { close(opened) })}
	far := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		g.entered <- struct{}{}
		<-opened
		_, _ = io.WriteString(w, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}`)
	}))
	t.Cleanup(func() { g.open(); far.Close() })
	g.policy = `hooks: [{name: gate, event: pre_tool_use, if: 'input.command == "wait"', timeout: 5m, http: "` + far.URL + `"}]`
	return g
}

// hold returns once a request is waiting at the hook.
func (g *slowHook) hold(p *process) <-chan answer {
	p.t.Helper()
	done := make(chan answer, 1)
	go func() { done <- p.post("/v1/eval", shellEvent("wait")) }()
	select {
	case <-g.entered:
	case a := <-done:
		p.t.Fatalf("the request did not reach the hook: %+v", a)
	}
	return done
}

type syncBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
