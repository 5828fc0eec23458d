package celenv

import (
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// A constantSet answers `in` for a constant list of strings and numbers, at a
// cost that does not depend on the list's length.
type constantSet struct {
	texts   map[types.String]bool
	longest int

	// Numbers of different types can be equal, and are then equal as doubles too.
	numbers map[float64][]ref.Val
}

// newConstantSet returns nil unless constant is a list that a set can stand for.
func newConstantSet(constant ref.Val) *constantSet {
	list, ok := constant.(traits.Lister)
	if !ok {
		return nil
	}
	set := &constantSet{texts: map[types.String]bool{}}
	for i := range length(list) {
		item := list.Get(types.Int(i))
		if text, ok := item.(types.String); ok && len(text) <= smallWeight*readBytesPerUnit {
			set.texts[text], set.longest = true, max(set.longest, len(text))
			continue
		}
		number, ok := asDouble(item)
		if !ok {
			return nil
		}
		if set.numbers == nil {
			set.numbers = map[float64][]ref.Val{}
		}
		if !slices.Contains(set.numbers[number], item) {
			set.numbers[number] = append(set.numbers[number], item)
		}
	}
	return set
}

func (set *constantSet) contains(item ref.Val) bool {
	if text, ok := item.(types.String); ok {
		return len(text) <= set.longest && set.texts[text]
	}
	number, ok := asDouble(item)
	return ok && slices.ContainsFunc(set.numbers[number], func(member ref.Val) bool { return item.Equal(member) == types.True })
}

func asDouble(v ref.Val) (float64, bool) {
	switch v := v.(type) {
	case types.Int:
		return float64(v), true
	case types.Uint:
		return float64(v), true
	case types.Double:
		return float64(v), true
	}
	return 0, false
}
