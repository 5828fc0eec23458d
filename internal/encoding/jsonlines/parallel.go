package jsonlines

import (
	"cmp"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// InParallel calls work on the batches with all cores, and visit on the results one at a time, in input order.
// Work starts in that order too, so it may wait for an earlier batch. Only a few batches are in memory at once.
// The first error, of the input or of visit, ends the run.
func InParallel[B, R any](batches iter.Seq2[B, error], work func(B) R, visit func(R) error) error {
	workers := runtime.GOMAXPROCS(0)
	jobs, ordered := make(chan func()), make(chan chan R, 2*workers)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for job := range jobs {
				job()
			}
		})
	}
	var readErr, visitErr error
	var stopped atomic.Bool
	wg.Go(func() {
		defer close(jobs)
		defer close(ordered)
		for batch, err := range batches {
			if readErr = err; err != nil || stopped.Load() {
				return
			}
			result := make(chan R, 1)
			ordered <- result
			jobs <- func() { result <- work(batch) }
		}
	})
	for result := range ordered {
		if visitErr == nil {
			visitErr = visit(<-result)
			stopped.Store(visitErr != nil)
		}
	}
	wg.Wait()
	return cmp.Or(visitErr, readErr)
}
