package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/external/policydir"
	"github.com/celgate/celgate/policy"
)

const (
	defaultTimeout         = 30 * time.Second
	defaultCallbackTimeout = 60 * time.Second
)

// Config is what the embedding program supplies to actions.
type Config struct {
	Callbacks map[string]Callback
	MCP       MCPCaller
}

// A Runner runs one hook's external action. The engine makes its own; a program
// needs one only to run an action by itself. It is safe for concurrent use.
type Runner struct {
	transport transport
	protocol  protocol
	timeout   time.Duration
	timedOut  error

	mu      sync.RWMutex // read-locked by each run
	closing context.Context
	close   context.CancelFunc
}

// A transport carries an event to an action and brings its answer back.
type transport interface {
	// call returns promptly once ctx is done.
	call(ctx context.Context, event *policy.Event, args map[string]any) (Answer, error)
	close()
}

// New prepares a hook's action, and starts nothing. It fails if c has no way to
// call it, unless the hook is lenient about its MCP server.
func New(hook *policy.Hook, c Config) (*Runner, error) {
	if hook == nil {
		return nil, errors.New("actions: the hook is nil")
	}
	p, err := protocolNamed(hook.Protocol)
	if err != nil {
		return nil, err
	}
	r := &Runner{protocol: p, timeout: cmp.Or(hook.Timeout, defaultTimeout)}
	switch hook.Action() {
	case policy.ActionCommand:
		r.transport = &command{policydir.Command(*hook.Command, hook.Origin), p}
	case policy.ActionDaemon:
		r.transport = newDaemon(policydir.Command(*hook.Daemon, hook.Origin), p)
	case policy.ActionHTTP:
		r.transport, err = newEndpoint(hook.HTTP, p)
	case policy.ActionMCPTool:
		r.transport, err = newMCPTool(hook, c.MCP, p)
	case policy.ActionCallback:
		r.transport, r.timeout = callback(c.Callbacks[hook.Callback]), cmp.Or(hook.Timeout, defaultCallbackTimeout)
		if c.Callbacks[hook.Callback] == nil {
			err = fmt.Errorf("no callback named %q is registered; only a Go program can supply one", hook.Callback)
		}
	default:
		err = errors.New("the hook has no external action")
	}
	if err != nil {
		return nil, err
	}
	r.timedOut = timeoutError(r.timeout)
	r.closing, r.close = context.WithCancel(context.Background())
	return r, nil
}

type timeoutError time.Duration

func (e timeoutError) Error() string { return "timed out after " + time.Duration(e).String() }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }

var errClosed = errors.New("the engine is closed")

// Run runs the action within the hook's timeout. The event's payload must be
// plain JSON values. For an MCP call, args are its arguments. For a command, a daemon
// or an endpoint, args["facts"] is added to the request if it is set. With an error,
// only the answer's Code means anything.
func (r *Runner) Run(ctx context.Context, event policy.Event, args map[string]any) (Answer, error) {
	if r.transport == nil {
		return Answer{}, errors.New("actions: the runner has no action: make one with New")
	}
	if ctx.Err() != nil {
		return Answer{Code: r.protocol.failureCode(false)}, context.Cause(ctx)
	}
	answer, err := r.run(ctx, &event, args)
	if err != nil {
		return Answer{Code: r.protocol.failureCode(true)}, err
	}
	return answer, nil
}

func (r *Runner) run(ctx context.Context, event *policy.Event, args map[string]any) (Answer, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.closing.Err() != nil {
		return Answer{}, errClosed
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	defer context.AfterFunc(r.closing, func() { abort(errClosed) })()
	ctx, cancel := context.WithTimeoutCause(ctx, r.timeout, r.timedOut)
	defer cancel()

	answer, err := r.transport.call(ctx, event, args)
	if err != nil {
		if cause := context.Cause(ctx); cause != nil && !errors.Is(err, cause) {
			err = cause // the rest is its consequence
		}
		return answer, err
	}
	switch answer.Decision {
	case "", policy.Continue, policy.Allow, policy.Ask, policy.Deny:
		return answer, nil
	}
	return answer, fmt.Errorf("unknown decision %q", answer.Decision)
}

// Warm starts a daemon ahead of its first use. It does nothing for other actions.
func (r *Runner) Warm() error {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if d, ok := r.transport.(*daemon); ok && r.closing.Err() == nil {
		return d.Start(r.closing)
	}
	return nil
}

// Close fails the runs under way, and leaves no process behind.
func (r *Runner) Close() error {
	if r.transport == nil {
		return nil
	}
	r.close()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.transport.close()
	return nil
}
