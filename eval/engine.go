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
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// An Engine enforces one compiled policy.
type Engine struct {
	policy        *compiled.Policy
	runners       []*actions.Runner // by rule ID; nil for declarative and disabled rules
	warnings      policy.Diagnostics
	project, home string
	tracer        trace.Tracer // nil without a provider
	log           *decisionLog // nil if none is kept
	background    background
	firings       sync.Pool
}

// An Option configures [New].
type Option func(*settings)

type settings struct {
	actions   actions.Config
	tracer    trace.Tracer
	logs      []string
	warm      bool
	onFailure func(Failure)
}

// WithCallback registers the function for hooks that say `callback: name`.
func WithCallback(name string, fn actions.Callback) Option {
	return func(s *settings) { s.actions.Callbacks[name] = fn }
}

// WithMCP supplies the way to call the servers that mcp_tool hooks name.
// Package actions/mcp has one. The engine does not close it.
func WithMCP(caller actions.MCPCaller) Option {
	return func(s *settings) { s.actions.MCP = caller }
}

// WithTracerProvider records a span for each fire, and a child span for each
// hook that matches or fails. Spans carry no payload content.
func WithTracerProvider(provider trace.TracerProvider) Option {
	return func(s *settings) {
		if provider != nil {
			s.tracer = provider.Tracer("github.com/celgate/celgate/eval")
		}
	}
}

// WithLog appends every decision to a log file, besides any that the policy names.
// An empty path adds none.
func WithLog(path string) Option {
	return func(s *settings) { s.logs = append(s.logs, path) }
}

// WithWarmDaemons starts the policy's daemons in [New], not on first use.
// One that cannot start gives a warning, and is tried again when its hook fires.
func WithWarmDaemons() Option {
	return func(s *settings) { s.warm = true }
}

// WithBackgroundFailures has report called, from another goroutine, when an
// async hook fails. By then there is no result to put the failure in.
func WithBackgroundFailures(report func(Failure)) Option {
	return func(s *settings) { s.onFailure = report }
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
		apply(&s)
	}
	e := &Engine{policy: p, warnings: set.Warnings(), tracer: s.tracer, log: newDecisionLog(p, s.logs)}
	e.background.onFailure = s.onFailure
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
	e.runners = make([]*actions.Runner, len(e.policy.Rules))
	for _, rule := range e.policy.Rules {
		if !rule.Action.External() || rule.Hook.Disabled {
			continue
		}
		var err error
		if e.runners[rule.ID], err = actions.New(rule.Hook, s.actions); err != nil {
			faults = append(faults, diagnose(rule, err.Error()))
		} else if call := rule.Hook.MCPTool; call != nil && (s.actions.MCP == nil || !s.actions.MCP.HasServer(call.Server)) {
			e.warnings = append(e.warnings, diagnose(rule, fmt.Sprintf("MCP server %q cannot be called, so the hook fails when it fires", call.Server)))
		}
	}
	if len(faults) > 0 {
		return faults
	}
	return nil
}

func (e *Engine) warmDaemons() {
	for id, runner := range e.runners {
		if runner == nil {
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

// Has reports whether any enabled hook listens to the event.
func (e *Engine) Has(event string) bool {
	c := e.policy.Chains[event]
	return c != nil && len(c.Links) > 0
}

// Chain returns the event's enabled hooks in the order that they run, with
// their names and OnError filled in. The caller must not change what they point to.
func (e *Engine) Chain(event string) []policy.Hook {
	c := e.policy.Chains[event]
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
		if runner != nil {
			errs = append(errs, runner.Close())
		}
	}
	return errors.Join(append(errs, e.log.close())...)
}
