package server

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate"
)

const (
	// headBytes of a body are read before it takes a slot. That is all of most
	// events, so a slow sender holds up nobody, and enough of any to refuse it.
	headBytes = 128 << 10

	// maxLargeBytes bounds the longer bodies that are held at once.
	maxLargeBytes = 4 * jsonval.MaxBytes

	// patience is how long a request waits for its turn.
	patience = time.Second
)

// admit calls decide with the body of r, once there is room for it. With a
// fault, it returns as much of the start of the body as it has.
func (s *Server) admit(_ http.ResponseWriter, r *http.Request, decide func(body []byte)) (head []byte, f *gate.Refusal) {
	defer func() {
		if cause := recover(); cause != nil {
			f = gate.Refusef(gate.Internal, "internal error: %v", cause)
		}
	}()
	if head, f = readHead(r); f != nil {
		return head, f
	}
	body := head
	if len(head) > headBytes {
		size := r.ContentLength
		if size > jsonval.MaxBytes {
			return head, tooLarge()
		} else if size < 0 {
			size = jsonval.MaxBytes
		}
		if !acquire(r.Context(), s.memory, size) {
			return head, overloaded("large events")
		}
		defer s.memory.Release(size)
		if body, f = readOn(head, r.Body, jsonval.MaxBytes+1); f != nil {
			return head, f
		} else if len(body) > jsonval.MaxBytes {
			return head, tooLarge()
		}
	}
	if !acquire(r.Context(), s.slots, 1) {
		return head, overloaded("requests")
	}
	defer s.slots.Release(1)
	s.inFlight.Add(1)
	defer s.inFlight.Add(-1)
	decide(body)
	return head, nil
}

// readHead returns the whole body, or else more than [headBytes] of it.
func readHead(r *http.Request) ([]byte, *gate.Refusal) {
	room := min(max(r.ContentLength, 0), headBytes) + bytes.MinRead
	return readOn(make([]byte, 0, room), r.Body, headBytes+1)
}

// readOn appends to start until the body ends or there are limit bytes in all.
func readOn(start []byte, body io.Reader, limit int) ([]byte, *gate.Refusal) {
	all := bytes.NewBuffer(start)
	if _, err := all.ReadFrom(io.LimitReader(body, int64(limit-len(start)))); err != nil {
		return all.Bytes(), gate.Refusef(gate.BadRequest, "the request's body could not be read: %v", err)
	}
	return all.Bytes(), nil
}

func acquire(ctx context.Context, room *semaphore.Weighted, n int64) bool {
	if room.TryAcquire(n) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return room.Acquire(ctx, n) == nil
}

func tooLarge() *gate.Refusal {
	return gate.Refusef(gate.TooLarge, "the event is %w", jsonval.ErrTooLarge)
}

func overloaded(what string) *gate.Refusal {
	return gate.Refusef(gate.Overloaded, "the server has too many %s in progress: try again", what)
}
