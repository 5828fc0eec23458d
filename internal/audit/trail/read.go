// Package trail reads decision logs for those who audit them, and says what each record meant for its call.
package trail

import (
	"context"
	"fmt"
	"io"

	"github.com/celgate/celgate/internal/encoding/jsonlines"
	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/excerpt"
)

const maxProblems = 10

// A Source is the logs to read.
type Source struct {
	Paths    []string           // files, directories, or "-"
	Stdin    io.Reader          // what "-" reads
	Progress jsonlines.Progress // may be nil
}

// Skipped is the lines that were no readable record.
type Skipped struct {
	Lines    int       `json:"lines"`
	Problems []Problem `json:"problems"` // the first of them
}

// A Problem is why one line was skipped.
type Problem struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Error string `json:"error"`
}

// Notes words what was skipped. It returns nothing if no line was.
func (s Skipped) Notes() (notes []string) {
	if s.Lines > 0 {
		notes = append(notes, "skipped "+count.Of(s.Lines, "unreadable line"))
	}
	for _, p := range s.Problems {
		notes = append(notes, fmt.Sprintf("  %s:%d: %s", p.File, p.Line, p.Error))
	}
	return notes
}

// Read streams the records. It calls prepare on all cores, and then visit on one result at a time, in input order.
// A record for which prepare fails is skipped. An error from visit ends the run.
func Read[T any](ctx context.Context, source Source, prepare func(*Decision) (T, error), visit func(T) error) (skipped Skipped, err error) {
	files, total, err := jsonlines.Expand(source.Paths)
	if err != nil {
		return skipped, err
	}
	type batch struct {
		jsonlines.Batch
		values []T // one for each line, unless its Err is set
	}
	work := func(lines jsonlines.Batch) batch {
		b := batch{lines, make([]T, len(lines.Lines))}
		for i := range b.Lines {
			var d *Decision
			line := &b.Lines[i]
			if line.Err == nil {
				d, line.Err = parse(line.Text)
			}
			if line.Err == nil {
				b.values[i], line.Err = prepare(d)
			}
		}
		return b
	}
	records := 0
	err = jsonlines.InParallel(jsonlines.Read(ctx, files, source.Stdin), work, func(b batch) error {
		for i, line := range b.Lines {
			if line.Err != nil {
				skipped.add(b.File, line)
				continue
			}
			records++
			if err := visit(b.values[i]); err != nil {
				return err
			}
		}
		if source.Progress != nil {
			source.Progress(b.Done, total, records)
		}
		return nil
	})
	return skipped, err
}

func (s *Skipped) add(file string, line jsonlines.Line) {
	if s.Lines++; len(s.Problems) < maxProblems {
		s.Problems = append(s.Problems, Problem{file, line.Number, excerpt.Of(line.Err.Error())})
	}
}
