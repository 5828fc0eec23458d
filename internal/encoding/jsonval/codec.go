// Package jsonval reads, writes, checks and merges JSON values.
//
// A value is nil, a bool, a string, a number, a []any or a map[string]any.
// Decoded numbers are [encoding/json.Number], so that they survive a rewrite
// digit for digit; int, int64 and float64 are numbers too. Values are never
// changed in place, so they may share structure.
package jsonval

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits on one event.
const (
	MaxBytes = 32 << 20
	MaxDepth = 200
)

// The errors for input past a limit.
var (
	ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)
	ErrTooDeep  = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
)

// Number is a JSON number as it was written.
type Number = stdjson.Number

// Hosts written in JavaScript emit lone surrogates, so invalid UTF-8 is
// replaced rather than refused.
var options = sync.OnceValue(func() json.Options {
	return json.JoinOptions(
		jsontext.AllowInvalidUTF8(true),
		json.Deterministic(true),
		json.WithMarshalers(json.JoinMarshalers(
			json.MarshalToFunc(func(enc *jsontext.Encoder, n Number) error {
				return enc.WriteValue(jsontext.Value(n))
			}),
			json.MarshalToFunc(func(enc *jsontext.Encoder, d time.Duration) error {
				return enc.WriteToken(jsontext.String(d.String()))
			}),
		)),
		json.WithUnmarshalers(json.JoinUnmarshalers(
			json.UnmarshalFromFunc(func(dec *jsontext.Decoder, v *any) (err error) {
				*v, err = read(dec)
				return err
			}),
			json.UnmarshalFromFunc(func(dec *jsontext.Decoder, d *time.Duration) error {
				token, err := dec.ReadToken()
				if err == nil {
					*d, err = time.ParseDuration(token.String())
				}
				return err
			}),
		)),
	)
})

// Marshal encodes v on one line, with map keys sorted and durations as text.
// Like the controls that JSON must escape, so are those that only a terminal acts on.
func Marshal(v any) ([]byte, error) {
	data, err := json.Marshal(v, options())
	return escapeForTerminal(data), err
}

// NewEncoder returns an encoder of indented JSON that escapes what [Marshal] does.
func NewEncoder(w io.Writer) *jsontext.Encoder {
	return jsontext.NewEncoder(escapingWriter{w}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
}

// An escapingWriter relies on its encoder to write whole tokens, and so whole characters.
type escapingWriter struct{ io.Writer }

func (w escapingWriter) Write(p []byte) (int, error) {
	if _, err := w.Writer.Write(escapeForTerminal(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

func escapeForTerminal(data []byte) []byte {
	if !bytes.ContainsFunc(data, drivesTerminal) {
		return data
	}
	escaped := make([]byte, 0, len(data)+16)
	for _, r := range string(data) {
		if drivesTerminal(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

func drivesTerminal(r rune) bool {
	return r > '~' && (r < 0xa0 || unicode.Is(unicode.Bidi_Control, r))
}

// Unmarshal decodes data, which may start with a byte order mark, into v.
// It refuses duplicate keys and input past the limits, and ignores unknown
// fields unless an extra option says otherwise.
func Unmarshal(data []byte, v any, extra ...json.Options) error {
	if len(data) > MaxBytes {
		return ErrTooLarge
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("empty input")
	}
	err := json.Unmarshal(data, v, append(extra, options())...)
	return Describe(err)
}

// Decode returns the value of JSON that has been checked already, faster than [Unmarshal] does.
func Decode(checked jsontext.Value) (any, error) {
	dec := decoders.Get().(*jsontext.Decoder)
	defer func() {
		dec.Reset(&bytes.Buffer{})
		decoders.Put(dec)
	}()
	dec.Reset(bytes.NewBuffer(checked), jsontext.AllowDuplicateNames(true))
	return read(dec)
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Describe words an error of reading for someone who does not know our JSON library.
func Describe(err error) error {
	if errors.Is(err, ErrTooDeep) {
		return ErrTooDeep // without the path to it, which is 200 keys long
	}
	e, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	if errors.Is(e.Err, jsontext.ErrDuplicateName) {
		return fmt.Errorf("duplicate JSON key %s", strconv.Quote(e.JSONPointer.LastToken()))
	}
	return fmt.Errorf("invalid JSON at byte %d: %w", e.ByteOffset, e.Err)
}

func read(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > MaxDepth {
		return nil, ErrTooDeep
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return Number(token.String()), nil
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		return readList(dec)
	case '{':
		return readMap(dec)
	}
	return nil, nil
}

func readList(dec *jsontext.Decoder) ([]any, error) {
	list := []any{}
	for dec.PeekKind() != ']' {
		item, err := read(dec)
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := dec.ReadToken()
	return list, err
}

func readMap(dec *jsontext.Decoder) (map[string]any, error) {
	m := map[string]any{}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return nil, err
		}
		key := token.String()
		if m[key], err = read(dec); err != nil {
			return nil, err
		}
	}
	_, err := dec.ReadToken()
	return m, err
}

// Text returns a string as it is, and any other value as JSON.
func Text(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	data, err := Marshal(v)
	if err != nil {
		return fmt.Sprint(v) // NaN and the infinities
	}
	return string(data)
}
