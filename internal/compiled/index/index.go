// Package index finds the rules that could match an event, at a cost that
// follows their number and not the size of the policy.
//
// Each rule states its [Needs]. The index files the rule under the terms of its
// rarest clause; a search reads each field once, and checks the other clauses
// of only those rules that are filed under a term that hit.
//
// Rules that need one of a few values of the key field are filed apart, in a
// section for each value. With the tool as the key, a call pays nothing for
// the fields that only other tools have.
package index

import (
	"math"
	"slices"
)

const (
	// maxText bounds the automaton. Part of a literal is needed if all of it is.
	maxText = 64
	// maxFallbacks bounds how often a rule is filed again for unresolved fields.
	maxFallbacks = 2
	// maxChecked is the longest clause worth checking term by term.
	maxChecked = 256
	// maxSections bounds how many sections one rule is filed in.
	maxSections = 8
)

// NoKey is the key of an index without sections.
const NoKey = -1

// An Index is immutable, and may be shared by goroutines.
type Index struct {
	fields []field
	terms  []term
	rules  [][]clause // by rule, what to check once it is nominated
	root   *node      // the rules that are in no section

	key      int32 // in fields
	sections map[termID]*node

	unbuilt *unbuilt // if not nil, the rest is empty: see [Defer]
}

type (
	termID = int32
	clause []termID
)

type term struct {
	field int32 // in Index.fields
	op    Op
	size  int32
}

// A field holds every term that is tested against it.
type field struct {
	id      int // the caller's name for it
	exact   map[string]termID
	differs []pattern
	pattern *automaton // nil when it has only exact terms
	reach   int        // how far into a value a pattern can end
}

// A node files a group of rules.
type node struct {
	unfiled  []int32 // rules with no clause to file them under
	branches []branch
}

type branch struct {
	field int32
	rules map[termID][]int32

	// unresolved files the same rules by their other clauses. Without it, each
	// call of another tool would nominate every rule about input.command.
	unresolved *node
}

// Build returns the index of rules numbered by their place in needs. The key
// is a field that is cheap to read, or [NoKey]; it affects speed only.
func Build(needs []Needs, key int) *Index {
	b := builder{termIDs: map[Term]termID{}, fieldIDs: map[int]int32{}}
	entries := make([]entry, len(needs))
	b.rules = make([][]clause, len(needs))
	for rule, n := range needs {
		entries[rule].rule = int32(rule)
		for _, c := range n {
			ids := b.intern(c)
			entries[rule].clauses = append(entries[rule].clauses, ids)
			if len(ids) <= maxChecked {
				b.rules[rule] = append(b.rules[rule], ids)
			}
		}
	}
	for i, patterns := range b.patterns {
		if len(patterns) > 0 {
			b.fields[i].pattern = newAutomaton(patterns)
		}
	}
	if f, ok := b.fieldIDs[key]; ok {
		entries = b.divide(entries, f)
	}
	b.root = b.file(entries, maxFallbacks)
	return new(b.Index)
}

type builder struct {
	Index
	termIDs  map[Term]termID
	fieldIDs map[int]int32
	patterns [][]pattern // by field
	load     []float32   // by term: its odds, times the number of rules that use it
}

type entry struct {
	rule    int32
	clauses []clause
}

