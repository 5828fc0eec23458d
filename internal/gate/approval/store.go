package approval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/celgate/celgate/eval"
)

// A Store is a directory of requests and grants. Processes may share it.
type Store struct {
	dir string
	now func() time.Time
}

// NewStore returns the store in a directory, which it does not touch yet. With "" every use fails.
func NewStore(dir string) *Store { return &Store{dir: dir, now: time.Now} }

// Offer has a request wait for a person.
func (s *Store) Offer(ctx context.Context, r Request) error {
	return s.locked(ctx, func() error { return s.write(entry{Request: r}, waiting) })
}

// A Listing is the JSON of `celgate approve --json`.
type Listing struct {
	Version int       `json:"version"`
	Waiting []Pending `json:"waiting"` // the newest first
}

// A Pending is a request that waits.
type Pending struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"` // when the call was last refused
	Request
}

// List returns what waits. It changes nothing.
func (s *Store) List() (Listing, error) {
	entries, err := s.entries(waiting)
	listing := Listing{Version: 1, Waiting: []Pending{}}
	for _, e := range entries {
		listing.Waiting = append(listing.Waiting, Pending{e.Request.ID(), e.Since, e.Request})
	}
	return listing, err
}

// Find returns the request that waits under an id.
func (s *Store) Find(id string) (Pending, error) {
	if !isID(id) {
		return Pending{}, fmt.Errorf("%q is not the id of a call: 'celgate approve' lists those that wait", id)
	}
	e, err := s.read(id, waiting)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("no call waits under the id %s: it has been approved already, or has expired", id)
	}
	return Pending{id, e.Since, e.Request}, err
}

// Grant approves the very request that a person has seen, whatever has become of its file since.
func (s *Store) Grant(ctx context.Context, seen Request, by string) error {
	return s.locked(ctx, func() error {
		if _, err := s.Find(seen.ID()); err != nil {
			return err
		}
		if err := s.write(entry{Request: seen, By: by, Granted: s.now().UTC()}, granted); err != nil {
			return err
		}
		return os.Remove(s.path(seen.ID(), waiting))
	})
}

// A Claim is an event that hooks ask about.
type Claim struct {
	Request
	CallID string // the caller's id for the call, if the event has one

	// Second means that the caller raises such an event only after another for the same call.
	Second bool

	// Outlines are what the call's first and second events have in common: as it came, and then as it was rewritten.
	Outlines []Call
}

// Use spends a grant on a claim. If there is none, it returns the request to offer instead.
func (s *Store) Use(ctx context.Context, c Claim) (given *eval.Approval, offer Request, err error) {
	if _, err := os.Stat(s.dir); errors.Is(err, fs.ErrNotExist) {
		return nil, c.Request, nil
	}
	err = s.locked(ctx, func() (err error) {
		given, offer, err = s.spend(c)
		return err
	})
	if err != nil {
		return nil, Request{}, err
	}
	return given, offer, nil
}

// spend is [Store.Use] for the holder of the lock.
func (s *Store) spend(c Claim) (*eval.Approval, Request, error) {
	first, found, err := s.takeFirstEvent(c)
	if err != nil {
		return nil, Request{}, err
	}
	if !found {
		given, err := s.takeGrant(c)
		return given, c.Request, err
	}
	newAsks := first.Request.uncovered(c.Asks)
	if len(newAsks) == 0 {
		return first.approval(c), c.Request, nil
	}
	// The retry starts with the first event again, so one grant has to cover both.
	bothEvents := Request{first.Request.Call, slices.Concat(first.Request.Asks, newAsks)}
	given, err := s.takeGrant(c)
	return given, bothEvents, err
}

// takeGrant removes the grant that covers a claim, and leaves a note for the call's second event.
func (s *Store) takeGrant(c Claim) (*eval.Approval, error) {
	grants, err := s.entries(granted)
	call := digest(c.Call)
	i := slices.IndexFunc(grants, func(e entry) bool { return digest(e.Request.Call) == call && len(e.Request.uncovered(c.Asks)) == 0 })
	if i < 0 {
		return nil, err
	}
	e := grants[i]
	if !c.Second {
		e.CallID = c.CallID
		for _, outline := range c.Outlines {
			e.Outlines = append(e.Outlines, digest(outline))
		}
		if err := s.write(e, used); err != nil {
			return nil, err
		}
	}
	return e.approval(c), os.Remove(s.path(e.Request.ID(), granted))
}

// takeFirstEvent removes the note that a claim's first event has left. A note serves once, and only a
// second event, so that a new call, which starts with a first one, cannot run on it.
func (s *Store) takeFirstEvent(c Claim) (_ entry, found bool, _ error) {
	if !c.Second || len(c.Outlines) == 0 {
		return entry{}, false, nil
	}
	notes, err := s.entries(used)
	outline := digest(c.Outlines[0])
	for _, e := range notes {
		isNew := func(script Script) bool { return !slices.Contains(e.Request.Call.Scripts, script) }
		sameID := c.CallID == "" || e.CallID == "" || c.CallID == e.CallID
		if sameID && slices.Contains(e.Outlines, outline) && !slices.ContainsFunc(c.Call.Scripts, isNew) {
			return e, true, os.Remove(s.path(e.Request.ID(), used))
		}
	}
	return entry{}, false, err
}

func (e entry) approval(c Claim) *eval.Approval { return c.approval(e.Request.ID(), e.By, e.Granted) }

func (c Claim) approval(id, by string, at time.Time) *eval.Approval {
	given := &eval.Approval{ID: id, By: by, Time: at}
	for _, ask := range c.Asks {
		given.Hooks = append(given.Hooks, ask.Hook)
	}
	return given
}
