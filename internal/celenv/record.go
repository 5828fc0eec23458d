package celenv

import (
	"fmt"
	"reflect"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/policy"
)

// A recordType shows a Go struct to CEL as a typed object, so that a misspelt
// field fails at load. Its one table serves the checker, the evaluator and the
// index, without reflection.
type recordType[T any] struct {
	cel    *types.Type
	fields []recordField[T]
}

// A recordField has exactly one getter.
type recordField[T any] struct {
	name  string
	text  func(*T) string
	texts func(*T) []string
	flag  func(*T) bool
	dict  func(*T) map[string]string

	duration func(*T) time.Duration
	record   *recordType[T] // further fields of the same struct

	// onMachine means that reading it may start a process. So only an expression that names
	// it does: the index does not, and the record is compared and printed without it.
	onMachine bool
}

var agentType = recordType[policy.Agent]{
	cel: types.NewObjectType("celgate.Agent"),
	fields: []recordField[policy.Agent]{
		{name: "host", text: func(a *policy.Agent) string { return a.Host }},
		{name: "mode", text: func(a *policy.Agent) string { return a.Mode }},
		{name: "id", text: func(a *policy.Agent) string { return a.ID }},
		{name: "type", text: func(a *policy.Agent) string { return a.Type }},
	},
}

var mcpType = recordType[policy.MCP]{
	cel: types.NewObjectType("celgate.MCP"),
	fields: []recordField[policy.MCP]{
		{name: "server", text: func(m *policy.MCP) string { return m.Server }},
		{name: "tool", text: func(m *policy.MCP) string { return m.Tool }},
	},
}

// An anyRecordType is a recordType of any struct.
type anyRecordType interface {
	celType() *types.Type
	fieldNames() []string
	fieldType(name string) (*types.FieldType, bool)
}

func recordTypes() []anyRecordType {
	return []anyRecordType{&commandType, &fileType, &urlType, &packageType, &agentType, &mcpType, &machineType, &repoType, &pushType}
}

func (t *recordType[T]) celType() *types.Type { return t.cel }

func (t *recordType[T]) fieldNames() []string {
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		names[i] = f.name
	}
	return names
}

func (t *recordType[T]) field(name string) *recordField[T] {
	for i := range t.fields {
		if t.fields[i].name == name {
			return &t.fields[i]
		}
	}
	return nil
}

func (t *recordType[T]) fieldType(name string) (*types.FieldType, bool) {
	f := t.field(name)
	if f == nil {
		return nil, false
	}
	return &types.FieldType{
		Type: f.celType(),
		IsSet: func(target any) bool {
			p, ok := target.(*T)
			return ok && f.isSet(p)
		},
		GetFrom: func(target any) (any, error) {
			p, ok := target.(*T)
			if !ok {
				return nil, fmt.Errorf("no such key: %s", name)
			}
			return f.get(p), nil
		},
	}, true
}

func (t *recordType[T]) wrap(p *T) ref.Val { return &record[T]{t, p} }

func (t *recordType[T]) list(items []*T) ref.Val {
	records := make([]record[T], len(items))
	values := make([]ref.Val, len(items))
	for i, p := range items {
		records[i] = record[T]{t, p}
		values[i] = &records[i]
	}
	return types.NewRefValList(types.DefaultTypeAdapter, values)
}

// maxIndexedWeight bounds what the index reads of one field. Commands share
// their input and their producers, so the sum can be far larger than the script.
const maxIndexedWeight = 1 << 20

// appendValues appends what the index compares a field of the items with.
// A true flag is the value "true". A field with too much in it does not resolve.
func (t *recordType[T]) appendValues(dst []string, items []*T, name string) ([]string, bool) {
	f := t.field(name)
	if f == nil || f.dict != nil || f.onMachine {
		return dst, false
	}
	start, room := len(dst), maxIndexedWeight
	for _, p := range items {
		before := len(dst)
		switch {
		case f.text != nil:
			dst = append(dst, f.text(p))
		case f.texts != nil:
			dst = append(dst, f.texts(p)...)
		case f.flag(p):
			dst = append(dst, True)
		}
		for _, value := range dst[before:] {
			room -= 1 + len(value)/readBytesPerUnit
		}
		if room < 0 {
			clear(dst[start:])
			return dst[:start], false
		}
	}
	return dst, true
}

