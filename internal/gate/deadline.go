package gate

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// grace is how long past its timeout a call waits for the declarative hooks,
	// which still run when the external ones have been cut off.
	grace = 2 * time.Second

	// logWait is how long a call that has used up its grace waits for the log.
	logWait = 500 * time.Millisecond
)

// An attempt is what the gate knows of a call beyond the engine's result. It travels
// in the context, which is all that the engine passes from a fire to its review.
type attempt struct {
	overdue       atomic.Bool // the call has been refused, so its decision has no effect
	guardTimedOut bool        // the result is a deny only because a guard did not get to answer

	caller         caller   // nil if it puts every ask to a person itself
	inquiry        *inquiry // nil unless the caller is the MCP proxy
	awaitsApproval bool     // the call is refused until a person approves it
}

type attemptKey struct{}

// attemptOf needs a context that [Gate.inTime] gave out.
func attemptOf(ctx context.Context) *attempt { return ctx.Value(attemptKey{}).(*attempt) }

// inTime runs decide, and then the function that it returns to deliver its answer.
// If the timeout and its grace run out first, refuse runs instead, at once and on
// another goroutine: a host that gives up on its hook lets the call through.
//
// A decision cannot be stopped. inTime returns only when it has ended, so that
// the caller can go on counting what it uses.
func (g *Gate) inTime(ctx context.Context, decide func(context.Context) (deliver func()), refuse func(*Refusal)) {
	this := &attempt{}
	ctx = context.WithValue(ctx, attemptKey{}, this)
	if g.config.Timeout == 0 {
		decide(ctx)()
		return
	}
	refused := make(chan struct{})
	timer := time.AfterFunc(g.config.Timeout+grace, func() {
		defer close(refused)
		this.overdue.Store(true)
		refuse(g.overdue())
	})
	var deliver func()
	defer func() { // a panic must stop the timer too
		if !timer.Stop() {
			<-refused
		} else if deliver != nil {
			deliver()
		}
	}()
	deliver = decide(ctx)
}

func (g *Gate) overdue() *Refusal {
	return NewRefusal(TimedOut, "no decision within %s", g.config.Timeout+grace)
}

// recordBriefly is for an overdue call, which may be stuck on the log itself.
func recordBriefly(record func()) {
	recorded := make(chan struct{})
	go func() {
		defer close(recorded)
		record()
	}()
	select {
	case <-recorded:
	case <-time.After(logWait):
	}
}
