package eval

import (
	"time"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// A Result is the decision on one event, and how it came about.
type Result struct {
	Decision policy.Decision `json:"decision"`
	Reason   string          `json:"reason,omitzero"`
	Hook     string          `json:"hook,omitzero"`   // the hook that decided
	Source   string          `json:"source,omitzero"` // its file
	Code     int             `json:"code,omitzero"`

	// Payload is always the one to use: the event's own, unless a hook changed
	// it. It shares unchanged parts with the event. As JSON it appears only
	// next to a Delta.
	Payload map[string]any `json:"payload,omitzero"`

	// Delta is the net change as a merge patch, or nil if there was none.
	Delta map[string]any `json:"delta,omitzero"`

	Context []string   `json:"context,omitzero"` // to add to what the model sees
	Asks    []Question `json:"asks,omitzero"`
	Shadow  []Step     `json:"shadow,omitzero"` // what hooks in shadow mode would have done
	Errors  []Failure  `json:"errors,omitzero"`

	Waived []Waiver `json:"waived,omitzero"` // each use of an exception

	// Approved is set if a person has approved the call. The decision is then
	// continue, and Asks still lists the questions that the person answered.
	Approved *Approval `json:"approved,omitzero"`

	// Steps lists every hook that matched or failed, in the order they ran,
	// apart from those in shadow mode.
	Steps []Step `json:"-"`
}

// Proceed reports whether the agent may go ahead without asking anyone.
func (r Result) Proceed() bool { return r.Decision == policy.Continue || r.Decision == policy.Allow }

// MarshalJSON encodes the result, leaving out a payload that no hook changed.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	if r.Delta == nil {
		r.Payload = nil
	}
	return jsonval.Marshal(fields(r))
}

// A Step is what one hook did.
type Step struct {
	Hook     string          `json:"hook"`
	Source   string          `json:"source,omitzero"`
	Action   policy.Action   `json:"action"`
	Decision policy.Decision `json:"decision"`
	Reason   string          `json:"reason,omitzero"`
	Context  string          `json:"context,omitzero"`
	Modified bool            `json:"modified,omitzero"` // it changed the payload
	Waived   bool            `json:"waived,omitzero"`   // it denied or asked, and Decision is what an exception made of that
	Error    string          `json:"error,omitzero"`    // it failed, and Decision is what on_error made of that

	ErrorKind FailureKind `json:"-"` // what failed, if Error is set
}

// A Question is one hook's request for a person's approval.
type Question struct {
	Hook    string   `json:"hook"`
	Source  string   `json:"source,omitzero"`
	Reason  string   `json:"reason"`
	Options []string `json:"options,omitzero"`
	Default string   `json:"default,omitzero"`

	// Untrusted says that the hook is in a file with [policy.File.Untrusted] set.
	Untrusted bool `json:"-"`

	// Layer is the [policy.File.Layer] of the hook's file.
	Layer string `json:"-"`
}

// A Waiver is one use of a [policy.Exception].
type Waiver struct {
	Hook   string `json:"hook"`
	Owner  string `json:"owner"`
	Reason string `json:"reason"`
}

// An Approval records that a person answered a call's asks, as with `celgate approve`.
// An engine never sets one. A program that has asked a person can set one in [WithReview].
type Approval struct {
	ID    string    `json:"id"`
	By    string    `json:"by"`    // the name of the user's account
	Time  time.Time `json:"time"`  // when it was given
	Hooks []string  `json:"hooks"` // the hooks whose asks were answered
}
