// Package listing shows a store's marks to a person, and erases those that were chosen.
package listing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/text/term"
)

// A Filter chooses marks. An empty field chooses all.
type Filter struct{ Name, Session, Scope string }

func (f Filter) chooses(m Mark) bool {
	return m.Kind != memory.Calls && cmp.Or(f.Name, m.Name) == m.Name && cmp.Or(f.Scope, m.Kind) == m.Kind &&
		(f.Session == "" || m.Kind == memory.Session && m.Owner == memory.Shorten(f.Session))
}

// A Report is some marks. Its JSON is `celgate memory --json`.
type Report struct {
	Version int    `json:"version"` // of this format
	Marks   []Mark `json:"marks"`
}

// A Mark is an [eval.Mark] with its scope spelt out.
type Mark struct {
	memory.Scope
	Name    string    `json:"name"`
	Key     string    `json:"key,omitzero"` // its hash
	Amount  int64     `json:"amount"`
	Expires time.Time `json:"expires"`
}

// New lists the marks that a filter chooses, by scope, name and expiry.
func New(marks []eval.Mark, filter Filter) *Report {
	slices.SortStableFunc(marks, func(a, b eval.Mark) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Name, b.Name), a.Expires.Compare(b.Expires))
	})
	r := &Report{Version: 1}
	for _, m := range marks {
		if listed := (Mark{memory.ParseScope(m.Scope), m.Name, m.Key, m.Amount, m.Expires.UTC()}); filter.chooses(listed) {
			r.Marks = append(r.Marks, listed)
		}
	}
	return r
}

// byName returns the marks of each name in each scope.
func (r *Report) byName() (groups [][]Mark) {
	start := 0
	for i, m := range r.Marks {
		if next := i + 1; next == len(r.Marks) || r.Marks[next].Scope != m.Scope || r.Marks[next].Name != m.Name {
			groups, start = append(groups, r.Marks[start:next]), next
		}
	}
	return groups
}

// Print writes a line for each name in each scope.
func (r *Report) Print(w io.Writer) error {
	if len(r.Marks) == 0 {
		_, err := fmt.Fprintln(w, "No marks.")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tCOUNT\tMARKS\tLAST EXPIRES\tSCOPE\tLAYER")
	for _, marks := range r.byName() {
		var count int64
		for _, m := range marks {
			count += m.Amount
		}
		last := marks[len(marks)-1]
		layer := cmp.Or(last.Layer, "--policy")
		if last.Shadow {
			layer += " (shadow)"
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%s\n", term.Safe(last.Name), count, len(marks),
			last.Expires.Format(time.RFC3339), term.Safe(last.Kind+" "+last.Owner), term.Safe(layer))
	}
	return table.Flush()
}

// Erase forgets each listed name in its scope.
func (r *Report) Erase(ctx context.Context, store eval.Store, now time.Time) error {
	for _, marks := range r.byName() {
		scope := marks[0].String()
		tx, err := store.Begin(ctx, now, []string{scope})
		if err != nil {
			return err
		}
		err = tx.Commit([]eval.Mark{{Scope: scope, Name: marks[0].Name}}, nil)
		if tx.Close(); err != nil {
			return err
		}
	}
	return nil
}
