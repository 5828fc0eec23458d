package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

// A fault is why a request was not decided.
type fault struct {
	status  int
	kind    string // for the Celgate-Error header and the metric
	message string
}

func (f *fault) Error() string { return f.message }

func (f *fault) result() eval.Result {
	return eval.Result{Decision: policy.Deny, Reason: f.message, Errors: []eval.Failure{{Error: f.message}}}
}

func badRequest(format string, args ...any) *fault {
	return &fault{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...)}
}

func internalError(cause any) *fault {
	return &fault{http.StatusInternalServerError, "internal", fmt.Sprintf("internal error: %v", cause)}
}

// eval decides an event in celgate's own JSON.
func (s *Server) eval(w http.ResponseWriter, r *http.Request) {
	if f := s.authorize(r); f != nil {
		s.deny(w, r, f)
		return
	}
	_, f := s.admit(r, func(body []byte) *fault {
		event, err := eventjson.Event(body)
		if err != nil {
			return badRequest("bad event: %v", err)
		}
		sendJSON(w, http.StatusOK, s.fire(r, event))
		return nil
	})
	if f != nil {
		s.deny(w, r, f)
	}
}

// deny answers with the fault's status and a result, so that a client which
// reads only one of the two is stopped by either.
func (s *Server) deny(w http.ResponseWriter, r *http.Request, f *fault) {
	switch f.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	s.turnAway(w, r, f)
	sendJSON(w, f.status, f.result())
}

// hook answers a host's own message. The status is always 200, since on any
// other Claude Code ignores the body and runs the call.
func (s *Server) hook(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	options := host.Options{Event: query.Get("event"), Project: r.Header.Get("Celgate-Project")}
	f := s.authorize(r)
	h, err := host.Named(r.PathValue("host"))
	if err != nil {
		// The message itself shows most hosts, and the one it does not show is this one.
		h, f = host.All()[0], cmp.Or(f, badRequest("%v", err))
	}

	var head []byte
	if f != nil {
		head, _ = readHead(r) // whatever arrived shows how to refuse
	} else {
		head, f = s.admit(r, func(body []byte) *fault {
			decided := false
			reply := host.Decide(r.Context(), h, body, options, func(_ context.Context, event policy.Event) (eval.Result, error) {
				event.Home = r.Header.Get("Celgate-Home")
				result := s.fire(r, event)
				decided = true
				return result, nil
			})
			if !decided {
				s.turnAway(w, r, badRequest("bad hook input"))
			}
			send(w, http.StatusOK, reply.Stdout)
			return nil
		})
	}
	if f != nil {
		s.turnAway(w, r, f)
		send(w, http.StatusOK, h.Read(head, options).Refuse(f).Stdout)
	}
}

// turnAway prepares the answer to a request that is not decided.
func (s *Server) turnAway(w http.ResponseWriter, r *http.Request, f *fault) {
	// A client that is cut off while it sends sees a broken connection, not the
	// refusal. The read timeout bounds this, and an error changes nothing.
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Celgate-Error", f.kind)
	s.countRefusal(r.Context(), f.kind)
}

func (s *Server) fire(r *http.Request, event policy.Event) eval.Result {
	ctx := telemetry.Join(r.Context(), r.Header.Get("Traceparent"), r.Header.Get("Tracestate"))
	event.Project = cmp.Or(event.Project, s.project)
	g := s.policies.acquire()
	defer g.users.Done()
	if g.external {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.config.Timeout)
		defer cancel()
	}
	return s.config.Telemetry.Fire(ctx, g.Engine, event)
}
