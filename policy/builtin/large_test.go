package builtin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/facts/shell"
	"github.com/celgate/celgate/policy"
)

// longScript repeats line, with its number in place of each #, until the script is almost at the limit.
func longScript(start, line, end string) string {
	var script strings.Builder
	script.WriteString(start)
	for i := 0; script.Len() < shell.MaxText-len(line)-len(end)-100; i++ {
		script.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)))
	}
	return script.String() + end
}

// The last line draws a question. Unlike a deny, that does not end the chain, so every hook has to judge the script.
func TestLongScriptsAreJudged(t *testing.T) {
	if testing.Short() {
		t.Skip("it judges megabytes of text")
	}
	engine := engineOf(t, load(t, "builtin/recommended"), compile.Policy)
	for name, tt := range map[string]struct{ start, line, end string }{
		"appends to one file": {line: "echo x >> f\n"},
		"writes to many":      {line: "echo x > d/f#\n"},
		"reads of many":       {line: "cat f#\n"},
		"many operands":       {start: "wc -l", line: " src/f#.go", end: "\n"},
		"assignments":         {line: "V#=x; A+=(x); B=\"$B x\"\n"},
		"exports":             {start: strings.Repeat("export A=1 B=2 C=3 PATH=$PATH:/a\n", 9), line: "make\n"},
		"a here-document":     {start: "cat > a.txt <<EOF\n", line: "line # of $NAME\n", end: "EOF\n"},
		"git commands":        {line: "git add f#\ngit commit -m x\ngit push\n"},
		"housekeeping":        {line: "mkdir d#; cp a d#/; ln -s a l#; rm -r d#\n"},
		"a nested shell":      {start: "bash <<'EOF'\n", line: "[ -f a# ] && sed -i s/a/b/ a# | tee -a log\n", end: "EOF\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			res := engine.Fire(t.Context(), shellEvent(longScript(tt.start, tt.line, tt.end)+"cat deploy/server.key"))
			if res.Decision != policy.Ask || res.Hook != "secrets/read-key" || len(res.Errors) > 0 {
				t.Errorf("got %s from %s: %s", res.Decision, res.Hook, res.Reason)
			}
		})
	}
}

func TestDangerAfterManyAppendsIsFound(t *testing.T) {
	engine := engineOf(t, load(t, "builtin/recommended"), compile.Policy)
	for _, tt := range []struct{ line, end, hook string }{
		{"echo x >> f\n", "", ""},
		{"echo x >> f\n", "git reset --hard", "git/discard-changes"},
		{"echo x >> f\n", "echo 'git clean -fd' >> f; sh f", "git/clean"},
		{"A+=(x)\n", `A+=(~); rm -rf "${A[@]}"`, "filesystem/vital-directory"},
		{"A=\"$A x\"\n", `A="$A .env"; cat $A`, "secrets/read-credentials"},
	} {
		res := engine.Fire(t.Context(), shellEvent(strings.Repeat(tt.line, 10_000)+tt.end))
		if res.Hook != tt.hook || res.Proceed() != (tt.hook == "") || len(res.Errors) > 0 {
			t.Errorf("%q then %q: got %s from %s: %s", tt.line, tt.end, res.Decision, res.Hook, res.Reason)
		}
	}
}

func TestALimitNamesItself(t *testing.T) {
	engine := engineOf(t, load(t, "builtin/recommended"), compile.Policy)
	for command, parts := range map[string][]string{
		strings.Repeat("ls\n", shell.MaxText/2):                      {"shell text", "1 MiB", "split it"},
		"echo " + strings.Repeat("{a,b}", 40):                        {"expansion", "4 MiB plus 64 times", "split it"},
		strings.Repeat("( ", 600) + "ls" + strings.Repeat(" )", 600): {"nested blocks", "500 levels", "split it"},
	} {
		res := engine.Fire(t.Context(), shellEvent(command))
		for _, part := range parts {
			if res.Decision != policy.Deny || !strings.Contains(res.Reason, part) {
				t.Errorf("%.20q: got %s %q, want a deny with %q", command, res.Decision, res.Reason, part)
			}
		}
	}
}

func TestLargeOutputIsRedacted(t *testing.T) {
	if testing.Short() {
		t.Skip("it judges megabytes of text")
	}
	const key, size = "AKIAQ3EGRZ7TXW4BN6PL", 30_000_000
	engine := engineOf(t, load(t, "builtin/secrets"), compile.Policy)
	rows := make([]any, size/len(`{"id":1,"name":"a name"},`))
	row := map[string]any{"id": 1, "name": "a name"}
	for i := range rows {
		rows[i] = row
	}
	for name, body := range map[string]any{"text": strings.Repeat("an ordinary line of output.\n", size/28), "rows": rows} {
		res := engine.Fire(t.Context(), policy.Event{
			Name: policy.PostToolUse, Tool: "Bash", Payload: map[string]any{"output": map[string]any{"body": body, "key": key}},
		})
		output, _ := res.Payload["output"].(map[string]any)
		if !res.Proceed() || output["key"] != "[REDACTED:aws-access-key]" {
			t.Errorf("%s: got %s %q, with the key %v", name, res.Decision, res.Reason, output["key"])
		}
	}
}
