package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/internal/server/access"
)

const (
	maxHeaderBytes = 32 << 10
	readTimeout    = 15 * time.Second // for a request's headers, and again for its body
	idleTimeout    = 2 * time.Minute

	// maxUploadBytes bounds the large bodies that are being read and judged. Small ones never wait for it.
	maxUploadBytes = 128 << 20
	smallBody      = 128 << 10
)

// An httpFront is the proxy as a server of streamable HTTP.
type httpFront struct {
	*Proxy
	token    string
	sessions *httpSessions
	uploads  *semaphore.Weighted
}

// ServeHTTP serves clients on l until ctx ends. If token is not empty, they must bear it.
func (p *Proxy) ServeHTTP(ctx context.Context, l net.Listener, token string) error {
	front := &httpFront{Proxy: p, token: token, sessions: newHTTPSessions(p), uploads: semaphore.NewWeighted(maxUploadBytes)}
	web := &http.Server{
		Handler: http.HandlerFunc(front.route), MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: readTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(p.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(l) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	front.sessions.closeAll()
	flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if web.Shutdown(flushing) != nil {
		err = errors.Join(err, web.Close())
	}
	return err
}

func (f *httpFront) route(w http.ResponseWriter, r *http.Request) {
	// MCP's clients may name the server itself as their origin. No page can, since the proxy serves none.
	if r.Header.Get("Origin") == "http://"+r.Host {
		r.Header.Del("Origin")
	}
	if why := access.Authorize(r, f.token); why != nil {
		status := http.StatusForbidden
		if why.Kind == gate.Unauthorized {
			status = http.StatusUnauthorized
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
		turnAway(w, status, "", why.Cause)
		return
	}
	if f.token != "" {
		r.Header.Del("Authorization") // the server has no need of it
	}
	switch inSession := r.Header.Get(wire.SessionHeader) != ""; {
	case strings.HasPrefix(r.URL.Path, "/.well-known/"): // a client that looks for a login must find none
		http.NotFound(w, r)
	case r.Method == http.MethodPost:
		f.post(w, r)
	case r.Method == http.MethodGet && inSession:
		f.inSession(w, r, "", func(s *httpSession) { s.serveGet(w, r) })
	case r.Method == http.MethodDelete && inSession:
		f.inSession(w, r, "", func(s *httpSession) {
			s.stop(errors.New("the client has ended the session"))
			w.WriteHeader(http.StatusNoContent)
		})
	default:
		w.Header().Set("Allow", http.MethodPost)
		turnAway(w, http.StatusMethodNotAllowed, "", errors.New("without a session, only POST is served"))
	}
}

func (f *httpFront) inSession(w http.ResponseWriter, r *http.Request, id wire.ID, serve func(*httpSession)) {
	s := f.sessions.acquire(r.Header.Get(wire.SessionHeader))
	if s == nil {
		turnAway(w, http.StatusNotFound, id, errors.New("the session has ended: start a new one"))
		return
	}
	defer f.sessions.release(s)
	serve(s)
}

func (f *httpFront) post(w http.ResponseWriter, r *http.Request) {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		turnAway(w, http.StatusUnsupportedMediaType, "", wire.Errorf(wire.InvalidRequest, "the Content-Type must be application/json"))
		return
	}
	body, err := f.readBody(w, r)
	if err != nil {
		turnAway(w, http.StatusServiceUnavailable, "", err)
		return
	}
	m, fault := wire.Parse(body)
	if fault == nil {
		if err := wire.CheckHeaders(m, r.Header); err != nil {
			fault = &wire.Fault{Cause: err, ID: m.ID, IsResponse: m.IsResponse()}
		}
	}
	if fault != nil {
		f.refusePost(w, r, fault)
		return
	}
	m.Header = r.Header
	if r.Header.Get(wire.SessionHeader) != "" && m.Revision() == "" {
		f.inSession(w, r, m.ID, func(s *httpSession) { s.servePost(w, r, m) })
		return
	}
	acquire, starts := f.sessions.acquireShared, m.Method == wire.Initialize && m.Revision() == ""
	if starts {
		acquire = f.sessions.acquireNew
	}
	s, err := acquire()
	if err != nil {
		turnAway(w, http.StatusServiceUnavailable, m.ID, err)
		return
	}
	defer f.sessions.release(s)
	if starts {
		w.Header().Set(wire.SessionHeader, s.key)
	}
	if worked := s.servePost(w, r, m); starts && !worked {
		s.stop(errors.New("the session did not start"))
	}
}

// readBody reads up to one byte past the limit, so that parsing refuses what is too large.
func (f *httpFront) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(readTimeout)) // net/http's own writer supports it
	defer func() { _ = control.SetReadDeadline(time.Time{}) }()
	body, err := io.ReadAll(io.LimitReader(r.Body, smallBody))
	if err == nil && len(body) == smallBody {
		waiting, cancel := context.WithTimeout(r.Context(), readTimeout)
		defer cancel()
		if f.uploads.Acquire(waiting, wire.MaxBytes) != nil {
			return nil, errors.New("too many large messages are arriving at once")
		}
		defer f.uploads.Release(wire.MaxBytes)
		var rest []byte
		rest, err = io.ReadAll(io.LimitReader(r.Body, wire.MaxBytes+1-smallBody))
		body = append(body, rest...)
	}
	if err != nil {
		return nil, fmt.Errorf("the message did not arrive whole: %w", err)
	}
	return body, nil
}

func (f *httpFront) refusePost(w http.ResponseWriter, r *http.Request, fault *wire.Fault) {
	if s := f.sessions.acquire(r.Header.Get(wire.SessionHeader)); s != nil {
		defer f.sessions.release(s)
		s.refuseMessage(r.Context(), fault)
	} else {
		f.recordFault(r.Context(), "", fault.Cause)
	}
	status := http.StatusBadRequest
	if errors.Is(fault.Cause, wire.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	}
	turnAway(w, status, fault.ID, fault.Cause)
}

func turnAway(w http.ResponseWriter, status int, id wire.ID, why error) {
	writeWhole(w, status, wire.NewError(id, why))
}

func writeWhole(w http.ResponseWriter, status int, m *wire.Message) {
	for name, values := range m.Header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	_, _ = w.Write(m.Bytes()) // it fails only if the client has gone
}
