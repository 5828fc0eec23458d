// Package mcp calls tools on MCP servers, over stdio and streamable HTTP, with
// the official SDK. Pass a [Client] to eval.WithMCP. It is a package of its own
// so that only programs which need the SDK link it.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/propagation"

	"github.com/celgate/celgate/internal/header"
	"github.com/celgate/celgate/internal/jsonval"
	"github.com/celgate/celgate/internal/proc"
	"github.com/celgate/celgate/policy"
)

// A Client connects to each server on first use, keeps the connection, and makes
// a new one after a failure. It is safe for concurrent use.
type Client struct{ servers map[string]*server }

type server struct {
	policy.MCPServer
	turn   chan struct{} // guards the rest
	link   *link
	closed bool
}

// A link is one connection.
type link struct {
	*sdk.ClientSession
	release func() // frees what lies beneath the session, at once
}

// New returns a client for the servers, by name. It starts nothing.
func New(servers map[string]policy.MCPServer) *Client {
	c := &Client{servers: make(map[string]*server, len(servers))}
	for name, spec := range servers {
		c.servers[name] = &server{MCPServer: spec, turn: make(chan struct{}, 1)}
	}
	return c
}

// HasServer reports whether the client knows the server.
func (c *Client) HasServer(name string) bool { return c.servers[name] != nil }

// CallTool returns the text of a tool's result, or its structured content as
// JSON if it has no text. A result marked isError is an error.
func (c *Client) CallTool(ctx context.Context, server, tool string, args map[string]any) (string, error) {
	s := c.servers[server]
	if s == nil {
		return "", fmt.Errorf("unknown MCP server %q", server)
	}
	l, err := s.connect(ctx)
	if err != nil {
		return "", fmt.Errorf("connect to MCP server %q: %w", server, err)
	}
	params := &sdk.CallToolParams{Name: tool, Arguments: args, Meta: sdk.Meta{}}
	if args == nil {
		params.Arguments = map[string]any{}
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	for key, value := range carrier {
		params.Meta[key] = value
	}
	result, err := l.CallTool(ctx, params)
	if err != nil {
		// Calls have ids, so a server that is only slow or refusing can stay.
		if _, answered := errors.AsType[*jsonrpc.Error](err); ctx.Err() == nil && (!answered || s.URL != "") {
			s.drop(l)
		}
		return "", fmt.Errorf("MCP tool %s/%s: %w", server, tool, err)
	}
	text := textOf(result)
	if result.IsError {
		return "", fmt.Errorf("MCP tool %s/%s reported an error: %s", server, tool, proc.Tail([]byte(text)))
	}
	return text, nil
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

// Close ends every connection, and the server processes that the client started.
func (c *Client) Close() error {
	for _, s := range c.servers {
		s.turn <- struct{}{}
		l := s.link
		s.link, s.closed = nil, true
		<-s.turn
		if l != nil {
			l.end()
		}
	}
	return nil
}

func (s *server) connect(ctx context.Context) (*link, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if s.closed {
		return nil, errors.New("the client is closed")
	}
	if s.link != nil {
		return s.link, nil
	}
	transport, release := s.transport()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "celgate", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		release()
		return nil, err
	}
	l := &link{session, release}
	s.link = l
	go func() {
		_ = session.Wait() // however it ended, the next call starts afresh
		s.drop(l)
	}()
	return l, nil
}

func (s *server) drop(l *link) {
	s.turn <- struct{}{}
	current := s.link == l
	if current {
		s.link = nil
	}
	<-s.turn
	if current {
		l.end()
	}
}

// farewell is how long a server gets to end by itself.
const farewell = 200 * time.Millisecond

func (l *link) end() {
	defer time.AfterFunc(farewell, l.release).Stop()
	_ = l.Close() // it is going either way
	l.release()
}

func (s *server) transport() (transport sdk.Transport, release func()) {
	if s.URL != "" {
		ctx, cancel := context.WithCancel(context.Background())
		rt := &headers{s.MCPServer, ctx, &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}}
		client := &http.Client{Transport: rt, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
		return &sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1},
			func() { cancel(); rt.next.CloseIdleConnections() }
	}
	cmd := exec.Command(s.Command, s.Args...)
	cmd.Env = cmd.Environ()
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	proc.Isolate(cmd)
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: farewell}, func() { proc.KillGroup(cmd) }
}

// headers adds a server's headers to each request, bounds its answer, and ends it when the link does.
type headers struct {
	server policy.MCPServer
	link   context.Context
	next   *http.Transport
}

func (h *headers) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	stop := context.AfterFunc(h.link, cancel)
	done := func() { stop(); cancel() }
	req = req.Clone(ctx)
	if err := header.Set(req.Header, h.server.Headers, h.server.HeaderEnv); err != nil {
		done()
		return nil, err
	}
	resp, err := h.next.RoundTrip(req)
	if err != nil {
		done()
		return nil, err
	}
	// Twice the limit on an answer leaves room for its envelope and escapes.
	resp.Body = body{http.MaxBytesReader(nil, resp.Body, 2*proc.MaxAnswer), done}
	return resp, nil
}

type body struct {
	io.ReadCloser
	done func()
}

func (b body) Close() error {
	defer b.done()
	return b.ReadCloser.Close()
}
