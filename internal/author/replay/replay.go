// Package replay tries a policy on recorded events, and reports what it would change.
//
// Input is streamed through all cores in batches, and tallied in input order,
// so a report is the same on every run and memory does not grow with the input.
// A policy that remembers gets its events one at a time, in the order that they happened.
package replay

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/celgate/celgate/compile"
)

// Options says what to replay, and against what.
type Options struct {
	Policy *compile.Set

	// Against is the policy to compare with. Without one, a log record is
	// compared with its recorded decision, and any other event with continue.
	Against *compile.Set

	Paths []string  // files, directories, or "-"
	Stdin io.Reader // what "-" reads

	// Progress, if set, is told the bytes and events done. Total is 0 if it is not known.
	Progress func(done, total int64, events int)
}

// A batch is consecutive lines of one file on their way from reader to report.
type batch struct {
	file  string
	lines []line
	done  int64 // bytes of input, up to and including this batch

	// A transcript's lines refer to earlier ones, so its state is handed from batch to batch.
	before <-chan *session
	after  chan *session

	outcomes chan []outcome
}

// Run replays the input. The caller must close the report.
func Run(ctx context.Context, opts Options) (_ *Report, err error) {
	files, total, err := expand(opts.Paths)
	if err != nil {
		return nil, err
	}
	j, err := newJudge(opts.Policy, opts.Against)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, j.close()) }()

	t := newTally(j)
	progress := func(done int64) {
		if opts.Progress != nil {
			opts.Progress(done, total, t.report.Judged)
		}
	}
	if j.usesMemory {
		err = inOrder(ctx, files, opts.Stdin, func(file string, it *item, done int64) {
			t.add(new(j.decideItem(ctx, file, it)))
			progress(done)
		})
	} else {
		err = inParallel(ctx, j, files, opts.Stdin, func(outcomes []outcome, done int64) {
			for i := range outcomes {
				t.add(&outcomes[i])
			}
			progress(done)
		})
	}
	report := t.finish()
	if err = errors.Join(err, report.spool.err); err != nil {
		return nil, errors.Join(err, report.Close())
	}
	return report, nil
}

// inParallel decides batches on all cores, and calls visit on them in input order, with the number of bytes read so far.
func inParallel(ctx context.Context, j *judge, files []string, stdin io.Reader, visit func(outcomes []outcome, done int64)) (err error) {
	workers := runtime.GOMAXPROCS(0)
	work, ordered := make(chan *batch), make(chan *batch, 2*workers)
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for b := range work {
				b.outcomes <- j.decide(ctx, b)
			}
		})
	}
	wg.Go(func() {
		defer close(work)
		defer close(ordered)
		err = read(ctx, files, stdin, func(b *batch) {
			ordered <- b
			work <- b
		})
	})
	for b := range ordered {
		visit(<-b.outcomes, b.done)
	}
	wg.Wait()
	return err
}
