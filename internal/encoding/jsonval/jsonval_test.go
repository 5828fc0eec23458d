package jsonval

import (
	"strings"
	"testing"
)

func TestUnmarshal(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	large := func(n int) string { return `"` + strings.Repeat("x", n-2) + `"` }
	for _, tt := range []struct{ name, in, want, wantErr string }{
		{"numbers stay as written", `[1.0, 1e400, -0, 123456789012345678901234567890]`, `[1.0,1e400,-0,123456789012345678901234567890]`, ""},
		{"byte order mark", "\ufeff{\"b\":null,\"a\":true}\r\n", `{"a":true,"b":null}`, ""},
		{"lone surrogate", `["\ud83d"]`, "[\"\uFFFD\"]", ""},
		{"at the depth limit", nested(MaxDepth), nested(MaxDepth), ""},
		{"past it", nested(MaxDepth + 1), "", "200 levels"},
		{"at the size limit", large(MaxBytes), strings.Repeat("x", MaxBytes-2), ""},
		{"past that", large(MaxBytes + 1), "", "32 MiB"},
		{"duplicate key", `{"a":{"k":1,"\u006b":2}}`, "", `duplicate JSON key "k"`},
		{"truncated", `{"a":[1`, "", "invalid JSON"},
		{"two values", `{} {}`, "", "invalid JSON"},
		{"nothing", " \n", "", "empty input"},
	} {
		var v any
		err := Unmarshal([]byte(tt.in), &v)
		switch {
		case tt.wantErr != "" && (err == nil || !strings.Contains(err.Error(), tt.wantErr)):
			t.Errorf("%s: error = %v, want %q", tt.name, err, tt.wantErr)
		case tt.wantErr == "" && (err != nil || Text(v) != tt.want):
			t.Errorf("%s: got %.80s, %v; want %.80s", tt.name, Text(v), err, tt.want)
		}
	}
}

func TestMerge(t *testing.T) {
	for _, tt := range [][3]string{
		{`{"a":{"b":1,"c":2}}`, `{"a":{"b":null,"d":3}}`, `{"a":{"c":2,"d":3}}`},
		{`{"a":[1,2]}`, `{"a":[null]}`, `{"a":[null]}`},
		{`{"a":"text","n":null}`, `{"a":{"b":{"gone":null}}}`, `{"a":{"b":{}},"n":null}`},
	} {
		var target, delta map[string]any
		if Unmarshal([]byte(tt[0]), &target) != nil || Unmarshal([]byte(tt[1]), &delta) != nil {
			t.Fatal("bad case", tt)
		}
		if got := Text(Merge(target, delta)); got != tt[2] || Text(target) != tt[0] {
			t.Errorf("Merge(%s, %s) = %s and left %s, want %s", tt[0], tt[1], got, Text(target), tt[2])
		}
	}
}

// Diff undoes Merge, and what is written reads back the same.
func FuzzMergeAndDiff(f *testing.F) {
	f.Add(`{"a":{"b":1,"c":[2]},"s":"é"}`, `{"a":{"b":null,"d":{"e":1.0}},"s":{}}`)
	f.Fuzz(func(t *testing.T, a, b string) {
		var from, delta, back map[string]any
		if Unmarshal([]byte(a), &from) != nil || Unmarshal([]byte(b), &delta) != nil {
			t.Skip()
		}
		to := Merge(from, delta)
		if again := Merge(from, Diff(from, to)); !Equal(again, to) {
			t.Errorf("the diff gives %s, want %s", Text(again), Text(to))
		}
		if err := Unmarshal([]byte(Text(to)), &back); err != nil || !Equal(back, Clone(to)) {
			t.Errorf("%s read back as %s, %v", Text(to), Text(back), err)
		}
	})
}

func TestOutputCannotDriveATerminal(t *testing.T) {
	got, err := Marshal("é\x1b\x7f\u009b\u202e")
	if want := `"é\u001b\u007f\u009b\u202e"`; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPlainValuesKeepTheirTypesBesideOthers(t *testing.T) {
	got, err := Normal(map[string]any{"n": 5, "list": []string{"a"}})
	if _, converted := got["list"].([]any); err != nil || got["n"] != 5 || !converted {
		t.Errorf("got %#v, %v", got, err)
	}
}
