package upstream

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// MaxTools is the most tools, and the most pages of them, that the proxy reads for itself.
const MaxTools = 10_000

// An Asker makes requests that are the proxy's own.
type Asker struct {
	Server    Server
	Meta      wire.Object // for each request, if there is no session
	Header    http.Header
	Meanwhile Listener // takes the server's requests and notifications
}

// Ask returns a request's result.
func (a Asker) Ask(ctx context.Context, method string, params wire.Object) (wire.Object, error) {
	if len(a.Meta) > 0 {
		params = params.With("_meta", a.Meta)
	}
	answered := make(chan *wire.Message, 1)
	request := wire.NewRequest(wire.TextID("celgate-"+rand.Text()), method, params).WithHeader(a.Header)
	a.Server.Request(ctx, request, func(m *wire.Message) {
		if m.IsResponse() {
			answered <- m
		} else {
			a.Meanwhile(m)
		}
	})
	select {
	case response := <-answered:
		return response.Body, response.Err()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// ListTools returns the tools of every page.
func (a Asker) ListTools(ctx context.Context) (all []wire.Tool, _ error) {
	var params wire.Object
	for pages := 0; pages < MaxTools && len(all) <= MaxTools; pages++ {
		result, err := a.Ask(ctx, wire.ListTools, params)
		if err != nil {
			return nil, err
		}
		_, tools, err := wire.ToolsIn(result)
		if err != nil {
			return nil, err
		}
		cursor := result.Text("nextCursor")
		if all = append(all, tools...); cursor == "" && len(all) <= MaxTools {
			return all, nil
		}
		params = params.With("cursor", cursor)
	}
	return nil, fmt.Errorf("there are more than the limit of %d", MaxTools)
}
