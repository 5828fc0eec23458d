package mcpproxy

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// maxResumable is how many of a session's streams a client can come back to.
const maxResumable = 256

// An httpSession is a session, and the streams by which an HTTP client hears from it.
type httpSession struct {
	*session
	key        string // in the client's header; "" if the session is shared
	standalone *eventStream
	resumable  *recent[*eventStream]
	streams    atomic.Uint64

	// These belong to [httpSessions], under its lock.
	users     int
	idleSince time.Time
	expiry    *time.Timer
}

func newHTTPSession(p *Proxy, key, id string) (s *httpSession, err error) {
	s = &httpSession{key: key, standalone: newEventStream(standaloneName), resumable: newRecent[*eventStream](maxResumable)}
	if key == "" {
		s.standalone.end() // whatever is about no request has no client
	}
	s.session, err = p.openSession(id, key == "", s.standalone)
	return s, err
}

// servePost reports whether the message was taken, or the request did not fail.
func (s *httpSession) servePost(w http.ResponseWriter, r *http.Request, m *wire.Message) (worked bool) {
	if !m.IsRequest() {
		err := s.tell(r.Context(), m)
		if err != nil {
			turnAway(w, http.StatusBadGateway, "", err)
		} else {
			w.WriteHeader(http.StatusAccepted)
		}
		return err == nil
	}
	// In a session a client may come back for its answer. Without one, to hang up is to cancel.
	ctx, out, patience := r.Context(), newEventStream(""), heartbeat
	if !s.shared && m.Method != wire.Initialize {
		ctx, out, patience = context.Background(), newEventStream(strconv.FormatUint(s.streams.Add(1), 10)), primingDelay
		s.resumable.Add(out.name, out)
	}
	go s.request(ctx, m, out)
	first := out.awaitFirst(r.Context(), patience)
	if first == nil || !first.IsResponse() {
		s.serveStream(w, r, out, 0)
		return r.Context().Err() == nil
	}
	status := cmp.Or(first.Status, http.StatusOK)
	if m.Revision() != "" {
		status = cmp.Or(first.Status, first.HTTPStatus())
	}
	if first.Failed {
		w.Header().Del(wire.SessionHeader)
	}
	if first.Streamed && status == http.StatusOK && strings.Contains(strings.Join(r.Header["Accept"], ","), "text/event-stream") {
		s.serveStream(w, r, out, 0)
	} else {
		s.resumable.Remove(out.name)
		writeWhole(w, status, first)
	}
	return !first.Failed
}

// serveGet serves the stream of the server's own messages, or resumes any stream.
func (s *httpSession) serveGet(w http.ResponseWriter, r *http.Request) {
	last := r.Header.Get(wire.ResumeHeader)
	if last == "" {
		s.serveStream(w, r, s.standalone, s.standalone.undelivered())
		return
	}
	name, position, _ := strings.Cut(last, "-")
	from, err := strconv.Atoi(position)
	out, known := s.resumable.Get(name)
	if name == standaloneName {
		out, known = s.standalone, true
	}
	if err != nil || !known {
		turnAway(w, http.StatusBadRequest, "", errors.New("that stream cannot be resumed"))
		return
	}
	s.serveStream(w, r, out, from)
}

func (s *httpSession) serveStream(w http.ResponseWriter, r *http.Request, out *eventStream, from int) {
	if out.serve(w, r, from) {
		s.resumable.Remove(out.name)
	}
}
