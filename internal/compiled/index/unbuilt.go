package index

import (
	"slices"
	"strings"
	"sync"
)

// maxUnbuilt is the most bytes of one field that are worth testing term by term.
const maxUnbuilt = 8 << 10

// Defer is [Build] for an index that will be searched only a few times. Testing each rule's
// needs in turn then costs far less than filing them. Only a large event has the index built.
func Defer(needs []Needs, key int) *Index {
	return &Index{unbuilt: &unbuilt{needs, sync.OnceValue(func() *Index { return Build(needs, key) })}}
}

type unbuilt struct {
	needs []Needs
	build func() *Index
}

// candidates reports false if the event is too large for it.
func (u *unbuilt) candidates(values Values) (found []int32, ok bool) {
	t := trial{values: values, fields: map[int]*fieldValues{}}
	for rule, needs := range u.needs {
		if !slices.ContainsFunc(needs, t.unmet) {
			found = append(found, int32(rule))
		}
		if t.tooLarge {
			return nil, false
		}
	}
	return found, true
}

// A trial tests terms against one event, and reads each field once.
type trial struct {
	values   Values
	fields   map[int]*fieldValues
	tooLarge bool
}

type fieldValues struct {
	resolved      bool
	exact, folded []string
}

func (t *trial) unmet(c Clause) bool {
	var f *fieldValues
	for i, term := range c {
		if i == 0 || term.Field != c[i-1].Field {
			f = t.read(term.Field)
		}
		if t.tooLarge || !f.resolved || f.holds(term.scanned()) {
			return false
		}
	}
	return true
}

func (t *trial) read(field int) *fieldValues {
	f := t.fields[field]
	if f == nil {
		f = &fieldValues{}
		f.exact, f.resolved = t.values.AppendValues(nil, field)
		size := len(f.exact)
		for _, value := range f.exact {
			size += len(value)
		}
		t.fields[field], t.tooLarge = f, t.tooLarge || size > maxUnbuilt
	}
	return f
}

func (f *fieldValues) holds(term Term) bool {
	switch term.Op {
	case Equals:
		return slices.Contains(f.exact, term.Text)
	case Differs:
		return slices.ContainsFunc(f.exact, func(value string) bool { return value != term.Text })
	case HasPrefix:
		return f.holdsFolded(strings.HasPrefix, term.Text)
	case HasSuffix:
		return f.holdsFolded(strings.HasSuffix, term.Text)
	default:
		return f.holdsFolded(strings.Contains, term.Text)
	}
}

func (f *fieldValues) holdsFolded(test func(value, text string) bool, text string) bool {
	for _, value := range f.exact[len(f.folded):] {
		f.folded = append(f.folded, lowerASCII(value))
	}
	text = lowerASCII(text)
	return slices.ContainsFunc(f.folded, func(value string) bool { return test(value, text) })
}

// lowerASCII leaves every other byte as it is, valid UTF-8 or not.
func lowerASCII(text string) string {
	isUpper := func(r rune) bool { return 'A' <= r && r <= 'Z' }
	if !strings.ContainsFunc(text, isUpper) {
		return text
	}
	lower := []byte(text)
	for i, b := range lower {
		if isUpper(rune(b)) {
			lower[i] = b | 0x20
		}
	}
	return string(lower)
}
