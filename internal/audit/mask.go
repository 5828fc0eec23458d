package audit

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/secrets"
)

const (
	maxString = 16 << 10 // bytes of one string
	maxField  = 64 << 10 // bytes, roughly, of one field of the event or the result
	maxDepth  = 64       // levels in such a field
	entryCost = 8        // what an entry of a list or map takes besides its text

	cutSuffix = "[CUT]"
)

// A masker makes the copies of values that go into one record, and notes how
// they differ from the originals.
type masker struct {
	scanner  secrets.Scanner
	filter   Filter
	omitted  bool // the filter has left out content
	redacted []string
	cut      []Cut
	room     int // left for the present field, its marks included
}

// field redacts before it cuts: half a credential would not be recognised.
func (m *masker) field(path string, value any) any {
	m.room = maxField
	return m.copy(path, m.scanner.Redact(value), value, 0)
}

func (m *masker) copy(path string, value, original any, depth int) any {
	m.room -= entryCost
	switch value := value.(type) {
	case string:
		if value != original {
			m.markRedacted(path)
		}
		return m.text(path, value)
	case []any:
		originals, _ := original.([]any)
		list := []any{}
		for i, item := range value {
			if m.room <= 0 || depth == maxDepth {
				m.markCut(path, len(value))
				break
			}
			before := item
			if i < len(originals) {
				before = originals[i]
			}
			list = append(list, m.copy(child(path, strconv.Itoa(i)), item, before, depth+1))
		}
		return list
	case map[string]any:
		originals, _ := original.(map[string]any)
		object := map[string]any{}
		for _, key := range sortedKeys(value) {
			if m.room <= len(key) || depth == maxDepth {
				m.markCut(path, len(value))
				break
			}
			m.room -= len(key)
			before, sameKey := originals[key]
			if !sameKey {
				before = value[key]
				if originals != nil {
					m.markRedacted(child(path, key))
				}
			}
			object[key] = m.copy(child(path, key), value[key], before, depth+1)
		}
		return object
	case jsonval.Number:
		if len(value) > maxString || !jsontext.Value(value).IsValid() {
			m.markCut(path, 0)
			return nil
		}
		m.room -= len(value)
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			m.markCut(path, 0)
			return nil
		}
	}
	return value
}

func (m *masker) text(path, text string) string {
	if len(text) > maxString {
		m.markCut(path, len(text))
		end := maxString
		for end > maxString-utf8.UTFMax && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end] + cutSuffix
	}
	m.room -= len(text)
	return text
}

func (m *masker) markRedacted(path string) {
	m.redacted = append(m.redacted, path)
	m.room -= len(path)
}

func (m *masker) markCut(path string, size int) {
	m.cut = append(m.cut, Cut{Path: path, Size: size})
	m.room -= len(path)
}

// child extends a JSON pointer (RFC 6901).
func child(path, key string) string {
	return path + "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
