package secrets

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func scanner(t *testing.T, regexes ...string) (s Scanner) {
	t.Helper()
	for _, regex := range regexes {
		p, err := NewPattern("own", regex)
		if err != nil {
			t.Fatal(err)
		}
		s.Patterns = append(s.Patterns, p)
	}
	return s
}

func TestPatternsMatchAsRegexpDoes(t *testing.T) {
	for _, regex := range []string{`\bc_\d{2}`, `^c_\d`, `(?m)^c_\d+$`, `(?i)C_1`, `(c|é)_\d`, `\Qc_1`, `c_1|x`, `é`} {
		for _, text := range []string{"", "c_12c_34 c_56", "c_1\nc_2\nxc_3", "éé_1é_2\xffc_12", "C_1"} {
			if got, want := scanner(t, regex).Redact(text), regexp.MustCompile(regex).ReplaceAllString(text, mask("own")); got != want {
				t.Errorf("%s in %q: got %q, want %q", regex, text, got, want)
			}
		}
	}
}

func TestOverlappingMatchesLeaveNothingShowing(t *testing.T) {
	key := "AKIA" + filler(16)
	s := scanner(t, `id=AKIA`, key[18:]+`:\d+`)
	value := map[string]any{"a": "(id=" + key + ":123)", "id=AKIA": 1.5}
	want := map[string]any{"a": "(" + mask("own") + ")", mask("own"): 1.5}
	if got := s.Redact(value); !reflect.DeepEqual(got, want) || !slices.Equal(s.Find(value), []string{"aws-access-key", "own"}) {
		t.Errorf("got %v, and found %q", got, s.Find(value))
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, regex := range []string{``, `a*`, `\b`, `^$`, `a|`, `(a?){2}`, `a{0,3}`, `(`, strings.Repeat(`\w{1000}`, 11)} {
		if _, err := NewPattern("own", regex); err == nil {
			t.Errorf("%s is accepted", regex)
		}
	}
	for _, kind := range []string{"", "a]b", strings.Repeat("a", maxKind+1)} {
		if _, err := NewPattern(kind, "a"); err == nil {
			t.Errorf("the name %q is accepted", kind)
		}
	}
}

func TestPatternsWorkIsLinearAndReported(t *testing.T) {
	text, steps := strings.Repeat("a", 20_000), 0
	s := scanner(t, `a(.*b)?`)
	s.Spend = func(n int) { steps += n }
	got := s.Redact(text).(string)
	if strings.ReplaceAll(got, mask("own"), "") != "" || steps < len(text) || steps > 2*maxPasses*len(text) {
		t.Errorf("took %d steps, and left %.200q", steps, got)
	}
}
