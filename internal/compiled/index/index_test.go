package index

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// fields maps a field to its values. One that is missing does not resolve.
type fields map[int][]string

func (f fields) AppendValues(dst []string, field int) ([]string, bool) {
	values, ok := f[field]
	return append(dst, values...), ok
}

func (f fields) hits(t Term) bool {
	values, ok := f[t.Field]
	return !ok || slices.ContainsFunc(values, func(v string) bool {
		lower, text := strings.ToLower(v), strings.ToLower(t.Text)
		return t.Op == Equals && v == t.Text ||
			t.Op == Differs && v != t.Text ||
			t.Op == Contains && strings.Contains(lower, text) ||
			t.Op == HasPrefix && strings.HasPrefix(lower, text) ||
			t.Op == HasSuffix && strings.HasSuffix(lower, text)
	})
}

func (f fields) meets(n Needs) bool {
	return !slices.ContainsFunc(n, func(c Clause) bool { return !slices.ContainsFunc(c, f.hits) })
}

func word(r *rand.Rand, alphabet string, length int) string {
	b := make([]byte, length)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

func TestSearchFindsExactlyTheRulesWhoseNeedsAreMet(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var search Search // shared, as by an engine with several chains
	found := 0
	for range 300 {
		needs := make([]Needs, r.IntN(40))
		for i := range needs {
			for range r.IntN(5) {
				var c Clause
				for range r.IntN(4) {
					c = append(c, Term{r.IntN(4), Op(r.IntN(5)), word(r, "abA", 1+r.IntN(3)), r.Float32()})
				}
				needs[i] = append(needs[i], c)
			}
		}
		key := r.IntN(5) + NoKey
		built, deferred := Build(needs, key), Defer(needs, key)
		for range 30 {
			event := fields{}
			for f := range 4 {
				if r.IntN(4) > 0 {
					event[f] = []string{word(r, "abAc", r.IntN(8)), word(r, "ab", r.IntN(3))}[:r.IntN(3)]
				}
			}
			var want []int32
			for i, n := range needs {
				if event.meets(n) {
					want = append(want, int32(i))
				}
			}
			for _, ix := range []*Index{built, deferred} {
				if got := search.Candidates(ix, event); !slices.Equal(got, want) {
					t.Fatalf("candidates for %v = %v, want %v\nneeds: %v", event, got, want, needs)
				}
			}
			found += len(want)
		}
	}
	if found < 1000 {
		t.Errorf("only %d candidates in all: the generator is too sparse to test anything", found)
	}
}

func TestADeferredIndexIsBuiltOnlyForALargeEvent(t *testing.T) {
	needs := []Needs{{{{Op: Contains, Text: "absent", Odds: 1}}}, {{{Op: HasSuffix, Text: "É\xffEND", Odds: 1}}}}
	for size, wantBuilt := range map[int]bool{maxUnbuilt / 2: false, maxUnbuilt: true} {
		ix, built := Defer(needs, NoKey), false
		build := ix.unbuilt.build
		ix.unbuilt.build = func() *Index { built = true; return build() }
		got := new(Search).Candidates(ix, fields{0: {strings.Repeat("x", size) + "É\xffend"}})
		if !slices.Equal(got, []int32{1}) || built != wantBuilt {
			t.Errorf("%d bytes: candidates = %v, and built = %v", size, got, built)
		}
	}
}

func TestStatesBeyondTheTable(t *testing.T) {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	r := rand.New(rand.NewPCG(3, 4))
	needs := make([]Needs, 3000)
	for i := range needs {
		needs[i] = Needs{{{Op: Contains, Text: word(r, alphabet, 1) + word(r, "ab", 8+r.IntN(20)), Odds: 1}}}
	}
	ix := Build(needs, NoKey)
	if a := ix.fields[0].pattern; int(a.tabled) == len(a.states) {
		t.Fatal("every state has a row, so edges and failure links go untested")
	}
	var search Search
	for range 50 {
		pick := func() string { return needs[r.IntN(len(needs))][0][0].Text }
		event := fields{0: {pick()[:8] + pick() + word(r, "ab", 30) + pick()}}
		var want []int32
		for i, n := range needs {
			if event.meets(n) {
				want = append(want, int32(i))
			}
		}
		if got := search.Candidates(ix, event); !slices.Equal(got, want) {
			t.Fatalf("candidates for %v = %v, want %v", event, got, want)
		}
	}
}

func TestLongLiteralIsStillFound(t *testing.T) {
	text := strings.Repeat("xyz", maxText)
	for _, op := range []Op{Equals, Contains, HasPrefix, HasSuffix} {
		ix := Build([]Needs{{{{Op: op, Text: text}}}}, NoKey)
		if got := new(Search).Candidates(ix, fields{0: {text}}); len(got) != 1 {
			t.Errorf("op %d: candidates = %v, want the rule", op, got)
		}
	}
}
