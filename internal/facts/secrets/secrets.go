// Package secrets finds and masks credentials in JSON values.
//
// It knows formats, not entropy: a token is recognised by its issuer's prefix,
// alphabet and length. One pass over the text finds them all.
package secrets

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Find returns the sorted kinds of credential in the strings and keys of value.
func Find(value any) []string {
	kinds := collect(nil, value)
	slices.Sort(kinds)
	return kinds
}

func collect(kinds []string, value any) []string {
	switch value := value.(type) {
	case string:
		return collectText(kinds, value)
	case []any:
		for i, item := range value {
			if kinds = collect(kinds, item); privateKeyLines(value[i:]) > 0 {
				kinds = add(kinds, "private-key")
			}
		}
	case map[string]any:
		for key, item := range value {
			kinds = add(collect(collectText(kinds, key), item), kindByKey(key, item))
		}
	}
	return kinds
}

func collectText(kinds []string, text string) []string {
	for m, ok := nextMatch(text, 0); ok; m, ok = nextMatch(text, m.end) {
		kinds = add(kinds, m.kind)
	}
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
func Redact(value any) any {
	masked, _ := redact(value)
	return masked
}

func redact(value any) (_ any, changed bool) {
	switch v := value.(type) {
	case string:
		if masked, ok := redactText(v); ok {
			return masked, true
		}
	case []any:
		var list []any
		keyEnd := 0
		for i, item := range v {
			masked, ok := redact(item)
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
		if object := redactObject(v); object != nil {
			return object, true
		}
	}
	return value, false
}

// redactObject returns nil if there is nothing to mask.
func redactObject(original map[string]any) map[string]any {
	var object map[string]any
	var secretKeys []string
	for key, item := range original {
		masked, changed := redact(item)
		if kind := kindByKey(key, item); kind != "" {
			masked, changed = mask(kind), true
		}
		_, inKey := nextMatch(key, 0)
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
		masked, _ := redactText(key)
		if _, taken := object[masked]; taken {
			masked += "#" + strconv.Itoa(i+1)
		}
		object[masked] = object[key]
		delete(object, key)
	}
	return object
}

func redactText(text string) (string, bool) {
	var out strings.Builder
	done := 0
	for m, ok := nextMatch(text, 0); ok; m, ok = nextMatch(text, m.end) {
		out.WriteString(text[done:m.start])
		out.WriteString(mask(m.kind))
		done = m.end
	}
	if done == 0 {
		return text, false
	}
	out.WriteString(text[done:])
	return out.String(), true
}
