package gate

import (
	"context"
	"fmt"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// A Refusal is why a call was refused without a decision of the hooks.
type Refusal struct {
	Kind  RefusalKind
	Cause error
}

// A RefusalKind names a cause in metrics and in the server's Celgate-Error header.
// Users depend on these words.
type RefusalKind string

// The kinds of refusal.
const (
	BadRequest   RefusalKind = "bad_request" // its input or command line makes no sense
	TooLarge     RefusalKind = "too_large"
	BrokenPolicy RefusalKind = "broken_policy"
	TimedOut     RefusalKind = "timeout"
	Overloaded   RefusalKind = "overloaded"
	Unauthorized RefusalKind = "unauthorized"
	Forbidden    RefusalKind = "forbidden"
	Internal     RefusalKind = "internal"
	NotPinned    RefusalKind = "not_pinned" // an MCP tool is not known to be the one that was reviewed
)

// NewRefusal returns a refusal whose cause is formatted as by [fmt.Errorf].
func NewRefusal(kind RefusalKind, format string, args ...any) *Refusal {
	return &Refusal{Kind: kind, Cause: fmt.Errorf(format, args...)}
}

// Result returns the refusal as a deny.
func (r *Refusal) Result() eval.Result {
	failure := eval.Failure{Error: r.Cause.Error(), Kind: eval.FailureEngine}
	if r.Kind == BadRequest || r.Kind == TooLarge {
		failure.Kind = eval.FailureEvent
	}
	return eval.Result{Decision: policy.Deny, Reason: failure.Error, Errors: []eval.Failure{failure}}
}

// isOfStranger reports whether the caller had no right to call. Such a caller
// must not touch a conversation's state, or flood the log until it rotates away.
func (r *Refusal) isOfStranger() bool { return r.Kind == Unauthorized || r.Kind == Forbidden }

// Refuse answers a host's call that cannot be decided, and records it.
func (g *Gate) Refuse(ctx context.Context, call *host.Call, why *Refusal) host.Reply {
	reply := g.refusalReply(call, why)
	g.recordCall(ctx, call, reply, why)
	return reply
}

func (g *Gate) refuseOverdue(ctx context.Context, call *host.Call, why *Refusal) host.Reply {
	reply := g.refusalReply(call, why)
	recordBriefly(func() { g.recordCall(ctx, call, reply, why) })
	return reply
}

func (g *Gate) refusalReply(call *host.Call, why *Refusal) host.Reply {
	if why.isOfStranger() {
		return call.Refuse(why.Cause)
	}
	if reply, ends := g.endTurn(call); ends {
		return reply
	}
	return g.withhold(call, call.Refuse(why.Cause))
}

// RefuseEvent answers a request in celgate's own JSON that cannot be decided, and records it.
func (g *Gate) RefuseEvent(ctx context.Context, why *Refusal) eval.Result {
	g.recordEvent(ctx, g.complete(policy.Event{}), why.Result(), denied, why)
	return why.Result()
}

func (g *Gate) recordCall(ctx context.Context, call *host.Call, reply host.Reply, why *Refusal) {
	event := g.complete(call.Event)
	if event.SessionID == ProbeSession {
		return
	}
	result := why.Result()
	if !call.CanBeRefused() {
		result = eval.Result{Decision: policy.Continue, Errors: result.Errors}
	}
	g.recordEvent(ctx, event, result, answerOf(reply), why)
}

func (g *Gate) recordEvent(ctx context.Context, event policy.Event, result eval.Result, told audit.Answer, why *Refusal) {
	p := g.policies.acquire(event.Project)
	defer p.release()
	g.record(ctx, p, event, result, told, why)
}

// record puts a refusal in the metrics, and in whatever logs the policy is known to keep.
func (g *Gate) record(ctx context.Context, p *loadedPolicy, event policy.Event, result eval.Result, told audit.Answer, why *Refusal) {
	g.config.Telemetry.CountRefusal(ctx, string(why.Kind))
	if why.isOfStranger() {
		return
	}
	g.config.Telemetry.CountUndecided(ctx, event.Name, result.Decision)
	// The refusal stands, and already tells of a more urgent fault than the log's.
	_ = p.logs.Append(ctx, audit.Entry{Time: time.Now(), Event: event, Result: result, Answer: told, Refused: string(why.Kind)})
}
