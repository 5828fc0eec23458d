//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// capped runs celgate where the kernel refuses it more than a gibibyte of memory.
const capped = `ulimit -d 1048576 && exec "$0" "$@"`

// At each limit the real program decides as usual, and just past it refuses by name.
func TestLimitsUnderAMemoryCap(t *testing.T) {
	call := func(tool, input string) string {
		return `{"hook_event_name":"PreToolUse","tool_name":"` + tool + `","tool_input":` + input + `}`
	}
	shell := func(command string) string { return call("Bash", `{"command":"`+command+`"}`) }
	padded := func(size int, before, after string) string {
		return before + strings.Repeat("x", size-len(before)-len(after)) + after
	}
	const recommended = "use: [builtin/recommended]"
	for name, tt := range map[string]struct {
		limit  int
		policy func(n int) string
		call   func(n int) string
		named  string
	}{
		"event size": {limit: 32 << 20, named: "32 MiB", call: func(n int) string {
			before, after, _ := strings.Cut(call("Write", `{"file_path":"a.txt","content":"@"}`), "@")
			return padded(n, before, after)
		}},
		"event depth": {limit: 200, named: "200 levels", call: func(n int) string {
			return call("other", strings.Repeat("[", n-2)+strings.Repeat("]", n-2))
		}},
		"shell text":   {limit: 1 << 20, named: "1 MiB", call: func(n int) string { return shell(padded(n, "echo ", "")) }},
		"shell levels": {limit: 16, named: "16 levels", call: func(n int) string { return shell(strings.Repeat("eval ", n) + "ls") }},
		"policy size":  {limit: 32 << 20, named: "32 MiB", policy: func(n int) string { return padded(n, "hooks: []\n#", "") }},
		"hooks": {limit: 100_000, named: "100000 hooks", policy: func(n int) string {
			return "hooks:\n" + strings.Repeat("- {event: pre_tool_use, matcher: Bash, if: input.command == 'x', deny: No.}\n", n)
		}},
		"answer": {limit: 8 << 20, named: "8 MiB", policy: func(n int) string {
			return "hooks: [{event: pre_tool_use, command: 'yes | head -c " + jsonText(n) + "'}]"
		}},
		"cost": {limit: 1, named: "cost budget", policy: func(n int) string {
			return "hooks: [{event: pre_tool_use, deny: No., if: '" + strings.Repeat("lists.range(5000).exists(i, ", n) + "i < 0" + strings.Repeat(")", n) + "'}]"
		}},
	} {
		for n, refused := range map[int]bool{tt.limit: false, tt.limit + 1: true} {
			dir, policy, input := t.TempDir(), recommended, shell("ls")
			if tt.policy != nil {
				policy = tt.policy(n)
			} else {
				input = tt.call(n)
			}
			if err := os.WriteFile(filepath.Join(dir, "p.yaml"), []byte(policy), 0o600); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command("sh", "-c", capped, built, "hook", "--host", "claude", "--policy", "p.yaml", "--timeout", "10m")
			cmd.Dir, cmd.Env, cmd.Stdin = dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin"}, strings.NewReader(input)
			out, err := cmd.Output()
			denied := strings.Contains(string(out), `"permissionDecision":"deny"`) && strings.Contains(string(out), tt.named)
			if refused && !denied || !refused && (err != nil || len(out) > 0) {
				t.Errorf("%s at %d: got %.300q, %v", name, n, out, err)
			}
		}
	}
}
