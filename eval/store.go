package eval

import (
	"context"
	"time"
)

// A Store keeps the marks of remember hooks. It must be safe for concurrent use.
// The engine applies every rule about layers, shadow hooks, limits and repeated calls,
// so a store only locks, sums, adds and erases.
type Store interface {
	// Begin waits until no other transaction, in any process that shares the store, has
	// one of the scopes, and keeps them until the transaction is closed. The scopes are sorted
	// and distinct. The context bounds the wait and the transaction's own work.
	//
	// Now is the event's time. The transaction sees only marks that expire after it,
	// and its Commit may drop the others.
	Begin(ctx context.Context, now time.Time, scopes []string) (Transaction, error)
}

// A Transaction has sole use of some scopes. Its methods are called one at a time.
type Transaction interface {
	// Count sums the amounts of the marks with the Scope and Name of like, and with its
	// Key unless that is empty. If like has a Call, the marks of that call are left out.
	Count(like Mark) (int64, error)

	// Size returns the number of marks in a scope, before any are added to it.
	// An error fails only the hooks that would add to that scope.
	Size(scope string) (int, error)

	// Commit erases and then adds marks, all or nothing. An element of erase stands for the
	// marks with its Scope and Name, and with its Key or its Call if it has one; it never has both.
	// Only Close is called afterwards.
	Commit(erase, add []Mark) error

	// Close gives up the scopes.
	Close()
}

// A Mark is one thing that a hook has remembered. Its strings are short, hold no control
// characters, and need not be understood. Two equal marks count twice.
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
