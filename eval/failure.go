package eval

import (
	"context"
	"errors"
	"fmt"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A Failure is something that went wrong during a fire. It has already shaped
// the decision. Hook is empty if the fault lies with the event or the engine.
type Failure struct {
	Hook   string      `json:"hook,omitzero"`
	Source string      `json:"source,omitzero"`
	Error  string      `json:"error"` // for people: its wording may change
	Kind   FailureKind `json:"-"`
}

// A FailureKind says what failed, for programs. Later releases may add kinds.
type FailureKind string

// The kinds of failure.
const (
	FailureCondition   FailureKind = "condition"   // a hook's condition, say on a missing key
	FailureBudget      FailureKind = "budget"      // an expression spent its cost budget
	FailureAction      FailureKind = "action"      // a hook's action
	FailureTimeout     FailureKind = "timeout"     // the hook's timeout or the event's deadline ran out
	FailureInterrupted FailureKind = "interrupted" // the caller's context ended before an action had answered
	FailureEvent       FailureKind = "event"       // the event cannot be judged
	FailureEngine      FailureKind = "engine"      // celgate itself, say with a log that it cannot write
)

// failureReason words the deny that a hook's failure leads to. Shell text past a limit
// fails whichever hook first reads a fact, so that reason blames none.
func failureReason(hook string, err error) string {
	if limit, ok := errors.AsType[shell.LimitError](err); ok {
		return limit.Error()
	}
	return fmt.Sprintf("hook %q failed: %s", hook, err)
}

// kindOf classifies a hook's error, which arose in its condition or in its action.
func kindOf(ctx context.Context, err error, stage FailureKind) FailureKind {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, celenv.ErrBudget):
		return FailureBudget
	case ctx.Err() != nil && errors.Is(err, context.Cause(ctx)):
		return FailureInterrupted
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, errDeadline):
		return FailureTimeout
	}
	return stage
}
