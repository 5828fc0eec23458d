package wire

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// An Object is a JSON object whose members keep their order and their text.
// It is never changed in place. A nil Object has no members.
type Object []member

type member struct {
	name  string
	value jsontext.Value
	inner Object // the value, if it is an object that was read along with this one
}

var errNotObject = errors.New("not a JSON object")

type objectReader struct {
	input   bytes.Buffer // which a decoder reads without copying
	decoder jsontext.Decoder
}

var objectReaders = sync.Pool{New: func() any { return new(objectReader) }}

// parseObject checks all of data. With an error, it returns the members that came before the fault.
func parseObject(data []byte, options ...jsontext.Options) (Object, error) {
	r := objectReaders.Get().(*objectReader)
	defer func() {
		r.input = bytes.Buffer{}
		r.decoder.Reset(&r.input)
		objectReaders.Put(r)
	}()
	r.input = *bytes.NewBuffer(data)
	dec := &r.decoder
	dec.Reset(&r.input, options...)
	object, err := readObject(dec, data)
	if err != nil {
		return object, err
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return object, errors.New("more text follows the JSON object")
	}
	return object, nil
}

func readObject(dec *jsontext.Decoder, data []byte) (Object, error) {
	if token, err := dec.ReadToken(); err != nil {
		return nil, err
	} else if token.Kind() != '{' {
		return nil, errNotObject
	}
	object := make(Object, 0, 4)
	for {
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == '}' {
			return object, err
		}
		m, start := member{name: token.String()}, dec.InputOffset()
		if isAlwaysRead(m.name) && dec.StackDepth() <= 2 && dec.PeekKind() == '{' {
			m.inner, err = readObject(dec, data)
		} else {
			_, err = dec.ReadValue()
		}
		if err != nil {
			return append(object, member{name: m.name}), err
		}
		m.value = bytes.TrimLeft(data[start:dec.InputOffset()], ": \t\r\n")
		object = append(object, m)
	}
}

// isAlwaysRead picks the members that are worth reading in the same pass as their message.
func isAlwaysRead(name string) bool { return name == "params" || name == "result" || name == "_meta" }

func (o Object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

// Raw returns a member's JSON, or nil if the member is absent or null.
func (o Object) Raw(name string) jsontext.Value {
	if i := o.index(name); i >= 0 && o[i].value.Kind() != 'n' {
		return o[i].value
	}
	return nil
}

// Has reports whether a member is present and not null.
func (o Object) Has(name string) bool { return o.Raw(name) != nil }

// HasText reports whether any member has a string in it, be it a key.
func (o Object) HasText() bool {
	return slices.ContainsFunc(o, func(m member) bool { return bytes.IndexByte(m.value, '"') >= 0 })
}

// Text returns a member that is a string, or else "".
func (o Object) Text(name string) string {
	raw := o.Raw(name)
	if raw.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // it was checked with its message
	return string(text)
}

// Object returns a member that is an object, or else nil.
func (o Object) Object(name string) Object {
	if i := o.index(name); i >= 0 && o[i].inner != nil {
		return o[i].inner
	}
	return objectOf(o.Raw(name))
}

func objectOf(raw jsontext.Value) Object {
	if raw.Kind() != '{' {
		return nil
	}
	object, _ := parseObject(raw) // it was checked with its message
	return object
}

// Objects returns a member that is a list of objects. An absent member is an empty list.
func (o Object) Objects(name string) ([]Object, error) {
	if !o.Has(name) {
		return nil, nil
	}
	var items []jsontext.Value
	if jsonval.Unmarshal(o.Raw(name), &items) != nil {
		return nil, Errorf(InvalidRequest, "%q is not a list", name)
	}
	objects := make([]Object, len(items))
	for i, item := range items {
		if objects[i] = objectOf(item); objects[i] == nil {
			return nil, Errorf(InvalidRequest, "an item of %q is not an object", name)
		}
		if err := objects[i].checkNames(bodyNames); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// Decode returns the object as the values that a policy sees.
func (o Object) Decode() (map[string]any, error) { return DecodeObject(o.JSON()) }

// DecodeObject returns a JSON object as the values that a policy sees. Nil is an empty object.
func DecodeObject(raw jsontext.Value) (map[string]any, error) {
	if raw == nil {
		return map[string]any{}, nil
	}
	value, err := jsonval.Decode(raw)
	object, isObject := value.(map[string]any)
	if err == nil && !isObject {
		err = errNotObject
	}
	return object, err
}

// With returns the object with a member set to a JSON value, which may hold Objects and IDs.
func (o Object) With(name string, value any) Object {
	raw, _ := jsonval.Marshal(value) // JSON values always encode
	if i := o.index(name); i >= 0 {
		o = slices.Clone(o)
		o[i] = member{name: name, value: raw}
		return o
	}
	return append(slices.Clip(o), member{name: name, value: raw})
}

// Without returns the object without some members.
func (o Object) Without(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return slices.Contains(names, m.name) })
}

// Only returns the object with no other members than some.
func (o Object) Only(names ...string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return !slices.Contains(names, m.name) })
}

// ObjectOf returns a map of JSON values as an Object.
func ObjectOf(values map[string]any) Object {
	raw, _ := jsonval.Marshal(values) // JSON values always encode
	return objectOf(raw)
}

// JSON returns the object's text.
func (o Object) JSON() jsontext.Value {
	size := len("{}\n")
	for _, m := range o {
		size += len(m.name) + len(m.value) + len(`"":,`)
	}
	text := append(make([]byte, 0, size), '{')
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.name) // it was checked with its message
		text = append(append(text, ':'), m.value...)
	}
	return append(text, '}')
}

// MarshalJSON returns [Object.JSON].
func (o Object) MarshalJSON() ([]byte, error) { return o.JSON(), nil }
