package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/celgate/celgate/internal/external/httpheader"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

const (
	// maxMessage is twice the limit on an answer, to leave room for its envelope and escapes.
	maxMessage = 2 * proc.MaxAnswer
	// farewell is how long an HTTP server gets to take leave.
	farewell = 200 * time.Millisecond
)

// A link is one connection to a server.
type link struct {
	life context.Context
	end  context.CancelCauseFunc

	ready   chan struct{} // closed once session is set
	session *sdk.ClientSession
	stdio   bool

	calls      int          // under way; guarded by the client
	unanswered atomic.Int32 // calls under way or given up
}

func newLink(ctx context.Context) *link {
	l := &link{ready: make(chan struct{})}
	l.life, l.end = context.WithCancelCause(ctx)
	return l
}

// run connects, and returns when the link has ended and nothing is left of it.
func (l *link) run(server policy.MCPServer) {
	if server.URL != "" {
		l.end(l.overHTTP(server))
	} else {
		l.end(l.overStdio(server))
	}
}

func (l *link) overStdio(server policy.MCPServer) error {
	cmd := exec.Command(server.Command, server.Args...)
	cmd.Env = cmd.Environ()
	for name, value := range server.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	child, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	l.stdio = true
	// The SDK waits for a write to a server that does not read; this ends it.
	defer context.AfterFunc(l.life, func() { _ = child.Close() })()
	return child.Explain(l.serve(&sdk.IOTransport{Reader: child, Writer: child, MaxLineLength: maxMessage}))
}

func (l *link) overHTTP(server policy.MCPServer) error {
	requests, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(l.life, func() { time.AfterFunc(farewell, cancel) })()
	next := &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16}
	defer next.CloseIdleConnections()
	return l.serve(&sdk.StreamableClientTransport{
		Endpoint: server.URL, DisableStandaloneSSE: true, MaxRetries: -1, MaxEventSize: maxMessage,
		HTTPClient: &http.Client{
			Transport:     &roundTripper{server, requests, next},
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	})
}

// serve holds a session until either side ends it, and returns why it ended.
func (l *link) serve(transport sdk.Transport) (err error) {
	l.session, err = sdk.NewClient(&sdk.Implementation{Name: "celgate", Version: "1"}, nil).Connect(l.life, transport, nil)
	if err != nil {
		return fmt.Errorf("cannot connect: %w", err)
	}
	close(l.ready)
	defer context.AfterFunc(l.life, func() {
		if !l.stdio && l.unanswered.Load() > 0 {
			time.Sleep(farewell / 2) // the SDK is telling the server to stop work, in the background
		}
		_ = l.session.Close() // Wait has the error
	})()
	return cmp.Or(l.session.Wait(), errors.New("the server ended the connection"))
}

// call returns once ctx is done, even if the SDK does not.
func (l *link) call(ctx context.Context, params *sdk.CallToolParams) (*sdk.CallToolResult, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	select {
	case <-l.ready:
	case <-l.life.Done():
		return nil, context.Cause(l.life)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	defer context.AfterFunc(l.life, func() { abort(context.Cause(l.life)) })()
	var result *sdk.CallToolResult
	done := make(chan error, 1)
	l.unanswered.Add(1)
	go func() {
		var err error
		if result, err = l.session.CallTool(ctx, params); ctx.Err() == nil {
			l.unanswered.Add(-1)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// refused reports whether err is the server's own answer, such as to an unknown
// tool. Over HTTP, the SDK words a failed request the same way.
func (l *link) refused(err error) bool {
	_, answered := errors.AsType[*jsonrpc.Error](err)
	return answered && l.stdio
}

// A roundTripper adds a server's headers to each request, bounds its answer,
// and ends it when the link does.
type roundTripper struct {
	server policy.MCPServer
	link   context.Context
	next   *http.Transport
}

func (r *roundTripper) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	stop := context.AfterFunc(r.link, cancel)
	done := func() { stop(); cancel() }
	req = req.Clone(ctx)
	if err := httpheader.Set(req.Header, r.server.Headers, r.server.HeaderEnv); err != nil {
		done()
		return nil, err
	}
	resp, err := r.next.RoundTrip(req)
	if err != nil {
		done()
		return nil, err
	}
	resp.Body = body{http.MaxBytesReader(nil, resp.Body, maxMessage), done}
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
