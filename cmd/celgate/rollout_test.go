//go:build linux

package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A company follows the roll-out guide. One temporary home is its repository, its CI and its laptop.
type company struct {
	desk
	chapters []string          // of the guide, which are yet to be followed
	standIns map[string]string // for what the guide names outside the home
	lastSync string
}

func newCompany(t *testing.T) *company {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("ssh-keygen is not installed")
	}
	guide, err := os.ReadFile("../../docs/rollout.md")
	if err != nil {
		t.Fatal(err)
	}
	t.Parallel()
	c := &company{desk: desk{t, t.TempDir()}, chapters: strings.Split(string(guide), "\n## ")[1:]}
	c.shell("mkdir -p www policy .config/celgate")
	server := httptest.NewTLSServer(http.FileServer(http.Dir(filepath.Join(c.dir, "www"))))
	t.Cleanup(server.Close)
	c.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	c.standIns = map[string]string{
		"https://policy.corp.example": server.URL,
		" /srv/policy":                " www",
		" /etc/celgate":               " .config/celgate",                                // the user's layer, since a test must leave the system's alone
		"2027-03-31":                  time.Now().AddDate(0, 0, 7).Format(time.DateOnly), // so near that check warns, which must not stop a publish
	}
	return c
}

// shell runs commands in a terminal, in which the person answers y, and returns the screen.
func (c *company) shell(script string) string {
	c.Helper()
	cmd := exec.CommandContext(c.Context(), "bash", "-euc", script)
	cmd.Dir, cmd.Env = c.dir, c.command().Env
	cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+filepath.Join(c.dir, "ca.pem"), "TERM=dumb")
	terminal, err := pty.Start(cmd)
	if err != nil {
		c.Skip("no pseudo-terminal:", err)
	}
	defer func() { _ = terminal.Close() }()
	if strings.Contains(script, "celgate approve") {
		fmt.Fprint(terminal, "y\n")
	}
	screen, _ := io.ReadAll(terminal) // it ends with an error on Linux
	if err := cmd.Wait(); err != nil {
		c.Fatalf("%s\n%v:\n%s", script, err, screen)
	}
	return strings.ReplaceAll(string(screen), "\r\n", "\n")
}

// follow writes the files of the next chapter and runs its commands, whose output must match each pattern.
func (c *company) follow(title string, patterns ...string) {
	c.Helper()
	chapter := c.chapters[0]
	c.chapters = c.chapters[1:]
	c.want(strings.SplitN(chapter, "\n", 2)[0], title)
	for name, standIn := range c.standIns {
		chapter = strings.ReplaceAll(chapter, name, standIn)
	}
	var screen string
	for _, block := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)```").FindAllStringSubmatch(chapter, -1) {
		language, text := block[1], block[2]
		switch firstLine, _, _ := strings.Cut(text, "\n"); {
		case language == "yaml" && strings.HasPrefix(firstLine, "# "):
			c.write(firstLine[2:], text)
		case language == "sh":
			if strings.Contains(text, "bundle sync") {
				c.want(text, "--dir .config/celgate")
				c.lastSync = text
			}
			screen += c.shell(text)
		default:
			c.Fatalf("this block is neither a named file nor commands:\n%s", text)
		}
	}
	c.wantMatches(screen, patterns...)
}

func (c *company) wantMatches(text string, patterns ...string) {
	c.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			c.Fatalf("want %s in:\n%s", pattern, text)
		}
	}
}

// codex returns the hook's answer to a message, under the layers that are installed.
func (c *company) codex(message string) string { return c.run(message, "hook", "--host", "codex") }

func (c *company) collectLogs() {
	c.shell("mkdir -p logs/laptop-17 && cp .local/state/celgate/decisions.jsonl* logs/laptop-17/")
}

// pilot has a second home sync the pilot's bundle and make a call, and collects its log.
func (c *company) pilot(message string) {
	c.write("call.json", message)
	c.shell(`export HOME=$PWD/pilot-home
		celgate bundle sync www/pilot.tgz --signers allowed_signers --dir ~/layer
		celgate hook --host codex --policy ~/layer < call.json
		mkdir pilot-logs && cp ~/.local/state/celgate/decisions.jsonl pilot-logs/`)
}

func TestTheRolloutGuideStartsWithoutClaudeCode(t *testing.T) {
	newCompany(t).follow("Write the policy")
}

func TestTheRolloutGuide(t *testing.T) {
	const asked, waived = "terraform destroy", "cd infra && terraform state rm aws_instance.web"
	c := newCompany(t)
	c.shell("mkdir -p .claude/projects")
	c.write(".claude/projects/past.jsonl", `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"`+asked+`"}}]}}`)
	c.follow("Write the policy", `1 +infra/terraform \(ask, shadow\)`)
	c.follow("Sign and publish", "wrote corp.tgz: corp, serial 1")
	c.follow("Package the rest")
	c.wantMatches(c.shell("cat image/etc/codex/requirements.toml"), "/usr/local/bin/celgate.* hook")

	c.shell("cp image/etc/celgate/allowed_signers .config/celgate/ && celgate install --host claude,gemini") // as the package would
	c.follow("Sync and check", "installed in .*corp, serial 1, signed by security@corp.example", `"serial": ?1\b`)

	c.wantSilence(c.codex(shellCall("1", asked)))
	c.wantSilence(c.codex(shellCall("2", waived)))
	c.wantSilence(c.codex(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"Write to Jane Roe"}`))
	c.wantSilence(c.codex(`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"Jane Roe"}`))
	c.collectLogs()
	c.pilot(shellCall("1", asked))
	c.follow("Watch in shadow mode", `^4 decisions.*\n4 passed\n`, `hook +shadow\n +infra/terraform +2\n`, "corp, serial 1",
		`1 +infra/terraform \(ask, shadow\)`)
	c.wantMatches(c.shell("celgate explain 'rm ~/.codex/hooks.json'"), `^(ask|deny) +self/`)

	c.follow("Enforce", "infra/terraform: continue -> ask, 1 event", "corp, serial 2")
	c.wantMatches(c.shell(c.lastSync), "installed in .*corp, serial 2")
	c.wantSilence(c.codex(shellCall("3", waived)))
	refusal := c.codex(shellCall("4", asked))
	c.want(refusal, "celgate approve ")
	c.standIns["cg3f9a1c07be"] = regexp.MustCompile(`celgate approve (\w+)`).FindStringSubmatch(refusal)[1]
	c.follow("approvals", asked, `Approved\.`)
	c.wantSilence(c.codex(shellCall("5", asked)))

	c.collectLogs()
	c.standIns["0199c2f4-7d1e"] = "s"
	c.follow("Audit", "intact: records 1 to 7",
		`keep being approved\n.*\n +infra/terraform +1 +1 +100%`, `infra/terraform +platform-team +1 +1 `, `corp, serial 2 +user +\w{12} +1\n`,
		`approved +Bash \(omitted\)\n +infra/terraform; approved by \S`)
	c.wantMatches(c.shell("cat report.html"), "<h2>Exceptions in use</h2>")
	c.wantMatches(c.shell("cat events.ndjson"), `"disposition":"Approved".*"version":"corp/2"`)
	if kept := c.shell("cat logs/*/* events.ndjson report.html"); strings.Contains(kept, "Jane Roe") || strings.Contains(kept, asked) {
		t.Errorf("a prompt, an input or an output was kept:\n%s", kept)
	}
	if len(c.chapters) > 0 {
		t.Errorf("no step follows: %s", c.chapters[0])
	}
}
