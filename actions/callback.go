package actions

import (
	"context"
	"errors"
	"fmt"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

type callback Callback

func (c callback) call(ctx context.Context, event *policy.Event, _ map[string]any) (Answer, error) {
	own := *event
	own.Payload = jsonval.Clone(own.Payload)
	answer, err := guarded(ctx, func() (Answer, error) { return c(ctx, own) })
	// Its maps count towards the limit on the payload that they go into.
	if err == nil && len(answer.Reason)+len(answer.Context) > proc.MaxAnswer {
		err = proc.ErrTooLarge
	}
	return answer, err
}

func (callback) close() {}

// guarded runs the embedder's code, which may panic or ignore ctx.
func guarded(ctx context.Context, fn func() (Answer, error)) (Answer, error) {
	var answer Answer
	done := make(chan error, 1)
	go func() {
		err := errors.New("its goroutine exited")
		defer func() {
			if r := recover(); r != nil {
				err = fmt.Errorf("panic: %v", r)
			}
			done <- err
		}()
		// What comes after the end of ctx is late, whichever case is selected below.
		if answer, err = fn(); ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	select {
	case err := <-done:
		return answer, err
	case <-ctx.Done():
		return Answer{}, context.Cause(ctx)
	}
}
