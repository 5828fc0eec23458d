package doctor

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/host/settings"
)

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
func (c Checkup) test(ctx context.Context, out *Host, h *host.Host, file *settings.File, hook settings.Hook) Command {
	command := Command{Path: file.Path, Scope: file.Scope, Command: c.line(h, hook.Handler), Sources: hook.Flag("--policy", "-p")}
	if file.Scope == settings.Project && !c.isOwnCommand(h, hook) {
		command.Test, command.Detail = Skipped, "a project's command is run only if it starts this very program, as `celgate install` writes it"
		out.warn("%s: the command was not tested", file.Path)
		return command
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	argv := c.argv(h, hook.Handler)
	message := h.SampleCall(gate.ProbeSession, c.Machine.Project, "echo celgate doctor")
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(message), &stdout, &stderr
	cmd.Dir, cmd.WaitDelay = c.Machine.Project, time.Second
	if h.ProjectVar != "" {
		cmd.Env = append(cmd.Environ(), h.ProjectVar+"="+cmd.Dir)
	}
	err := cmd.Run()

	complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	reason, denied := h.Denial([]byte(stdout.String()))
	switch {
	case ctx.Err() != nil:
		command.Test, command.Detail = Failed, "no answer within "+probeTimeout.String()
	case err != nil:
		command.Test, command.Detail = Failed, cmp.Or(complaint, err.Error())
	case !denied:
		command.Test, command.Detail = NotDenied, "its answer is no denial that "+h.Title+" understands"
	case !strings.Contains(reason, gate.ProbeReason):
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
func (c Checkup) isOwnCommand(h *host.Host, hook settings.Hook) bool {
	want, _ := c.Machine.Wanted(h, hook)
	program, err := exec.LookPath(hook.Argv()[0])
	return err == nil && install.SameFile(program, c.Self) && hook.Args == nil && c.line(h, hook.Handler) == c.line(h, want)
}

// line returns the command line that the host runs on this system.
func (c Checkup) line(h *host.Host, handler settings.Handler) string {
	argv := c.argv(h, handler)
	if handler.Args != nil {
		return strings.Join(argv, " ")
	}
	return argv[len(argv)-1]
}

func (c Checkup) argv(h *host.Host, handler settings.Handler) []string {
	if handler.Args != nil {
		return handler.Argv()
	}
	return h.Settings.Start(handler, c.Machine.OS == "windows")
}
