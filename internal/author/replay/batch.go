package replay

import (
	"context"
	"io"
	"iter"

	"github.com/celgate/celgate/internal/encoding/jsonlines"
)

// A batch is lines on their way from reader to report.
type batch struct {
	jsonlines.Batch

	// A transcript's lines refer to earlier ones, so its state is handed from batch to batch.
	before <-chan *session
	after  chan *session

	outcomes []outcome
}

func batchesOf(ctx context.Context, files []string, stdin io.Reader) iter.Seq2[*batch, error] {
	return func(yield func(*batch, error) bool) {
		var last *batch
		for lines, err := range jsonlines.Read(ctx, files, stdin) {
			state := make(chan *session, 1)
			if last != nil && last.File == lines.File {
				state = last.after
			} else {
				state <- &session{}
			}
			last = &batch{Batch: lines, before: state, after: make(chan *session, 1)}
			if !yield(last, err) {
				return
			}
		}
	}
}
