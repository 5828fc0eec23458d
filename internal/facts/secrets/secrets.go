// Package secrets finds and masks credentials in JSON values.
//
// It knows formats, not entropy: a token is recognised by its issuer's prefix,
// alphabet and length. One pass over the text finds them all. A policy may add
// formats of its own, as regexes.
package secrets

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Scanner finds the built-in formats, and those that a policy adds. The zero Scanner adds none.
type Scanner struct {
	Patterns []*Pattern

	// Spend, unless nil, is told of the patterns' work as it goes. A step is about one byte that a regex reads.
	Spend func(steps int)
}

// Find is [Scanner.Find] for the built-in formats.
func Find(value any) []string { return Scanner{}.Find(value) }

// Redact is [Scanner.Redact] for the built-in formats.
func Redact(value any) any { return Scanner{}.Redact(value) }

// matches yields the credentials in text, by their start. Those of different formats may overlap.
func (s Scanner) matches(text string, yield func(match)) {
	var own []match
	for _, p := range s.Patterns {
		own = p.appendMatches(own, text, s.spend)
	}
	slices.SortStableFunc(own, func(a, b match) int { return a.start - b.start })
	for m, ok := nextMatch(text, 0); ok; m, ok = nextMatch(text, m.end) {
		for ; len(own) > 0 && own[0].start < m.start; own = own[1:] {
			yield(own[0])
		}
		yield(m)
	}
	for _, m := range own {
		yield(m)
	}
}

func (s Scanner) spend(steps int) {
	if s.Spend != nil {
		s.Spend(steps)
	}
}

// Find returns the sorted kinds of credential in the strings and keys of value.
func (s Scanner) Find(value any) []string {
	kinds := s.collect(nil, value)
	slices.Sort(kinds)
	return kinds
}

func (s Scanner) collect(kinds []string, value any) []string {
	switch value := value.(type) {
	case string:
		return s.collectText(kinds, value)
	case []any:
		for i, item := range value {
			if kinds = s.collect(kinds, item); privateKeyLines(value[i:]) > 0 {
				kinds = add(kinds, "private-key")
			}
		}
	case map[string]any:
		for key, item := range value {
			kinds = add(s.collect(s.collectText(kinds, key), item), kindByKey(key, item))
		}
	}
	return kinds
}

func (s Scanner) collectText(kinds []string, text string) []string {
	s.matches(text, func(m match) { kinds = add(kinds, m.kind) })
	return kinds
}

func add(kinds []string, kind string) []string {
	if kind == "" || slices.Contains(kinds, kind) {
		return kinds
	}
	return append(kinds, kind)
}

func mask(kind string) string { return "[REDACTED:" + kind + "]" }

// Redact returns value with each credential replaced by "[REDACTED:kind]".
// Parts without one are shared with value, which is never changed.
func (s Scanner) Redact(value any) any {
	masked, _ := s.redact(value)
	return masked
}

func (s Scanner) redact(value any) (_ any, changed bool) {
	switch v := value.(type) {
	case string:
		if masked, ok := s.redactText(v); ok {
			return masked, true
		}
	case []any:
		var list []any
		keyEnd := 0
		for i, item := range v {
			masked, ok := s.redact(item)
			if keyEnd = max(keyEnd, i+privateKeyLines(v[i:])); i < keyEnd {
				masked, ok = mask("private-key"), true
			}
			if ok {
				if list == nil {
					list = slices.Clone(v)
				}
				list[i] = masked
			}
		}
		if list != nil {
			return list, true
		}
	case map[string]any:
		if object := s.redactObject(v); object != nil {
			return object, true
		}
	}
	return value, false
}

// redactObject returns nil if there is nothing to mask.
func (s Scanner) redactObject(original map[string]any) map[string]any {
	var object map[string]any
	var secretKeys []string
	for key, item := range original {
		masked, changed := s.redact(item)
		if kind := kindByKey(key, item); kind != "" {
			masked, changed = mask(kind), true
		}
		inKey := false
		s.matches(key, func(match) { inKey = true })
		if !changed && !inKey {
			continue
		}
		if object == nil {
			object = maps.Clone(original)
		}
		object[key] = masked
		if inKey {
			secretKeys = append(secretKeys, key)
		}
	}
	// Keys that mask to the same text are numbered, so that no entry is lost.
	slices.Sort(secretKeys)
	for i, key := range secretKeys {
		masked, _ := s.redactText(key)
		if _, taken := object[masked]; taken {
			masked += "#" + strconv.Itoa(i+1)
		}
		object[masked] = object[key]
		delete(object, key)
	}
	return object
}

func (s Scanner) redactText(text string) (string, bool) {
	var out strings.Builder
	done := 0
	s.matches(text, func(m match) {
		if m.start >= done { // or else it overlaps the last, whose mask covers both
			out.WriteString(text[done:m.start])
			out.WriteString(mask(m.kind))
		}
		done = max(done, m.end)
	})
	if done == 0 {
		return text, false
	}
	out.WriteString(text[done:])
	return out.String(), true
}
