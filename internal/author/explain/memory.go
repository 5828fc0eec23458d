package explain

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/text/term"
)

// ReadOnly returns a store with the marks of another, in which nothing is ever stored.
func ReadOnly(store eval.Store) eval.Store { return readOnlyStore{store} }

type readOnlyStore struct{ eval.Store }

func (s readOnlyStore) Begin(ctx context.Context, now time.Time, scopes []string) (eval.Transaction, error) {
	tx, err := s.Store.Begin(ctx, now, scopes)
	if err != nil {
		return nil, err
	}
	return readOnlyTransaction{tx}, nil
}

type readOnlyTransaction struct{ eval.Transaction }

func (readOnlyTransaction) Commit(_, _ []eval.Mark) error { return nil }

// marks writes each count that the decision read.
func (p Printer) marks(readings []memory.Reading) {
	if len(readings) > 0 {
		p.heading("read from memory")
	}
	for _, r := range readings {
		name, where := r.Name, r.Scope
		if r.Key != "" {
			name += " with key " + r.Key[:8]
		}
		if r.Layer != "" {
			where += ", layer " + r.Layer
		}
		if r.Shadow {
			where += ", shadow"
		}
		p.line("  %s  %s", term.Safe(name+": "+cmp.Or(r.Error, strconv.FormatInt(r.Count, 10))), p.Style.Dim(term.Safe(where)))
	}
}
