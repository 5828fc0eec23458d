package celenv

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// An extent is the size of a value if it were written out. A value that shares
// structure can be exponentially larger than the memory that it takes.
type extent struct {
	items int64 // elements of lists and entries of maps, at any depth
	bytes int64 // of strings, keys included
	depth int64

	jsonMaps int64 // maps that are JSON already, and not empty
	copying  int64 // the units that it takes to make JSON of the other lists and maps
}

// weight returns the cost of reading the whole value.
func (e extent) weight() int64 { return e.items + e.bytes/readBytesPerUnit }

// measure returns the extent of the values. It stops once their weight is past
// limit, so it never does more work than the result accounts for.
func measure(limit int64, values ...ref.Val) extent {
	m := measurer{limit: limit}
	for _, v := range values {
		m.value(v, 0)
	}
	return m.extent
}

type measurer struct {
	extent
	limit int64
}

// enter counts a list or map of n items, and reports whether to look at them.
func (m *measurer) enter(n int, depth int64) bool {
	m.items += int64(n)
	m.depth = max(m.depth, depth+1)
	return m.weight() <= m.limit
}

func (m *measurer) value(v ref.Val, depth int64) {
	switch v := v.(type) {
	case types.String:
		m.bytes += int64(len(v))
	case types.Bytes:
		m.bytes += int64(len(v))
	case types.Int, types.Bool, types.Double:
	case *types.Optional:
		if v.HasValue() && m.enter(1, depth) {
			m.value(v.GetValue(), depth+1)
		}
	case recordValue:
		m.items += mapCost // comparing records makes maps of them
		m.value(v.asMap(), depth)
	case traits.Lister:
		m.list(v, depth)
	case traits.Mapper:
		m.dict(v, depth)
	}
}

func (m *measurer) list(list traits.Lister, depth int64) {
	m.copying += listCost
	switch contents := list.Value().(type) {
	case []any:
		m.json(contents, depth)
	case []ref.Val:
		if m.enter(len(contents), depth) {
			for i := 0; i < len(contents) && m.weight() <= m.limit; i++ {
				m.value(contents[i], depth+1)
			}
		}
	case []string:
		if m.enter(len(contents), depth) {
			for _, text := range contents {
				m.bytes += int64(len(text))
			}
		}
	default:
		if n := length(list); m.enter(int(n), depth) {
			for i := int64(0); i < n && m.weight() <= m.limit; i++ {
				m.value(list.Get(types.Int(i)), depth+1)
			}
		}
	}
}

func (m *measurer) dict(dict traits.Mapper, depth int64) {
	if native, ok := dict.Value().(map[string]any); ok {
		m.json(native, depth)
		return
	}
	if m.copying += mapCost + 2*length(dict); !m.enter(int(length(dict)), depth) {
		return
	}
	for it := dict.Iterator(); m.weight() <= m.limit && it.HasNext() == types.True; {
		key := it.Next()
		m.value(key, depth+1)
		m.value(dict.Get(key), depth+1)
	}
}

// json measures a part of the payload or of the params, without wrapping its items.
func (m *measurer) json(v any, depth int64) {
	switch v := v.(type) {
	case string:
		m.bytes += int64(len(v))
	case jsonval.Number:
		m.bytes += int64(len(v))
	case []any:
		if m.enter(len(v), depth) {
			for _, item := range v {
				m.json(item, depth+1)
			}
		}
	case map[string]any:
		if m.jsonMaps += int64(min(len(v), 1)); m.enter(len(v), depth) {
			for key, item := range v {
				m.bytes += int64(len(key))
				m.json(item, depth+1)
			}
		}
	}
}

func textLength(v ref.Val) int64 {
	switch v := v.(type) {
	case types.String:
		return int64(len(v))
	case types.Bytes:
		return int64(len(v))
	}
	return 0
}

// length returns the bytes of a string, the elements of a list or map, or 0.
func length(v ref.Val) int64 {
	switch v := v.(type) {
	case types.String, types.Bytes:
		return textLength(v)
	case *stringList:
		return int64(len(v.texts))
	case traits.Sizer:
		n, _ := v.Size().(types.Int)
		return int64(n)
	}
	return 0
}

// isScalar reports whether v holds no other values.
func isScalar(v ref.Val) bool {
	switch v.(type) {
	case types.String, types.Int, types.Bool, types.Double:
		return true
	case *types.Optional, recordValue, traits.Lister, traits.Mapper:
		return false
	}
	return true
}
