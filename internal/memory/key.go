package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// HashKey returns all that is ever stored of a key: 128 bits of the SHA-256 of its canonical
// JSON, in hex. The order of a map's keys and the spelling of a number do not count.
// Stored marks depend on the result: never change it.
func HashKey(value any) string {
	sum := sha256.Sum256(appendCanonical(nil, value))
	return hex.EncodeToString(sum[:16])
}

// appendCanonical differs from RFC 8785 in keeping every digit of a 64-bit integer, which may be an id.
func appendCanonical(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, "null"...)
	case string:
		dst, _ = jsontext.AppendQuote(dst, value) // invalid UTF-8 is replaced, as in an event
		return dst
	case []any:
		dst = append(dst, '[')
		for i, item := range value {
			dst = appendCanonical(appendComma(dst, i), item)
		}
		return append(dst, ']')
	case map[string]any:
		dst = append(dst, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			dst = append(appendCanonical(appendComma(dst, i), key), ':')
			dst = appendCanonical(dst, value[key])
		}
		return append(dst, '}')
	case jsonval.Number, float64:
		return append(dst, canonicalNumber(fmt.Sprint(value))...)
	}
	return fmt.Append(dst, value) // a bool or an integer
}

func appendComma(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, ',')
}

func canonicalNumber(text string) string {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10)
	}
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return text
	}
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return text
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		return strconv.FormatInt(int64(f), 10)
	}
	return strconv.FormatFloat(f, 'g', -1, 64)
}

// Amount reads a JSON value as the amount of a mark.
func Amount(value any) (int64, error) {
	n, err := strconv.ParseInt(string(appendCanonical(nil, value)), 10, 64)
	if err != nil || n < 0 || n > MaxAmount {
		return 0, fmt.Errorf("an amount must be a whole number from 0 to %d", int64(MaxAmount))
	}
	return n, nil
}
