package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

const (
	// storeTimeout bounds a transaction, with the wait for it, where the caller's context does not.
	storeTimeout = 20 * time.Second

	// lateStoreTimeout is for a fire whose context has ended. Its declarative hooks still run.
	lateStoreTimeout = 500 * time.Millisecond

	// firstHold is how long hooks may run while other calls wait for the fire's scopes.
	// It doubles with each rerun up to longestHold, unless one of the hooks is untrusted.
	firstHold   = 250 * time.Millisecond
	longestHold = 2 * time.Second
)

var errStoreTimeout = errors.New("the store took too long")

// A lease is a fire's hold on its scopes. While hooks run, the transaction is lent to a timer,
// which closes it if they take too long. Whoever stops the timer has the transaction.
type lease struct {
	firing *firing
	event  policy.Event // as it came, with its time fixed
	call   memory.Call
	reruns int

	tx           Transaction
	close        func()
	timer        *time.Timer // nil unless tx is lent
	heldSince    time.Time
	transactions int   // how many have begun
	failure      error // after one, the store is not waited for again
}

// now is the event's time, as exactly as stores keep one.
func (l *lease) now() time.Time { return toMillisecond(l.event.Time) }

func toMillisecond(t time.Time) time.Time { return time.UnixMilli(t.UnixMilli()) }

// take makes tx a transaction that stays open until it is lent or released.
func (l *lease) take() error {
	if l.reclaim() || l.failure != nil {
		return l.failure
	}
	ctx, timeout := l.firing.ctx, storeTimeout
	if ctx.Err() != nil {
		ctx, timeout = context.WithoutCancel(ctx), lateStoreTimeout
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errStoreTimeout)
	call, note := memory.Identify(&l.event)
	tx, err := l.firing.engine.store.Begin(ctx, l.now(), l.scopes(note != ""))
	if err != nil {
		cancel()
		return l.fail(err)
	}
	l.tx, l.heldSince, l.close = tx, time.Now(), func() {
		defer cancel()
		defer func() { _ = recover() }() // on the timer's goroutine, a store's panic would end the process
		tx.Close()
	}
	if l.transactions++; l.transactions == 1 && note != "" {
		noted, err := tx.Count(Mark{Scope: l.callsScope(), Name: note})
		if l.call = call; noted != 0 {
			l.call = memory.Call(noted)
		}
		return l.fail(err)
	}
	return nil
}

func (l *lease) callsScope() string {
	return memory.Scope{Kind: memory.Calls, Owner: l.event.SessionID}.String()
}

func (l *lease) scopes(withCalls bool) (names []string) {
	for _, scope := range l.firing.chain.Scopes {
		if name, err := scopeName(scope, &l.event); err == nil { // otherwise only its own hooks fail
			names = append(names, name)
		}
	}
	if withCalls {
		names = append(names, l.callsScope())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fail takes note of a store's error, if there is one, and returns it as hooks report it.
func (l *lease) fail(err error) error {
	if err != nil {
		l.failure = fmt.Errorf("memory: %w", err)
		l.release()
	}
	return l.failure
}

// reclaim reports whether the fire still has its transaction.
func (l *lease) reclaim() bool {
	if l.timer != nil && !l.timer.Stop() {
		l.tx = nil
	}
	l.timer = nil
	return l.tx != nil
}

func (l *lease) lend() {
	if l.tx == nil || l.timer != nil {
		return
	}
	hold := firstHold
	if l.reruns > 0 && !slices.ContainsFunc(l.firing.chain.Links, func(link compiled.Link) bool { return link.File.Untrusted }) {
		hold = min(firstHold<<l.reruns, longestHold)
	}
	l.timer = time.AfterFunc(hold-time.Since(l.heldSince), l.close)
}

func (l *lease) release() {
	if l.reclaim() {
		l.tx = nil
		l.close()
	}
}
