// Package report sums up decision logs: who was stopped by what, which hooks are noisy, which
// exceptions are used, which machines run which bundle, and what one session did.
//
// Records are streamed, and every table and text is bounded, so memory does not grow with the input.
package report

import (
	"context"
	"time"

	"github.com/celgate/celgate/internal/audit/trail"
)

// A Report is what some logs hold. Its JSON form is a public format. A name that is not known is empty.
type Report struct {
	Session string `json:"session,omitzero"` // if set, all else is of this session alone

	Records  int       `json:"records"`
	From     time.Time `json:"from,omitzero"`
	To       time.Time `json:"to,omitzero"`
	Outcomes outcomes  `json:"outcomes"`

	Days       []*day       `json:"days"`       // oldest first
	Users      []*user      `json:"users"`      // the most stopped first
	Stops      []*stop      `json:"stops"`      // the most frequent first
	Hooks      []*hook      `json:"hooks"`      // the noisiest first
	Exceptions []*exception `json:"exceptions"` // the most used first
	Serials    []*serial    `json:"serials"`    // by bundle, the newest first
	Machines   []*machine   `json:"machines"`   // those that need a look first
	Timeline   []step       `json:"timeline,omitzero"`

	Skipped trail.Skipped `json:"skipped"`
	Late    int           `json:"late"` // records of results that nobody was told, which are in no other count

	// These count the records that tell less than a whole one.
	Older    int `json:"older"`
	Omitted  int `json:"omitted"`
	Selected int `json:"selected"` // from a log that kept only some decisions

	// Full names the tables that reached their limit. They lack the rows that came later.
	Full []string `json:"full"`
}

// Run reads the logs. Unless session is empty, it reports on that session alone, step by step.
func Run(ctx context.Context, source trail.Source, session string) (*Report, error) {
	t := &tally{report: Report{Session: session}}
	skipped, err := trail.Read(ctx, source, func(d *trail.Decision) (*trail.Decision, error) { return d, nil }, func(d *trail.Decision) error {
		if session == "" || d.Event.SessionID == session {
			t.add(d)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	t.report.Skipped = skipped
	return t.finish(), nil
}

type outcomes struct {
	Denied     int `json:"denied"`
	Held       int `json:"held"`
	Asked      int `json:"asked"`
	Approved   int `json:"approved"`
	Unenforced int `json:"unenforced"`
	Undecided  int `json:"undecided"`
	Allowed    int `json:"allowed"`
	Passed     int `json:"passed"`
}

func (o *outcomes) of(outcome trail.Outcome) *int {
	switch outcome {
	case trail.Denied:
		return &o.Denied
	case trail.Held:
		return &o.Held
	case trail.Asked:
		return &o.Asked
	case trail.Approved:
		return &o.Approved
	case trail.Unenforced:
		return &o.Unenforced
	case trail.Undecided:
		return &o.Undecided
	case trail.Allowed:
		return &o.Allowed
	}
	return &o.Passed
}

// stopped counts calls that did not go ahead by themselves. An ask is one whether the host put it or refused the call.
type stopped struct {
	Denied int `json:"denied"`
	Asked  int `json:"asked"`
}

func (s stopped) total() int { return s.Denied + s.Asked }

type day struct {
	Day     string `json:"day"` // in UTC
	Records int    `json:"records"`
	stopped
}

type user struct {
	User    string `json:"user"`
	Records int    `json:"records"`
	stopped
}

// A stop is how often one thing stopped one user, and the last time that it did.
type stop struct {
	stopKey
	stopped
	Last    time.Time `json:"last"`
	Session string    `json:"session"`
	Call    string    `json:"call"`
}

type stopKey struct {
	User    string `json:"user"`
	Hook    string `json:"hook"`
	Refused string `json:"refused,omitzero"` // the kind of refusal, if no hook decided
}

// A hook stands for all of one name: its file differs between machines and serials.
type hook struct {
	Hook string `json:"hook"`
	stopped
	Approved   int `json:"approved"` // with `celgate approve`
	Accepted   int `json:"accepted"` // the host asked, and the call then ran
	Waived     int `json:"waived"`
	Shadow     int `json:"shadow"` // calls that it would have stopped
	Unenforced int `json:"unenforced"`
	Failed     int `json:"failed"`
	Users      int `json:"users"` // that it stopped
}

type exception struct {
	exceptionKey
	Uses  int       `json:"uses"`
	Users int       `json:"users"`
	Last  time.Time `json:"last"`
}

type exceptionKey struct {
	Hook   string `json:"hook"`
	Owner  string `json:"owner"`
	Reason string `json:"reason"`
}

// A version is the policy that a machine has. Without a bundle, only Layer and Digest are set.
type version struct {
	Layer  string `json:"layer"`
	Bundle string `json:"bundle,omitzero"`
	Serial int64  `json:"serial,omitzero"`
	Digest string `json:"digest"`
}

type serial struct {
	version
	Machines int  `json:"machines"`
	Behind   bool `json:"behind,omitzero"`
}

// A machine is as its latest record shows it.
type machine struct {
	Machine string `json:"machine"`
	User    string `json:"user"`
	version
	Last   time.Time `json:"last"`
	Behind bool      `json:"behind,omitzero"` // another machine has a higher serial of its bundle
	Broken bool      `json:"broken,omitzero"` // its policy did not load; the version is the last that did

	versionAt time.Time
}

// A step is one record of a session.
type step struct {
	Time    time.Time     `json:"time"`
	Event   string        `json:"event"`
	Call    string        `json:"call"`
	Outcome trail.Outcome `json:"outcome"`
	Hooks   []string      `json:"hooks,omitzero"`
	Refused string        `json:"refused,omitzero"`
	Reason  string        `json:"reason,omitzero"`

	ApprovedBy string   `json:"approved_by,omitzero"`
	Waived     []string `json:"waived,omitzero"`
	Shadow     []string `json:"shadow,omitzero"`
	Failed     []string `json:"failed,omitzero"`
	Rewrote    bool     `json:"rewrote,omitzero"`
}
