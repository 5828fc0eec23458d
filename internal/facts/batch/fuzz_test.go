package batch

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParser(f *testing.F) {
	for _, seed := range []string{`rd /s /q "a b" && echo ^& 2>nul`, "if exist a (del a) else (\r\necho b\r\n)", `for /f "tokens=*" %i in ('dir') do type %i`, ":a\ngoto a", "(((", `a b\,c`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parser, statements := NewParser(text, func(line string) string { return line }), 0
		for n, _ := parser.Next(); n != nil; n, _ = parser.Next() {
			if statements++; statements > len(text) {
				t.Fatalf("%q has more statements than bytes", text)
			}
		}
		words := strings.Split(Unquote(strings.ToValidUTF8(text, "?")), ",")
		if got := Arguments(Join(words)); !slices.Equal(got, words) {
			t.Errorf("%q are joined and split into %q", words, got)
		}
	})
}
