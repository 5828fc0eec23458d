// Package gate turns a host's call into its answer. It finds the policy, bounds
// the time, withholds output that an answer cannot replace, and records each
// refusal. Every entry point is a thin shell around it, so all enforce the same rules.
//
// [Start] makes a gate for a process that lives on, and [NewOneCall] one for a
// process that answers a single call. A gate reads neither the working directory
// nor the environment: all that it knows of its process is in its [Config].
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

// A tool call in ProbeSession is denied with ProbeReason once the policy has loaded.
// That works under any policy, runs none of its actions and logs nothing, so
// `celgate doctor` can tell a working gate from one that refuses everything.
//
// ProbeReason is a token of that protocol, and must never be reworded: doctor may call another
// release, and a reason is the only field that every host's deny can carry.
const (
	ProbeSession = "celgate-doctor"
	ProbeReason  = "This is the test call of celgate doctor."
)

// A Config is what a gate needs.
type Config struct {
	Source Source

	// Project and Home are for events that name none.
	Project, Home string

	// Machine, if not nil, is for events that carry none, in place of this process's own.
	Machine *policy.Machine

	// Timeout bounds the external hooks of one call, and its wait for the store, together.
	// Shortly after it, a call that is still undecided is refused. Zero is no bound.
	Timeout time.Duration

	// Log is a decision log to keep besides the policy's own, or empty.
	Log string

	// Store keeps marks. If it is nil, a [OneCall] uses the user's file, and a [Running] its own memory.
	Store eval.Store

	Telemetry *telemetry.Telemetry // nil records nothing

	// EngineOptions are added to the gate's own.
	EngineOptions []eval.Option
}

// A Gate decides calls. It may be shared by goroutines.
type Gate struct {
	config    Config
	policies  policies
	withheld  withheldOutputs
	approvals *approval.Store // nil if the callers' people cannot reach this process's files
	timedOut  error           // the cause when config.Timeout runs out

	// beforeExternal, if not nil, is called before a chain that has external hooks.
	beforeExternal func(ctx context.Context, project string) context.Context
}

// policies gives out the policy that is in force. The caller must release it.
type policies interface {
	acquire(project string) *loadedPolicy
}

func newGate(config Config) *Gate {
	return &Gate{config: config, timedOut: fmt.Errorf("celgate's --timeout of %s is spent", config.Timeout)}
}

// Decide decides an event in celgate's own JSON. The refusal is nil unless the
// hooks gave no decision; the result is then a deny that says why.
// It calls send as [Gate.Answer] does.
func (g *Gate) Decide(ctx context.Context, data []byte, send func(eval.Result, *Refusal)) {
	event, err := eventjson.Event(data)
	if err != nil {
		why := NewRefusal(BadRequest, "bad event: %w", err)
		send(g.RefuseEvent(ctx, why), why)
		return
	}
	event = g.complete(event)
	g.inTime(ctx, func(ctx context.Context) func() {
		result, why := g.decide(ctx, event, asItIs)
		return func() { send(result, why) }
	}, func(why *Refusal) {
		recordBriefly(func() { g.recordEvent(ctx, event, why.Result(), denied, why) })
		send(why.Result(), why)
	})
}

func (g *Gate) decide(ctx context.Context, event policy.Event, tell teller) (eval.Result, *Refusal) {
	p := g.policies.acquire(event.Project)
	defer p.release()
	if p.refusal != nil {
		g.record(ctx, p, event, p.refusal.Result(), denied, p.refusal)
		return p.refusal.Result(), p.refusal
	}
	return g.fire(ctx, p, event, tell), nil
}

// Answer answers a host's call. The refusal is nil unless the hooks gave no
// decision; the reply is then the host's way to refuse.
//
// It calls send once, and returns when the work has ended. With a [TimedOut]
// refusal that may be much later, so send must get the reply out by itself.
func (g *Gate) Answer(ctx context.Context, call *host.Call, send func(host.Reply, *Refusal)) {
	g.inTime(ctx, func(ctx context.Context) func() {
		reply, why := g.answer(ctx, call)
		return func() { send(reply, why) }
	}, func(why *Refusal) { send(g.refuseOverdue(ctx, call, why), why) })
}

func (g *Gate) answer(ctx context.Context, call *host.Call) (host.Reply, *Refusal) {
	if reply, ends := g.endTurn(call); ends {
		return reply, nil
	}
	reply, why := g.tryAnswer(ctx, call)
	switch {
	case attemptOf(ctx).overdue.Load(): // a note left now would end some later turn
		return reply, why
	case why != nil:
		return g.Refuse(ctx, call, why), why
	}
	return g.withhold(call, reply), nil
}

func (g *Gate) tryAnswer(ctx context.Context, call *host.Call) (reply host.Reply, why *Refusal) {
	defer func() {
		if r := recover(); r != nil {
			why = NewRefusal(Internal, "internal error: %v", r)
		}
	}()
	if err := call.Err(); err != nil {
		return reply, NewRefusal(BadRequest, "bad hook input: %w", err)
	}
	event := g.complete(call.Event)
	p := g.policies.acquire(event.Project)
	defer p.release()
	if p.refusal != nil {
		return reply, p.refusal
	}
	if event.SessionID == ProbeSession && event.Name == policy.PreToolUse {
		return call.Answer(&eval.Result{Decision: policy.Deny, Reason: ProbeReason}, ""), nil
	}
	attemptOf(ctx).caller = call
	word := func(result *eval.Result) host.Reply {
		if attemptOf(ctx).guardTimedOut {
			// The call was not checked, so the host is refused as loudly as it can be.
			return call.Refuse(errors.New(result.Reason))
		}
		return call.Answer(result, p.notice)
	}
	result := g.fire(ctx, p, event, func(result *eval.Result) audit.Answer { return answerOf(word(result)) })
	return word(&result), nil
}

func (g *Gate) complete(event policy.Event) policy.Event {
	event.Project, event.Home = cmp.Or(event.Project, g.config.Project), cmp.Or(event.Home, g.config.Home)
	event.Machine = cmp.Or(event.Machine, g.config.Machine)
	return event
}

// fire decides an event. For the log, tell says what the caller will be told of the result.
func (g *Gate) fire(ctx context.Context, p *loadedPolicy, event policy.Event, tell teller) eval.Result {
	if p.logs != nil {
		ctx = audit.WithAnswerer(ctx, tell.unlessLate(attemptOf(ctx)))
	}
	external := p.hasExternalHooks(event.Name)
	if external && g.beforeExternal != nil {
		ctx = g.beforeExternal(ctx, event.Project)
	}
	if g.config.Timeout > 0 && (external || p.usesMemory(event.Name)) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, g.config.Timeout, g.timedOut)
		defer cancel()
	}
	return g.config.Telemetry.Fire(ctx, p.engine.Engine, event)
}
