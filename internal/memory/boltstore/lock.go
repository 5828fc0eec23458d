package boltstore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lock waits for sole use of the store, and returns the way to end it. bbolt has a lock too, but polls
// for it every 50 ms, so that a waiter can starve. The kernel hands this one on, also from a killed holder.
func (s *Store) lock(ctx context.Context) (func(), error) {
	if s.path == "" {
		return nil, errors.New("there is no home directory to keep marks in")
	}
	gaveUp := func() error { return fmt.Errorf("waiting for %s: %w", s.path, context.Cause(ctx)) }
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, gaveUp()
	}
	file := flock.New(s.path + ".lock")
	unlock := func() {
		_ = file.Unlock() // exiting would release it too
		<-s.turn
	}
	locked, err := file.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(s.path), 0o700); err == nil {
			locked, err = file.TryLock()
		}
	}
	if err == nil && !locked {
		got := make(chan error)
		go func() {
			select {
			case got <- file.Lock():
			case <-ctx.Done(): // the wait in the kernel cannot be cut short, so the lock is passed on
				unlock()
			}
		}()
		select {
		case err = <-got:
		case <-ctx.Done():
			return nil, gaveUp()
		}
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
