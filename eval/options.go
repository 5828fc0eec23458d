package eval

import (
	"context"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/policy"
)

// An Option configures [New].
type Option func(*settings)

type settings struct {
	actions    actions.Config
	tracer     trace.Tracer
	logs       []string
	warm       bool
	onFailure  func(Failure)
	background func(context.Context, policy.Hook, policy.Event, map[string]any)
	standIn    func(policy.Hook, string) actions.Callback // nil unless this is a dry run
	review     func(context.Context, policy.Event, *Result)
	store      Store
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

// WithBackgroundRunner hands each async hook to run, in place of the engine's own
// queue. It is for a process that must exit before such hooks end. To carry out the
// hook later, give it to [actions.New], and give event and args to [actions.Runner.Run].
// [Engine.Fire] waits for run, so run should only pass the work on.
func WithBackgroundRunner(run func(ctx context.Context, hook policy.Hook, event policy.Event, args map[string]any)) Option {
	return func(s *settings) { s.background = run }
}

// WithDryRun makes an engine for trying a policy out. The engine keeps no decision log.
//
// [New] calls standIn once for each external hook, with the name of the hook's file as source.
// If standIn returns a callback, that callback answers in place of the hook's action. It
// has no deadline, and is not called for an async hook. If standIn returns nil, the action really runs.
func WithDryRun(standIn func(hook policy.Hook, source string) actions.Callback) Option {
	return func(s *settings) { s.standIn = standIn }
}

// WithReview lets review change each result before it is logged, traced and returned.
// Review must not keep the pointer. The fire's marks are stored after review returns, unless
// the result is then a deny. Other fires may be waiting for those marks, so review must be quick.
func WithReview(review func(ctx context.Context, event policy.Event, result *Result)) Option {
	return func(s *settings) { s.review = review }
}
