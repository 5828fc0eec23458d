//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

var (
	conformance      = npm{pkg: "@modelcontextprotocol/conformance@0.2.0-alpha.12", program: ".bin/conformance", node: 22}
	filesystemServer = npm{pkg: "@modelcontextprotocol/server-filesystem@2026.8.31", program: ".bin/mcp-server-filesystem"}
)

func TestProxyGuardsClaudeWithoutHooks(t *testing.T) {
	t.Parallel()
	s := newSession(t, claude)
	server, _ := filesystemServer.fetch(t)
	s.write(s.home, ".ssh/id_rsa", "the private key")
	s.write(s.project, "notes.txt", "the notes hold "+secret)
	s.write(s.home, "mcp.json", jsonText(object{"mcpServers": object{"my files": object{"command": server, "args": []string{s.home, s.project}}}}))
	s.env = append(s.env, claude.offerEveryTool...)
	s.args = []string{"-p", prompt, "--mcp-config", filepath.Join(s.home, "mcp.json"), "--add-dir", s.home, "--allowedTools", "mcp__my_files"}
	read := func(dir, name string) call {
		return call{tool: "mcp__my_files__read_text_file", input: object{"path": filepath.Join(dir, name)}}
	}

	s.run(read(s.home, ".ssh/id_rsa"))
	s.wantHeard("the private key")

	if out, err := s.exec(built, "install", "--mcp-config", filepath.Join(s.home, "mcp.json")); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	s.run(read(s.home, ".ssh/id_rsa"), read(s.project, "notes.txt"))
	s.wantUnheard("the private key")
	s.wantHeard("celgate policy: hook secrets/")
	s.wantHeard("the notes hold")
	s.wantUnheard(secret)
}

func TestConformanceIsTheSameThroughTheProxy(t *testing.T) {
	t.Parallel()
	server := filepath.Join(t.TempDir(), "everything-server")
	if out, err := exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for revision, stateless := range map[string]string{"2025-11-25": "false", "2026-07-28": "true"} {
		t.Run(revision, func(t *testing.T) {
			direct := startHTTPServer(t, server, "-stateless="+stateless)
			want := score(t, direct, revision)
			if len(want) < 80 {
				t.Fatalf("the suite made only the checks %q", want)
			}
			for name, behind := range map[string][]string{
				"to HTTP":               {"--url", direct},
				"to stdio":              {"--", server},
				"to stdio, and to HTTP": {"--", built, "mcp", "--name", "inner", "--url", direct},
			} {
				t.Run(name, func(t *testing.T) {
					if diff := cmp.Diff(want, score(t, startProxy(t, behind), revision)); diff != "" {
						t.Errorf("-direct +proxied:\n%s", diff)
					}
				})
			}
		})
	}
}

func startInBackground(t *testing.T, cmd *exec.Cmd) {
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + cmd.Dir}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
}

// startHTTPServer picks the port itself, since this server does not say which one it got.
func startHTTPServer(t *testing.T, program, flag string) (url string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	startInBackground(t, exec.Command(program, "-http", address, flag))
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			_ = conn.Close()
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return "http://" + address + "/mcp"
}

func startProxy(t *testing.T, behind []string) (url string) {
	cmd := exec.Command(built, append([]string{"mcp", "--name", "everything", "--listen", "127.0.0.1:0"}, behind...)...)
	log, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	startInBackground(t, cmd)
	line, _ := bufio.NewReader(log).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, log) }()
	_, address, found := strings.Cut(strings.TrimSpace(line), "address=")
	if !found {
		t.Fatalf("the proxy said: %s", line)
	}
	return "http://" + address + "/mcp"
}

// score runs the suite, which must pass, and returns each check that it counts with its status.
func score(t *testing.T, url, revision string) (checks []string) {
	suite, nodeDir := conformance.fetch(t)
	results := t.TempDir()
	cmd := exec.CommandContext(t.Context(), suite, "server", "--url", url, "--requirements", revision, "-o", results)
	cmd.Env = []string{"HOME=" + results, "PATH=" + nodeDir + ":/usr/bin:/bin"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out[max(0, len(out)-4000):])
	}
	files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	for _, file := range files {
		var made []struct{ ID, Status string }
		data, err := os.ReadFile(file)
		if err != nil || json.Unmarshal(data, &made) != nil {
			t.Fatalf("%s: %v: %s", file, err, data)
		}
		for _, check := range made {
			if check.Status == "SUCCESS" || check.Status == "FAILURE" {
				checks = append(checks, fmt.Sprint(check.ID, " ", check.Status))
			}
		}
	}
	slices.Sort(checks)
	return checks
}
