package mcpproxy

import (
	"context"
	"fmt"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/upstream"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// listTimeout bounds a listing that the proxy makes for itself.
const listTimeout = 25 * time.Second

// A catalogue has the definitions of a server's tools, as they were last listed.
type catalogue struct{ byName *recent[wire.Tool] }

func newCatalogue() *catalogue { return &catalogue{newRecent[wire.Tool](upstream.MaxTools)} }

func (c *catalogue) add(tools []wire.Tool) {
	for _, tool := range tools {
		c.byName.Add(tool.Name(), tool)
	}
}

func (c *catalogue) clear() { c.byName.Purge() }

// find returns a tool's definition, or nil.
func (c *catalogue) find(name string) wire.Tool {
	tool, _ := c.byName.Peek(name)
	return tool
}

// inputSchema returns nil for a tool that is not known. It refuses a name that a lenient server would take for another.
func (c *catalogue) inputSchema(name string) (map[string]any, error) {
	tool := c.find(name)
	if tool == nil {
		return nil, wire.CheckSpelling(name, c.byName.Keys())
	}
	schema, _ := tool["inputSchema"].(map[string]any)
	return schema, nil
}

// fetchTools asks the server for all its tools, in the name of the exchange's client.
func (x *exchange) fetchTools() ([]wire.Tool, error) {
	ctx, cancel := context.WithTimeoutCause(x.ctx, listTimeout, fmt.Errorf("no answer within %s", listTimeout))
	defer cancel()
	asker := upstream.Asker{
		Server: x.server, Header: x.request.Header,
		Meta:      x.request.Meta().Only(wire.MetaRevision, wire.MetaClient, wire.MetaCapabilities),
		Meanwhile: func(m *wire.Message) { x.relay(m, x.client) },
	}
	tools, err := asker.ListTools(ctx)
	if err != nil {
		return nil, fmt.Errorf("the server's tools cannot be listed: %w", err)
	}
	x.tools.add(tools)
	return tools, nil
}
