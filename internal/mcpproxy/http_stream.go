package mcpproxy

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

const (
	// primingDelay is how long a request may be silent before its client is told where to resume.
	primingDelay = time.Second
	// reconnectAfter is how long a client should wait before it resumes.
	reconnectAfter = time.Second
	// heartbeat is how often a silent stream is written to, so that nothing on the way closes it.
	heartbeat = 15 * time.Second

	writeTimeout = time.Minute

	// The bytes that a stream holds for a client that reads slowly, and for one that is away
	// or has had them already. Past either, the oldest messages go, but never the newest.
	maxBacklog = 2 * wire.MaxBytes
	maxReplay  = 1 << 20
	// messageOverhead is roughly what a message takes beyond its text.
	messageOverhead = 512
)

// standaloneName is that of the stream for messages that are about no request. A client need not ever read it.
const standaloneName = "0"

// An eventStream holds messages until an HTTP client has read them, so that one slow client holds up no other.
type eventStream struct {
	name string // the start of its events' ids; "" if it cannot be resumed

	mu        sync.Mutex
	held      []*wire.Message
	heldBytes int
	dropped   int // the position of held[0] in the stream
	delivered int
	ended     bool
	reader    *http.Request // the latest to connect, while it lasts
	wasLeft   bool          // a reader has gone, and may not come back
	changed   chan struct{} // closed at each change
}

func newEventStream(name string) *eventStream {
	return &eventStream{name: name, changed: make(chan struct{})}
}

func (s *eventStream) send(m *wire.Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	s.held, s.heldBytes = append(s.held, m), s.heldBytes+len(m.Bytes())+messageOverhead
	for len(s.held) > 1 && (s.heldBytes > maxBacklog || s.heldBytes > maxReplay && s.isSpare(s.dropped)) {
		s.heldBytes -= len(s.held[0].Bytes()) + messageOverhead
		s.held[0], s.held, s.dropped = nil, s.held[1:], s.dropped+1
	}
	s.wake()
}

// isSpare reports whether nobody is waiting for the message at a position.
func (s *eventStream) isSpare(position int) bool {
	return position < s.delivered || s.reader == nil && (s.wasLeft || s.name == standaloneName)
}

func (s *eventStream) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	s.wake()
}

func (s *eventStream) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *eventStream) undelivered() (position int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.delivered
}

// awaitFirst returns the stream's first message, or nil if none comes in time.
func (s *eventStream) awaitFirst(ctx context.Context, patience time.Duration) *wire.Message {
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		held, ended, changed := s.held, s.ended, s.changed
		if len(held) > 0 {
			defer s.mu.Unlock()
			return held[0]
		}
		s.mu.Unlock()
		if ended {
			return nil
		}
		select {
		case <-changed:
		case <-timeout:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// serve writes the stream from a position on, until another reader takes over. It reports whether the stream is complete.
func (s *eventStream) serve(w http.ResponseWriter, r *http.Request, from int) (complete bool) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no")
	s.attach(r, from)
	defer s.detach(r)
	control := http.NewResponseController(w)
	for first := true; ; first = false {
		text, ended, changed := s.take(r, first)
		if changed == nil {
			return false
		}
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // net/http's own writer supports it
		if _, err := w.Write(text); err != nil || control.Flush() != nil {
			return false
		}
		if ended {
			return r.Context().Err() == nil
		}
		select {
		case <-changed:
		case <-time.After(heartbeat):
		case <-r.Context().Done():
			return false
		}
	}
}

func (s *eventStream) attach(r *http.Request, from int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reader, s.delivered = r, min(from, s.dropped+len(s.held))
	s.wake()
}

func (s *eventStream) detach(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader == r {
		s.reader, s.wasLeft = nil, true
	}
}

// take returns the text of what a reader has not had yet. The channel is nil if another reader has taken over.
func (s *eventStream) take(r *http.Request, first bool) (text []byte, ended bool, changed <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reader != r {
		return nil, false, nil
	}
	s.delivered = max(s.delivered, s.dropped)
	for _, m := range s.held[s.delivered-s.dropped:] {
		s.delivered++
		text = s.event(m.Bytes()).Append(text)
	}
	// Clients of earlier revisions take an event without data for a broken message.
	canBePrimed := s.name != "" && r.Header.Get(wire.RevisionHeader) >= wire.SessionRevision
	switch {
	case text != nil:
	case first && canBePrimed:
		text = s.event(nil).Append(nil)
	default:
		text = []byte(":\n\n")
	}
	return text, s.ended, s.changed
}

// event has the id from which the stream goes on after all that is delivered.
func (s *eventStream) event(data []byte) wire.Event {
	if s.name == "" {
		return wire.Event{Data: data}
	}
	return wire.Event{ID: s.name + "-" + strconv.Itoa(s.delivered), Retry: reconnectAfter, Data: data}
}
