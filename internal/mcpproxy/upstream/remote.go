package upstream

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// noticeTimeout bounds the delivery of a message that has no response.
const noticeTimeout = 30 * time.Second

// farewellTimeout bounds the request that ends a session.
const farewellTimeout = 2 * time.Second

// A remote is a server that speaks streamable HTTP.
type remote struct {
	config Config
	url    string
	fixed  http.Header
	client *http.Client

	open    context.Context // ends with the connection, for a cause
	end     context.CancelCauseFunc
	streams sync.WaitGroup

	// handshake is held while a session starts, for a client that does not wait for that itself.
	handshake sync.Mutex
	listen    sync.Once

	mu       sync.Mutex
	session  string
	revision string
	latest   http.Header // of the client's latest message, for the requests that are the proxy's own
}

// Remote returns a dialer for the server at a URL. The headers go with every request.
func Remote(address string, header http.Header) (Dialer, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("a server's URL starts with http:// or https://")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	client := &http.Client{Transport: transport, CheckRedirect: stayAtServer}
	return func(config Config) (Server, error) {
		r := &remote{config: config, url: address, fixed: header, client: client}
		r.open, r.end = context.WithCancelCause(context.Background())
		return r, nil
	}, nil
}

// stayAtServer follows only a redirect that keeps the request whole, and its credentials where they belong.
func stayAtServer(next *http.Request, via []*http.Request) error {
	if first := via[0]; len(via) > 3 || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

func (r *remote) Request(ctx context.Context, request *wire.Message, hear Listener) {
	r.handshake.Lock()
	if request.Method == wire.Initialize {
		defer r.handshake.Unlock()
		r.exchange(ctx, request, hear)
		return
	}
	r.handshake.Unlock()
	if !r.goStream(func() { r.exchange(ctx, request, hear) }) {
		hear(wire.NewError(request.ID, context.Cause(r.open)))
	}
}

// goStream runs read in the background, unless the connection has ended.
func (r *remote) goStream(read func()) (started bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if started = r.open.Err() == nil; started {
		r.streams.Go(read)
	}
	return started
}

func (r *remote) exchange(ctx context.Context, request *wire.Message, hear Listener) {
	streaming, hangUp := context.WithCancel(r.open)
	defer hangUp()
	stopWatching := context.AfterFunc(ctx, hangUp)
	answer := &answer{remote: r, request: request, hear: hear, whenAnswered: func() {
		stopWatching()
		time.AfterFunc(time.Second, hangUp) // a stream that is read to its end leaves a connection to use again
	}}
	err := answer.read(streaming)
	switch {
	case answer.done:
	case ctx.Err() == nil:
		failure := wire.NewError(request.ID, cmp.Or(context.Cause(r.open), err))
		failure.Streamed = answer.streamed
		hear(failure)
	case request.Revision() == "": // since then, to hang up is to cancel
		_ = r.Tell(r.open, cancellationOf(ctx, request.ID).WithHeader(request.Header)) // nobody waits to hear of a failure
	}
}

func (r *remote) Tell(ctx context.Context, m *wire.Message) error {
	if m.Method == wire.Initialized {
		r.handshake.Lock()
		defer r.handshake.Unlock()
	}
	ctx, cancel := context.WithTimeout(ctx, noticeTimeout)
	defer cancel()
	response, err := r.post(ctx, m)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return statusError(response)
	}
	if m.Method == wire.Initialized && !r.config.Shared {
		r.listen.Do(func() { r.goStream(r.readUnprompted) })
	}
	return nil
}

func (r *remote) post(ctx context.Context, m *wire.Message) (*http.Response, error) {
	header := r.headerFor(m)
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	if m.Method != "" && header.Get(wire.RevisionHeader) >= wire.StatelessRevision {
		wire.RequestMirror(m).Set(header)
		m.Mirror.Set(header)
	}
	return r.do(ctx, http.MethodPost, header, m.Bytes())
}

// headerFor returns the headers for a message, or with nil for a request of the proxy's own.
func (r *remote) headerFor(m *wire.Message) http.Header {
	r.mu.Lock()
	defer r.mu.Unlock()
	given, revision := r.latest, ""
	if m != nil {
		revision = m.Revision()
	}
	if m != nil && m.Header != nil {
		given = m.Header
		if !r.config.Shared {
			r.latest = given
		}
	}
	header := wire.PassedOn(given)
	maps.Copy(header, r.fixed)
	if revision == "" && r.session != "" {
		header.Set(wire.SessionHeader, r.session)
	}
	if revision = cmp.Or(revision, r.revision, given.Get(wire.RevisionHeader)); revision != "" {
		header.Set(wire.RevisionHeader, revision)
	}
	return header
}

func (r *remote) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := r.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("the server cannot be reached: %w", failure.Err) // the URL may hold a key
	}
	if response.StatusCode == http.StatusNotFound && method == http.MethodPost && header.Get(wire.SessionHeader) != "" {
		_ = response.Body.Close()
		return nil, r.lose(errors.New("the server has ended the session"))
	}
	return response, nil
}

func statusError(response *http.Response) error {
	err := fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	if response.StatusCode == http.StatusUnauthorized {
		return fmt.Errorf("%w: give the proxy its credentials with --header", err)
	}
	return err
}

func (r *remote) startSession(session, revision string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.session, r.revision = session, revision
}

// stop reports whether the connection was open until now.
func (r *remote) stop(why error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.end(why)
	return r.open.Err() == nil
}

func (r *remote) lose(why error) error {
	if r.stop(why) {
		go func() {
			r.streams.Wait()
			r.config.Lost(why)
		}()
	}
	return why
}

func (r *remote) Close() {
	wasOpen := r.stop(errors.New("the connection to the server is closed"))
	r.streams.Wait()
	if header := r.headerFor(nil); wasOpen && header.Get(wire.SessionHeader) != "" {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		if response, err := r.do(ctx, http.MethodDelete, header, nil); err == nil { // otherwise the session expires
			_ = response.Body.Close()
		}
	}
}
