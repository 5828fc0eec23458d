package gate

import (
	"context"
	"errors"
	"time"

	"github.com/celgate/celgate/eval"
)

// A timelyStore takes no marks from a call that has been refused for being overdue, since a deny stores none.
// Nor does it take those of a call that awaits approval: its retry brings them.
type timelyStore struct{ eval.Store }

func (s timelyStore) Begin(ctx context.Context, now time.Time, scopes []string) (eval.Transaction, error) {
	tx, err := s.Store.Begin(ctx, now, scopes)
	if err != nil {
		return nil, err
	}
	return timelyTransaction{tx, attemptOf(ctx)}, nil
}

type timelyTransaction struct {
	eval.Transaction
	attempt *attempt
}

func (t timelyTransaction) Commit(erase, add []eval.Mark) error {
	if t.attempt.overdue.Load() {
		return errors.New("the call has already been refused")
	}
	if t.attempt.awaitsApproval {
		return nil
	}
	return t.Transaction.Commit(erase, add)
}
