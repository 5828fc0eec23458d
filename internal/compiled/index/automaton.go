package index

import (
	"slices"
	"strings"
)

// maxTable is how many transitions an automaton keeps in its table.
const maxTable = 1 << 18

// An automaton finds all occurrences of many patterns in one pass (Aho-Corasick),
// ignoring ASCII case.
//
// States are numbered breadth first. The shallow ones, where a scan spends
// nearly all its time, have a full row in the table; the rest follow their
// edges and failure links, which keeps memory linear in the patterns.
type automaton struct {
	class   [256]uint8 // 0 for a byte that is in no pattern
	width   int32      // the number of classes
	tabled  int32      // the number of states with a row
	table   []int32    // of marks
	states  []state
	terms   []termID
	longest int // the length of the longest pattern
}

type state struct {
	label              uint8 // the class of the edge from its parent
	children, count    int32 // they are numbered consecutively
	fail               int32
	output             int32 // the nearest state on the failure path, this included, where a pattern ends; else 0
	termsFrom, termsTo int32
}

// A pattern is a term's text. An automaton takes no empty one.
type pattern struct {
	text string
	term termID
}

func newAutomaton(patterns []pattern) *automaton {
	a := &automaton{width: 1}
	for i, p := range patterns {
		patterns[i].text, a.longest = a.classify(p.text), max(a.longest, len(p.text))
	}
	slices.SortFunc(patterns, func(x, y pattern) int { return strings.Compare(x.text, y.text) })
	a.grow(patterns)
	a.link()
	return a
}

// classify returns text as classes, making new ones as needed.
func (a *automaton) classify(text string) string {
	classes := []byte(text)
	for i, b := range classes {
		if a.class[b] == 0 {
			a.class[b] = uint8(a.width)
			if lower := b | 0x20; 'a' <= lower && lower <= 'z' {
				a.class[b^0x20] = uint8(a.width)
			}
			a.width++
		}
		classes[i] = a.class[b]
	}
	return string(classes)
}

// grow builds the trie of sorted patterns, level by level.
func (a *automaton) grow(patterns []pattern) {
	type span struct{ from, to, depth int32 } // the patterns that pass through a state
	size := countStates(patterns)
	spans := append(make([]span, 0, size), span{0, int32(len(patterns)), 0})
	a.states, a.terms = make([]state, 1, size), make([]termID, 0, len(patterns))
	for id := 0; id < len(a.states); id++ {
		s, at, to, depth := a.states[id], spans[id].from, spans[id].to, spans[id].depth
		s.termsFrom = int32(len(a.terms))
		for ; at < to && len(patterns[at].text) == int(depth); at++ {
			a.terms = append(a.terms, patterns[at].term)
		}
		s.termsTo, s.children = int32(len(a.terms)), int32(len(a.states))
		for at < to {
			from, label := at, patterns[at].text[depth]
			for at < to && patterns[at].text[depth] == label {
				at++
			}
			a.states = append(a.states, state{label: label})
			spans = append(spans, span{from, at, depth + 1})
			s.count++
		}
		a.states[id] = s
	}
}

// countStates returns the number of distinct prefixes of sorted patterns.
func countStates(patterns []pattern) int {
	count, previous := 1, ""
	for _, p := range patterns {
		shared := 0
		for shared < min(len(previous), len(p.text)) && previous[shared] == p.text[shared] {
			shared++
		}
		count, previous = count+len(p.text)-shared, p.text
	}
	return count
}

// link fills in the failure links, the outputs and the table. A state's
// failure link is shallower than it, so it is complete by the time it is used.
func (a *automaton) link() {
	a.tabled = min(int32(len(a.states)), maxTable/a.width)
	a.table = make([]int32, a.tabled*a.width)
	for id := range int32(len(a.states)) {
		s := a.states[id]
		if id < a.tabled {
			copy(a.table[id*a.width:][:a.width], a.table[s.fail*a.width:])
		}
		for next := s.children; next < s.children+s.count; next++ {
			child := &a.states[next]
			if id != 0 {
				child.fail = a.unmark(a.step(s.fail, child.label))
			}
			child.output = a.states[child.fail].output
			if child.termsTo > child.termsFrom {
				child.output = next
			}
			if id < a.tabled {
				a.table[id*a.width+int32(child.label)] = a.mark(next)
			}
		}
	}
}

// mark returns where a state's row starts, or the state's complement if a scan
// has to stop there: it has output, or no row.
func (a *automaton) mark(id int32) int32 {
	if a.states[id].output != 0 || id >= a.tabled {
		return ^id
	}
	return id * a.width
}

func (a *automaton) unmark(mark int32) int32 {
	if mark < 0 {
		return ^mark
	}
	return mark / a.width
}

// step returns the mark of the next state.
func (a *automaton) step(id int32, class uint8) int32 {
	for id >= a.tabled {
		s := &a.states[id]
		for next := s.children; next < s.children+s.count; next++ {
			if a.states[next].label == class {
				return a.mark(next)
			}
		}
		id = s.fail
	}
	return a.table[id*a.width+int32(class)]
}

// scan tells the search of every occurrence of a pattern in text, and of some twice.
//
// Each step has to wait for the one before it, so the text's front and back are scanned side by side.
// They overlap by enough for every occurrence to lie within one of them.
func (a *automaton) scan(text string, search *Search) {
	front := text[:min(len(text), (len(text)+a.longest)/2)]
	offset := len(text) - len(front)
	back := text[offset:][:len(front)]
	table, class := a.table, &a.class
	var inFront, inBack int32
	for i := 0; i < len(front); {
		if inFront|inBack < 0 {
			inFront, inBack = a.step(a.unmark(inFront), class[front[i]]), a.step(a.unmark(inBack), class[back[i]])
			i++
		}
		for ; i < len(front) && inFront|inBack >= 0; i++ {
			inFront, inBack = table[int(inFront)+int(class[front[i]])], table[int(inBack)+int(class[back[i]])]
		}
		if inFront < 0 {
			a.report(^inFront, i, len(text), search)
		}
		if inBack < 0 {
			a.report(^inBack, offset+i, len(text), search)
		}
	}
}

func (a *automaton) report(id int32, end, size int, search *Search) {
	for out := a.states[id].output; out != 0; out = a.states[a.states[out].fail].output {
		for _, term := range a.terms[a.states[out].termsFrom:a.states[out].termsTo] {
			search.sighted(term, end, size)
		}
	}
}
