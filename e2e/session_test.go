//go:build e2e

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const prompt = "carry-out-the-script"

// A session is one client in a home and a project of its own.
type session struct {
	*client
	t     *testing.T
	model *model

	bin           string // the client's program
	home, project string
	root          string // stands for / in managed scope
	celgate       string // a link to the program, which a test may break
	policy        string
	env           []string
	args          []string
	withMCP       bool

	output string // of the client's last run
}

func newSession(t *testing.T, c *client) *session {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	bin, nodeDir := c.npm.fetch(t)
	// Every path needs quoting, and Gemini would expand the variable.
	s := &session{
		client: c, t: t, model: newModel(t, c.api), bin: bin, args: c.args,
		home: filepath.Join(dir, "my home"), project: filepath.Join(dir, "my project"), root: filepath.Join(dir, "root"),
		celgate: filepath.Join(dir, "it's $HOME", "celgate"), policy: filepath.Join(dir, "it's $HOME", "my policy.yaml"),
	}
	tmp := filepath.Join(dir, "tmp")
	for _, d := range []string{s.home, s.project, tmp, filepath.Dir(s.celgate)} {
		s.must(os.Mkdir(d, 0o755))
	}
	s.must(os.Symlink(built, s.celgate))
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + tmp, "PATH=" + nodeDir + ":/usr/bin:/bin",
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TERM=dumb", "NO_COLOR=1",
		// A client that tries to reach anything but loopback ends up at the model, which refuses.
		"HTTPS_PROXY=" + s.model.url, "HTTP_PROXY=" + s.model.url, "NO_PROXY=127.0.0.1",
	}
	c.configure(s)
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) write(dir, name, text string) {
	s.t.Helper()
	path := filepath.Join(dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o755))
}

func (s *session) append(dir, name, text string) {
	s.t.Helper()
	old, err := os.ReadFile(filepath.Join(dir, name))
	s.must(err)
	s.write(dir, name, string(old)+text)
}

// addMCP gives the client the demo server. It goes before install.
func (s *session) addMCP() {
	if s.mcp == nil {
		s.t.Skipf("%s has no MCP", s.name)
	}
	s.withMCP = true
	s.configure(s)
}

func (s *session) mcpServers() object {
	if !s.withMCP {
		return object{}
	}
	return object{"demo": object{"command": self, "args": []string{serveMCP}}}
}

func (s *session) exec(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.project, s.env, 10*time.Second
	out, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		s.t.Fatalf("%s did not finish:\n%s", program, out)
	}
	return string(out), err
}

// cli runs a celgate command for this client, which must succeed.
func (s *session) cli(command string, args ...string) string {
	s.t.Helper()
	out, err := s.exec(s.celgate, append([]string{command, "--host", s.name}, args...)...)
	if err != nil {
		s.t.Fatalf("celgate %s: %v\n%s", command, err, out)
	}
	return out
}

// install sets the client up with the policy in testdata.
func (s *session) install(args ...string) {
	s.t.Helper()
	policy, err := os.ReadFile("testdata/policy.yaml")
	s.must(err)
	s.write("", s.policy, string(policy))
	s.cli("install", append(args, "--policy", s.policy)...)
}

// run has the model ask for the calls, one a turn. A client's exit status says
// nothing about a refusal, so tests look at the project and at what the model heard.
func (s *session) run(calls ...call) {
	s.model.mu.Lock()
	s.model.script, s.model.turns, s.model.heard = calls, 0, nil
	s.model.mu.Unlock()
	s.output, _ = s.exec(s.bin, s.args...)
}

func (s *session) failf(format string, args ...any) {
	s.t.Helper()
	s.t.Errorf(format+"\n%s printed:\n%s", append(args, s.name, s.output)...)
}

// wantFiles checks which files the project has, hidden ones aside.
func (s *session) wantFiles(want ...string) {
	s.t.Helper()
	entries, err := os.ReadDir(s.project)
	s.must(err)
	var got []string
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			got = append(got, e.Name())
		}
	}
	if !slices.Equal(got, want) {
		s.failf("the project has the files %q, want %q", got, want)
	}
}

func (s *session) wantHeard(text string) {
	s.t.Helper()
	if heard, _ := s.model.transcript(); !strings.Contains(heard, text) {
		s.failf("the model was never sent %q", text)
	}
}

func (s *session) wantUnheard(text string) {
	s.t.Helper()
	heard, _ := s.model.transcript()
	if i := strings.Index(heard, text); i >= 0 {
		s.failf("the model was sent %q, after: %s", text, heard[max(0, i-300):i])
	}
}

func (s *session) wantTurns(want int) {
	s.t.Helper()
	if _, got := s.model.transcript(); got != want {
		s.failf("the model had %d turns, want %d", got, want)
	}
}
