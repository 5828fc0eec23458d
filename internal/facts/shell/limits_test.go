package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// allocated returns the bytes that analysing a script allocates. Unlike time, that does not depend on load.
func allocated(script string) (bytes uint64, err error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err = new(Analyzer).Run(script, testEnv, &Effects{})
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc, err
}

func TestLimits(t *testing.T) {
	doubling := func(levels int, first, next string) string {
		for i := range levels {
			first += fmt.Sprintf(next, i+1, i)
		}
		return first
	}
	for name, tt := range map[string]struct {
		script string
		want   error
	}{
		"1 MiB":          {"a " + strings.Repeat("x", MaxText-2), nil},
		"a byte more":    {"a " + strings.Repeat("x", MaxText-1), errTooLong},
		"16 levels":      {strings.Repeat("eval ", MaxDepth) + "a", nil},
		"17 levels":      {strings.Repeat("eval ", MaxDepth+1) + "a", errTooDeep},
		"64 wrappers":    {strings.Repeat("nice ", maxWrappers) + "a", nil},
		"65 wrappers":    {strings.Repeat("nice ", maxWrappers+1) + "a", errWrappers},
		"subshells":      {strings.Repeat("( ", 200_000) + "a" + strings.Repeat(" )", 200_000), errNesting},
		"substitutions":  {strings.Repeat("$(", 300_000), errNesting},
		"braces":         {"a " + strings.Repeat("{a,b}", 64), errWork},
		"variables":      {doubling(64, "v0=x", "; v%d=$v%d$v%[2]d"), errWork},
		"functions":      {doubling(64, "f0() { a; }", "; f%d() { f%d; f%[2]d; }") + "; f64", errWork},
		"a long range":   {"a {1..999999999}", nil},
		"nested loops":   {strings.Repeat("for i in 1 2 3 4 5 6 7 8; do ", 6) + "a $i" + strings.Repeat("; done", 6), nil},
		"circular alias": {"alias a='b; b' b='a; a'; a", nil},
	} {
		const memoryCap = 256 << 20
		if bytes, err := allocated(tt.script); !errors.Is(err, tt.want) || bytes > memoryCap {
			t.Errorf("%s: got %v after allocating %d MiB, want %v", name, err, bytes>>20, tt.want)
		}
	}
}

// growing gives scripts whose cost must be linear in n.
var growing = map[string]func(n int) string{
	"pipeline":  func(n int) string { return "a" + strings.Repeat(" | b c", n) },
	"list":      func(n int) string { return "a" + strings.Repeat(" && b c", n) },
	"operands":  func(n int) string { return "rm" + strings.Repeat(" -f a", n) },
	"braces":    func(n int) string { return "a" + strings.Repeat(" {a,b}{c,d}", n) },
	"aliases":   func(n int) string { return "alias a='b c'" + strings.Repeat("; a", n) },
	"variables": func(n int) string { return "v=1" + strings.Repeat("; w=$v; a $w", n) },
	"branches":  func(n int) string { return strings.Repeat("if a; then v=1; fi; ", n) },
	"document":  func(n int) string { return "cat > a <<EOF\n" + strings.Repeat("text $v\n", n) + "EOF" },
	"one-liner": func(n int) string { return "python -c '" + strings.Repeat(`open("a");`, n) + "'" },
}

func TestMemoryIsLinear(t *testing.T) {
	for name, script := range growing {
		small, err := allocated(script(2_000))
		large, err2 := allocated(script(20_000))
		if err := errors.Join(err, err2); err != nil || large > 20*small {
			t.Errorf("%s: ten times the text takes %.1f times the memory (%v)", name, float64(large)/float64(small), err)
		}
	}
}

// BenchmarkGrowth shows the same for time: the rate at both sizes should be alike.
func BenchmarkGrowth(b *testing.B) {
	for name, script := range growing {
		for _, n := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				text := script(n)
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					analyze(b, text)
				}
			})
		}
	}
}
