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

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/encoding/jsonlines"
)

// Options says what to replay, and against what.
type Options struct {
	Policy *compile.Set

	// Against is the policy to compare with. Without one, a log record is
	// compared with its recorded decision, and any other event with continue.
	Against *compile.Set

	Paths []string  // files, directories, or "-"
	Stdin io.Reader // what "-" reads

	Progress jsonlines.Progress // may be nil
}

// Run replays the input. The caller must close the report.
func Run(ctx context.Context, opts Options) (_ *Report, err error) {
	files, total, err := jsonlines.Expand(opts.Paths)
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
		decide := func(b *batch) *batch { return j.decide(ctx, b) }
		err = jsonlines.InParallel(batchesOf(ctx, files, opts.Stdin), decide, func(b *batch) error {
			for i := range b.outcomes {
				t.add(&b.outcomes[i])
			}
			progress(b.Done)
			return nil
		})
	}
	report := t.finish()
	if err = errors.Join(err, report.spool.err); err != nil {
		return nil, errors.Join(err, report.Close())
	}
	return report, nil
}
