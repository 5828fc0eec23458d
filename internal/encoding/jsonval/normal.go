package jsonval

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
)

var errForeign = errors.New("not a plain JSON value")

// Normal checks a payload from Go code against the limits, and returns it as
// plain JSON values. It returns m itself, without allocating, unless m holds
// other Go types; those become what encoding/json makes of them.
func Normal(m map[string]any) (map[string]any, error) {
	// The payload is the second level of its event.
	value, depth, room := any(m), 2, MaxBytes
	// It is most often just its input, and a lookup is far quicker than a range.
	if input, ok := m["input"]; ok && len(m) == 1 {
		value, depth, room = input, depth+1, room-1-len("input")
	}
	err := measure(value, depth, &room)
	if err == nil || !errors.Is(err, errForeign) {
		return m, err
	}
	return convert(m)
}

func convert(m map[string]any) (plain map[string]any, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("encoding as JSON panicked: %v", r)
		}
	}()
	value, err := plainOf(m)
	if err != nil {
		return nil, err
	}
	return Normal(value.(map[string]any))
}

// plainOf leaves plain values their Go types, whatever their neighbours are.
func plainOf(v any) (plain any, err error) {
	switch v := v.(type) {
	case nil, string, bool, Number, int, int64, float64:
		return v, nil
	case map[string]any:
		m := make(map[string]any, len(v))
		for key, item := range v {
			if m[key], err = plainOf(item); err != nil {
				return nil, err
			}
		}
		return m, nil
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			if list[i], err = plainOf(item); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	data, err := stdjson.Marshal(v)
	if err == nil {
		err = Unmarshal(data, &plain)
	}
	return plain, err
}

// measure takes from room no more than the size of v as JSON. Every value
// takes something, so it also ends on cycles and on heavily shared structure.
// A limit is reported in preference to a foreign type.
func measure(v any, depth int, room *int) error {
	var foreign error
	*room--
	switch v := v.(type) {
	case string:
		*room -= len(v)
	case nil, bool, Number, int, int64, float64:
	case map[string]any:
		if depth > MaxDepth {
			return ErrTooDeep
		}
		for key, item := range v {
			*room -= len(key)
			if err := measure(item, depth+1, room); isLimit(err) {
				return err
			} else if err != nil {
				foreign = err
			}
		}
	case []any:
		if depth > MaxDepth {
			return ErrTooDeep
		}
		for _, item := range v {
			if err := measure(item, depth+1, room); isLimit(err) {
				return err
			} else if err != nil {
				foreign = err
			}
		}
	default:
		foreign = errForeign
	}
	if *room < 0 {
		return ErrTooLarge
	}
	return foreign
}

func isLimit(err error) bool { return err != nil && !errors.Is(err, errForeign) }
