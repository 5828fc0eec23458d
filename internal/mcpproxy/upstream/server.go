// Package upstream is the proxy's side towards an MCP server: a process, or a URL.
// It judges nothing, but it lets through only the responses that a request waits for.
package upstream

import (
	"context"
	"errors"
	"log/slog"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// A Server is one connection to an MCP server. Goroutines may share it.
type Server interface {
	// Request sends a request, and gives hear all that the server says about it. The last of that is
	// exactly one response, unless ctx ends first: the server is then told that the request is cancelled.
	Request(ctx context.Context, request *wire.Message, hear Listener)

	// Tell sends a notification or a response.
	Tell(ctx context.Context, m *wire.Message) error

	// Close ends the connection, and waits until nothing of it is left.
	Close()
}

// A Listener takes a server's messages.
type Listener func(*wire.Message)

// A Config is what every kind of connection needs.
type Config struct {
	// Unprompted takes the messages that are about no request.
	Unprompted Listener

	// Lost is called once if the server ends the connection. By then each request has had its response.
	Lost func(error)

	// Shared means that the requests come from clients who must not hear of each other.
	Shared bool

	Log *slog.Logger
}

// A Dialer opens a connection.
type Dialer func(Config) (Server, error)

// A Cancellation is a cause for a request's context to end. The server gets the client's own notice of it.
type Cancellation struct{ Notice *wire.Message }

func (Cancellation) Error() string { return "the client cancelled the request" }

// cancellationOf returns the notification that cancels a request, which the server knows by id.
func cancellationOf(ctx context.Context, id wire.ID) *wire.Message {
	c, ok := errors.AsType[Cancellation](context.Cause(ctx))
	if !ok {
		c.Notice = wire.NewRequest("", wire.Cancelled, nil)
	}
	if c.Notice.Body.ID("requestId") == id {
		return c.Notice
	}
	return c.Notice.WithBody(c.Notice.Body.With("requestId", id))
}

// refuse deals with a server's message that cannot be read. It returns the response that stands in for it, or nil.
func refuse(s Server, fault *wire.Fault, log *slog.Logger) *wire.Message {
	log.Warn("the server sent something that is not passed on", "error", fault.Cause)
	switch {
	case fault.IsResponse && fault.ID != "":
		return wire.NewError(fault.ID, unreadable(fault))
	case fault.ID != "":
		go func() { _ = s.Tell(context.Background(), fault.Response()) }() // the server may not be reading just now
	}
	return nil
}

// unreadable leaves out the details, which may quote an output that no hook has seen.
func unreadable(fault *wire.Fault) error {
	if errors.Is(fault.Cause, wire.ErrTooLarge) {
		return wire.Errorf(wire.InternalError, "the server's answer is %w", wire.ErrTooLarge)
	}
	return errors.New("the server's answer is malformed or ambiguous; the proxy's standard error says how")
}
