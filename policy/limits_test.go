package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/celgate/celgate/policy"
)

const (
	maxBytes = 32 << 20
	maxHooks = 100_000
)

// atTheLimit checks that the files made with nothing extra load, and that one more is refused.
func atTheLimit(t *testing.T, refusal string, files func(extra int) map[string]string) {
	t.Helper()
	if _, err := policy.LoadFS(tree(files(0)), "."); err != nil {
		t.Errorf("at the limit: %.300v", err)
	}
	p, err := policy.LoadFS(tree(files(1)), ".")
	if err == nil || len(p.Faults) != 1 || !strings.Contains(err.Error(), refusal) {
		t.Errorf("over the limit: %.300v\nwant one fault with %q", err, refusal)
	}
}

func padded(size int) string { return "{}" + strings.Repeat(" ", size-2) }

func TestSizeLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it loads a policy as large as the limit")
	}
	atTheLimit(t, "limit of 32 MiB", func(extra int) map[string]string {
		return map[string]string{"a.json": padded(maxBytes + extra)}
	})
	atTheLimit(t, "limit of 32 MiB", func(extra int) map[string]string {
		return map[string]string{"a.json": padded(maxBytes / 2), "b.json": padded(maxBytes/2 + extra)}
	})
}

func TestAliasesCountAsWhatTheyStandFor(t *testing.T) {
	atTheLimit(t, "limit of 32 MiB", func(extra int) map[string]string {
		return map[string]string{"a.yaml": "params: {a: &a " + strings.Repeat("x", 1<<20-100) + ", b: [" + strings.Repeat("*a, ", 31+extra) + "]}"}
	})
	for name, level := range map[string]string{"lists": "[*a%[2]d, *a%[2]d]", "maps": "{x: *a%[2]d, y: *a%[2]d}", "merges": "{<<: [*a%[2]d, *a%[2]d]}"} {
		bomb := "params:\n  a0: &a0 {}\n"
		for i := range 100 {
			bomb += fmt.Sprintf("  a%d: &a%[1]d "+level+"\n", i+1, i)
		}
		for file, text := range map[string]string{name + ".yaml": bomb, name + ".md": "---\n" + bomb + "---\n"} {
			_, err := policy.Parse(file, []byte(text))
			wantText(t, err, file, "limit of 32 MiB")
		}
	}
}

func TestASharedMatcherCountsForEachHook(t *testing.T) {
	atTheLimit(t, "limit of 32 MiB", func(extra int) map[string]string {
		return map[string]string{"a.json": `{"hooks":{"PreToolUse":[{"matcher":"` + strings.Repeat("x", 1<<20-100) +
			`","hooks":[` + strings.Repeat(`{"type":"command","command":"x"},`, 32+extra) + "]}]}}"}
	})
}

func TestHookLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it loads a policy as large as the limit")
	}
	for name, file := range map[string]func(n int) (name, text string){
		"native": func(n int) (string, string) { return "b.json", `{"hooks":[` + strings.Repeat("{},", n) + "]}" },
		"aliases": func(n int) (string, string) {
			return "b.yaml", "hooks: [&h {event: stop, deny: Go on.}" + strings.Repeat(", *h", n-1) + "]"
		},
		"Claude Code": func(n int) (string, string) {
			return "b.json", `{"hooks":{"Stop":[{"hooks":[` + strings.Repeat(`{"type":"command","command":"x"},`, n) + "]}]}}"
		},
	} {
		t.Run(name, func(t *testing.T) {
			atTheLimit(t, "limit of 100000 hooks", func(extra int) map[string]string {
				name, text := file(maxHooks - 1 + extra)
				return map[string]string{"a.yaml": oneHook, name: text}
			})
		})
	}
}

func TestUseDepthLimit(t *testing.T) {
	atTheLimit(t, "limit of 64", func(extra int) map[string]string {
		files := map[string]string{"a.yaml": "use: more/0.yaml"} // with the directory, the first two levels
		for i := range 61 + extra {
			files[fmt.Sprintf("more/%d.yaml", i)] = fmt.Sprintf("use: %d.yaml", i+1)
		}
		files[fmt.Sprintf("more/%d.yaml", 61+extra)] = oneHook
		return files
	})
}

func TestUsesCannotMultiplyWithoutEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("it loads a policy as large as the limit")
	}
	files := map[string]string{"40.yaml": oneHook}
	for i := range 40 {
		files[fmt.Sprint(i, ".yaml")] = fmt.Sprintf("params: {p%d: 0}\nuse: [%d.yaml, {from: %[2]d.yaml, params: {p%[2]d: 1}}]", i, i+1)
	}
	_, err := policy.LoadFS(tree(files), ".")
	wantText(t, err, "limit of 32 MiB")
}

func TestDeepNesting(t *testing.T) {
	brackets := strings.Repeat("[", 1<<22)
	for name, text := range map[string]string{"p.json": brackets, "p.toml": "a=" + brackets, "p.yaml": brackets} {
		_, err := policy.Parse(name, []byte(text))
		wantText(t, err, "invalid")
	}
	_, err := policy.Parse("p.toml", []byte("[params"+strings.Repeat(".a", 100_000)+"]"))
	wantText(t, err, "limit of 200 levels")
}
