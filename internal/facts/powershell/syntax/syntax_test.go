package syntax

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// The grammar as a whole is compared with PowerShell's own in the package above.

func TestWords(t *testing.T) {
	for written, want := range map[string]string{
		`a`: "a", `'a''b'`: "a'b", `"a""b"`: `a"b`, "\"a`tb`$c`u{e9}\"": "a\tb$cé", "a` b`;c": "a b;c", `a'b c'"d"`: "ab cd", `C:\a#b>c`: `C:\a#b>c`,
		"\u2018a\u2019": "a", "\u201ea\u201c": "a", `"$ a$"`: "$ a$", "@'\r\n a'\r\n\r\n'@": " a'\r\n", "@\"\n\"@": "", `--a=b`: "--a=b", `-a'b'`: "-ab",
	} {
		script, err := Parse("x "+written, 100)
		if err != nil {
			t.Errorf("%q: %v", written, err)
			continue
		}
		args := script.Body[0].Node.(*Pipeline).Stages[0].Node.(*Command).Args
		if got, ok := args[0].(*Text); !ok || len(args) != 1 || got.Value != want {
			t.Errorf("%q: got %#v, want %q", written, args[0], want)
		}
	}
}

func TestPrecedence(t *testing.T) {
	script, err := Parse("1 + 2 * 3 - 4 -EQ 5", 100)
	if err != nil {
		t.Fatal(err)
	}
	product := &Binary{&Number{"2"}, []Operation{{"*", &Number{"3"}}}}
	want := &Binary{&Binary{&Number{"1"}, []Operation{{"+", product}, {"-", &Number{"4"}}}}, []Operation{{"-eq", &Number{"5"}}}}
	if got := script.Body[0].Node.(*Pipeline).Stages[0].Node; !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestFaultNamesItsLineAndKeepsWhatCameBefore(t *testing.T) {
	script, err := Parse("a\n\nb\nc )", 100)
	if err == nil || err.Error() != `line 4: unexpected ')'` || len(script.Body) != 3 || script.Body[1].Line != 3 {
		t.Errorf("got %v and %v", script.Body, err)
	}
	if _, err := Parse(strings.Repeat("{", 200), 100); !errors.Is(err, ErrNesting) {
		t.Errorf("got %v, want %v", err, ErrNesting)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("using namespace a\n[A(b, c = 1)] param([int]$a = 1) process { switch -f a { b { \"$(c -d:e, f 2>&1)\" } } }")
	f.Add("for (;;) { try { @{a = $b.c(1)[2] ? 3 : -4kb} } catch [a] { & d --% e | f } }; @\"\n${a}\n\"@")
	f.Fuzz(func(t *testing.T, text string) {
		script, err := Parse(text, 100)
		for _, s := range script.Body {
			if s.Line < 1 || s.Line > 1+strings.Count(text, "\n") || s.Node == nil && err == nil {
				t.Errorf("got the statement %v", s)
			}
		}
	})
}
