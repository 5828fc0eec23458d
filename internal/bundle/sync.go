package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/celgate/celgate/internal/bundle/installed"
)

// A Sync brings a policy directory up to date.
type Sync struct {
	Source  string // a URL or a file
	Signers string // the allowed-signers file
	Dir     string
	Name    string // if set, the name that the bundle must have
}

// A Change is what a sync that succeeded has done.
type Change int

// The changes.
const (
	Unchanged Change = iota
	Installed
	Repaired
)

// A Result describes the bundle that is in force after a sync.
type Result struct {
	installed.ID
	Change Change
	Signer Signer
}

// Run syncs once. Whether it fails or is killed, hooks see either the old policy or the new.
func (s Sync) Run(ctx context.Context) (Result, error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return Result{}, err
	}
	if isMissing(dir) {
		return s.create(ctx, dir)
	}
	return s.update(ctx, place(dir))
}

// create makes dir only together with a bundle: an empty directory is a policy that lets everything through.
func (s Sync) create(ctx context.Context, dir string) (Result, error) {
	parent, prefix := filepath.Dir(dir), "."+filepath.Base(dir)+".first-sync-"
	if err := makeDirs(parent); err != nil {
		return Result{}, err
	}
	removeOld(parent, func(name string) bool { return strings.HasPrefix(name, prefix) })
	draft, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return Result{}, fmt.Errorf("cannot make %s: %w", dir, errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(draft) }()
	result, err := s.update(ctx, place(draft))
	if err != nil {
		return Result{}, err
	}
	if err := os.Chmod(draft, 0o755); err != nil {
		return Result{}, err
	}
	if err = rename(draft, dir); err != nil && !isMissing(dir) { // another sync was quicker
		return s.update(ctx, place(dir))
	}
	return result, err
}

// update syncs under the directory's lock, and records how that went.
func (s Sync) update(ctx context.Context, p place) (Result, error) {
	unlock, err := p.lock(ctx)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	record, err := p.status()
	if err != nil {
		return Result{}, err
	}
	result, err := s.attempt(ctx, p, &record)
	record.Source, record.Attempted, record.Error = displayName(s.Source), time.Now().UTC().Truncate(time.Second), ""
	if err != nil {
		record.Error, _, _ = strings.Cut(strings.Replace(err.Error(), ":\n", ": ", 1), "\n")
	} else {
		record.Succeeded = record.Attempted
	}
	return result, errors.Join(err, p.writeStatus(record))
}

// lock waits for any other sync, and clears away what a killed one has left.
func (p place) lock(ctx context.Context) (unlock func(), err error) {
	if err := makeDirs(p.path(installed.SyncDir)); err != nil {
		return nil, err
	}
	// Whoever can open the file can hold the lock, and so freeze the policy.
	lock := flock.New(p.path(installed.SyncDir, "lock"), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); ctx.Err() != nil && err != nil {
		return nil, fmt.Errorf("another sync into %s is still running: %w", p, context.Cause(ctx))
	} else if err != nil {
		return nil, err
	}
	unlock = func() { _, _ = os.RemoveAll(p.scratch()), lock.Unlock() }
	if err := errors.Join(os.Chmod(p.path(installed.SyncDir), 0o755), os.RemoveAll(p.scratch()), makeDirs(p.scratch())); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// attempt does the sync. It notes in record only a bundle that is in force.
func (s Sync) attempt(ctx context.Context, p place, record *status) (Result, error) {
	signers, err := ReadSigners(s.Signers)
	if err != nil {
		return Result{}, err
	}
	state, err := p.state()
	if errors.Is(err, installed.ErrNewer) {
		return Result{}, err
	}
	var inForce signed // empty unless it is intact
	if state != nil {
		inForce, err = p.intact(state)
		// The record is lost, or a sync was killed between its swap and the record.
		if record.Newest == (release{}) || err == nil && state.Serial > record.Newest.Serial {
			record.Newest, record.ETag = release{state.ID, state.SHA256}, ""
		}
	}
	// "Not modified" is an answer only while we hold those bytes, and their signer is still allowed.
	var etag string
	if _, err := signers.verify(inForce, time.Now()); err == nil && hash(inForce.archive) == record.Newest.SHA256 &&
		record.ETagSource == hash([]byte(s.Source)) {
		etag = record.ETag
	}
	offered, etag, err := fetch(ctx, s.Source, etag)
	if errors.Is(err, errNotModified) {
		offered = inForce
	} else if err != nil {
		return Result{}, err
	}
	signer, err := signers.verify(offered, time.Now())
	if err != nil {
		return Result{}, err
	}
	b, err := decode(offered.archive)
	if err != nil {
		return Result{}, err
	}
	next := release{b.ID, hash(offered.archive)}
	if err := s.checkSuccession(record.Newest, next); err != nil {
		return Result{}, err
	}
	result := Result{ID: b.ID, Signer: signer}
	switch {
	case hash(inForce.archive) == next.SHA256:
		err = p.write(p.archive(state)+signatureSuffix, offered.signature) // a new key may have signed it again
	case next == record.Newest:
		result.Change, err = Repaired, p.install(b, offered, state)
	default:
		result.Change, err = Installed, p.install(b, offered, state)
	}
	if err != nil {
		return Result{}, err
	}
	record.Newest, record.ETag, record.ETagSource = next, etag, hash([]byte(s.Source))
	_ = p.precompute(b) // the bundle is in force, and hooks can read its source
	return result, p.write(p.path(installed.Marker), []byte(marker))
}

// checkSuccession refuses a bundle that is signed, but is not the next for this directory.
func (s Sync) checkSuccession(newest, next release) error {
	switch {
	case s.Name != "" && next.Name != s.Name:
		return fmt.Errorf("the bundle is named %q, and --name asks for %q", next.Name, s.Name)
	case newest == (release{}) || next == newest:
		return nil
	case next.Name != newest.Name:
		return fmt.Errorf("the bundle is named %q, and this directory follows %q\n\thint: to change over, remove %s* first",
			next.Name, newest.Name, filepath.Join(s.Dir, installed.Dir))
	case next.Serial < newest.Serial:
		return fmt.Errorf("the bundle has serial %d, which is older than serial %d\n\thint: to roll back, build the old content with a new serial",
			next.Serial, newest.Serial)
	case next.Serial == newest.Serial:
		return fmt.Errorf("the bundle has serial %d like the one in place, but other content\n\thint: build it with a higher serial", next.Serial)
	}
	return nil
}
