package eval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

const (
	backgroundQueue   = 1024
	backgroundWorkers = 8
)

// background runs async hooks. Its goroutines exist only while it has work.
type background struct {
	onFailure func(Failure)
	elsewhere func(context.Context, policy.Hook, policy.Event, map[string]any) // if not nil, it gets the jobs

	mu      sync.Mutex
	queue   []func()
	workers int
	closed  bool
	running sync.WaitGroup
}

// dispatch queues an async hook, which ends span when it has run.
func (f *firing) dispatch(ctx context.Context, link *compiled.Link, span trace.Span) error {
	args, err := f.arguments(link)
	if err != nil {
		return err
	}
	// The job outlives the fire, after which the maps are the caller's again.
	event := f.scope.Event()
	event.Payload, args, ctx = jsonval.Clone(event.Payload), jsonval.Clone(args), context.WithoutCancel(ctx)
	b, runner := &f.engine.background, f.engine.runners[link.ID]
	switch {
	case runner.isStandIn: // nothing would come of its answer
	case b.elsewhere != nil:
		b.elsewhere(ctx, *link.Hook, event, args)
	default:
		return b.submit(func() {
			_, err := runner.Run(ctx, event, args)
			kind := kindOf(ctx, err, FailureAction)
			endHookSpan(span, policy.Continue, kind)
			if err != nil && b.onFailure != nil {
				b.onFailure(Failure{Hook: link.Hook.Name, Source: link.File.Name, Error: err.Error(), Kind: kind})
			}
		})
	}
	endHookSpan(span, policy.Continue, "")
	return nil
}

func (b *background) submit(job func()) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
		return errors.New("not run: the engine is closed")
	case b.workers < backgroundWorkers:
		b.workers++
		b.running.Go(func() {
			for ; job != nil; job = b.next() {
				job()
			}
		})
	case len(b.queue) < backgroundQueue:
		b.queue = append(b.queue, job)
	default:
		return fmt.Errorf("not run: the background queue is full (%d jobs)", backgroundQueue)
	}
	return nil
}

// next returns a worker's next job, or retires the worker.
func (b *background) next() func() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.queue) == 0 {
		b.workers--
		return nil
	}
	job := b.queue[0]
	b.queue[0], b.queue = nil, b.queue[1:]
	return job
}

func (b *background) close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.running.Wait()
}
