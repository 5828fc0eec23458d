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
		"1,001 braces":   {"a " + strings.Repeat("{", maxBraces+1), errBraces},
		"2 MiB for eval": {"v=" + strings.Repeat("x", MaxText/2) + "; eval $v$v$v$v", errTooLong},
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
