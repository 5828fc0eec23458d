package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/doctor"
	"github.com/celgate/celgate/policy"
)

func (h *hookRun) decide(ctx context.Context, caller *host.Host, options host.Options, stdin io.Reader, misuse error) host.Reply {
	data, err := io.ReadAll(io.LimitReader(eventjson.Text(stdin), jsonval.MaxBytes+1))
	call := caller.Read(data, options)
	h.call.Store(call)
	if call.AtCheckpoint() {
		if reason, found := statedir.TakeWithheld(call.Thread()); found {
			return call.EndTurn(reason)
		}
	}
	if err := cmp.Or(misuse, err); err != nil {
		return call.Refuse(err)
	}
	return call.Decide(ctx, func(ctx context.Context, event policy.Event) (eval.Result, error) {
		if h.engine, err = h.start(event.Project); err != nil {
			return eval.Result{}, fmt.Errorf("the policy does not load: %w", err)
		}
		if event.SessionID == statedir.ProbeSession && event.Name == policy.PreToolUse {
			return eval.Result{Decision: policy.Deny, Reason: doctor.ProbeReason}, nil
		}
		call.Note = layers.Ignored(h.engine.policy)
		result := h.fire(ctx, event)
		return result, h.cutShort(ctx, event.Name, &result)
	})
}

// start opens the policy. If only an untrusted project keeps it from loading, the other layers still run.
func (h *hookRun) start(project string) (*engine, error) {
	opts := []eval.Option{eval.WithLog(h.log), eval.WithTracerProvider(h.telemetry.TracerProvider()), eval.WithBackgroundRunner(h.later.Add)}
	open := func(p *policy.Policy, err error) (*engine, error) {
		set, err := compileWith(compile.Lazy, p, err)
		if err != nil {
			return nil, err
		}
		return newEngine(p, set, opts...)
	}
	e, broken := open(h.load(project))
	if broken == nil || len(h.sources) > 0 {
		return e, broken
	}
	if stack, err := layers.Find(project); err == nil {
		stack.Broken = broken
		if e, err = open(stack.Load()); err == nil && slices.ContainsFunc(stack.Layers, func(l layers.Layer) bool { return l.Untrusted != "" }) {
			return e, nil
		}
	}
	return nil, broken
}

// cutShort finds another system's guard that our own timeout kept from answering.
// It fails open by that system's rule, but there it would have had its say.
func (h *hookRun) cutShort(ctx context.Context, event string, result *eval.Result) error {
	cause := context.Cause(ctx)
	if traits, _ := events.Lookup(event); cause == nil || !traits.Gate || result.Decision == policy.Deny {
		return nil
	}
	for _, step := range result.Steps {
		if step.ErrorKind == eval.FailureInterrupted && slices.ContainsFunc(h.engine.Chain(event), func(hook policy.Hook) bool {
			return hook.Name == step.Hook && hook.Lenient && hook.Protocol != policy.ProtocolZeph // whose hooks cannot refuse
		}) {
			return fmt.Errorf("hook %q did not get to answer: %w", step.Hook, cause)
		}
	}
	return nil
}

func (h *hookRun) fire(ctx context.Context, event policy.Event) eval.Result {
	if !slices.ContainsFunc(h.engine.Chain(event.Name), func(hook policy.Hook) bool { return hook.Action().External() }) {
		return h.telemetry.Fire(ctx, h.engine.Engine, event)
	}
	// The host may have started us in a directory that the model chose.
	_ = os.Chdir(event.Project)

	// Hooks run in process groups of their own, which a signal to ours would miss.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	result := h.telemetry.Fire(ctx, h.engine.Engine, event)
	if h.later.Empty() {
		return result
	}
	self, err := os.Executable()
	if err == nil {
		err = h.later.Start(exec.Command(self, backgroundName), h.engine.policy)
	}
	if err != nil {
		result.Errors = append(result.Errors, eval.Failure{Error: "background hooks were not run: " + err.Error()})
	}
	return result
}
