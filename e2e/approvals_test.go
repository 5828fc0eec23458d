//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// approve plays the person: it runs `celgate approve` in a pseudo-terminal, waits for the question, and says yes.
func (s *session) approve(id, wantShown string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), s.celgate, "approve", id)
	cmd.Env = s.env
	terminal, err := pty.Start(cmd)
	s.must(err)
	defer func() { _ = terminal.Close() }()
	var screen strings.Builder
	for in := bufio.NewReader(terminal); !strings.HasSuffix(screen.String(), "[y/N]"); {
		text, err := in.ReadString(']')
		if screen.WriteString(text); err != nil {
			s.t.Fatalf("no question came:\n%s", &screen)
		}
	}
	if !strings.Contains(screen.String(), wantShown) {
		s.t.Errorf("the person was not shown %q:\n%s", wantShown, &screen)
	}
	fmt.Fprintln(terminal, "y")
	s.must(cmd.Wait())
}

func TestApprovalOnCodex(t *testing.T) {
	eachClient(t, func(s *session) {
		const command = "echo ran >> deployed"
		s.install()
		s.write("", s.policy, `
use: [builtin/self]
hooks: [{event: pre_tool_use, if: 'files.exists(f, f.op == "write" && f.glob("deployed"))', ask: Deploy.}]`)
		s.run(s.shell(command))
		s.wantFiles()
		heard, _ := s.model.transcript()
		named := regexp.MustCompile(`celgate approve (\w+)`).FindStringSubmatch(heard)
		if named == nil {
			s.t.Fatalf("the model was not told what to tell the person:\n%s", s.output)
		}

		s.args = []string{"exec", "--skip-git-repo-check", "-s", "danger-full-access", "--dangerously-bypass-hook-trust", "resume", "--last", prompt}
		s.run(s.shell(named[0]), s.shell(command))
		s.wantHeard("Only a person may approve")
		s.wantFiles()

		s.approve(named[1], command)
		s.run(s.shell(command), s.shell(command))
		if got, _ := os.ReadFile(filepath.Join(s.project, "deployed")); string(got) != "ran\n" {
			s.failf("the approved call wrote %q, want it to have run once", got)
		}
	}, codex)
}

func TestApprovalOnCursor(t *testing.T) {
	eachTransport(t, func(s *session, run func(...cursorStep)) {
		s.install()
		s.write("", s.policy, `hooks: [{event: pre_tool_use, ask: Check it.}]`)
		for _, step := range []cursorStep{
			{Tool: "Shell", Args: object{"command": "deploy"}, ran: "deploy"},
			{Tool: "Read", Args: object{"path": "notes"}, ran: "notes"},
			{Tool: "MCP", Args: cursorMCP("demo", "pay", object{"sum": 1}), ran: "sum"},
		} {
			refused := cursorStep{Tool: step.Tool, Args: step.Args, told: "celgate approve"}
			run(refused)
			newestFirst, err := s.exec(s.celgate, "approve")
			s.must(err)
			s.approve(strings.Fields(newestFirst)[0], step.ran)
			run(step, refused)
		}
	})
}
