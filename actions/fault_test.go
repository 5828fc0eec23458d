//go:build unix

package actions_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

const (
	answerLimit = 8 << 20
	approve     = `{"decision":"allow"}`
)

// A fault is a way for an action to go wrong. Where it can, it first says
// "allow", which must never count.
type fault string

const (
	crash        fault = "crash"
	hang         fault = "hang"
	flood        fault = "flood"
	garbage      fault = "garbage"
	earlyExit    fault = "early exit"
	cancellation fault = "cancellation"
)

// A rig is a hook that suffers a fault.
type rig struct {
	hook    policy.Hook
	options []eval.Option
	error   string // a part of what its failure says
}

// A rigger builds a rig. An action that waits first writes to notes; a process writes the ids to watch.
type rigger func(t *testing.T, f fault, notes notebook) rig

func faultyProcess(f fault, notes notebook) (command *policy.Command, failure string) {
	stuck := "trap '' TERM; sleep 600 & " + notes.add("$$ $!") + "; "
	script := map[fault]string{
		crash:        stuck + "printf '" + approve + "'; kill -KILL $$",
		hang:         stuck + "printf '" + approve + "'; wait",
		cancellation: stuck + "printf '" + approve + "'; wait",
		flood:        stuck + "printf '" + approve + "'; cat /dev/zero",
		garbage:      notes.add("$$") + `; printf '{"decision":"allow\000\377\n'`,
		earlyExit:    notes.add("$$") + "; exit 1",
	}[f]
	return sh(script), map[fault]string{crash: "killed", flood: "8 MiB", garbage: "invalid JSON", earlyExit: "exit status 1"}[f]
}

func commandRig(_ *testing.T, f fault, notes notebook) rig {
	command, failure := faultyProcess(f, notes)
	return rig{hook: policy.Hook{Command: command}, error: failure}
}

func daemonRig(_ *testing.T, f fault, notes notebook) rig {
	command, failure := faultyProcess(f, notes)
	switch f {
	case crash, earlyExit:
		failure = "exited without answering"
	case garbage:
		command.Shell = "head -n 1 >/dev/null; " + command.Shell
	}
	return rig{hook: policy.Hook{Daemon: command}, error: failure}
}

// misbehave answers an HTTP request with a fault. Any JSON it sends starts with prefix.
func misbehave(w http.ResponseWriter, r *http.Request, f fault, notes notebook, prefix string) {
	if f == earlyExit {
		panic(http.ErrAbortHandler)
	}
	_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice that the client has left
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, prefix)
	w.(http.Flusher).Flush()
	switch f {
	case crash:
		panic(http.ErrAbortHandler)
	case flood:
		for spaces := padded("", 64<<10); r.Context().Err() == nil; {
			fmt.Fprint(w, spaces)
		}
	case garbage:
		fmt.Fprint(w, "\x00\xff<html>")
	default:
		notes.write("waiting")
		<-r.Context().Done()
	}
}

func httpRig(t *testing.T, f fault, notes notebook) rig {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) { misbehave(w, r, f, notes, approve) })
	return rig{hook: policy.Hook{HTTP: &policy.HTTP{URL: url}}, error: map[fault]string{crash: "EOF", flood: "8 MiB", garbage: "invalid JSON"}[f]}
}

func mcpStdioRig(t *testing.T, f fault, notes notebook) rig {
	server, r := stdioServer(t), rig{hook: callOf("wait", map[string]any{"notes": string(notes)})}
	switch f {
	case crash:
		r.hook, r.error = callOf("exit", map[string]any{"size": 3}), "s/exit"
	case flood:
		r.hook, r.error = callOf("flood", nil), "s/flood"
	case garbage:
		r.hook, r.error = callOf("corrupt", nil), "invalid character"
	case earlyExit:
		server, r.error = policy.MCPServer{Command: "true"}, "cannot connect"
	}
	r.options = []eval.Option{eval.WithMCP(clientFor(t, server))}
	return r
}

func mcpHTTPRig(t *testing.T, f fault, notes notebook) rig {
	sound := mcpHandler(t)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(strings.NewReader(string(body))); strings.Contains(string(body), "tools/call") {
			misbehave(w, r, f, notes, `{"jsonrpc":"2.0",`)
		} else {
			sound(w, r)
		}
	})
	return rig{hook: callOf("say", nil), options: []eval.Option{eval.WithMCP(clientFor(t, policy.MCPServer{URL: url}))}}
}

func callbackRig(_ *testing.T, f fault, notes notebook) rig {
	callback := func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
		answer := actions.Answer{Decision: policy.Allow}
		switch f {
		case crash:
			panic("boom")
		case flood:
			answer.Context = padded("", answerLimit+1)
		case garbage:
			answer.Decision = "yes"
		case earlyExit:
			runtime.Goexit()
		default:
			notes.write("waiting")
			<-ctx.Done()
		}
		return answer, nil
	}
	return rig{
		hook: policy.Hook{Callback: "c"}, options: []eval.Option{eval.WithCallback("c", callback)},
		error: map[fault]string{crash: "panic: boom", flood: "8 MiB", garbage: "unknown decision", earlyExit: "exited"}[f],
	}
}

