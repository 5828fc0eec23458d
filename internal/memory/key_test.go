package memory_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/memory"
)

func TestAKeyIsTheHashOfItsCanonicalJSON(t *testing.T) {
	for written, canonical := range map[string]string{
		`{"b": [1.0, true, null], "a": "\u00e9\n"}`: `{"a":"é\n","b":[1,true,null]}`,
		`1e2`: `100`, `-0`: `0`, `-0.0`: `0`, `0.50`: `0.5`, `"1"`: `"1"`, `""`: `""`,
		`9007199254740993`: `9007199254740993`, `18446744073709551615`: `18446744073709551615`,
	} {
		var value any
		must(t, jsonval.Unmarshal([]byte(written), &value))
		if got, want := memory.HashKey(value), fmt.Sprintf("%.16x", sha256.Sum256([]byte(canonical))); got != want {
			t.Errorf("%s is not hashed as %s", written, canonical)
		}
	}
	for _, value := range []any{100, int64(100), 100.0} {
		if memory.HashKey(value) != memory.HashKey(jsonval.Number("100")) {
			t.Errorf("a Go %T is another key than the same number from JSON", value)
		}
	}
}

func TestScopesStayApart(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	seen := map[string]bool{}
	for _, s := range []memory.Scope{
		{Kind: "session", Owner: "a", Layer: "user"},
		{Kind: "session", Owner: "a/user"},
		{Kind: "session", Owner: "a", Layer: "user", Shadow: true},
		{Kind: "session", Owner: "a", Layer: "user/shadow"},
		{Kind: "session", Owner: "a\t\x00%2F", Layer: "project:/a b/.celgate"},
		{Kind: "session", Owner: long + "1"},
		{Kind: "session", Owner: long + "2"},
	} {
		name := s.String()
		if s.Owner = memory.Shorten(s.Owner); seen[name] || memory.ParseScope(name) != s || len(name) > 200 || strings.ContainsAny(name, "\t\x00") {
			t.Errorf("%.200q is a bad name for %+v", name, s)
		}
		seen[name] = true
	}
}
