package report

import (
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/text/excerpt"
)

const (
	maxRows   = 50_000 // of one table; 500 people stopped by 100 hooks each
	maxRecent = 4096   // asks, approvals and findings that a later record may refer to
	maxNames  = 16     // of one list of hooks in a step or a pending ask
)

// A table holds up to maxRows rows. The zero table is empty.
type table[K comparable, R any] struct {
	rows map[K]*R
	full bool // a key was turned away
}

// row returns a key's row, which starts as first. If there is no room, it returns a row that is not kept.
// So the rows that a table has are exact.
func (t *table[K, R]) row(key K, first R) *R {
	if row, ok := t.rows[key]; ok {
		return row
	}
	if t.rows == nil {
		t.rows = map[K]*R{}
	}
	row := new(first)
	if len(t.rows) < maxRows {
		t.rows[key] = row
	} else {
		t.full = true
	}
	return row
}

func (t *table[K, R]) sorted(compare func(a, b *R) int) []*R {
	return slices.SortedFunc(maps.Values(t.rows), compare)
}

// A recent is a map that keeps at least its last maxRecent keys, and at most twice as many.
type recent[K comparable, V any] struct{ young, old map[K]V }

func (r *recent[K, V]) put(key K, value V) {
	if r.young == nil || len(r.young) == maxRecent {
		r.young, r.old = map[K]V{}, r.young
	}
	r.young[key] = value
}

// take removes a key, and returns what it had.
func (r *recent[K, V]) take(key K) (value V, found bool) {
	if value, found = r.young[key]; !found {
		value, found = r.old[key]
	}
	delete(r.young, key)
	delete(r.old, key)
	return value, found
}

// short bounds a text that the report keeps.
func short(text string) string { return excerpt.Start(text) }

// few bounds a list of names that the report keeps.
func few(names []string) (kept []string) {
	for _, name := range names[:min(len(names), maxNames)] {
		kept = append(kept, short(name))
	}
	return kept
}
