package eval

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// Deciding and storing are atomic. A fire takes its scopes from the store when a hook first
// reads a count, and keeps them until its marks are stored. It gives them up for an external
// hook, and when the rest of its chain is slow. It then takes them again at the end, and checks
// what it has read. If a count has changed, the chain runs again while the fire has the scopes.

// maxReruns ends the reruns of a chain that is too slow ever to keep its scopes.
const maxReruns = 16

// A recall is one fire's use of memory. It stays zero unless a hook of the chain uses memory.
type recall struct {
	lease
	link *compiled.Link // the hook that is running

	// These start afresh with each run of the chain.
	readings  []memory.Reading
	answered  map[memory.Question]int // places in readings
	asked     map[reader]int          // numbers of readings
	firstRead int                     // the number of the transaction that gave the first
	changes   []change

	unstored []memory.Reading
	ran      map[*compiled.Link]*externalRun
}

// A reader has an allowance of readings to itself.
type reader struct {
	layer  int
	shadow bool
}

// runChainAtomically is runChain for a chain that uses memory. If there are marks to store, it ends with their scopes taken.
func (f *firing) runChainAtomically() {
	m := &f.memory
	m.firing, m.event = f, f.scope.Event()
	for f.runChain(); !f.readingsStand(); f.runChain() {
		m.readings, m.answered, m.asked, m.changes = nil, nil, nil, nil
		m.reruns++
		m.lend()
		f.scope.SetPayload(f.judged)
		f.progress = progress{
			ctx: f.ctx, chain: f.chain, original: f.original, judged: f.judged, spent: f.spent,
			result: Result{Decision: policy.Continue, Payload: f.original},
		}
	}
	f.refuseUnstorable()
	if len(m.changes) == 0 {
		m.release()
	}
}

// readingsStand reports whether the chain has seen memory as it is at one moment: now, if it has changes to make.
func (f *firing) readingsStand() bool {
	m := &f.memory
	if f.denied() {
		m.changes = nil
	}
	fromOneMoment := func() bool { return m.firstRead == m.transactions || len(m.readings) == 0 }
	if len(m.changes) == 0 && fromOneMoment() || m.take() != nil || fromOneMoment() {
		return true
	}
	changed := slices.ContainsFunc(m.readings, func(r memory.Reading) bool { return r.Error == "" && m.read(r.Question, r.Scope) != r })
	if changed && m.reruns == maxReruns {
		m.failure = errors.New("memory: other calls kept changing the marks that this one read")
		return true
	}
	return !changed
}

// attend lets the expressions of the next hook read its layer's marks.
func (f *firing) attend(link *compiled.Link) {
	f.memory.link = link
	f.scope.ReadMemory(&f.memory, link.Hook.Shadow)
}

// Count implements [celenv.Memory].
func (m *recall) Count(name, key string) (int64, error) {
	question := memory.Question{Name: name, Key: key, Layer: m.link.File.File.Layer}
	count, err := m.answer(question)
	if question.Shadow = m.link.Hook.Shadow; err != nil || !question.Shadow {
		return count, err
	}
	more, err := m.answer(question)
	return count + more, err
}

// answer asks the store only once, so that all hooks of a fire get the same answer.
func (m *recall) answer(q memory.Question) (int64, error) {
	at, known := m.answered[q]
	if !known {
		who, limit := reader{m.link.File.Layer, m.link.Hook.Shadow}, share(memory.MaxReadings, m.link)
		if m.asked[who] == limit {
			return 0, fmt.Errorf("memory: this layer has read its limit of %d different counts for one event", limit)
		}
		reading := m.read(q, m.link.File.MarkScopes[q.Name])
		m.lend()
		if len(m.readings) == 0 {
			m.answered, m.asked, m.firstRead = map[memory.Question]int{}, map[reader]int{}, m.transactions
		}
		at, m.readings = len(m.readings), append(m.readings, reading)
		m.answered[q] = at
		m.asked[who]++
	}
	if r := m.readings[at]; r.Error != "" {
		return 0, errors.New(r.Error)
	}
	return m.readings[at].Count, nil
}

func (m *recall) read(q memory.Question, kind string) memory.Reading {
	recorded := memory.Recorded(m.firing.ctx).Read
	if i := slices.IndexFunc(recorded, func(r memory.Reading) bool { return r.Question == q }); i >= 0 {
		return recorded[i]
	}
	reading := memory.Reading{Question: q, Scope: kind}
	scope, err := scopeName(memory.Scope{Kind: kind, Layer: q.Layer, Shadow: q.Shadow}, &m.event)
	if err == nil {
		err = m.take()
	}
	if err == nil {
		reading.Count, err = m.tx.Count(Mark{Scope: scope, Name: q.Name, Key: q.Key, Call: m.call.String()})
		err = m.fail(err)
	}
	if err != nil {
		reading.Count, reading.Error = 0, err.Error()
	}
	return reading
}

// share returns the part of a limit that a hook's layer gets.
func share(limit int, link *compiled.Link) int {
	if link.File.Untrusted {
		return limit / memory.UntrustedShare
	}
	return limit
}

// scopeName gives a scope the owner that the event names.
func scopeName(scope memory.Scope, event *policy.Event) (string, error) {
	var field string
	switch scope.Kind {
	case memory.Session:
		scope.Owner, field = event.SessionID, "session_id"
	case memory.Project:
		scope.Owner, field = cleanPath(event.Project), "project"
	default:
		scope.Owner, field = cleanPath(event.Home), "home"
		if event.Machine != nil {
			scope.Owner = cmp.Or(event.Machine.User, scope.Owner)
		}
	}
	if scope.Owner == "" {
		return "", fmt.Errorf("memory: the event has no %s, which a mark with the scope %s needs", field, scope.Kind)
	}
	return scope.String(), nil
}

func cleanPath(path string) string {
	if path == "" {
		return ""
	}
	return filepath.Clean(path)
}

// endMemory gives up the scopes, however the fire has ended.
func (f *firing) endMemory() {
	if m := &f.memory; m.firing != nil {
		m.release()
		memory.Observe(f.ctx, m.used())
	}
}

// used returns what came to the decision from the store.
func (m *recall) used() memory.Use { return memory.Use{Read: m.readings, Unstored: m.unstored} }
