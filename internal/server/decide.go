package server

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/server/access"
	"github.com/celgate/celgate/internal/telemetry"
)

// eval decides an event in celgate's own JSON.
func (s *Server) eval(w http.ResponseWriter, r *http.Request) {
	why := access.Authorize(r, s.config.Token)
	if why == nil {
		_, why = s.admit(w, r, func(body []byte) {
			s.config.Gate.Decide(traced(r), body, func(result eval.Result, refused *gate.Refusal) { sendResult(w, r, result, refused) })
		})
	}
	if why != nil {
		s.turnAway(w, r, why)
	}
}

func (s *Server) turnAway(w http.ResponseWriter, r *http.Request, why *gate.Refusal) {
	sendResult(w, r, s.config.Gate.RefuseEvent(traced(r), why), why)
}

// sendResult gives a refusal both an error status and a result, so that a client
// which reads only one of the two is stopped by either.
func sendResult(w http.ResponseWriter, r *http.Request, result eval.Result, why *gate.Refusal) {
	if why == nil {
		sendJSON(w, http.StatusOK, result)
		return
	}
	status := http.StatusInternalServerError
	switch why.Kind {
	case gate.BadRequest:
		status = http.StatusBadRequest
	case gate.TooLarge:
		status = http.StatusRequestEntityTooLarge
	case gate.Forbidden:
		status = http.StatusForbidden
	case gate.Unauthorized:
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", "Bearer")
	case gate.TimedOut:
		status = http.StatusServiceUnavailable
	case gate.Overloaded:
		status = http.StatusServiceUnavailable
		w.Header().Set("Retry-After", "1")
	}
	prepareRefusal(w, r, why)
	sendJSON(w, status, result)
	flush(w)
}

// hook answers a host's own message.
func (s *Server) hook(w http.ResponseWriter, r *http.Request) {
	options := host.Options{Event: r.URL.Query().Get("event"), Project: r.Header.Get("Celgate-Project"), Home: r.Header.Get("Celgate-Home")}
	why := access.Authorize(r, s.config.Token)
	h, err := host.Named(r.PathValue("host"))
	if err != nil {
		h, why = host.Fallback(), cmp.Or(why, &gate.Refusal{Kind: gate.BadRequest, Cause: err})
	}

	var head []byte
	if why != nil {
		head, _ = readHead(r) // whatever arrived shows how to refuse
	} else {
		head, why = s.admit(w, r, func(body []byte) {
			s.config.Gate.Answer(traced(r), h.Read(body, options), func(reply host.Reply, refused *gate.Refusal) { sendReply(w, r, reply, refused) })
		})
	}
	if why != nil {
		sendReply(w, r, s.config.Gate.Refuse(traced(r), h.ReadStart(head, options), why), why)
	}
}

// sendReply always sends status 200, since on any other Claude Code ignores the body and runs the call.
func sendReply(w http.ResponseWriter, r *http.Request, reply host.Reply, why *gate.Refusal) {
	if why != nil {
		prepareRefusal(w, r, why)
		defer flush(w)
	}
	send(w, http.StatusOK, reply.Stdout)
}

// flush gets a refusal out while its handler may still be waiting for an overdue decision.
func flush(w http.ResponseWriter) {
	_ = http.NewResponseController(w).Flush() // it fails only if the caller has gone
}

func prepareRefusal(w http.ResponseWriter, r *http.Request, why *gate.Refusal) {
	// A client that is cut off while it sends sees a broken connection, not the
	// refusal. The read timeout bounds this, and an error changes nothing.
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Celgate-Error", string(why.Kind))
	if why.Kind == gate.TimedOut {
		w.Header().Set("Connection", "close") // the next request on it would wait for this handler
	}
}

func traced(r *http.Request) context.Context {
	return telemetry.Join(r.Context(), r.Header.Get("Traceparent"), r.Header.Get("Tracestate"))
}