func (f *recordField[T]) celType() *types.Type {
	switch {
	case f.text != nil:
		return types.StringType
	case f.texts != nil:
		return types.NewListType(types.StringType)
	case f.flag != nil:
		return types.BoolType
	case f.duration != nil:
		return types.DurationType
	case f.record != nil:
		return f.record.cel
	}
	return types.NewMapType(types.StringType, types.StringType)
}

func (f *recordField[T]) get(p *T) ref.Val {
	switch {
	case f.text != nil:
		return types.String(f.text(p))
	case f.texts != nil:
		return types.NewStringList(types.DefaultTypeAdapter, f.texts(p))
	case f.flag != nil:
		return types.Bool(f.flag(p))
	case f.duration != nil:
		return types.Duration{Duration: f.duration(p)}
	case f.record != nil:
		return f.record.wrap(p)
	}
	return types.NewStringStringMap(types.DefaultTypeAdapter, f.dict(p))
}

// isSet is has(): as for a protobuf message, an empty field is absent.
func (f *recordField[T]) isSet(p *T) bool {
	if f.record != nil { // its first field stands for it
		return f.record.fields[0].isSet(p)
	}
	zeroer, ok := f.get(p).(interface{ IsZeroValue() bool })
	return ok && !zeroer.IsZeroValue()
}

// A recordValue is a record of any type.
type recordValue interface{ asMap() ref.Val }

// A record is a value of a recordType.
type record[T any] struct {
	shape *recordType[T]
	p     *T
}

func (r *record[T]) Type() ref.Type { return r.shape.cel }

func (r *record[T]) Value() any { return r.p }

func (r *record[T]) Equal(other ref.Val) ref.Val {
	o, ok := other.(*record[T])
	return types.Bool(ok && r.shape == o.shape && (r.p == o.p || r.asMap().Equal(o.asMap()) == types.True))
}

func (r *record[T]) ConvertToNative(to reflect.Type) (any, error) {
	return r.asMap().ConvertToNative(to)
}

func (r *record[T]) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return r.shape.cel
	}
	return types.NewErr("cannot convert %s to %s", r.shape.cel, to.TypeName())
}

// Get and IsSet serve a record whose type the checker did not know.
func (r *record[T]) Get(name ref.Val) ref.Val {
	if f := r.shape.field(fmt.Sprint(name.Value())); f != nil {
		return f.get(r.p)
	}
	return types.NewErr("no such key: %v", name)
}

func (r *record[T]) IsSet(name ref.Val) ref.Val {
	f := r.shape.field(fmt.Sprint(name.Value()))
	return types.Bool(f != nil && f.isSet(r.p))
}

func (r *record[T]) asMap() ref.Val {
	entries := make(map[ref.Val]ref.Val, len(r.shape.fields))
	for _, f := range r.shape.fields {
		if !f.onMachine {
			entries[types.String(f.name)] = f.get(r.p)
		}
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

// A recordProvider adds the record types to an environment's own.
type recordProvider struct{ types.Provider }

func withRecordTypes(env *cel.Env) (*cel.Env, error) {
	return cel.CustomTypeProvider(recordProvider{env.CELTypeProvider()})(env)
}

func recordTypeNamed(name string) anyRecordType {
	for _, s := range recordTypes() {
		if s.celType().TypeName() == name {
			return s
		}
	}
	return nil
}

func (p recordProvider) FindStructType(name string) (*types.Type, bool) {
	if s := recordTypeNamed(name); s != nil {
		return types.NewTypeTypeWithParam(s.celType()), true
	}
	return p.Provider.FindStructType(name)
}

func (p recordProvider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	if s := recordTypeNamed(name); s != nil {
		return s.fieldType(field)
	}
	return p.Provider.FindStructFieldType(name, field)
}
