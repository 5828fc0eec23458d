package policy_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/policy"
)

// Each condition holds one @, which must be found where it was written.
func TestOriginPointsInsideScalars(t *testing.T) {
	for _, tt := range []struct{ name, text string }{
		{"p.yaml", `hooks: [{name: é, if: é + @}]`},
		{"p.yaml", "hooks:\n- if: a &&\n    b &&\n\n    x@"},
		{"p.yaml", "hooks:\n- if: 'it''s ''\n    '' @'"},
		{"p.yaml", "hooks:\n- if: \"\\\"\\n\\x41\\u00e9\\U0001F600\\_\\\\ \\\n    \\ @\""},
		{"p.yaml", "hooks:\n- if: | # note\n    a\n      # b\n    @\n"},
		{"p.yaml", "hooks:\n- if: >-\n\n    a\n    b @\n"},
		{"p.yaml", "params: {a: &a !!str 'x @'}\nhooks:\n- if: *a"},
		{"p.yaml", "params:\n  a: &a\n    if: &b # note\n      x @\nhooks:\n- <<: *a"},
		{"p.toml", `hooks = [{if = "\"\t\u00e9 @"}]`},
		{"p.toml", "[[hooks]]\nif = '\\n@'"},
		{"p.toml", "[[hooks]]\nif = \"\"\"\na \\\n   \"b\"\n@\"\"\""},
		{"p.toml", "[[hooks]]\nif = '''\n'a' \\\n @'''"},
		{"p.json", `{/* é */ "hooks": [{"name": "` + strings.Repeat("é", 1000) + `", "if" : "\"\/\ud83d\ude00\n// @",},]}`},
	} {
		h := parse(t, tt.name, strings.ReplaceAll(tt.text, "\n", "\r\n")).Files[0].Hooks[0]
		inValue, _, _ := strings.Cut(h.If, "@")
		inFile, _, _ := strings.Cut(tt.text, "@")
		lines := strings.Split(inFile, "\n")
		want := policy.Position{File: tt.name, Line: len(lines), Col: len([]rune(lines[len(lines)-1])) + 1}
		index := len([]rune(inValue))
		if got := h.Origin.Field("if").Diagnostic(index); got.Position != want || !strings.Contains(got.Text, "@") {
			t.Errorf("%q: @ is at %v in %q, want %v", tt.text, got.Position, got.Text, want)
		}
		want.Col++
		if got := h.Origin.Field("if").Diagnostic(index + 1); got.Position != want {
			t.Errorf("%q: the end is at %v, want %v", tt.text, got.Position, want)
		}
	}
}

func TestOriginField(t *testing.T) {
	f := parse(t, "p.yaml", "variables: {x: abc}\nhooks:\n- event: [a, b]\n  modify: {input: {command: ls}}").Files[0]
	h := f.Hooks[0].Origin
	for want, origin := range map[string]policy.Origin{
		"p.yaml:1:17": f.Origin.Field("variables", "x"),
		"p.yaml:1:16": f.Origin.Field("variables", "x", "deeper"),
		"p.yaml:3:3":  h.Field("if").Field("event"),
		"p.yaml:3:10": h.Field("event", "2"),
		"p.yaml:3:15": h.Field("event", "1"),
		"p.yaml:4:30": h.Field("modify", "input", "command"),
		"":            policy.Origin{}.Field("if"),
	} {
		if got := origin.Diagnostic(1).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDiagnosticError(t *testing.T) {
	long := strings.Repeat("a", 80)
	for _, tt := range []struct {
		text string
		col  int
		want string
	}{
		{"    if: é + x", 13, "if: é + x\n\t        ^"},
		{"a\x1b[2J\u202ex", 7, `a\x1b[2J\u202ex` + "\n\t              ^"},
		{long + long + "x" + long + long, 161, "..." + long + "x" + long[1:] + "...\n\t" + strings.Repeat(" ", 83) + "^"},
	} {
		d := policy.Diagnostic{Position: policy.Position{File: "p", Line: 1, Col: tt.col}, Message: "bad\a", Hint: "fix", Text: tt.text}
		if got, want := d.Error(), d.String()+": bad\\a\n\t"+tt.want+"\n\thint: fix"; got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
