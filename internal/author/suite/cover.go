package suite

import (
	"fmt"

	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// Coverage is what the tests exercised of the author's own hooks and variables.
// Places are known by position, so suites that load the same file add up.
type Coverage struct {
	points []*point
	byKey  map[pointKey]*point
}

type pointKey struct {
	at   policy.Position
	text string // a hook's name or a clause
	hook bool
}

type point struct {
	pointKey
	sawTrue, sawFalse bool
}

// each visits the points of a policy with what its latest run saw of them.
func each(in *inspect.Inspector, matched func(*compiled.Rule) bool, visit func(point)) {
	clauses := func(list []*inspect.Clause) {
		for _, c := range list {
			visit(point{pointKey{at: c.Position, text: c.Text}, c.True, c.False})
		}
	}
	for _, v := range in.Variables {
		if in.Policy.Own(v.File) {
			clauses(v.Clauses)
		}
	}
	for _, r := range in.Policy.Rules {
		if in.Policy.Own(r.File) && !r.Hook.Disabled {
			visit(point{pointKey{r.Hook.Origin.Diagnostic(-1).Position, r.Hook.Name, true}, matched(r), true})
			clauses(in.Hooks[r.ID])
		}
	}
}

func (c *Coverage) declare(in *inspect.Inspector) {
	c.record(in, func(*compiled.Rule) bool { return false })
}

func (c *Coverage) record(in *inspect.Inspector, matched func(*compiled.Rule) bool) {
	if c.byKey == nil {
		c.byKey = map[pointKey]*point{}
	}
	each(in, matched, func(seen point) {
		p := c.byKey[seen.pointKey]
		if p == nil {
			p = &point{pointKey: seen.pointKey}
			c.byKey[p.pointKey], c.points = p, append(c.points, p)
		}
		p.sawTrue, p.sawFalse = p.sawTrue || seen.sawTrue, p.sawFalse || seen.sawFalse
	})
}

// A Summary counts what is covered.
type Summary struct {
	Hooks, HooksMatched  int
	Clauses, ClausesBoth int
	Gaps                 []policy.Diagnostic
}

// Percent returns the covered share of hooks and clauses together, rounded down
// to a tenth, so that only full coverage reads as 100.
func (s Summary) Percent() float64 {
	if s.Hooks+s.Clauses == 0 {
		return 0
	}
	return float64(1000*(s.HooksMatched+s.ClausesBoth)/(s.Hooks+s.Clauses)) / 10
}

// Summary counts the hooks that matched and the clauses seen both true and false.
func (c *Coverage) Summary() (s Summary) {
	for _, p := range c.points {
		total, covered := &s.Clauses, &s.ClausesBoth
		gap := "clause never evaluated: " + p.text
		switch {
		case p.hook:
			total, covered, gap = &s.Hooks, &s.HooksMatched, fmt.Sprintf("hook %q never matched", p.text)
		case p.sawTrue:
			gap = "clause never false: " + p.text
		case p.sawFalse:
			gap = "clause never true: " + p.text
		}
		if *total++; p.sawTrue && p.sawFalse {
			*covered++
		} else {
			s.Gaps = append(s.Gaps, policy.Diagnostic{Position: p.at, Message: gap})
		}
	}
	return s
}
