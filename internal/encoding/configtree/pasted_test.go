package configtree

import (
	"strings"
	"testing"
)

func TestPastedTextIsNamed(t *testing.T) {
	for _, tt := range []struct{ name, text, hint string }{
		{"a.yaml", "```yaml\na: 1\n```\n", "Markdown"},
		{"a.json", "```json\n{}\n```\n", "Markdown"},
		{"a.yaml", "a:\u00a01\n\nb: 2\n", "line 1 has a no-break space"},
		{"a.toml", "a = 1\nb =\u00a02\n", "line 2 has a no-break space"},
		{"a.json", "{\n\u00a0\"a\": 1}", "line 2 has a no-break space"},
		{"a.yaml", "a: 5\u00a0km\nb: 'open\n", "a quote is not closed"},
	} {
		faults := Parse(tt.name, []byte(tt.text), 1<<20).Faults
		if len(faults) != 1 || !strings.Contains(faults[0].Hint, tt.hint) {
			t.Errorf("%q: got %+v, want the hint %q", tt.text, faults, tt.hint)
		}
	}
}
