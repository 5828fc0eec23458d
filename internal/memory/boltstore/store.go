// Package boltstore keeps marks in a bbolt file, for processes that share one user's disk.
//
// The file is open only during a transaction, so a process that lives on keeps no other out.
// A commit survives the death of any process, but does not wait for the disk: that would take
// longer than all the rest of a hook.
package boltstore

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"go.etcd.io/bbolt"

	"github.com/celgate/celgate/eval"
)

// A Store is a file, which is made when the first mark is stored.
type Store struct {
	path string
	turn chan struct{} // lets one goroutine at a time wait for the lock, since that takes a thread
	now  func() time.Time
}

// New returns the store at a path, which is empty for a user without a home. It opens nothing.
func New(path string) *Store { return &Store{path: path, turn: make(chan struct{}, 1), now: time.Now} }

// Exists reports whether there is a file, or may be one.
func (s *Store) Exists() bool {
	_, err := os.Lstat(s.path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Begin implements [eval.Store]. A transaction has all scopes, whichever it asks for.
func (s *Store) Begin(ctx context.Context, now time.Time, _ []string) (eval.Transaction, error) {
	t, err := s.begin(ctx, now)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (s *Store) begin(ctx context.Context, now time.Time) (*transaction, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	t := &transaction{store: s, now: now, unlock: unlock}
	if s.Exists() {
		if err := t.open(); err != nil {
			t.Close()
			return nil, err
		}
	}
	return t, nil
}

type transaction struct {
	store  *Store
	now    time.Time
	unlock func()

	// These are nil while there is no file.
	file *os.File
	db   *bbolt.DB
	tx   *bbolt.Tx
}

func (t *transaction) Count(like eval.Mark) (sum int64, err error) {
	err = t.read(like.Scope, func(b scopeBucket) { sum = b.count(like, t.now) })
	return sum, err
}

func (t *transaction) Size(scope string) (size int, err error) {
	err = t.read(scope, func(b scopeBucket) { size = int(b.number(sizeKey)) - len(b.expired(t.now)) })
	return size, err
}

// read calls look unless the scope has never had a mark.
func (t *transaction) read(scope string, look func(scopeBucket)) error {
	if t.tx == nil {
		return nil
	}
	return t.guard(func() error {
		if b := t.scopes().Bucket([]byte(scope)); b != nil {
			look(scopeBucket{b})
		}
		return nil
	})
}

func (t *transaction) scopes() *bbolt.Bucket   { return t.tx.Bucket([]byte(scopesBucket)) }
func (t *transaction) removals() *bbolt.Bucket { return t.tx.Bucket([]byte(removalsBucket)) }

func (t *transaction) Commit(erase, add []eval.Mark) error {
	if t.tx == nil {
		if len(add) == 0 {
			return nil
		}
		if err := create(t.store.path); err != nil {
			return err
		}
		if err := t.open(); err != nil {
			return err
		}
	}
	return t.guard(func() error {
		if err := t.removeOldScopes(); err != nil {
			return err
		}
		for _, like := range erase {
			if b := t.scopes().Bucket([]byte(like.Scope)); b != nil {
				if err := (scopeBucket{b}).erase(like); err != nil {
					return err
				}
			}
		}
		for _, m := range add {
			if err := t.add(m); err != nil {
				return err
			}
		}
		return t.tx.Commit()
	})
}

func (t *transaction) add(m eval.Mark) error {
	bucket, err := t.scopes().CreateBucketIfNotExists([]byte(m.Scope))
	if err != nil {
		return err
	}
	b := scopeBucket{bucket}
	return errors.Join(b.remove(b.expired(t.now)), b.add(m), t.postponeRemoval(b, m))
}

func (t *transaction) Close() {
	defer t.unlock()
	err := t.guard(func() error {
		if t.tx != nil {
			_ = t.tx.Rollback() // it may have been committed
		}
		if t.db == nil {
			return errors.New("not open")
		}
		return t.db.Close()
	})
	if err != nil && t.file != nil {
		abandon(t.file)
	}
}

// Marks returns all marks that have not expired. It reads every entry, so it also finds
// damage that no decision has met yet.
func (s *Store) Marks(ctx context.Context, now time.Time) (marks []eval.Mark, err error) {
	if !s.Exists() {
		return nil, nil
	}
	t, err := s.begin(ctx, now)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if t.tx == nil {
		return nil, nil
	}
	err = t.guard(func() error {
		if err := t.removals().ForEach(func(_, _ []byte) error { return nil }); err != nil {
			return err
		}
		return t.scopes().ForEachBucket(func(scope []byte) error {
			all, err := scopeBucket{t.scopes().Bucket(scope)}.verifiedMarks()
			for _, m := range all {
				if m.Scope = string(scope); m.Expires.After(now) {
					marks = append(marks, m)
				}
			}
			return err
		})
	})
	return marks, err
}

// Clear removes the file, whatever state it is in.
func (s *Store) Clear(ctx context.Context) error {
	if !s.Exists() {
		return nil
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return os.RemoveAll(s.path)
}
