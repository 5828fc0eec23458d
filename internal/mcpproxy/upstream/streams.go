package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

const (
	// longestPause is the most that a stream waits before it is opened again.
	longestPause = 30 * time.Second

	// maxFailedResumes is how often in a row a request's stream may fail to open before the request fails.
	maxFailedResumes = 3
)

// An answer is what an HTTP server says about one request.
type answer struct {
	remote       *remote
	request      *wire.Message
	hear         Listener
	whenAnswered func()

	session  string // that the response to initialize names
	streamed bool
	done     bool
}

// read returns why there is no response, unless the answer is done.
func (a *answer) read(ctx context.Context) error {
	response, err := a.remote.post(ctx, a.request)
	if err != nil {
		return err
	}
	a.session = response.Header.Get(wire.SessionHeader)
	if !isEventStream(response) {
		a.readWhole(response)
		return nil
	}
	a.streamed = true
	stream := incomingStream{remote: a.remote, hear: a.take}
	if err := stream.read(response.Body); err != nil {
		return err
	}
	for failures := 0; !a.done && stream.lastID != "" && failures < maxFailedResumes && pause(ctx, stream.reconnectPause()); {
		body, _ := stream.open(ctx, a.request)
		if body == nil {
			failures++
			continue
		}
		if err := stream.read(body); err != nil {
			return err
		}
		failures = 0
	}
	return errors.New("the server closed the connection without an answer")
}

func (a *answer) readWhole(response *http.Response) {
	data, err := io.ReadAll(io.LimitReader(response.Body, wire.MaxBytes+1))
	_ = response.Body.Close()
	m, fault := wire.Parse(data)
	refused := response.StatusCode >= http.StatusBadRequest
	switch {
	case err != nil:
		m = wire.NewError(a.request.ID, fmt.Errorf("the server's answer broke off: %w", err))
	case fault == nil && m.IsResponse() && m.ID == a.request.ID:
	case fault == nil && m.Failed: // it gave up before it had read the id
		m = m.WithID(a.request.ID)
	case fault != nil && response.StatusCode == http.StatusOK:
		fault.ID, fault.IsResponse = a.request.ID, true
		m = refuse(a.remote, fault, a.remote.config.Log)
	default:
		m = wire.NewError(a.request.ID, fmt.Errorf("%w, with no response to the request", statusError(response)))
	}
	if refused && m.Failed {
		m.Status = response.StatusCode
		m.Header = http.Header{"Www-Authenticate": response.Header["Www-Authenticate"], "Retry-After": response.Header["Retry-After"]}
	}
	a.take(m)
}

func (a *answer) take(m *wire.Message) {
	switch {
	case a.done, m.IsResponse() && m.ID != a.request.ID:
		return
	case m.IsResponse():
		a.done = true
		if a.request.Method == wire.Initialize && !m.Failed && !a.remote.config.Shared {
			a.remote.startSession(a.session, m.Body.Text("protocolVersion"))
		}
		a.whenAnswered()
	}
	a.hear(m)
}

// readUnprompted follows the stream of the server's own messages, if it offers one.
func (r *remote) readUnprompted() {
	stream := incomingStream{remote: r, hear: func(m *wire.Message) {
		if !m.IsResponse() {
			r.config.Unprompted(m)
		}
	}}
	for wait := stream.reconnectPause(); ; wait = min(2*wait, longestPause) {
		body, mayRetry := stream.open(r.open, nil)
		if body != nil {
			if stream.read(body) != nil {
				stream.lastID = "" // or the same message would come again
			}
			wait = stream.reconnectPause()
		}
		if !mayRetry || !pause(r.open, wait) {
			return
		}
	}
}

// An incomingStream is a server's stream of messages, over as many connections as it takes.
type incomingStream struct {
	remote *remote
	hear   Listener
	lastID string
	retry  time.Duration // as the server asks, or zero
}

func (s *incomingStream) reconnectPause() time.Duration {
	return min(cmp.Or(s.retry, time.Second), longestPause)
}

// open asks for the stream, from where it broke off. The request that it belongs to may be nil.
func (s *incomingStream) open(ctx context.Context, request *wire.Message) (body io.ReadCloser, mayRetry bool) {
	header := s.remote.headerFor(request)
	header.Set("Accept", "text/event-stream")
	if s.lastID != "" {
		header.Set(wire.ResumeHeader, s.lastID)
	}
	response, err := s.remote.do(ctx, http.MethodGet, header, nil)
	switch {
	case err != nil:
		return nil, true
	case isEventStream(response):
		return response.Body, true
	}
	_ = response.Body.Close()
	return nil, response.StatusCode >= http.StatusInternalServerError
}

// read reads one connection to its end. It fails if the stream may have lost a response.
func (s *incomingStream) read(body io.ReadCloser) error {
	defer func() { _ = body.Close() }()
	for events := wire.NewEventReader(body); ; {
		event, err := events.Read()
		if errors.Is(err, wire.ErrTooLarge) {
			return unreadable(&wire.Fault{Cause: err})
		} else if err != nil {
			return nil // the stream may be resumed
		}
		s.lastID, s.retry = cmp.Or(event.ID, s.lastID), cmp.Or(event.Retry, s.retry)
		if len(event.Data) == 0 {
			continue
		}
		m, fault := wire.Parse(event.Data)
		if fault != nil {
			if m = refuse(s.remote, fault, s.remote.config.Log); m == nil && fault.MayHideResponse() {
				return unreadable(fault)
			}
		}
		if m != nil {
			m.Streamed = true
			s.hear(m)
		}
	}
}

func isEventStream(response *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return response.StatusCode == http.StatusOK && kind == "text/event-stream"
}

// pause reports whether ctx outlasts a wait.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