func TestFaultMatrix(t *testing.T) {
	for action, build := range map[string]rigger{
		"command": commandRig, "daemon": daemonRig, "http": httpRig, "mcp stdio": mcpStdioRig, "mcp http": mcpHTTPRig, "callback": callbackRig,
	} {
		for _, f := range []fault{crash, hang, flood, garbage, earlyExit, cancellation} {
			for _, onError := range []policy.OnError{policy.OnErrorDeny, policy.OnErrorContinue, policy.OnErrorStop} {
				t.Run(fmt.Sprintf("%s/%s/%s", action, f, onError), func(t *testing.T) {
					leavesNothing(t)
					notes := newNotebook(t)
					checkFault(t, build(t, f, notes), f, onError, notes)
					if action == "command" || action == "daemon" {
						wantGone(t, notes) // without Close
					}
				})
			}
		}
	}
}

func checkFault(t *testing.T, r rig, f fault, onError policy.OnError, notes notebook) {
	ctx := t.Context()
	r.hook.Name, r.hook.OnError, r.hook.Timeout = "faulty", onError, patience
	switch f {
	case hang:
		r.hook.Timeout, r.error = 100*time.Millisecond, "timed out after 100ms"
	case cancellation:
		ctx, r.error = cancelWhen(t, notes.written), "canceled"
	}
	engine := engineFor(t, hooks(r.hook, policy.Hook{Name: "external", Command: sh("true"), OnError: policy.OnErrorContinue}, policy.Hook{Name: "declarative", Context: "c"}), r.options...)
	res := engine.Fire(ctx, bulky())

	want := map[policy.OnError]struct {
		decision policy.Decision
		ran      []string
	}{
		policy.OnErrorDeny:     {policy.Deny, []string{"faulty"}},
		policy.OnErrorContinue: {policy.Continue, []string{"faulty", "external", "declarative"}},
		policy.OnErrorStop:     {policy.Continue, []string{"faulty", "declarative"}},
	}[onError]
	var ran []string
	for _, step := range res.Steps {
		ran = append(ran, step.Hook)
	}
	if res.Decision != want.decision || !slices.Equal(ran, want.ran) {
		t.Errorf("got %s after %v, want %v", res.Decision, ran, want)
	}
	if len(res.Errors) == 0 || res.Errors[0].Hook != "faulty" {
		t.Fatalf("the failure is not reported: %v", res.Errors)
	}
	failure := res.Errors[0].Error
	if !strings.Contains(failure, r.error) || len(failure) > 1000 || f != hang && strings.Contains(failure, "timed out") {
		t.Errorf("the failure is %.1000q, want a short one with %q", failure, r.error)
	}
	if res.Decision == policy.Deny && res.Reason != `hook "faulty" failed: `+failure {
		t.Errorf("the reason is %q", res.Reason)
	}
}

func TestAnswerLimit(t *testing.T) {
	process := func(size int) string {
		return fmt.Sprintf(`head -c %d /dev/zero | tr '\0' ' '; printf '%s'`, size-len(approve), approve)
	}
	overMCP := func(server func(*testing.T) policy.MCPServer) func(*testing.T, int) rig {
		return func(t *testing.T, size int) rig {
			return rig{hook: callOf("say", map[string]any{"text": approve, "size": size}), options: []eval.Option{eval.WithMCP(clientFor(t, server(t)))}}
		}
	}
	for action, build := range map[string]func(t *testing.T, size int) rig{
		"command": func(_ *testing.T, size int) rig { return rig{hook: policy.Hook{Command: sh(process(size))}} },
		"daemon": func(_ *testing.T, size int) rig {
			return rig{hook: policy.Hook{Daemon: eachLine(process(size) + "; echo")}}
		},
		"http": func(t *testing.T, size int) rig {
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, padded(approve, size)) })
			return rig{hook: policy.Hook{HTTP: &policy.HTTP{URL: url}}}
		},
		"mcp stdio": overMCP(stdioServer),
		"mcp http":  overMCP(httpServer),
		"callback": func(_ *testing.T, size int) rig {
			return rig{hook: policy.Hook{Callback: "c"}, options: []eval.Option{eval.WithCallback("c", func(context.Context, policy.Event) (actions.Answer, error) {
				return actions.Answer{Decision: policy.Allow, Context: padded("", size)}, nil
			})}}
		},
	} {
		t.Run(action, func(t *testing.T) {
			for size, want := range map[int]policy.Decision{answerLimit: policy.Allow, answerLimit + 1: policy.Deny} {
				r := build(t, size)
				res := engineFor(t, hooks(r.hook), r.options...).Fire(t.Context(), ls())
				if res.Decision != want || want == policy.Deny && !strings.Contains(res.Reason, "limit of 8 MiB") {
					t.Errorf("%d bytes gave %s (%s), want %s", size, res.Decision, res.Reason, want)
				}
			}
		})
	}
}
