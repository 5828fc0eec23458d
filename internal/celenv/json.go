package celenv

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// toJSON converts a CEL value. Maps and lists that come from the payload are
// passed on as they are, so the numbers in them stay exact. A value that shares
// structure can be far larger as JSON than it was to build, so measure it first.
func toJSON(v ref.Val) (any, error) {
	switch v := v.(type) {
	case types.String:
		return string(v), nil
	case types.Bool:
		return bool(v), nil
	case types.Null:
		return nil, nil
	case types.Int:
		return jsonval.Number(strconv.FormatInt(int64(v), 10)), nil
	case types.Uint:
		return jsonval.Number(strconv.FormatUint(uint64(v), 10)), nil
	case types.Double:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, fmt.Errorf("%v is not a JSON number", v)
		}
		return float64(v), nil
	case types.Bytes:
		return base64.StdEncoding.EncodeToString(v), nil
	case types.Timestamp, types.Duration:
		return v.ConvertToType(types.StringType).Value(), nil
	case *types.Optional:
		if !v.HasValue() {
			return nil, nil
		}
		return toJSON(v.GetValue())
	case recordValue:
		return toJSON(v.asMap())
	case traits.Mapper:
		return mapToJSON(v)
	case traits.Lister:
		return listToJSON(v)
	}
	return nil, fmt.Errorf("a %s is not a JSON value", v.Type().TypeName())
}

func mapToJSON(m traits.Mapper) (any, error) {
	if native, ok := m.Value().(map[string]any); ok {
		return native, nil
	}
	out := make(map[string]any, length(m))
	for it := m.Iterator(); it.HasNext() == types.True; {
		key := it.Next()
		name, ok := key.(types.String)
		if !ok {
			return nil, fmt.Errorf("a JSON key must be a string, not a %s", key.Type().TypeName())
		}
		var err error
		if out[string(name)], err = toJSON(m.Get(key)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func listToJSON(list traits.Lister) (any, error) {
	native, _ := list.Value().([]any)
	out := make([]any, length(list))
	for i := range out {
		if i < len(native) {
			if number, ok := native[i].(jsonval.Number); ok {
				out[i] = number
				continue
			}
		}
		var err error
		if out[i], err = toJSON(list.Get(types.Int(i))); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// FactJSON returns a fact's elements as conditions see them.
func (s *Scope) FactJSON(v *View, name Names) ([]map[string]any, error) {
	fact := s.fact(v, name)
	if err, failed := fact.(error); failed {
		return nil, err
	}
	if measure(jsonval.MaxBytes, fact).weight() > jsonval.MaxBytes {
		return nil, jsonval.ErrTooLarge
	}
	list, err := toJSON(fact)
	items, _ := list.([]any)
	elements := make([]map[string]any, len(items))
	for i, item := range items {
		elements[i], _ = item.(map[string]any)
	}
	return elements, err
}
