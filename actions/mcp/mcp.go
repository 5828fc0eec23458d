// Package mcp calls tools on MCP servers, over stdio and streamable HTTP, with
// the official SDK. Pass a [Client] to eval.WithMCP. It is a package of its own
// so that only programs which need the SDK link it.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/policydir"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// A Client connects to each server on first use, keeps the connection, and makes
// a new one after a failure. It is safe for concurrent use.
type Client struct {
	servers map[string]policy.MCPServer

	mu      sync.Mutex
	current map[string]*link // the link that new calls use, by server
	life    context.Context  // of every link
	close   context.CancelCauseFunc
	links   sync.WaitGroup
}

// New returns a client for the servers that a policy's files declare. It starts nothing.
// No file may redirect another's server: the error is then a [policy.Diagnostics].
func New(p *policy.Policy) (*Client, error) {
	if p == nil {
		return nil, errors.New("mcp: the policy is nil")
	}
	c := &Client{servers: map[string]policy.MCPServer{}, current: map[string]*link{}}
	for _, file := range p.Files {
		for name, server := range file.MCPServers {
			server = policydir.Server(server, file.Origin)
			if first, ok := c.servers[name]; ok && !reflect.DeepEqual(first, server) {
				d := file.Origin.Field("mcp_servers", name).Diagnostic(-1)
				d.File, d.Message, d.Hint = file.Name, fmt.Sprintf("another file defines MCP server %q differently", name), "rename one of them"
				return nil, policy.Diagnostics{d}
			}
			c.servers[name] = server
		}
	}
	c.life, c.close = context.WithCancelCause(context.Background())
	return c, nil
}

// HasServer reports whether the client knows the server.
func (c *Client) HasServer(name string) bool {
	_, known := c.servers[name]
	return known
}

// CallTool returns the structured content of a tool's result as JSON, or else its text.
// A result marked isError is an error.
func (c *Client) CallTool(ctx context.Context, server, tool string, args map[string]any) (string, error) {
	params := &sdk.CallToolParams{Name: tool, Arguments: args, Meta: sdk.Meta{}}
	if args == nil {
		params.Arguments = map[string]any{}
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	for key, value := range carrier {
		params.Meta[key] = value
	}
	result, err := c.call(ctx, server, params)
	if errors.Is(err, sdk.ErrSessionMissing) {
		// The server has forgotten an idle session, and so ran nothing.
		result, err = c.call(ctx, server, params)
	}
	if err == nil && result.IsError {
		err = proc.WithOutput(errors.New("it reported an error"), []byte(textOf(result)))
	}
	if err != nil {
		return "", fmt.Errorf("MCP tool %s/%s: %w", server, tool, err)
	}
	// Some SDKs repeat a plain text as {"result": text}.
	if object, _ := result.StructuredContent.(map[string]any); len(object) > 1 || len(object) == 1 && object["result"] == nil {
		return jsonval.Text(object), nil
	}
	return textOf(result), nil
}

func textOf(result *sdk.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*sdk.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	if texts == nil && result.StructuredContent != nil {
		return jsonval.Text(result.StructuredContent)
	}
	return strings.Join(texts, "\n")
}

func (c *Client) call(ctx context.Context, server string, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
	l, err := c.acquire(server)
	if err != nil {
		return nil, err
	}
	result, err := l.call(ctx, params)
	c.release(server, l, err == nil || l.refused(err))
	return result, err
}

func (c *Client) acquire(server string) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.HasServer(server) {
		return nil, errors.New("unknown server")
	}
	if c.life.Err() != nil {
		return nil, context.Cause(c.life)
	}
	l := c.current[server]
	if l == nil || l.life.Err() != nil {
		l = newLink(c.life)
		c.current[server] = l
		c.links.Go(func() { l.run(c.servers[server]) })
	}
	l.calls++
	return l, nil
}

// release ends a call. A server that left it unanswered may be stuck for good,
// so its link takes no new calls, and ends with the last one under way.
func (c *Client) release(server string, l *link, answered bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !answered && c.current[server] == l {
		delete(c.current, server)
	}
	if l.calls--; l.calls == 0 && c.current[server] != l {
		l.end(errors.New("the connection was given up"))
	}
}

// Close fails the calls under way, and ends every connection and the server
// processes that the client started.
func (c *Client) Close() error {
	if c.close == nil { // not made by New
		return nil
	}
	c.mu.Lock()
	c.close(errors.New("the client is closed"))
	c.mu.Unlock()
	c.links.Wait()
	return nil
}
