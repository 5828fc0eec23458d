//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"
)

const askAboutDeploy = `
hooks:
  - {name: deploys, event: [pre_tool_use, permission_request], ask: Deploy.}
`

// A desk is a person's home, which is also the project, with one policy.
type desk struct {
	*testing.T
	dir string
}

func newDesk(t *testing.T, policy string) desk {
	t.Parallel()
	d := desk{t, t.TempDir()}
	d.write("policy.yaml", policy)
	return d
}

func (d desk) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d desk) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), "celgate", args...)
	cmd.Dir, cmd.Env = d.dir, []string{"HOME=" + d.dir, "PATH=" + os.Getenv("PATH"), noExitPause}
	return cmd
}

func (d desk) run(input string, args ...string) string {
	cmd := d.command(args...)
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.CombinedOutput() // the tests go by what it says
	return string(out)
}

func (d desk) hook(host, message string) string {
	return d.run(message, "hook", "--host", host, "--policy", "policy.yaml", "--log", "log.jsonl")
}

func (d desk) want(got, part string) {
	d.Helper()
	if !strings.Contains(got, part) {
		d.Fatalf("got %q, want %q in it", got, part)
	}
}

func (d desk) wantSilence(got string) {
	d.Helper()
	if got != "" {
		d.Fatalf("got %q, want the call to go through", got)
	}
}

// answer runs the command that a refusal names in a pseudo-terminal, and returns the screen.
func (d desk) answer(refusal, typed string) string {
	d.Helper()
	d.want(refusal, "celgate approve ")
	cmd := d.command("approve", regexp.MustCompile(`celgate approve (\w+)`).FindStringSubmatch(refusal)[1])
	terminal, err := pty.Start(cmd)
	if err != nil {
		d.Skip("no pseudo-terminal:", err)
	}
	defer func() { _ = terminal.Close() }()
	fmt.Fprint(terminal, typed)
	screen, _ := io.ReadAll(terminal) // it ends with an error on Linux
	if approved := strings.Contains(string(screen), "Approved."); (cmd.Wait() == nil) != approved {
		d.Fatalf("%s after:\n%s", cmd.ProcessState, screen)
	}
	return string(screen)
}

func (d desk) approve(refusal string) {
	d.Helper()
	d.want(d.answer(refusal, "y\n"), "Approved.")
}

func shellCall(id, command string) string {
	return fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":%q,"cwd":"/w","tool_name":"Bash",`+
		`"tool_input":{"command":%q,"description":"try %[1]s","justification":"since %[1]s"}}`, id, command)
}

func TestApprovingACall(t *testing.T) {
	d := newDesk(t, askAboutDeploy)
	d.want(d.run("", "approve"), "No call waits")
	d.want(d.hook("claude", shellCall("1", "deploy")), `"ask"`)
	if _, err := os.Stat(filepath.Join(d.dir, ".local/state/celgate/approvals")); err == nil {
		t.Fatal("a host that can ask has made the store")
	}

	refusal := d.hook("codex", shellCall("1", "deploy"))
	var listing struct{ Waiting []struct{ ID string } }
	if err := json.Unmarshal([]byte(d.run("", "approve", "--json")), &listing); err != nil || len(listing.Waiting) != 1 {
		t.Fatal(listing, err)
	}
	id := listing.Waiting[0].ID
	d.want(refusal, "celgate approve "+id)
	d.want(d.run("", "approve"), id)
	d.want(d.run("y\n", "approve", id), "needs a terminal")
	d.want(d.run("", "approve", "../x"), "is not the id")
	for _, typed := range []string{"n\n", "\n", "\x04"} {
		screen := d.answer(refusal, typed)
		for _, part := range []string{`command: "deploy"`, `"/w"`, `"Deploy."`, "Not approved."} {
			d.want(screen, part)
		}
	}
	d.approve(d.hook("codex", shellCall("2", "deploy")))

	for _, edit := range [][2]string{{`"s"`, `"other"`}, {`"/w"`, `"/x"`}, {`"deploy"`, `"deploy "`}, {`"description"`, `"timeout"`}} {
		d.want(d.hook("codex", strings.Replace(shellCall("3", "deploy"), edit[0], edit[1], 1)), `"deny"`)
	}
	d.wantSilence(d.hook("codex", shellCall("4", "deploy")))
	d.want(d.hook("codex", shellCall("4", "deploy")), `"deny"`)

	log, _ := os.ReadFile(filepath.Join(d.dir, "log.jsonl"))
	if !regexp.MustCompile(`"approved":\{"by":"[^"]+","hooks":\["deploys"\],"id":"` + id + `","time":"20`).Match(log) {
		t.Errorf("the log does not say who approved:\n%s", log)
	}
	d.want("\n"+d.run("", "replay", "--policy", "policy.yaml", "log.jsonl"), "\n0 of 9 decisions changed")
}

func TestAGrantLiftsOnlyTheAsksThatWereShown(t *testing.T) {
	d := newDesk(t, askAboutDeploy)
	d.approve(d.hook("codex", shellCall("1", "deploy")))
	for more, want := range map[string]string{
		"  - {event: pre_tool_use, ask: Really.}": "Really.", "  - {event: pre_tool_use, deny: Never.}": "Never.", "approvals: false": "change the policy",
	} {
		d.write("policy.yaml", askAboutDeploy+more)
		d.want(d.hook("codex", shellCall("2", "deploy")), want)
	}
	d.write("policy.yaml", strings.Replace(askAboutDeploy, "ask:", "deny:", 1))
	d.want(d.hook("codex", shellCall("3", "deploy")), `"deny"`)
	d.write("policy.yaml", askAboutDeploy+"  - {event: pre_tool_use, allow: Fine.}")
	d.wantSilence(d.hook("codex", shellCall("4", "deploy")))
}