func (b *builder) intern(c Clause) clause {
	ids := make(clause, len(c))
	for i, t := range c {
		ids[i] = b.termID(t)
		b.load[ids[i]] += t.Odds
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// scanned returns the term as a search tests it: without its odds, and with no more text than [maxText].
func (t Term) scanned() Term {
	t.Odds = 0
	if t.Op != Equals && t.Op != Differs && len(t.Text) > maxText {
		t.Op, t.Text = Contains, t.Text[len(t.Text)-maxText:]
	}
	return t
}

func (b *builder) termID(t Term) termID {
	t = t.scanned()
	if id, ok := b.termIDs[t]; ok {
		return id
	}
	f, ok := b.fieldIDs[t.Field]
	if !ok {
		f = int32(len(b.fields))
		b.fieldIDs[t.Field] = f
		b.fields = append(b.fields, field{id: t.Field, exact: map[string]termID{}})
		b.patterns = append(b.patterns, nil)
	}
	id := termID(len(b.terms))
	b.termIDs[t] = id
	b.terms = append(b.terms, term{field: f, op: t.Op, size: int32(len(t.Text))})
	b.load = append(b.load, 0)
	switch t.Op {
	case Equals:
		b.fields[f].exact[t.Text] = id
	case Differs:
		b.fields[f].differs = append(b.fields[f].differs, pattern{text: t.Text, term: id})
	default:
		b.patterns[f] = append(b.patterns[f], pattern{text: t.Text, term: id})
		reach := math.MaxInt
		if t.Op == HasPrefix {
			reach = len(t.Text)
		}
		b.fields[f].reach = max(b.fields[f].reach, reach)
	}
	return id
}

// divide files entries in sections, and returns those that belong in none.
func (b *builder) divide(entries []entry, key int32) (rest []entry) {
	namesValues := func(c clause) bool {
		return len(c) <= maxSections && !slices.ContainsFunc(c, func(id termID) bool {
			return b.terms[id].field != key || b.terms[id].op != Equals
		})
	}
	groups := map[termID][]entry{}
	for _, e := range entries {
		i := slices.IndexFunc(e.clauses, namesValues)
		if i < 0 {
			rest = append(rest, e)
			continue
		}
		others := slices.Concat(e.clauses[:i], e.clauses[i+1:])
		for _, id := range e.clauses[i] {
			groups[id] = append(groups[id], entry{e.rule, others})
		}
	}
	b.key, b.sections = key, make(map[termID]*node, len(groups))
	for id, group := range groups {
		b.sections[id] = b.file(group, maxFallbacks)
	}
	return rest
}

func (b *builder) file(entries []entry, fallbacks int) *node {
	n := &node{}
	branchOf := map[int32]int{}
	var refiled [][]entry // by branch
	for _, e := range entries {
		// Checking a lone rule costs no more than looking it up.
		alone := len(entries) == 1 && len(e.clauses) == 1 && len(e.clauses[0]) <= maxChecked
		if len(e.clauses) == 0 || fallbacks < 0 || alone {
			n.unfiled = append(n.unfiled, e.rule)
			continue
		}
		for _, id := range b.anchor(e.clauses) {
			f := b.terms[id].field
			i, ok := branchOf[f]
			if !ok {
				i, branchOf[f] = len(n.branches), len(n.branches)
				n.branches = append(n.branches, branch{field: f, rules: map[termID][]int32{}})
				refiled = append(refiled, nil)
			}
			n.branches[i].rules[id] = append(n.branches[i].rules[id], e.rule)
			if last := len(refiled[i]) - 1; last < 0 || refiled[i][last].rule != e.rule {
				refiled[i] = append(refiled[i], entry{e.rule, b.without(e.clauses, f)})
			}
		}
	}
	for i := range n.branches {
		n.branches[i].unresolved = b.file(refiled[i], fallbacks-1)
	}
	return n
}

// anchor returns the clause expected to nominate the fewest rules.
func (b *builder) anchor(clauses []clause) clause {
	var best clause
	var least float32
	for i, c := range clauses {
		var load float32
		for _, id := range c {
			load += b.load[id]
		}
		if i == 0 || load < least {
			best, least = c, load
		}
	}
	return best
}

// without drops the clauses that are met whenever the field does not resolve.
func (b *builder) without(clauses []clause, f int32) []clause {
	var rest []clause
	for _, c := range clauses {
		if !slices.ContainsFunc(c, func(id termID) bool { return b.terms[id].field == f }) {
			rest = append(rest, c)
		}
	}
	return rest
}
