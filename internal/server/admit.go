package server

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/gate"
)

const (
	// patience is how long a request waits for a slot, or for room for its body.
	patience = time.Second

	// maxWorkingBytes bounds the memory that the decisions in progress are estimated to need.
	maxWorkingBytes = 768 << 20

	// workingPatience is how long a request waits for that memory. Those ahead of it
	// are being worked on, so its turn will come.
	workingPatience = 15 * time.Second

	// smallBody is the size up to which a request takes only a slot, so that an
	// everyday call never queues behind a large one.
	smallBody = 4 << 10
)

// admit calls decide with the body of r, once there is room for it. With a
// refusal, it returns as much of the start of the body as it has.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, decide func(body []byte)) (head []byte, why *gate.Refusal) {
	defer func() {
		if cause := recover(); cause != nil {
			why = gate.NewRefusal(gate.Internal, "internal error: %v", cause)
		}
	}()
	if head, why = readHead(r); why != nil {
		return head, why
	}
	body := head
	if len(head) > headBytes {
		release, why := s.uploads.reserve(r)
		if why != nil {
			return head, why
		}
		defer release()
		if body, why = s.uploads.readRest(w, r, head); why != nil {
			return head, why
		}
	}
	conn := connectionOf(r)
	conn.markBusy()
	defer conn.markWaiting()

	if !acquire(r.Context(), s.slots, 1, patience) {
		return head, overloaded("requests")
	}
	defer s.slots.Release(1)
	if len(body) > smallBody {
		need := workingBytes(body)
		if !acquire(r.Context(), s.working, need, workingPatience) {
			return head, overloaded("large events")
		}
		defer s.working.Release(need)
	}
	s.inFlight.Add(1)
	defer s.inFlight.Add(-1)
	decide(body)
	return head, nil
}

// workingBytes estimates from above the memory that deciding a body takes. Any of
// it may be shell text, up to the limit on that, and any bracket or comma may start a value.
func workingBytes(body []byte) int64 {
	const perByte, perValue, perShellByte, maxShellText = 4, 64, 512, 1 << 20
	values := 0
	for _, mark := range []byte("{[,:") {
		values += bytes.Count(body, []byte{mark})
	}
	size := int64(len(body))
	return min(perByte*size+perValue*int64(values)+perShellByte*min(size, maxShellText), maxWorkingBytes)
}

func acquire(ctx context.Context, room *semaphore.Weighted, n int64, wait time.Duration) bool {
	if room.TryAcquire(n) {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return room.Acquire(ctx, n) == nil
}

func overloaded(what string) *gate.Refusal {
	return gate.NewRefusal(gate.Overloaded, "the server has too many %s in progress: try again", what)
}
