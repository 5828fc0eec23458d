// Package eval decides what an agent may do next.
//
// Compile a policy once, pass it to [New], and call [Engine.Fire] for each
// event. An Engine may be shared by goroutines.
//
// # Failures
//
// A hook can fail, say by reading a field that the event lacks. A guard that
// fails denies the event unless its on_error says otherwise, and
// [Result.Errors] says why. There is no separate error to forget.
package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// An Engine enforces one compiled policy.
type Engine struct {
	policy        *compiled.Policy
	runners       []runner // by rule ID; zero for declarative and disabled rules
	warnings      policy.Diagnostics
	project, home string
	tracer        trace.Tracer                                 // nil without a provider
	log           *audit.Logs                                  // nil if none is kept
	review        func(context.Context, policy.Event, *Result) // nil without one
	store         Store
	background    background
	firings       sync.Pool
}

// A runner runs a hook's external action, or what stands in for it in a dry run.
type runner struct {
	*actions.Runner
	isStandIn bool
}

// New returns an engine that enforces set. It refuses a policy that names a
// callback or an MCP server that it has no way to call; the error is then a
// [policy.Diagnostics].
func New(set *compile.Set, opts ...Option) (*Engine, error) {
	p := compiled.Open(set)
	if p == nil {
		return nil, errors.New("eval: no compiled policy: pass the result of compile.Policy")
	}
	s := settings{actions: actions.Config{Callbacks: map[string]actions.Callback{}}}
	for _, apply := range opts {
		if apply != nil {
			apply(&s)
		}
	}
	e := &Engine{policy: p, warnings: set.Warnings(), tracer: s.tracer, review: s.review}
	if e.store = s.store; e.store == nil {
		e.store = NewStore()
	}
	if s.standIn == nil {
		e.log = audit.OpenAll(p.Source, s.logs, p.Digest)
	}
	e.background.onFailure, e.background.elsewhere = s.onFailure, s.background
	e.firings.New = func() any { return &firing{engine: e} }
	// Where either is unknown, the paths that depend on it are marked unknown.
	e.project, _ = os.Getwd()
	e.home, _ = os.UserHomeDir()
	if err := e.prepareActions(&s); err != nil {
		return nil, err
	}
	if s.warm {
		e.warmDaemons()
	}
	return e, nil
}

func (e *Engine) prepareActions(s *settings) error {
	var faults policy.Diagnostics
	e.runners = make([]runner, len(e.policy.Rules))
	for _, rule := range e.policy.Rules {
		if !rule.Action.External() || rule.Hook.Disabled {
			continue
		}
		var err error
		if e.runners[rule.ID], err = s.newRunner(rule); err != nil {
			faults = append(faults, diagnose(rule, err.Error()))
		} else if call := rule.Hook.MCPTool; call != nil && !e.runners[rule.ID].isStandIn && (s.actions.MCP == nil || !s.actions.MCP.HasServer(call.Server)) {
			e.warnings = append(e.warnings, diagnose(rule, fmt.Sprintf("MCP server %q cannot be called, so the hook fails when it fires", call.Server)))
		}
	}
	if len(faults) > 0 {
		return faults
	}
	return nil
}

func (s *settings) newRunner(rule *compiled.Rule) (runner, error) {
	if s.standIn != nil {
		if answer := s.standIn(*rule.Hook, rule.File.Name); answer != nil {
			hook := &policy.Hook{Callback: "stand-in", Protocol: rule.Hook.Protocol}
			r, err := actions.New(hook, actions.Config{Callbacks: map[string]actions.Callback{hook.Callback: answer}})
			return runner{Runner: r, isStandIn: true}, err
		}
	}
	r, err := actions.New(rule.Hook, s.actions)
	return runner{Runner: r}, err
}

func (e *Engine) warmDaemons() {
	for id, runner := range e.runners {
		if runner.Runner == nil {
			continue
		}
		if err := runner.Warm(); err != nil {
			e.warnings = append(e.warnings, diagnose(e.policy.Rules[id], err.Error()))
		}
	}
}

func diagnose(rule *compiled.Rule, message string) policy.Diagnostic {
	d := rule.Hook.Origin.Field(string(rule.Action)).Diagnostic(-1)
	d.File, d.Message = rule.File.Name, fmt.Sprintf("hook %q: %s", rule.Hook.Name, message)
	return d
}

// Warnings returns the compiled policy's warnings, and those of [New].
func (e *Engine) Warnings() policy.Diagnostics { return append(policy.Diagnostics(nil), e.warnings...) }

func (e *Engine) chain(event string) *compiled.Chain {
	if e.policy == nil {
		return nil
	}
	return e.policy.Chains[event]
}

// Has reports whether any enabled hook listens to the event.
func (e *Engine) Has(event string) bool {
	c := e.chain(event)
	return c != nil && len(c.Links) > 0
}

// Chain returns the event's enabled hooks in the order that they run, with
// their names and OnError filled in. The caller must not change what they point to.
func (e *Engine) Chain(event string) []policy.Hook {
	c := e.chain(event)
	if c == nil {
		return nil
	}
	hooks := make([]policy.Hook, len(c.Links))
	for i, link := range c.Links {
		hooks[i] = *link.Hook
		hooks[i].OnError = link.OnError
	}
	return hooks
}

// Fire decides an event. It never changes the event's maps. Once ctx is done,
// external actions fail, while declarative hooks still run.
func (e *Engine) Fire(ctx context.Context, event policy.Event) Result {
	if e == nil || e.policy == nil {
		const why = "the engine has no policy: make one with eval.New"
		return Result{Decision: policy.Deny, Reason: why, Payload: event.Payload, Errors: []Failure{{Error: why, Kind: FailureEngine}}}
	}
	f := e.firings.Get().(*firing)
	f.fire(ctx, &event)
	result := f.result
	f.release()
	e.firings.Put(f)
	return result
}

// FireAsync is [Engine.Fire] on another goroutine. The channel receives one
// result; until then, the caller must leave the event's maps alone.
func (e *Engine) FireAsync(ctx context.Context, event policy.Event) <-chan Result {
	done := make(chan Result, 1)
	go func() { done <- e.Fire(ctx, event) }()
	return done
}

// Close waits for background hooks, then stops the daemons and closes the log.
// Afterwards declarative hooks still decide, and external ones fail.
func (e *Engine) Close() error {
	e.background.close()
	var errs []error
	for _, runner := range e.runners {
		if runner.Runner != nil {
			errs = append(errs, runner.Close())
		}
	}
	return errors.Join(append(errs, e.log.Close())...)
}
