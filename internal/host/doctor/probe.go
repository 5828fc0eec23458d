package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/install"
	"github.com/celgate/celgate/internal/host/settings"
)

// probeTimeout is longer than celgate takes to give up by itself.
const probeTimeout = 40 * time.Second

// An Outcome is what came of a test call.
type Outcome string

// The outcomes.
const (
	Denied    Outcome = "denied"     // as it should be
	NotDenied Outcome = "not_denied" // the host would have run it
	Failed    Outcome = "failed"     // the command, the server or its policy is broken
	Skipped   Outcome = "skipped"    // it was not safe to try
)

// test sends a test call through a configured hook, as the host would.
func (c Checkup) test(ctx context.Context, out *Host, h *host.Host, file *settings.File, hook settings.Hook) Command {
	command, what, send := Command{Path: file.Path, Scope: file.Scope}, "command", c.runCommand
	if hook.CallsServer() {
		command.URL, what, send = hook.URL, "server", c.callServer
	} else {
		command.Command, command.Sources = withoutPasswords(c.line(h, hook.Handler)), hook.Flag("--policy", "-p")
		command.logs = hook.Flag("--log")
	}
	if file.Scope == settings.Project && !c.isOwnCommand(h, hook) {
		command.Test = Skipped
		command.Detail = "a project's hook is tried only if it starts this very program, as `celgate install` writes it"
		out.warn(codeTestSkipped, "%s: the %s was not tested", file.Path, what)
		return command
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	answer, err := send(ctx, h, hook.Handler, h.SampleCall(gate.ProbeSession, c.Machine.Project, "echo celgate doctor"))
	reason, denied := h.Denial(answer)
	switch {
	case ctx.Err() != nil:
		command.Test, command.Detail = Failed, "no answer within "+probeTimeout.String()
	case err != nil:
		command.Test, command.Detail = Failed, err.Error()
	case !denied:
		command.Test, command.Detail = NotDenied, "its answer is no denial that "+h.Title+" understands"
	case !strings.Contains(reason, gate.ProbeReason): // a fixed token, which only a working gate sends
		command.Test, command.Detail = Failed, reason
	default:
		command.Test = Denied
		return command
	}
	out.problem(codeTestFailed, "%s: the %s does not work: %s", file.Path, what, command.Detail)
	return command
}

func (c Checkup) runCommand(ctx context.Context, h *host.Host, handler settings.Handler, message []byte) ([]byte, error) {
	argv := c.argv(h, handler)
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(message), &stdout, &stderr
	cmd.Dir, cmd.WaitDelay = c.Machine.Project, time.Second
	if h.ProjectVar != "" {
		cmd.Env = append(cmd.Environ(), h.ProjectVar+"="+cmd.Dir)
	}
	err := cmd.Run()
	if complaint, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n"); err != nil && complaint != "" {
		err = errors.New(complaint)
	}
	return stdout.Bytes(), err
}

func (c Checkup) callServer(ctx context.Context, h *host.Host, handler settings.Handler, message []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, handler.URL, bytes.NewReader(message))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	for name, text := range handler.Headers {
		request.Header.Set(name, os.Expand(text, func(variable string) string {
			switch {
			case !slices.Contains(handler.AllowedEnvVars, variable):
				return ""
			case variable == h.ProjectVar:
				return c.Machine.Project
			}
			return c.Machine.Getenv(variable)
		}))
	}
	response, err := http.DefaultTransport.RoundTrip(request) // which follows no redirect
	if err != nil {
		return nil, err
	}
	defer response.Body.Close() //nolint:errcheck // it has been read
	if response.StatusCode/100 != 2 {
		return nil, fmt.Errorf("HTTP status %d", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, 1<<20))
}

// isOwnCommand reports whether a hook does nothing but start this program. Anything else
// in a project's settings is a cloned repository's code, or an address that it chose.
func (c Checkup) isOwnCommand(h *host.Host, hook settings.Hook) bool {
	isWritten := func(want settings.Handler) bool { return slices.Equal(c.argv(h, hook.Handler), c.argv(h, want)) }
	if hook.CallsServer() || !slices.ContainsFunc(c.Machine.Written(h, hook), isWritten) {
		return false
	}
	program, err := exec.LookPath(hook.Argv()[0])
	return err == nil && install.SameFile(program, c.Self)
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
