package pins

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/celgate/celgate/internal/mcpproxy/upstream"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// Survey connects to a server as a client of some version of celgate, and returns what there is to pin.
func Survey(ctx context.Context, dial upstream.Dialer, clientVersion string, log *slog.Logger) (*Server, error) {
	requests := make(chan *wire.Message, 16)
	meanwhile := func(m *wire.Message) {
		if m.IsRequest() {
			select {
			case requests <- m:
			default: // a server that floods a client which only lists gets no answer
			}
		}
	}
	server, err := dial(upstream.Config{Unprompted: meanwhile, Lost: func(error) {}, Log: log})
	if err != nil {
		return nil, err
	}
	defer server.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go answerRequests(ctx, server, requests)

	asker := upstream.Asker{Server: server, Meanwhile: meanwhile}
	greeting, err := greet(ctx, &asker, wire.Object{}.With("name", "celgate").With("version", clientVersion))
	if err != nil {
		return nil, err
	}
	found := &Server{Instructions: greeting.Text("instructions"), Tools: map[string]wire.Tool{}}
	tools, err := asker.ListTools(ctx)
	if err != nil && greeting.Object("capabilities").Has("tools") {
		return nil, fmt.Errorf("the server's tools cannot be listed: %w", err)
	}
	for _, tool := range tools {
		if found.Tools[tool.Name()] != nil {
			return nil, fmt.Errorf("the server lists the tool %q twice", tool.Name())
		}
		found.Tools[tool.Name()] = tool
	}
	return found, nil
}

// greet starts a session, or else readies the asker to do without. It claims every
// capability, because some servers list a tool only to the clients that can use it.
func greet(ctx context.Context, asker *upstream.Asker, client wire.Object) (wire.Object, error) {
	none := wire.Object{}
	capabilities := none.With("elicitation", none.With("form", none).With("url", none)).With("roots", none).With("sampling", none)
	greeting, err := asker.Ask(ctx, wire.Initialize, none.With("protocolVersion", wire.SessionRevision).With("capabilities", capabilities).With("clientInfo", client))
	if err == nil {
		return greeting, asker.Server.Tell(ctx, wire.NewRequest("", wire.Initialized, nil))
	}
	asker.Meta = none.With(wire.MetaRevision, wire.StatelessRevision).With(wire.MetaClient, client).With(wire.MetaCapabilities, capabilities)
	if greeting, discoverErr := asker.Ask(ctx, wire.Discover, nil); discoverErr == nil {
		return greeting, nil
	}
	return nil, fmt.Errorf("no session with the server: %w", err)
}

// answerRequests gives a server's own requests the least answer, so that it does not wait for one.
func answerRequests(ctx context.Context, server upstream.Server, requests <-chan *wire.Message) {
	for {
		select {
		case <-ctx.Done():
			return
		case request := <-requests:
			response := wire.NewError(request.ID, errors.New("this client only lists tools"))
			switch request.Method {
			case "ping":
				response = wire.NewResult(request.ID, nil)
			case "roots/list":
				response = wire.NewResult(request.ID, wire.Object{}.With("roots", []any{}))
			}
			_ = server.Tell(ctx, response) // the listing fails too, if the server has gone
		}
	}
}
