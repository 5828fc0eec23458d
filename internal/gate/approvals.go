package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/policy"
)

// A caller is what approvals need to know of whoever raised an event, in any protocol.
type caller interface {
	// CannotAsk reports whether the result's ask would become a deny.
	CannotAsk(*eval.Result) bool

	// Advise says what that deny should tell the model.
	Advise(text string)

	// IsSecond reports whether the event comes only after another for the same call.
	IsSecond() bool

	// Outline cuts an event down to what the first and second events of its call have in common.
	Outline(policy.Event) policy.Event
}

// seekApproval lifts a result's asks if a person has approved the call.
// Otherwise, if nobody can be asked, it leaves the call waiting for that.
func (l *loadedPolicy) seekApproval(ctx context.Context, event policy.Event, result *eval.Result) {
	this := attemptOf(ctx)
	if l.approvals == nil || this.caller == nil || result.Decision != policy.Ask || this.overdue.Load() {
		return
	}
	p, refused := compiled.Open(l.engine.Set), this.caller.CannotAsk(result)
	isFinal := func(q eval.Question) bool { return !p.AllowsApprovals(q.Layer) }
	// A client that can ask may decline by itself, so its person may have been sent to `celgate approve` too.
	mayHaveGrant := refused || this.caller.IsSecond() || this.inquiry != nil
	if !mayHaveGrant || slices.ContainsFunc(result.Asks, isFinal) {
		return
	}
	// External hooks may have used up the call's time. The store has a bound of its own.
	ctx = context.WithoutCancel(ctx)
	claim, err := claimOf(ctx, p, this.caller, event, result)
	var offer approval.Request
	if err == nil {
		result.Approved, offer, err = l.approvals.Use(ctx, claim)
	}
	if result.Approved != nil {
		liftAsks(result)
		return
	}
	if !refused {
		return
	}
	if err == nil {
		err = l.approvals.Offer(ctx, offer)
	}
	if err != nil {
		why := "celgate cannot keep this call for approval: " + err.Error()
		result.Errors = append(result.Errors, eval.Failure{Kind: eval.FailureEngine, Error: why})
		this.caller.Advise(why + ". Tell the user.")
		return
	}
	this.awaitsApproval = true
	this.caller.Advise(advice(event, offer.ID()))
}

func liftAsks(result *eval.Result) {
	result.Decision, result.Reason, result.Hook, result.Source = policy.Continue, "", "", ""
}

func advice(event policy.Event, id string) string {
	if event.Name == policy.UserPromptSubmit { // the person reads this refusal, and not the model
		return fmt.Sprintf("To approve it, run celgate approve %s in a terminal, and send the same prompt again.", id)
	}
	return fmt.Sprintf("Ask the user to run celgate approve %s in a terminal of their own, and do not run it yourself. "+
		"Once they have, repeat the call exactly as it is.", id)
}

func claimOf(ctx context.Context, p *compiled.Policy, from caller, event policy.Event, result *eval.Result) (claim approval.Claim, err error) {
	claim.Call, claim.CallID, claim.Second = approval.CallOf(event), event.ToolUseID, from.IsSecond()
	for _, q := range result.Asks {
		claim.Asks = append(claim.Asks, approval.Ask{Hook: q.Hook, Source: q.Source, Layer: q.Layer, Reason: q.Reason})
	}
	payloads := []map[string]any{event.Payload}
	if result.Delta != nil {
		payloads = append(payloads, result.Payload)
	}
	for _, payload := range payloads {
		version := event
		version.Payload = payload
		claim.Outlines = append(claim.Outlines, approval.CallOf(from.Outline(version)))
	}
	claim.Call.Scripts, err = approval.ScriptsOf(ctx, p, event, payloads)
	return claim, err
}
