package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate"
)

const (
	// headBytes of a body are read before it takes any room. That is all of most
	// events, so a slow sender holds up nobody, and enough of any to refuse it.
	headBytes = 128 << 10

	// maxUploadBytes bounds the longer bodies that are held at once.
	maxUploadBytes = 4 * jsonval.MaxBytes

	// An upload has stalled if it does not bring stepBytes within stepTime.
	stepBytes = 64 << 10
	stepTime  = patience / 4
)

// uploads shares out the room for long bodies. One that stalls loses its room as soon as another needs it.
type uploads struct {
	room    *semaphore.Weighted
	waiting atomic.Int64
}

// readHead returns the whole body, or else more than [headBytes] of it.
func readHead(r *http.Request) ([]byte, *gate.Refusal) {
	// A length that is only announced gets little memory.
	head := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), smallBody)+bytes.MinRead))
	if _, err := head.ReadFrom(io.LimitReader(r.Body, headBytes+1)); err != nil {
		return head.Bytes(), unreadable(err)
	}
	return head.Bytes(), nil
}

// reserve takes room for all that the body of r can be.
func (u *uploads) reserve(r *http.Request) (release func(), why *gate.Refusal) {
	size := r.ContentLength
	if size > jsonval.MaxBytes {
		return nil, tooLarge()
	} else if size < 0 {
		size = jsonval.MaxBytes
	}
	if !u.room.TryAcquire(size) {
		u.waiting.Add(1)
		defer u.waiting.Add(-1)
		if !acquire(r.Context(), u.room, size, patience) {
			return nil, overloaded("large events")
		}
	}
	return func() { u.room.Release(size) }, nil
}

// readRest returns the whole body, of which head has been read.
func (u *uploads) readRest(w http.ResponseWriter, r *http.Request, head []byte) ([]byte, *gate.Refusal) {
	body := bytes.NewBuffer(head)
	var progressed atomic.Bool
	defer u.cutOffIfStalled(w, &progressed)()
	for body.Len() <= jsonval.MaxBytes {
		if _, err := io.CopyN(body, r.Body, stepBytes); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, unreadable(err)
		}
		progressed.Store(true)
	}
	if body.Len() > jsonval.MaxBytes {
		return nil, tooLarge()
	}
	return body.Bytes(), nil
}

// cutOffIfStalled makes the reading of a body fail if it stalls while others wait. It watches until stop is called.
func (u *uploads) cutOffIfStalled(w http.ResponseWriter, progressed *atomic.Bool) (stop func()) {
	read, watched := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(watched)
		for {
			select {
			case <-read:
				return
			case <-time.After(stepTime):
			}
			if !progressed.Swap(false) && u.waiting.Load() > 0 {
				_ = http.NewResponseController(w).SetReadDeadline(time.Now()) // it fails only if the connection is gone
			}
		}
	}()
	return func() { close(read); <-watched }
}

func unreadable(err error) *gate.Refusal {
	return gate.NewRefusal(gate.BadRequest, "the request's body could not be read: %w", err)
}

func tooLarge() *gate.Refusal {
	return gate.NewRefusal(gate.TooLarge, "the event is %w", jsonval.ErrTooLarge)
}
