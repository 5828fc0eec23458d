package index

import (
	"cmp"
	"slices"
)

// An Op is a way in which a field's value can hold a text.
type Op uint8

// Equals and Differs are exact. The others ignore ASCII case, so they hit on at least
// every value that the case-sensitive test would accept.
const (
	Equals Op = iota
	Contains
	HasPrefix
	HasSuffix
	// Differs is tested term by term, so it suits only a field with few values.
	Differs
)

// A Term hits when some value of Field holds Text, and also when the field
// does not resolve: nothing is then known about it.
type Term struct {
	Field int
	Op    Op
	Text  string

	// Odds is a guess at how often the term hits, above 0 and up to 1, or else [Costly].
	// It affects speed only.
	Odds float32
}

// Costly are the odds of a term whose field is slow to read. A clause with such a term is a rule's last resort.
const Costly = 1e9

// A Clause is met when any of its terms hits. An empty clause is never met.
type Clause []Term

// Needs are clauses that must all be met for a rule to be worth evaluating.
// Dropping a clause, or adding a term to one, is always safe.
type Needs []Clause

// Never is the needs of a condition that is always false.
func Never() Needs { return Needs{{}} }

// Or returns what is needed for either of two conditions to hold.
func Or(a, b Needs) Needs {
	// The product would grow exponentially over a chain of alternatives.
	const kept = 2
	var either Needs
	for _, x := range a.rarest(kept) {
		for _, y := range b.rarest(kept) {
			either = append(either, slices.Concat(x, y))
		}
	}
	return either
}

func (n Needs) rarest(count int) Needs {
	if len(n) <= count {
		return n
	}
	return slices.SortedStableFunc(slices.Values(n), func(a, b Clause) int {
		return cmp.Compare(a.odds(), b.odds())
	})[:count]
}

// CostlyLast returns the same needs with their [Costly] clauses at the end, since clauses are checked in order.
func (n Needs) CostlyLast() Needs {
	var cheap, costly Needs
	for _, c := range n {
		if c.odds() >= Costly {
			costly = append(costly, c)
		} else {
			cheap = append(cheap, c)
		}
	}
	return append(cheap, costly...)
}

func (c Clause) odds() (sum float32) {
	for _, term := range c {
		sum += term.Odds
	}
	return sum
}
