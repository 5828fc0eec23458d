package gate

import (
	"context"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/policy"
)

// An Inquiry is an event from the MCP proxy, which carries out the decision itself.
type Inquiry struct {
	Event  policy.Event
	Asking Asking

	// Consent, if not nil, is the person's yes to the [Finding.Question] of an earlier inquiry.
	Consent *approval.Consent
}

// Asking says what becomes of an ask.
type Asking int

// The fates of an ask.
const (
	AskNobody   Asking = iota // it is a deny
	AskTerminal               // it is a deny that `celgate approve` can lift
	AskClient                 // it is a question for the caller to put
	AskDeclined               // as AskTerminal, but the question was put, and the call is refused whatever the hooks now say
)

// A Finding is the answer to an [Inquiry].
type Finding struct {
	Result  eval.Result
	Refusal *Refusal // nil unless the hooks gave no decision; the result is then a deny

	// If the result is an ask, Question is what to put to the person. If that is nil, the
	// call is refused, and Advice may tell the model how to have it approved.
	Question *approval.Request
	Advice   string
}

// Inquire decides an event. If that outlasts the timeout and its grace, overdue is called
// on another goroutine, since Inquire itself returns only when the decision has ended.
func (g *Gate) Inquire(ctx context.Context, in Inquiry, overdue func(*Refusal)) Finding {
	event, this := g.complete(in.Event), &inquiry{Inquiry: in}
	var found Finding
	g.inTime(ctx, func(ctx context.Context) func() {
		attempt := attemptOf(ctx)
		attempt.inquiry = this
		if in.Asking != AskNobody {
			attempt.caller = this
		}
		result, why := g.decide(ctx, event, this.tell)
		return func() { found = Finding{Result: result, Refusal: why, Question: this.question, Advice: this.advice} }
	}, func(why *Refusal) {
		recordBriefly(func() { g.RecordRefusal(ctx, event, why) })
		found = Finding{Result: why.Result(), Refusal: why}
		overdue(why)
	})
	return found
}

// RecordRefusal records an event that the caller has refused without asking the hooks.
func (g *Gate) RecordRefusal(ctx context.Context, event policy.Event, why *Refusal) {
	g.recordEvent(ctx, g.complete(event), why.Result(), denied, why)
}

// An inquiry is a [caller].
type inquiry struct {
	Inquiry
	question *approval.Request
	advice   string
}

func (in *inquiry) CannotAsk(r *eval.Result) bool {
	return r.Decision == policy.Ask && in.Asking != AskClient
}
func (in *inquiry) Advise(text string)                   { in.advice = text }
func (*inquiry) IsSecond() bool                          { return false }
func (*inquiry) Outline(event policy.Event) policy.Event { return event }

func (in *inquiry) tell(r *eval.Result) audit.Answer {
	switch {
	case in.question != nil:
		return audit.Answer{Decision: policy.Ask}
	case !r.Proceed(), in.Asking == AskDeclined:
		return denied
	}
	return audit.Answer{Decision: policy.Continue, Rewrote: r.Delta != nil} // an allow is nothing that MCP can say
}

// seekConsent lifts a result's asks if the person has said yes to them in their client. Otherwise it words the question.
func (l *loadedPolicy) seekConsent(ctx context.Context, event policy.Event, result *eval.Result) {
	this := attemptOf(ctx)
	in := this.inquiry
	if in == nil || in.Asking != AskClient || result.Decision != policy.Ask || this.overdue.Load() {
		return
	}
	claim, err := claimOf(context.WithoutCancel(ctx), compiled.Open(l.engine.Set), in, event, result)
	if err != nil {
		result.Errors = append(result.Errors, eval.Failure{Kind: eval.FailureEngine, Error: "celgate cannot show this call: " + err.Error()})
		return
	}
	if result.Approved = in.Consent.Lift(claim); result.Approved != nil {
		liftAsks(result)
		return
	}
	in.question, this.awaitsApproval = &claim.Request, true
}
