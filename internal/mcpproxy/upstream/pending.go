package upstream

import (
	"context"
	"crypto/rand"
	"maps"
	"strconv"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// maxCancelled is how many cancelled requests are remembered, in case the server answers them after all.
const maxCancelled = 10_000

// pendingRequests sorts one stream of a server's messages by the request that each is about.
//
// A request keeps its id, unless the response to another request could be taken for its own.
// It then gets an alias, which is also its progress token.
type pendingRequests struct {
	shared      bool
	aliasPrefix string

	mu        sync.Mutex
	byID      map[wire.ID]*pendingRequest // by the id that the server knows
	byToken   map[wire.ID]*pendingRequest
	cancelled *simplelru.LRU[wire.ID, struct{}]
	count     uint64
	closed    error
}

type pendingRequest struct {
	id, token         wire.ID // the client's
	sentID, sentToken wire.ID
	number            uint64 // newer requests have higher ones
	subscribes        bool
	hear              Listener
	stopWatching      func() bool
}

func newPendingRequests(shared bool) *pendingRequests {
	cancelled, _ := simplelru.NewLRU[wire.ID, struct{}](maxCancelled, nil) // the size is positive
	return &pendingRequests{
		shared: shared, aliasPrefix: "celgate-" + rand.Text()[:8] + "-", cancelled: cancelled,
		byID: map[wire.ID]*pendingRequest{}, byToken: map[wire.ID]*pendingRequest{},
	}
}

// add returns the request as it must be sent. If ctx ends before the response comes, it calls cancel.
func (all *pendingRequests) add(ctx context.Context, m *wire.Message, hear Listener, cancel func(wire.ID)) (*wire.Message, error) {
	r := &pendingRequest{id: m.ID, token: m.Meta().ID(wire.MetaProgress), subscribes: m.Method == wire.Listen, hear: hear}
	r.sentID, r.sentToken = r.id, r.token

	all.mu.Lock()
	defer all.mu.Unlock()
	if all.closed != nil {
		return nil, all.closed
	}
	all.count++
	r.number = all.count
	if all.shared || all.byID[r.id] != nil || all.cancelled.Contains(r.id) {
		r.sentID = wire.TextID(all.aliasPrefix + strconv.FormatUint(r.number, 10))
		m = m.WithID(r.sentID)
		if r.token != "" {
			m, r.sentToken = m.WithMeta(wire.MetaProgress, r.sentID), r.sentID
		}
	}
	all.byID[r.sentID] = r
	if r.sentToken != "" {
		all.byToken[r.sentToken] = r
	}
	r.stopWatching = context.AfterFunc(ctx, func() {
		if all.abandon(r) {
			cancel(r.sentID)
		}
	})
	return m, nil
}

func (all *pendingRequests) abandon(r *pendingRequest) (wasPending bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID[r.sentID] != r {
		return false
	}
	all.remove(r)
	all.cancelled.Add(r.sentID, struct{}{})
	return true
}

func (all *pendingRequests) remove(r *pendingRequest) {
	delete(all.byID, r.sentID)
	delete(all.byToken, r.sentToken)
	r.stopWatching()
}

// listenerOf finds who should hear a message, if any request's sender should, and gives it that sender's names.
func (all *pendingRequests) listenerOf(m *wire.Message) (Listener, *wire.Message) {
	all.mu.Lock()
	r := all.requestOf(m)
	if r != nil && m.IsResponse() {
		all.remove(r)
	}
	all.mu.Unlock()
	switch {
	case r == nil:
		return nil, m
	case r.sentID != r.id:
		m = r.withoutAlias(m)
	}
	return r.hear, m
}

func (all *pendingRequests) requestOf(m *wire.Message) *pendingRequest {
	switch {
	case m.IsResponse():
		return all.byID[m.ID]
	case m.Method == wire.Progress:
		return all.byToken[m.Body.ID(wire.MetaProgress)]
	case m.Meta().Has(wire.MetaSubscription):
		return all.byID[m.Meta().ID(wire.MetaSubscription)]
	case m.IsRequest(), m.Method == wire.Log:
		return all.likelyCause()
	}
	return nil
}

// likelyCause returns the newest request, for a message that names none.
// Where clients share the server, that request must be the only one.
func (all *pendingRequests) likelyCause() (newest *pendingRequest) {
	for _, r := range all.byID {
		switch {
		case r.subscribes:
		case newest != nil && all.shared:
			return nil
		case newest == nil || r.number > newest.number:
			newest = r
		}
	}
	return newest
}

func (r *pendingRequest) withoutAlias(m *wire.Message) *wire.Message {
	if m.Meta().ID(wire.MetaSubscription) == r.sentID {
		m = m.WithMeta(wire.MetaSubscription, r.id)
	}
	switch {
	case m.IsResponse():
		return m.WithID(r.id)
	case m.Method == wire.Progress:
		return m.WithBody(m.Body.With(wire.MetaProgress, r.token))
	}
	return m
}

// refuseNew makes every later add fail.
func (all *pendingRequests) refuseNew(why error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.closed = why
}

// failAll answers every request with an error.
func (all *pendingRequests) failAll(why error) {
	all.mu.Lock()
	requests := maps.Clone(all.byID)
	all.mu.Unlock()
	for _, r := range requests {
		if all.abandon(r) {
			r.hear(wire.NewError(r.id, why))
		}
	}
}
