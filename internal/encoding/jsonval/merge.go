package jsonval

import (
	"maps"
	"slices"
	"strconv"
)

// Whole marks a value inside a delta that replaces its place as it stands:
// a map is not merged, and a null is kept rather than deleting.
type Whole struct{ Value any }

// Merge returns target with an RFC 7396 merge patch applied.
func Merge(target, delta map[string]any) map[string]any {
	merged := make(map[string]any, len(target)+len(delta))
	maps.Copy(merged, target)
	for key, change := range delta {
		switch change := change.(type) {
		case nil:
			delete(merged, key)
		case Whole:
			merged[key] = change.Value
		case map[string]any:
			inner, _ := merged[key].(map[string]any)
			merged[key] = Merge(inner, change)
		default:
			merged[key] = change
		}
	}
	return merged
}

// Diff returns the merge patch that turns from into to, as far as one can:
// a patch cannot tell a null value from a deletion.
func Diff(from, to map[string]any) map[string]any {
	patch := map[string]any{}
	for key := range from {
		if _, kept := to[key]; !kept {
			patch[key] = nil
		}
	}
	for key, now := range to {
		before, had := from[key]
		beforeMap, wasMap := before.(map[string]any)
		nowMap, isMap := now.(map[string]any)
		switch {
		case wasMap && isMap:
			if inner := Diff(beforeMap, nowMap); len(inner) > 0 {
				patch[key] = inner
			}
		case !had || !Equal(before, now):
			patch[key] = now
		}
	}
	return patch
}

// Equal reports whether two values are the same JSON. Numbers are compared by
// their text, so no two that a receiver could tell apart are equal.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case nil, bool, string:
		return a == b
	}
	return digits(a) == digits(b)
}

func digits(v any) string {
	switch v := v.(type) {
	case Number:
		return string(v)
	case int:
		return strconv.Itoa(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return ""
}

// Clone returns a copy of m that shares no map or list with it.
func Clone(m map[string]any) map[string]any {
	copied := maps.Clone(m)
	for key, item := range copied {
		copied[key] = clone(item)
	}
	return copied
}

func clone(v any) any {
	switch v := v.(type) {
	case map[string]any:
		return Clone(v)
	case []any:
		copied := slices.Clone(v)
		for i, item := range copied {
			copied[i] = clone(item)
		}
		return copied
	}
	return v
}
