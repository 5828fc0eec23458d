package shell

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// numbered repeats text n times, with its number in place of each #.
func numbered(text string, n int) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return out.String()
}

func repeated(before, text, after string) func(n int) string {
	return func(n int) string { return before + numbered(text, n) + after }
}

// growing gives scripts that must be followed to their end, at a cost that is linear in n.
var growing = map[string]func(n int) string{
	"pipeline":              repeated("a", " | b c", ""),
	"pipeline of many":      repeated("a", " | b#", ""),
	"list":                  repeated("a", " && b c", ""),
	"operands":              repeated("rm", " -f a", ""),
	"braces":                repeated("a", " {a,b}{c,d}", ""),
	"aliases":               repeated("alias a='b c'", "; a", ""),
	"variables":             repeated("v=1", "; w=$v; a $w", ""),
	"branches":              repeated("", "if a; then v#=1; fi; ", ""),
	"document":              repeated("cat > a <<EOF\n", "text $v\n", "EOF"),
	"one-liner":             repeated("python -c '", `open("a");`, "'"),
	"appends to a file":     repeated("", "echo x >> f\n", ""),
	"unknown appends":       repeated("", "a >> f\n", ""),
	"appends by tee":        repeated("", "echo x | tee -a f\n", ""),
	"appends to an array":   repeated("", "A+=(x)\n", ""),
	"appends and counts":    func(n int) string { return strings.Repeat("A+=(x); a ${#A[@]}\n", n) },
	"appends to a string":   repeated("", "A+=x\n", ""),
	"a string from itself":  repeated("", "A=\"$A x\"\n", ""),
	"an array from itself":  repeated("", "A=(\"${A[@]}\" x)\n", ""),
	"exports then commands": repeated(numbered("export V#=$X/#\n", 60), "ls\n", ""),
	"exports and commands":  repeated("", "export V#=x; a\n", ""),
	"in and out":            repeated("cd $X\n", "cd a#; b; cd ..\n", ""),
	"links":                 repeated("", "ln -s a b#\n", ""),
	"the same link":         repeated("", "ln -sf a b\n", ""),
}

func TestMemoryIsLinear(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses many long scripts")
	}
	for name, script := range growing {
		small, err := allocated(script(1_500))
		large, err2 := allocated(script(15_000))
		if err := errors.Join(err, err2); err != nil || large > 20*small {
			t.Errorf("%s: ten times the text takes %.1f times the memory (%v)", name, float64(large)/float64(small), err)
		}
	}
}

// withLong repeats text n times after a start in which @ is n bytes long.
func withLong(start, text, end string) func(n int) string {
	return func(n int) string {
		return strings.ReplaceAll(start, "@", strings.Repeat("x", n)) + numbered(text, n) + end
	}
}

// multiplying gives scripts whose meaning is quadratic in n. They may reach the limit on work.
var multiplying = map[string]func(n int) string{
	"prepends":              repeated("", "A=\"x $A\"\n", ""),
	"arguments":             repeated("set --\n", "set -- \"$@\" x\n", ""),
	"exported appends":      repeated("", "export A=\"$A:x\"; a\n", ""),
	"ever deeper":           repeated("", "cd a\n", ""),
	"appends in subshells":  func(n int) string { return "A=(" + numbered("x ", n) + ")\n" + numbered("(A+=(x))\n", n) },
	"changing environment":  repeated(numbered("export V#=x\n", 60), "A=# a\n", ""),
	"one name, many links":  repeated("", "ln -s a# b\n", ""),
	"producers":             repeated("a", " | b# $(c#)", ""),
	"a long export":         withLong("export A=$X@\n", "B=# a\n", ""),
	"a long directory":      withLong("cd $X@\n", "a\n", ""),
	"a long home":           withLong("HOME=@; a", " ~", ""),
	"a long input":          withLong("echo @ > f; v=$(", "<f;", ")"),
	"a long diff":           withLong("echo @ > f; patch", " f", ""),
	"a long tee":            withLong("echo @ | tee -a", " f", ""),
	"a long producer":       withLong("@ | { ", "a;", "} | b"),
	"a long line to read":   withLong("@ | read", " a", ""),
	"a long destination":    withLong("cp -t @", " a", ""),
	"a long setting":        withLong("V=@; git", " --config-env=a=V", ""),
	"a long cluster":        withLong("v=-@\n", "a $v\n", ""),
	"a long batch":          withLong("xargs -n1 a $X@ <<< '", "b ", "'"),
	"a long name":           withLong("f() { @=1; }\n", "f\n", ""),
	"a long script to eval": func(n int) string { return "v='" + numbered("a;", n) + "'\n" + numbered("eval $v\n", n) },
}

func TestWorkBoundsMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("it analyses many long scripts")
	}
	const bytesPerWork = 24 // allocated, garbage included
	for name, script := range multiplying {
		text := script(20_000)
		bytes, err := allocated(text)
		if most := bytesPerWork * (baseWork + workPerByte*len(text)); bytes > uint64(most) || err != nil && !errors.Is(err, errWork) {
			t.Errorf("%s: got %v after allocating %d MiB, want at most %d", name, err, bytes>>20, most>>20)
		}
	}
}

// Values that share a buffer must not see each other's appends.
func TestAppendsKeepEarlierValues(t *testing.T) {
	for script, want := range map[string][]string{
		`A=a; A+=b; B=$A; A+=c; (A+=d); A+=e; mark $A $B`:                            {"abce", "ab"},
		`A=(a); A+=(b); (A+=(c); A+=(d)); A+=(e); mark "${A[@]}"`:                    {"a", "b", "e"},
		`A=(a b); A=("${A[@]}" "c d"); A=("${A[@]}"); mark "${A[@]}"`:                {"a", "b", "c d"},
		`A=(a b); A="$A c"; mark "${A[@]}"`:                                          {"a c"},
		`A=a; A=$A~/b; A="${A}c"d; A+=e true; mark $A`:                               {"a~/bcd"},
		`A=a; A+=b; if x; then A+=c; fi; A+=d; mark $A`:                              {"${A}d"},
		`A=a; A="${A%a}b"; mark $A`:                                                  {"b"},
		`echo a > f; echo b >> f; cp f g; echo c >> f; echo d >> g; mark $(cat f g)`: {"a", "b", "c", "a", "b", "d"},
	} {
		if got := last(t, script).Args; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestSharedEnvironmentFollowsChanges(t *testing.T) {
	want := map[string]map[string]string{
		"a": {"A": "1"}, "b": {"A": "1", "B": "${X}"}, "c": {"A": "1"}, "d": {"A": "2"}, "e": {"A": "1"}, "f": {"A": "${A}"},
	}
	for _, c := range analyze(t, "export A=1; a; B=$X b; c; (A=2; d); e; x && A=3; f").Commands {
		if env, ok := want[c.Name]; ok && !maps.Equal(c.Env, env) {
			t.Errorf("%s: got %v, want %v", c.Name, c.Env, env)
		}
	}
}

// BenchmarkGrowth shows that time is linear too: the rate at both sizes should be alike.
func BenchmarkGrowth(b *testing.B) {
	for name, script := range growing {
		for _, n := range []int{1_500, 15_000} {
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