func TestAChangedScriptIsAnotherCall(t *testing.T) {
	d := newDesk(t, askAboutDeploy)
	call := shellCall("1", "sh "+filepath.Join(d.dir, "go.sh"))
	d.write("go.sh", "echo one")
	d.want(d.answer(d.hook("codex", call), "y\n"), `"echo one"`)
	d.write("go.sh", "echo two")
	d.want(d.hook("codex", call), `"deny"`)
	d.write("go.sh", "echo one")
	d.wantSilence(d.hook("codex", call))
}

func TestRacingCallsUseAGrantOnce(t *testing.T) {
	d := newDesk(t, askAboutDeploy)
	d.approve(d.hook("codex", shellCall("1", "deploy")))
	var passed atomic.Int32
	var racers sync.WaitGroup
	for i := range 12 {
		racers.Go(func() {
			if d.hook("codex", shellCall(fmt.Sprint(i), "deploy")) == "" {
				passed.Add(1)
			}
		})
	}
	if racers.Wait(); passed.Load() != 1 {
		t.Errorf("%d calls went through", passed.Load())
	}
}

func TestAnApprovedCallIsRewrittenAndCountedOnce(t *testing.T) {
	d := newDesk(t, `
hooks:
  - {event: pre_tool_use, modify: {input: {command: deploy --slowly}}}
  - {event: pre_tool_use, remember: runs}
  - {event: pre_tool_use, ask: 'After ${{ memory.count("runs") }} runs?'}`)
	d.want(d.hook("codex", shellCall("1", "deploy")), "After 0 runs")
	d.approve(d.hook("codex", shellCall("2", "deploy")))
	d.want(d.hook("codex", shellCall("3", "deploy")), `"updatedInput":{"command":"deploy --slowly"`)
	d.want(d.hook("codex", shellCall("4", "deploy")), "After 1 runs")
}

func TestOneGrantCoversACallThatIsRaisedTwice(t *testing.T) {
	unattended := func(event, id string) string {
		return strings.Replace(shellCall(id, "deploy"), `"PreToolUse"`, `"`+event+`","permission_mode":"dontAsk"`, 1)
	}
	const cursor = `{"conversation_id":"s","hook_event_name":`
	for name, tt := range map[string]struct{ host, first, second, other, through string }{
		"a permission request": {"claude", unattended("PreToolUse", "1"), unattended("PermissionRequest", ""), unattended("PermissionRequest", "2"), ""},
		"a command on Cursor": {
			"cursor", cursor + `"preToolUse","tool_use_id":"1","tool_name":"Shell","cwd":"/w","tool_input":{"command":"deploy","timeout":9}}`,
			cursor + `"beforeShellExecution","command":"deploy","cwd":"/w"}`, cursor + `"beforeShellExecution","command":"deploy","cwd":"/x"}`,
			`{"permission":"allow"}` + "\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, askAboutDeploy)
			d.approve(d.hook(tt.host, tt.first))
			for i, step := range []struct {
				message string
				passes  bool
			}{{tt.first, true}, {tt.first, false}, {tt.other, false}, {tt.second, true}, {tt.second, false}} {
				if got := d.hook(tt.host, step.message); (got == tt.through) != step.passes {
					t.Errorf("step %d: got %q, want it to pass: %t", i, got, step.passes)
				}
			}
		})
	}
}

func TestAnAskOnTheSecondEventJoinsTheRequest(t *testing.T) {
	d := newDesk(t, `hooks: [{event: pre_tool_use, ask: First.}, {event: pre_tool_use, if: mcp.server == "bank", ask: Second.}]`)
	const call = `{"conversation_id":"s","tool_name":"MCP:pay","tool_input":{"sum":1},"hook_event_name":`
	first, second := call+`"preToolUse"}`, call+`"beforeMCPExecution","mcp_server_name":"bank"}`
	d.approve(d.hook("cursor", first))
	d.want(d.hook("cursor", first), `"allow"`)
	d.want(d.answer(d.hook("cursor", second), "y\n"), "Second.")
	d.want(d.hook("cursor", first), `"allow"`)
	d.want(d.hook("cursor", second), `"allow"`)
}

func TestApprovingAPromptAndAnOutput(t *testing.T) {
	d := newDesk(t, `hooks: [{event: [user_prompt_submit, post_tool_use], ask: Sure.}]`)
	for _, message := range []string{
		`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"one"}`,
		`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":"one"}`,
	} {
		d.approve(d.hook("codex", message))
		d.want(d.hook("codex", strings.Replace(message, "one", "two", 1)), `"block"`)
		d.wantSilence(d.hook("codex", message))
	}
}

func TestAStoreThatFailsLeavesAPlainDeny(t *testing.T) {
	d := newDesk(t, askAboutDeploy+"  - {event: session_start, context: Hello.}")
	d.hook("codex", `{"hook_event_name":"SessionStart","session_id":"s"}`) // it makes the state directory
	d.write(".local/state/celgate/approvals", "in the way")
	got := d.hook("codex", shellCall("1", "deploy"))
	d.want(got, `"deny"`)
	if d.want(got, "cannot keep this call for approval"); strings.Contains(got, "celgate approve") {
		t.Error(got)
	}
}
