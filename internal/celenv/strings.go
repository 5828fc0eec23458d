package celenv

import (
	"sync"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/facts"
)

// Strings returns the strings of a value that is a string or a list of them.
func Strings(v ref.Val) ([]string, bool) {
	switch v := v.(type) {
	case types.String:
		return []string{string(v)}, true
	case *stringList:
		return v.texts, true
	case traits.Lister:
		var texts []string
		for it := v.Iterator(); it.HasNext() == types.True; {
			text, ok := it.Next().(types.String)
			if !ok {
				return nil, false
			}
			texts = append(texts, string(text))
		}
		return texts, true
	}
	return nil, false
}

// A stringList is a constant list that Go functions can read without converting it.
type stringList struct {
	traits.Lister
	texts  []string
	weight int64
	globs  func() *facts.Globs
}

func newStringList(texts []string) *stringList {
	items := make([]ref.Val, len(texts))
	var size extent
	for i, text := range texts {
		size.items, size.bytes = size.items+1, size.bytes+int64(len(text))
		items[i] = types.String(text)
	}
	globs := sync.OnceValue(func() *facts.Globs { return facts.NewGlobs(texts...) })
	return &stringList{types.NewRefValList(types.DefaultTypeAdapter, items), texts, size.weight(), globs}
}
