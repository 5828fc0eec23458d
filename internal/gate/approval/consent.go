package approval

import (
	"time"

	"github.com/celgate/celgate/eval"
)

// A Consent is a person's yes to a request that their own client put to them.
// It covers what a grant would. Whoever holds it must use it only once.
type Consent struct {
	id, call string
	asks     []Ask
}

// Consent returns what a yes to the request would be.
func (r Request) Consent() *Consent { return &Consent{id: r.ID(), call: digest(r.Call), asks: r.Asks} }

// Lift returns the approval of a claim, or nil if the consent is for something else. A nil Consent lifts nothing.
func (c *Consent) Lift(claim Claim) *eval.Approval {
	if c == nil || c.call != digest(claim.Call) || len(Request{Asks: c.asks}.uncovered(claim.Asks)) > 0 {
		return nil
	}
	return claim.approval(c.id, "elicitation", time.Now().UTC())
}
