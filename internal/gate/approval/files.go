package approval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const (
	version = 1

	maxEntries = 100     // in each state
	maxBytes   = 2 << 20 // of one request

	lockName = "lock"
	lockWait = 5 * time.Second
	lockPoll = 2 * time.Millisecond
)

// A state is how far a request has come, and the extension of its file.
type state string

const (
	waiting state = ".waiting"
	granted state = ".granted"
	used    state = ".used" // its call may still be raised a second time
)

// life returns how long an entry stays in the state.
func (s state) life() time.Duration {
	switch s {
	case granted:
		return 10 * time.Minute
	case used:
		return time.Minute
	}
	return 24 * time.Hour
}

// An entry is one file of the store.
type entry struct {
	Version int       `json:"version"`
	Since   time.Time `json:"since"` // when it came into its state
	Request Request   `json:"request"`

	By      string    `json:"by,omitzero"`
	Granted time.Time `json:"granted,omitzero"`

	// These tell the second event of a call that has used its grant.
	CallID   string   `json:"call_id,omitzero"`
	Outlines []string `json:"outlines,omitzero"` // digests
}

func (s *Store) path(id string, in state) string { return filepath.Join(s.dir, id+string(in)) }

// locked runs work with sole use of the store, and then cleans it up.
func (s *Store) locked(ctx context.Context, work func() error) error {
	if s.dir == "" {
		return errors.New("there is no home directory to keep approvals in")
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(s.dir, lockName))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return fmt.Errorf("locking %s: %w", s.dir, err)
	}
	defer func() { _ = lock.Unlock() }() // exiting would release it too
	if err := work(); err != nil {
		return err
	}
	return s.sweep()
}

// files returns the store's files, the newest first.
func (s *Store) files() (files []fs.FileInfo, _ error) {
	found, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range found {
		if info, err := file.Info(); err == nil && info.Mode().IsRegular() && file.Name() != lockName {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files, err
}

// sweep removes what has expired, what a killed writer has left, and the oldest entries past the limit.
func (s *Store) sweep() error {
	files, err := s.files()
	kept := map[state]int{}
	for _, file := range files {
		in := state(filepath.Ext(file.Name()))
		if kept[in]++; kept[in] > maxEntries || s.now().Sub(file.ModTime()) > in.life() {
			err = errors.Join(err, os.Remove(filepath.Join(s.dir, file.Name())))
		}
	}
	return err
}

// entries returns those that are valid in a state, the newest first.
func (s *Store) entries(in state) (entries []entry, _ error) {
	files, err := s.files()
	for _, file := range files {
		if id, found := strings.CutSuffix(file.Name(), string(in)); found {
			if e, err := s.read(id, in); err == nil {
				entries = append(entries, e)
			}
		}
	}
	return entries, err
}

// read returns [fs.ErrNotExist] for an entry that has expired too.
func (s *Store) read(id string, in state) (e entry, _ error) {
	path := s.path(id, in)
	info, err := os.Lstat(path)
	if err != nil {
		return e, err
	}
	if !info.Mode().IsRegular() || info.Size() > 2*maxBytes {
		return e, fmt.Errorf("%s is not a file that celgate wrote", path)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = jsonval.Unmarshal(data, &e)
	}
	switch age := s.now().Sub(e.Since); {
	case e.Version > version:
		return e, fmt.Errorf("%s is version %d, and this celgate reads version %d", path, e.Version, version)
	case err != nil:
		return e, fmt.Errorf("%s cannot be read: %w", path, err)
	case e.Version != version || e.Request.ID() != id:
		return e, fmt.Errorf("%s has been changed since the call was refused", path)
	case age < 0 || age >= in.life():
		return e, fs.ErrNotExist
	}
	return e, nil
}

func (s *Store) write(e entry, in state) error {
	e.Version, e.Since = version, s.now().UTC()
	data, err := jsonval.Marshal(e)
	if err != nil {
		return err
	}
	if len(data) > maxBytes && in == waiting {
		return fmt.Errorf("the call is larger than the limit of %d MiB", maxBytes>>20)
	}
	return atomicwriter.WriteFile(s.path(e.Request.ID(), in), data, 0o600)
}
