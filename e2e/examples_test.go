//go:build e2e

package e2e

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// tsx runs the TypeScript example.
var tsx = npm{pkg: "tsx@4.23.16", program: ".bin/tsx"}

// serve starts `celgate serve` with the policy in testdata, and returns its URL.
func serve(t *testing.T, env ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), built, "serve", "--listen", "127.0.0.1:0", "--policy", "testdata/policy.yaml")
	cmd.Env = append([]string{"HOME=" + t.TempDir()}, env...)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the context's end kills it
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, ok := strings.Cut(lines.Text(), "address="); ok {
			return "http://" + address
		}
	}
	t.Fatal("the server did not start")
	return ""
}

func TestClientExamplesFailClosed(t *testing.T) {
	t.Parallel()
	token := "CELGATE_TOKEN=0123456789abcdef"
	answering := func(status int, body string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	celgate := serve(t, token)
	typeScript, _ := tsx.fetch(t)
	for program, example := range map[string]string{"python3": "client.py", typeScript: "client.ts"} {
		for _, tt := range []struct{ url, command, want string }{
			{celgate, "touch harmless", "run: touch harmless"},
			{celgate, "touch original", "run: touch rewritten"},
			{celgate, "touch forbidden", "refused: That name is reserved."},
			{celgate, "touch questionable", "refused: Somebody should look at this."},
			{serve(t, token+"-other"), "ls", "refused:"},
			{hangsUp.URL, "ls", "refused:"},
			{answering(200, "<html>"), "ls", "refused:"},
			{answering(200, "{}"), "ls", "refused:"},
			{answering(502, `{"decision":"allow"}`), "ls", "refused:"},
		} {
			cmd := exec.Command(program, filepath.Join("..", "examples", "clients", example), tt.url, tt.command)
			cmd.Env = append(os.Environ(), token, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
			out, err := cmd.CombinedOutput()
			if !strings.HasPrefix(string(out), tt.want) || (err == nil) != strings.HasPrefix(tt.want, "run") {
				t.Errorf("%s on %s: got %q (%v), want %q", example, tt.command, out, err, tt.want)
			}
		}
	}
}

func TestClaudeCodeCallsTheServer(t *testing.T) {
	eachClient(t, func(s *session) {
		handler := object{"type": "http", "url": serve(s.t) + "/v1/hook/claude", "onFailure": "block"}
		s.write(s.home, ".claude/settings.json", jsonText(object{"hooks": object{"PreToolUse": []object{{"hooks": []object{handler}}}}}))
		s.run(s.shell("touch forbidden"), s.shell("touch original"), s.shell("touch harmless"))
		s.wantFiles("harmless", "rewritten")
	}, claude)
}
