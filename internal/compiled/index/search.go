package index

import "slices"

// Values gives a search the fields of one event.
type Values interface {
	// AppendValues appends a field's values to dst. It reports false if the field
	// does not resolve to strings, so that a test on it might be an error.
	AppendValues(dst []string, field int) ([]string, bool)
}

// A Search is the working memory for one search at a time, on any index.
// Once warm, it does not allocate.
type Search struct {
	index  *Index
	values Values

	// A slot counts only if it holds the current epoch, which saves clearing.
	epoch     uint64
	termHit   []uint64
	nominated []uint64
	fields    []fieldState

	hits    []termID
	strings []string
	found   []int32
}

type fieldState struct {
	epoch    uint64
	resolved bool
	from, to int // in hits
}

// Candidates returns, in ascending order, the rules whose needs the values
// meet. The slice is valid until the next search.
func (s *Search) Candidates(ix *Index, values Values) []int32 {
	if ix.unbuilt != nil {
		if found, ok := ix.unbuilt.candidates(values); ok {
			return found
		}
		ix = ix.unbuilt.build()
	}
	s.index, s.values = ix, values
	s.epoch++
	s.termHit = atLeast(s.termHit, len(ix.terms))
	s.nominated = atLeast(s.nominated, len(ix.rules))
	s.fields = atLeast(s.fields, len(ix.fields))
	s.hits, s.found = s.hits[:0], s.found[:0]
	s.visit(ix.root)
	if len(ix.sections) > 0 {
		s.visitSections()
	}
	if len(s.found) > 1 {
		slices.Sort(s.found)
	}
	return s.found
}

func atLeast[T uint64 | fieldState](slots []T, n int) []T {
	if len(slots) < n {
		return make([]T, n)
	}
	return slots
}

func (s *Search) visitSections() {
	state := s.read(s.index.key)
	if !state.resolved {
		for _, n := range s.index.sections {
			s.visit(n)
		}
	}
	for _, id := range s.hits[state.from:state.to] {
		if n := s.index.sections[id]; n != nil {
			s.visit(n)
		}
	}
}

func (s *Search) visit(n *node) {
	s.nominate(n.unfiled)
	for i := range n.branches {
		b := &n.branches[i]
		state := s.read(b.field)
		if !state.resolved {
			s.visit(b.unresolved)
			continue
		}
		for _, id := range s.hits[state.from:state.to] {
			s.nominate(b.rules[id])
		}
	}
}

func (s *Search) nominate(rules []int32) {
next:
	for _, rule := range rules {
		if s.nominated[rule] == s.epoch {
			continue
		}
		s.nominated[rule] = s.epoch
		for _, c := range s.index.rules[rule] {
			if !s.met(c) {
				continue next
			}
		}
		s.found = append(s.found, rule)
	}
}

func (s *Search) met(c clause) bool {
	resolved := int32(-1) // the last field that did; neighbouring terms tend to share one
	for _, id := range c {
		if field := s.index.terms[id].field; field != resolved {
			if !s.read(field).resolved {
				return true
			}
			resolved = field
		}
		if s.termHit[id] == s.epoch {
			return true
		}
	}
	return false
}

// read finds every term that hits on a field, the first time that it is asked.
func (s *Search) read(i int32) *fieldState {
	state := &s.fields[i]
	if state.epoch == s.epoch {
		return state
	}
	f := &s.index.fields[i]
	state.epoch, state.from = s.epoch, len(s.hits)
	s.strings, state.resolved = s.values.AppendValues(s.strings[:0], f.id)
	for j, value := range s.strings {
		if id, ok := f.exact[value]; ok {
			s.hit(id)
		}
		for _, p := range f.differs {
			if value != p.text {
				s.hit(p.term)
			}
		}
		if f.pattern != nil {
			f.pattern.scan(value[:min(len(value), f.reach)], s)
		}
		s.strings[j] = "" // an idle Search must not keep an event alive
	}
	state.to = len(s.hits)
	return state
}

// sighted records that a term's text ends at the given offset of a value.
func (s *Search) sighted(id termID, end, size int) {
	t := s.index.terms[id]
	if t.op == Contains || t.op == HasPrefix && end == int(t.size) || t.op == HasSuffix && end == size {
		s.hit(id)
	}
}

func (s *Search) hit(id termID) {
	if s.termHit[id] != s.epoch {
		s.termHit[id] = s.epoch
		s.hits = append(s.hits, id)
	}
}
