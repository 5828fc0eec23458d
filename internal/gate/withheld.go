package gate

import (
	"crypto/sha256"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/host"
)

// withheldOutputs remembers, from a tool call's event until the host's checkpoint,
// that a conversation holds an output which must not reach the model.
type withheldOutputs interface {
	NoteWithheld(thread, reason string) error
	TakeWithheld(thread string) (reason string, found bool)
}

// withhold does what a reply asks for beyond itself. If it cannot, the reply says so.
func (g *Gate) withhold(call *host.Call, reply host.Reply) host.Reply {
	if reply.Withhold == "" {
		return reply
	}
	if err := g.withheld.NoteWithheld(call.Thread(), reply.Withhold); err != nil {
		return call.AdmitLeak(reply, err)
	}
	return reply
}

// endTurn answers a checkpoint that follows an output to withhold.
func (g *Gate) endTurn(call *host.Call) (reply host.Reply, ends bool) {
	if !call.AtCheckpoint() {
		return reply, false
	}
	reply, ends = call.AnswerCheckpoint(g.withheld.TakeWithheld)
	return g.withhold(call, reply), ends
}

const (
	// maxWithheld bounds the notes of conversations whose checkpoint has not come.
	maxWithheld = 10_000

	// withheldLifetime is how long a note is sure to be kept. An older one is dropped
	// only for want of room, since a checkpoint that finds none lets the output through.
	withheldLifetime = time.Hour
)

// withheldInMemory serves a process that gets both events itself.
type withheldInMemory struct {
	mu    sync.Mutex
	notes map[threadKey]withheldNote
}

type threadKey = [sha256.Size]byte

type withheldNote struct {
	reason string
	time   time.Time
}

func (w *withheldInMemory) NoteWithheld(thread, reason string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	key, now := sha256.Sum256([]byte(thread)), time.Now()
	delete(w.notes, key)
	if len(w.notes) == maxWithheld {
		maps.DeleteFunc(w.notes, func(_ threadKey, n withheldNote) bool { return now.Sub(n.time) > withheldLifetime })
	}
	if len(w.notes) == maxWithheld {
		return errors.New("too many conversations are waiting for their checkpoint")
	}
	if w.notes == nil {
		w.notes = map[threadKey]withheldNote{}
	}
	w.notes[key] = withheldNote{reason, now}
	return nil
}

func (w *withheldInMemory) TakeWithheld(thread string) (reason string, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := sha256.Sum256([]byte(thread))
	note, found := w.notes[key]
	delete(w.notes, key)
	return note.reason, found
}
