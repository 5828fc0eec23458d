package gate

import (
	"crypto/sha256"
	"errors"
	"sync"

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
	reason, found := g.withheld.TakeWithheld(call.Thread())
	if !found {
		return reply, false
	}
	return call.EndTurn(reason), true
}

// maxWithheld bounds the notes of conversations whose checkpoint has not come.
const maxWithheld = 10_000

// withheldInMemory serves a process that gets both events itself.
type withheldInMemory struct {
	mu      sync.Mutex
	reasons map[[sha256.Size]byte]string
}

func (w *withheldInMemory) NoteWithheld(thread, reason string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.reasons) == maxWithheld {
		return errors.New("too many conversations are waiting for their checkpoint")
	}
	if w.reasons == nil {
		w.reasons = map[[sha256.Size]byte]string{}
	}
	w.reasons[sha256.Sum256([]byte(thread))] = reason
	return nil
}

func (w *withheldInMemory) TakeWithheld(thread string) (reason string, found bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	key := sha256.Sum256([]byte(thread))
	reason, found = w.reasons[key]
	delete(w.reasons, key)
	return reason, found
}
