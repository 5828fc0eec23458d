package doctor

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
)

// ProbeReason is why `celgate hook` denies a tool call in [statedir.ProbeSession]
// once its policy has loaded. That works under any policy, runs none of its
// actions and logs nothing, and tells a working hook from one that refuses everything.
const ProbeReason = "This is the test call of celgate doctor."

// probeTimeout is longer than `celgate hook` takes to give up by itself.
const probeTimeout = 40 * time.Second

// An Outcome is what came of a test call.
type Outcome string

// The outcomes.
const (
	Denied    Outcome = "denied"     // as it should be
	NotDenied Outcome = "not_denied" // the host would have run it
	Failed    Outcome = "failed"     // the command or its policy is broken
	Skipped   Outcome = "skipped"    // the command was not safe to run
)

// test sends a test call through a configured command, as the host would.
func (c Checkup) test(ctx context.Context, out *Host, h *host.Host, file *install.Settings, hook install.Hook) Command {
	command := Command{Path: file.Path, Scope: file.Scope, Command: c.line(h, hook.Handler), Sources: hook.Flag("--policy", "-p")}
	if file.Scope == install.Project && !c.isOwnCommand(h, hook) {
		command.Test, command.Detail = Skipped, "a project's command is run only if it starts this very program, as `celgate install` writes it"
		out.warn("%s: the command was not tested", file.Path)
		return command
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	argv := c.argv(h, hook.Handler)
	message, _ := jsonval.Marshal(probeMessage(h, c.Machine.Project))
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(message), &stdout, &stderr
	cmd.Dir, cmd.WaitDelay = c.Machine.Project, time.Second
	cmd.Env = append(cmd.Environ(), "CLAUDE_PROJECT_DIR="+cmd.Dir, "GEMINI_PROJECT_DIR="+cmd.Dir, "CURSOR_PROJECT_DIR="+cmd.Dir)
	err := cmd.Run()

	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	reason, denied := denial(h, stdout.String())
	switch {
	case ctx.Err() != nil:
		command.Test, command.Detail = Failed, "no answer within "+probeTimeout.String()
	case err != nil:
		command.Test, command.Detail = Failed, cmp.Or(complaint, err.Error())
	case !denied:
		command.Test, command.Detail = NotDenied, "its answer is no denial that "+h.Title+" understands"
	case !strings.Contains(reason, ProbeReason):
		command.Test, command.Detail = Failed, reason
	default:
		command.Test = Denied
		return command
	}
	out.problem("%s: the command does not work: %s", file.Path, command.Detail)
	return command
}

// isOwnCommand reports whether a hook does nothing but start this program.
// Anything else in a project's settings is code from a cloned repository.
func (c Checkup) isOwnCommand(h *host.Host, hook install.Hook) bool {
	want, _ := c.Machine.Wanted(h, hook)
	program, err := exec.LookPath(hook.Argv()[0])
	return err == nil && install.SameFile(program, c.Self) && hook.Args == nil && c.line(h, hook.Handler) == c.line(h, want)
}

// line returns the command line that the host runs on this system.
func (c Checkup) line(h *host.Host, handler install.Handler) string {
	switch {
	case handler.Args != nil:
		return strings.Join(handler.Argv(), " ")
	case h.Name == "copilot" && c.Machine.OS == "windows":
		return cmp.Or(handler.PowerShell, handler.Command)
	case h.Name == "copilot":
		return cmp.Or(handler.Bash, handler.Command)
	}
	return handler.Command
}

func (c Checkup) argv(h *host.Host, handler install.Handler) []string {
	switch line := c.line(h, handler); {
	case handler.Args != nil:
		return handler.Argv()
	case c.Machine.OS == "windows" && h.Name != "claude":
		return []string{"powershell", "-NoProfile", "-Command", line}
	case c.Machine.OS == "windows", h.Name == "gemini", h.Name == "copilot":
		return []string{"bash", "-c", line}
	default:
		return []string{"/bin/sh", "-c", line}
	}
}

// probeMessage returns a harmless shell call, as the host sends it.
func probeMessage(h *host.Host, project string) map[string]any {
	tool, input := toolsOf(h.Name)[0], map[string]any{"command": "echo celgate doctor"}
	if h.Name == "copilot" {
		return map[string]any{"sessionId": statedir.ProbeSession, "timestamp": time.Now().UnixMilli(), "cwd": project, "toolName": tool, "toolArgs": input}
	}
	m := map[string]any{"hook_event_name": h.Events[0].Name, "session_id": statedir.ProbeSession, "cwd": project, "tool_name": tool, "tool_input": input}
	switch h.Name {
	case "codex":
		m["turn_id"] = "1"
	case "gemini":
		m["timestamp"] = time.Now().Format(time.RFC3339)
	case "cursor":
		m["conversation_id"], m["cursor_version"], m["workspace_roots"] = statedir.ProbeSession, "0", []string{project}
	}
	return m
}

// denial reads an answer as the host does.
func denial(h *host.Host, stdout string) (reason string, denied bool) {
	var answer struct {
		Specific struct {
			Decision string `json:"permissionDecision"`
			Reason   string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
		Decision           string `json:"decision"`
		Reason             string `json:"reason"`
		Permission         string `json:"permission"`
		UserMessage        string `json:"user_message"`
		PermissionDecision string `json:"permissionDecision"`
		PermissionReason   string `json:"permissionDecisionReason"`
	}
	if jsonval.Unmarshal([]byte(stdout), &answer) != nil {
		return "", false
	}
	switch h.Name {
	case "gemini":
		return answer.Reason, answer.Decision == "deny"
	case "cursor":
		return answer.UserMessage, answer.Permission == "deny"
	case "copilot":
		return answer.PermissionReason, answer.PermissionDecision == "deny"
	}
	return answer.Specific.Reason, answer.Specific.Decision == "deny"
}
