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
	room := MaxBytes
	// The payload is the second level of its event.
	err := measure(m, 2, &room)
	if !errors.Is(err, errForeign) {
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
	data, err := stdjson.Marshal(m)
	if err != nil {
		return nil, err
	}
	if err := Unmarshal(data, &plain); err != nil {
		return nil, err
	}
	return Normal(plain)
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
			if err := measure(item, depth+1, room); errors.Is(err, errForeign) {
				foreign = err
			} else if err != nil {
				return err
			}
		}
	case []any:
		if depth > MaxDepth {
			return ErrTooDeep
		}
		for _, item := range v {
			if err := measure(item, depth+1, room); errors.Is(err, errForeign) {
				foreign = err
			} else if err != nil {
				return err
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
