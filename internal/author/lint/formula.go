package lint

import (
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/celenv"
)

// A term is a value in a condition. Terms with the same key have the same value
// on an event, whichever file, variable or loop name they were written with.
type term struct {
	key   string
	reads celenv.Names
	value ref.Val // if it is a constant

	readsParam    bool // it rests on a param, which a `use` can change
	testsPresence bool // it asks whether something is there, with has() or optional syntax
	partial       bool // it picks one element of a fact

	domain []string // all the values that it can have, where those are few
	form   *form    // what all its values look like, where that is known
}

// compose returns the term for a function of other terms.
func compose(function string, parts ...term) (t term) {
	keys := make([]string, len(parts))
	for i, part := range parts {
		keys[i] = part.key
		t.reads |= part.reads
		t.readsParam, t.testsPresence, t.partial = t.readsParam || part.readsParam, t.testsPresence || part.testsPresence, t.partial || part.partial
	}
	t.key = function + "(" + strings.Join(keys, ",") + ")"
	return t
}

// An op is what a formula does.
type op int

const (
	opAnd op = iota // of parts; true if there are none
	opNot           // of parts[0]

	// The rest are tests on a subject.

	opOpaque   // nothing is known, but that it equals itself
	opOneOf    // it is one of texts
	opPrefix   // it starts with text
	opSuffix   // it ends with text
	opContains // it contains text
	opMatches  // regex finds something in it
	opBelow    // it is less than number
	opAtMost   // it is not more than number
	opHas      // it is a map with the key text
	opExists   // it is a list, and parts[0] holds for some element
)

// A formula is the logic of a condition. It leaves errors aside: a condition
// that does not fail has the value of its formula.
type formula struct {
	term
	op    op
	parts []*formula

	subject term
	text    string
	texts   []string
	regex   *regexp.Regexp
	number  float64

	// function is the string method behind the test. It is kept on an opaque
	// test too, where the argument is not a constant.
	function string
	at       place
}

func and(parts ...*formula) *formula {
	terms := make([]term, len(parts))
	for i, part := range parts {
		terms[i] = part.term
	}
	return &formula{term: compose("and", terms...), op: opAnd, parts: parts}
}

func not(f *formula) *formula {
	if f.op == opNot {
		return f.parts[0]
	}
	return &formula{term: compose("not", f.term), op: opNot, parts: []*formula{f}}
}

func or(parts ...*formula) *formula {
	negated := make([]*formula, len(parts))
	for i, part := range parts {
		negated[i] = not(part)
	}
	return not(and(negated...))
}

func constant(holds bool) *formula {
	if holds {
		return and()
	}
	return or()
}

// named returns the term for one of the event's names.
func named(name string) term { return term{key: name, reads: celenv.NameOf(name)} }

// oneOf returns the test that one of the event's names has one of some values.
func oneOf(name string, texts ...string) *formula {
	subject := named(name)
	return &formula{term: compose("in", subject, term{key: strings.Join(texts, "|")}), op: opOneOf, subject: subject, texts: texts}
}

// holdsFor decides a test for a subject that is known to be this string.
func (f *formula) holdsFor(value string) (holds, decided bool) {
	switch f.op {
	case opOneOf:
		return slices.Contains(f.texts, value), true
	case opPrefix:
		return strings.HasPrefix(value, f.text), true
	case opSuffix:
		return strings.HasSuffix(value, f.text), true
	case opContains:
		return strings.Contains(value, f.text), true
	case opMatches:
		return f.regex.MatchString(value), true
	}
	return false, false
}

// tests calls visit on every test in the formula, those inside loops too.
func (f *formula) tests(visit func(*formula)) {
	if f.op != opAnd && f.op != opNot {
		visit(f)
	}
	for _, part := range f.parts {
		part.tests(visit)
	}
}
