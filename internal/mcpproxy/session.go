package mcpproxy

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy/upstream"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/policy"
)

const (
	// maxRequests is how many of a session's requests may be unanswered at once.
	maxRequests = 1024

	// drainTimeout is how long the requests in progress get when the proxy ends.
	drainTimeout = 3 * time.Second
)

// A stream carries messages to a client.
type stream interface {
	send(*wire.Message)
	end() // nothing more will be sent about the request
}

// A session is one connection to the server, and what the proxy knows of it.
// A shared one serves all the HTTP clients that have no session of their own.
type session struct {
	*Proxy
	id         string // as policies see it
	shared     bool
	server     upstream.Server
	unprompted stream

	alive context.Context // ends, for a cause, when the session does
	stop  context.CancelCauseFunc

	canAsk    atomic.Bool // the client said so in initialize
	calls     atomic.Uint64
	tools     *catalogue
	tasks     *tasks
	questions *questions

	mu        sync.Mutex
	exchanges map[*exchange]struct{}
	byID      map[wire.ID]*exchange // empty if shared, since clients choose the same ids
	closed    bool
}

func (p *Proxy) openSession(id string, shared bool, unprompted stream) (*session, error) {
	s := &session{
		Proxy: p, id: id, shared: shared, unprompted: unprompted,
		tools: newCatalogue(), tasks: newTasks(), questions: newQuestions(),
		exchanges: map[*exchange]struct{}{}, byID: map[wire.ID]*exchange{},
	}
	s.alive, s.stop = context.WithCancelCause(context.Background())
	var err error
	s.server, err = p.Dial(upstream.Config{Unprompted: func(m *wire.Message) { s.relay(m, unprompted) }, Lost: s.stop, Shared: shared, Log: p.Log})
	return s, err
}

// request serves a client's request. If ctx ends first, the request is cancelled.
func (s *session) request(ctx context.Context, request *wire.Message, to stream) {
	x := &exchange{session: s, request: request, client: to}
	x.ctx, x.cancel = context.WithCancelCause(ctx)
	if err := s.admit(x); err != nil {
		x.fail(err)
		return
	}
	if ctx.Done() != nil {
		context.AfterFunc(x.ctx, func() { x.abandon(context.Cause(x.ctx)) })
	}
	defer x.failOnPanic()
	x.serve()
}

func (s *session) admit(x *exchange) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return context.Cause(s.alive)
	case len(s.exchanges) >= maxRequests:
		return wire.Errorf(wire.InternalError, "%d requests are waiting already", maxRequests)
	case s.byID[x.request.ID] != nil:
		return wire.Errorf(wire.InvalidRequest, "a request with the id %s is still unanswered", x.request.ID)
	case !s.shared:
		s.byID[x.request.ID] = x
	}
	s.exchanges[x] = struct{}{}
	return nil
}

func (s *session) forget(x *exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.exchanges, x)
	if s.byID[x.request.ID] == x {
		delete(s.byID, x.request.ID)
	}
}

// tell takes a client's notification or response.
func (s *session) tell(ctx context.Context, m *wire.Message) error {
	if m.IsResponse() && s.questions.takeAnswer(m) || m.Method == wire.Cancelled && s.takeCancellation(m) {
		return nil
	}
	return s.server.Tell(ctx, m)
}

// takeCancellation reports whether the notice is dealt with. The server hears of it only if it has the request.
func (s *session) takeCancellation(notice *wire.Message) bool {
	s.mu.Lock()
	x := s.byID[notice.Body.ID("requestId")]
	s.mu.Unlock()
	if x != nil {
		x.abandon(upstream.Cancellation{Notice: notice})
	}
	return x != nil || s.shared
}

// refuseMessage records a client's message that cannot be read, and returns the error to send back.
// For a response it returns nil, and the server gets the error instead.
func (s *session) refuseMessage(ctx context.Context, fault *wire.Fault) *wire.Message {
	s.recordFault(ctx, s.id, fault.Cause)
	if !fault.IsResponse || fault.ID == "" {
		return fault.Response()
	}
	_ = s.tell(ctx, fault.Response()) // a server that has gone needs no answer
	return nil
}

// recordFault puts a message that is refused for its form in the decision log.
func (p *Proxy) recordFault(ctx context.Context, sessionID string, cause error) {
	why := &gate.Refusal{Kind: gate.BadRequest, Cause: cause}
	if errors.Is(cause, wire.ErrTooLarge) {
		why.Kind = gate.TooLarge
	}
	p.Gate.RecordRefusal(ctx, policy.Event{SessionID: sessionID, Agent: proxyAgent, MCP: policy.MCP{Server: p.Name}}, why)
}

// relay passes on a server's request or notification.
func (s *session) relay(m *wire.Message, to stream) {
	switch m.Method {
	case wire.ToolsChanged:
		s.tools.clear()
	case wire.TaskChanged, wire.TaskStatusSent:
		m = m.WithBody(s.checkTask(s.alive, m.Body, func(*gate.Refusal) {}))
	}
	to.send(m)
}

func (s *session) unanswered() []*exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.exchanges))
}

// drain waits for the requests that will be answered without more from the client.
func (s *session) drain(ctx context.Context) {
	s.questions.withdraw()
	for _, x := range s.unanswered() {
		if x.request.Method != wire.Listen {
			select {
			case <-x.ctx.Done():
			case <-s.alive.Done():
			case <-ctx.Done():
			}
		}
	}
}

// close fails the requests that are left, for a reason, and leaves no process behind.
func (s *session) close(why error) {
	s.stop(why)
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	for _, x := range s.unanswered() {
		x.fail(context.Cause(s.alive))
	}
	s.server.Close()
	s.unprompted.end()
}
