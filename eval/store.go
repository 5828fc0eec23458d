package eval

import (
	"context"
	"time"
)

// A Store keeps the marks of remember hooks. It must be safe for concurrent use.
// The engine applies every rule about layers, shadow hooks, limits and repeated calls,
// so a store only locks, sums, adds and erases.
type Store interface {
	// Begin locks the scopes until the transaction is closed. It waits while another transaction,
	// in any process that shares the store, has one of them. The scopes are sorted and
	// distinct. The context bounds the wait and the transaction's own work.
	//
	// Now is the event's time. The transaction sees only marks that expire after now,
	// and its Commit may drop the others.
	Begin(ctx context.Context, now time.Time, scopes []string) (Transaction, error)
}

// A Transaction has sole use of some scopes. Its methods are called one at a time.
type Transaction interface {
	// Count sums the amounts of the marks that have like's Scope and Name. If like has a Key,
	// only marks with that Key count. If like has a Call, marks with that Call do not count.
	Count(like Mark) (int64, error)

	// Size returns the number of marks in a scope, before any are added to it.
	// An error fails only the hooks that would add to that scope.
	Size(scope string) (int, error)

	// Commit erases and then adds marks, all or nothing. Each element of erase selects the marks
	// that have its Scope and Name. If it has a Key or a Call, it selects only the marks that have
	// that too. It never has both. After Commit, only Close is called.
	Commit(erase, add []Mark) error

	// Close unlocks the scopes.
	Close()
}

// A Mark is one thing that a hook has remembered. Its strings are short and hold no control
// characters. A store only compares them. Two equal marks count twice.
type Mark struct {
	Scope   string    // one layer's part of a session, a project or a user
	Name    string    // as the policy spells it
	Key     string    // a hash, or empty
	Call    string    // a hash that stands for the call which left the mark, or empty
	Amount  int64     // above zero
	Expires time.Time // a whole number of milliseconds
}

// WithStore keeps marks in store. Without it, an engine has a [NewStore] of its own.
// Engines that share a store share their marks, whatever their policies.
func WithStore(store Store) Option {
	return func(s *settings) { s.store = store }
}
