package lint

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts"
)

// maxSteps bounds one question. Past it the answer is "perhaps", which no finding rests on.
const maxSteps = 20_000

// A claim is that a formula holds, or that it does not.
type claim struct {
	*formula
	holds bool
}

// impossible reports whether it can prove that the formulas never all hold at once.
func impossible(all ...*formula) bool {
	claims := make([]claim, len(all))
	for i, f := range all {
		claims[i] = claim{f, true}
	}
	var s solver
	return !s.possible(claims, nil, nil)
}

// A solver searches for a way to meet claims, by the method of tableaux.
type solver struct{ steps int }

// possible settles every claim that leaves no choice, and only then branches.
// Choices are conjunctions that must fail, and settled are the tests so far.
func (s *solver) possible(open, choices, settled []claim) bool {
	choices, settled = slices.Clip(choices), slices.Clip(settled)
	for len(open) > 0 {
		if s.steps++; s.steps > maxSteps {
			return true
		}
		c := open[0]
		switch open = open[1:]; {
		case c.op == opNot:
			open = append(open, claim{c.parts[0], !c.holds})
		case c.op == opAnd && c.holds:
			for _, part := range c.parts {
				open = append(open, claim{part, true})
			}
		case c.op == opAnd:
			choices = append(choices, c)
		default:
			if settled = append(settled, c); s.conflicts(c, settled) {
				return false
			}
		}
	}
	return len(choices) == 0 || slices.ContainsFunc(choices[0].parts, func(part *formula) bool {
		return s.possible([]claim{{part, false}}, choices[1:], settled)
	})
}

// conflicts reports whether the latest test rules out those settled, among which it is.
func (s *solver) conflicts(latest claim, settled []claim) bool {
	s.steps += len(settled) / 8
	for _, c := range settled {
		switch {
		case c.key == latest.key && c.holds != latest.holds:
			return true
		case c.op == opOneOf && c.holds && !slices.ContainsFunc(c.texts, func(v string) bool { return s.admits(settled, c.subject.key, v) }):
			return true
		case c.subject.key == latest.subject.key && (excludes(c, latest) || excludes(latest, c)):
			return true
		case c.op == opExists && c.holds && latest.op == opExists && c.subject.key == latest.subject.key && !s.hasWitness(c, settled):
			return true
		}
	}
	return false
}

// admits reports whether the tests let a subject have this value.
func (s *solver) admits(settled []claim, subject, value string) bool {
	s.steps++
	// Of a tool that no host has, the kind is up to a policy or to the event.
	if subject == "tool" {
		if kind := (*facts.Config)(nil).Kind(value); kind != facts.Other && !s.admits(settled, "kind", string(kind)) {
			return false
		}
	}
	return !slices.ContainsFunc(settled, func(c claim) bool {
		if c.subject.key != subject {
			return false
		}
		holds, decided := c.holdsFor(value)
		return decided && holds != c.holds
	})
}

// hasWitness reports whether an element can be what some needs, and nothing that no element may be.
func (s *solver) hasWitness(some claim, settled []claim) bool {
	element := []claim{{some.parts[0], true}}
	for _, c := range settled {
		if c.op == opExists && !c.holds && c.subject.key == some.subject.key {
			element = append(element, claim{c.parts[0], false})
		}
	}
	return s.possible(element, nil, nil)
}

// excludes reports whether a rules out b, which is on the same subject.
func excludes(a, b claim) bool {
	switch {
	case !a.holds:
		return false
	case !b.holds:
		return implies(a.formula, b.formula)
	case a.op == opPrefix && b.op == opPrefix:
		return !strings.HasPrefix(a.text, b.text) && !strings.HasPrefix(b.text, a.text)
	case a.op == opSuffix && b.op == opSuffix:
		return !strings.HasSuffix(a.text, b.text) && !strings.HasSuffix(b.text, a.text)
	}
	return false
}

func implies(a, b *formula) bool {
	switch b.op {
	case opPrefix:
		return a.op == opPrefix && strings.HasPrefix(a.text, b.text)
	case opSuffix:
		return a.op == opSuffix && strings.HasSuffix(a.text, b.text)
	case opContains:
		return (a.op == opPrefix || a.op == opSuffix || a.op == opContains) && strings.Contains(a.text, b.text)
	case opBelow:
		return a.op == opBelow && a.number <= b.number || a.op == opAtMost && a.number < b.number
	case opAtMost:
		return (a.op == opBelow || a.op == opAtMost) && a.number <= b.number
	}
	return false
}
