package bundle

import (
	"errors"
	"fmt"
	"time"

	"github.com/celgate/celgate/internal/bundle/installed"
)

const statusFile = "status.json"

// A LastSync says how syncing into a directory has gone. Its JSON is stored, and doctor prints it.
type LastSync struct {
	Source    string    `json:"source"` // without credentials or a query
	Attempted time.Time `json:"attempted"`
	Succeeded time.Time `json:"succeeded,omitzero"`
	Error     string    `json:"error,omitzero"` // of the last attempt
}

// A status is what one sync leaves for the next. No hook reads it.
type status struct {
	Version int `json:"version"`
	LastSync

	// Newest is the last bundle that was put in force. It stops a rollback even if that bundle is lost.
	Newest release `json:"newest,omitzero"`

	// ETag is the server's for Newest, at the source with this hash.
	ETag       string `json:"etag,omitzero"`
	ETagSource string `json:"etag_source,omitzero"`
}

// A release is one exact bundle.
type release struct {
	installed.ID
	SHA256 string `json:"sha256"`
}

// status fails only for a newer format. A status that is lost or broken is as none, so that sync can write a new one.
func (p place) status() (status, error) {
	var s status
	name := p.path(installed.SyncDir, statusFile)
	data, _ := readFile(name, installed.MaxBytes)
	if err := installed.Decode(data, &s); errors.Is(err, installed.ErrNewer) {
		return status{}, fmt.Errorf("%s cannot be read: %w", name, err)
	} else if err != nil {
		return status{}, nil
	}
	return s, nil
}

func (p place) writeStatus(s status) error {
	s.Version = installed.Version
	data, err := marshalRecord(s)
	if err != nil {
		return err
	}
	return p.write(p.path(installed.SyncDir, statusFile), data)
}

// Health is what doctor needs to know of a policy directory.
type Health struct {
	LastSync *LastSync // nil if there is no record of one
	Damage   error     // why the bundle is not as it was synced
}

// Examine compares every file of the bundle in dir, if it has or had one.
func Examine(dir string) (h Health) {
	p := place(dir)
	s, err := p.status()
	if err != nil {
		s.Error = err.Error()
	}
	if s.LastSync != (LastSync{}) {
		h.LastSync = &s.LastSync
	}
	if state, err := p.state(); err == nil {
		_, h.Damage = p.intact(state)
	} else if s.Newest != (release{}) && !errors.Is(err, installed.ErrNewer) {
		h.Damage = err
	}
	return h
}
