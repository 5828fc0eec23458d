package boltstore

import (
	"errors"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
)

// removalsPerCommit spreads the removal of old scopes, so that no call pays for a month of them.
const removalsPerCommit = 4

// postponeRemoval keeps a scope for as long as a new mark needs it.
// Times are rounded up to the hour, so that most commits have nothing to write here.
func (t *transaction) postponeRemoval(b scopeBucket, m eval.Mark) error {
	was := b.number(untilKey)
	until := t.store.now().Add(memory.Retention(t.now, m.Expires) + time.Hour).Truncate(time.Hour).UnixMilli()
	if until <= was {
		return nil
	}
	return errors.Join(
		t.removals().Delete([]byte(encode(was)+m.Scope)),
		t.removals().Put([]byte(encode(until)+m.Scope), nil),
		b.increase(untilKey, until-was),
	)
}

// removeOldScopes removes scopes, such as those of past sessions, whose marks have all expired.
func (t *transaction) removeOldScopes() error {
	for range removalsPerCommit {
		first, _ := t.removals().Cursor().First()
		key := string(first)
		if key == "" || decode(key) > t.store.now().UnixMilli() {
			break
		}
		if err := errors.Join(t.scopes().DeleteBucket([]byte(key[8:])), t.removals().Delete([]byte(key))); err != nil {
			return err
		}
	}
	return nil
}
