//go:build unix

package mcpproxy_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/celgate/celgate/internal/cli"
)

const (
	secret = "AKIAQ3EGRZ7TXW4BN6PL"

	// patience is only there so that a broken proxy fails a test instead of hanging it.
	patience = time.Minute
)

// TestMain lets the test program stand for celgate, and for the servers behind it.
func TestMain(m *testing.M) {
	switch role := os.Args[min(1, len(os.Args)-1)]; role {
	case "mcp", "approve":
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	case "demo":
		_ = demoServer().Run(context.Background(), &mcp.StdioTransport{})
	case "puppet":
		conn, err := net.Dial("tcp", os.Args[2])
		if err != nil {
			panic(err)
		}
		go func() {
			_, _ = io.Copy(conn, os.Stdin)
			os.Exit(0)
		}()
		_, _ = io.Copy(os.Stdout, conn)
	default:
		m.Run()
	}
}

// A site is a home, with a policy and a decision log in it.
type site struct {
	t    *testing.T
	home string
}

func newSite(t *testing.T, policy string) *site {
	s := &site{t, t.TempDir()}
	s.write("policy.yaml", policy)
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *site) write(name, text string) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.home, name), []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(s.home, name))))
}

func (s *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), args...)
	cmd.Dir, cmd.Env = s.home, []string{"HOME=" + s.home, "PATH=" + os.Getenv("PATH"), "KEY=from-the-environment", "GORACE=atexit_sleep_ms=0"}
	return cmd
}

// A transcript is a process's standard error.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// await returns the first group of a pattern, once the transcript has it.
func (l *transcript) await(t *testing.T, pattern string) (group string) {
	t.Helper()
	eventually(t, "a log line like "+pattern, func() bool {
		found := regexp.MustCompile(pattern).FindStringSubmatch(l.String())
		if found != nil {
			group = found[len(found)-1]
		}
		return found != nil
	})
	return group
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A proxy is a running `celgate mcp`.
type proxy struct {
	*exec.Cmd
	log    *transcript
	input  io.WriteCloser
	output *os.File
	wait   func() error
}

func (s *site) start(args ...string) *proxy {
	p := &proxy{Cmd: s.command(append([]string{"mcp", "--name", "demo", "--policy", "policy.yaml", "--log", "log.jsonl"}, args...)...), log: &transcript{}}
	output, theirs, err := os.Pipe()
	p.input, p.output, p.Stdout, p.Stderr = must(p.StdinPipe()), must(output, err), theirs, p.log
	must(0, p.Start())
	_ = theirs.Close()
	p.wait = sync.OnceValue(p.Wait)
	s.t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM)
		_, _ = p.wait(), p.output.Close()
		if log := p.log.String(); s.t.Failed() || strings.Contains(log, "DATA RACE") {
			s.t.Errorf("the proxy's standard error:\n%.4000s", log)
		}
	})
	return p
}

// listen starts a proxy that serves HTTP, and returns its URL.
func (s *site) listen(args ...string) string {
	p := s.start(append([]string{"--listen", "127.0.0.1:0"}, args...)...)
	return "http://" + p.log.await(s.t, `address=(\S+)\n`) + "/mcp"
}

// A peer is a client or a server that a test plays by hand.
type peer struct {
	t     *testing.T
	out   io.WriteCloser
	lines chan string
}

func newPeer(t *testing.T, in io.Reader, out io.WriteCloser) *peer {
	p := &peer{t, out, make(chan string, 4096)}
	go func() {
		defer close(p.lines)
		for lines := bufio.NewReader(in); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			p.lines <- strings.TrimSuffix(line, "\n")
		}
	}()
	return p
}

func (p *peer) say(format string, args ...any) {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	_, _ = io.WriteString(p.out, format+"\n")
}

// hear returns the next line, which must have all the parts.
func (p *peer) hear(parts ...string) string {
	p.t.Helper()
	select {
	case line := <-p.lines:
		wantParts(p.t, line, parts...)
		return line
	case <-time.After(patience):
		p.t.Fatalf("nothing came; want %q", parts)
		return ""
	}
}

// wantParts checks that text has each part, and lacks those that start with "!".
func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			t.Fatalf("%q should be there: %v; got %.2000s", part, !absent, text)
		}
	}
}

// field returns the JSON at a path in a message.
func field(message string, path ...string) string {
	for _, name := range path {
		var object map[string]json.RawMessage
		_ = json.Unmarshal([]byte(message), &object)
		message = string(object[name])
	}
	return message
}

// puppet returns the command of a server that the test plays, and a way to get each one that starts.
func puppet(t *testing.T) (command []string, next func() *peer) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return []string{"--", must(os.Executable()), "puppet", listener.Addr().String()}, func() *peer {
		must(0, listener.(*net.TCPListener).SetDeadline(time.Now().Add(patience)))
		conn := must(listener.Accept())
		t.Cleanup(func() { _ = conn.Close() })
		return newPeer(t, conn, conn)
	}
}

// A pair is a proxy on standard input and output, with the test at both ends.
type pair struct {
	*site
	proxy          *proxy
	client, server *peer
}

func (s *site) pair(args ...string) pair {
	command, next := puppet(s.t)
	p := s.start(append(args, command...)...)
	return pair{s, p, newPeer(s.t, p.output, p.input), next()}
}

func request(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":"%s","params":%s}`, id, method, params)
}

func toolCall(id any, tool, arguments string) string {
	return request(id, "tools/call", fmt.Sprintf(`{"name":"%s","arguments":%s}`, tool, arguments))
}

func result(id any, body string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"result":%s}`, id, body)
}

// exchange passes a request to the server and its result back, and returns what the client gets.
func (p pair) exchange(request, body string) string {
	p.t.Helper()
	p.client.say("%s", request)
	p.server.say("%s", result(field(p.server.hear(`"method":`+field(request, "method")), "id"), body))
	return p.client.hear(`"id":` + field(request, "id"))
}

// wantQuiet checks that nothing else is on its way to either side.
func (p pair) wantQuiet() {
	p.t.Helper()
	p.exchange(request(`"quiet"`, "ping", "{}"), "{}")
}
