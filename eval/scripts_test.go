package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

func shellCall(t *testing.T, command string) policy.Event {
	t.Helper()
	return toolCall(t, fmt.Sprintf(`{"command": %q}`, command))
}

func TestReasonNamesTheScript(t *testing.T) {
	given := scripts.Given{}
	for name, text := range map[string]string{
		"/w/app/tidy.sh":    "ls\n\npush\ncurl https://a.example\necho >out\npush\n",
		"/w/app/outer.sh":   "pwd\nsh tidy.sh\n",
		"/w/app/a\x1b\n.sh": "push",
		"/tmp/x.sh":         "push",
		"/w/app/long.sh":    strings.Repeat("ls\n", 700) + "push\n",
	} {
		given.Add(name, text)
	}
	const pushes = `commands.exists(c, c.name == "push")`
	for _, tt := range []struct{ name, condition, command, want string }{
		{"command", pushes, "sh tidy.sh", "no (tidy.sh, line 3)"},
		{"URL", `urls.size() > 0`, "sh tidy.sh", "no (tidy.sh, line 4)"},
		{"file", `files.exists(f, f.op == "write")`, "sh tidy.sh", "no (tidy.sh, line 5)"},
		{"the line that completes it", pushes + ` && urls.size() > 0`, "sh tidy.sh", "no (tidy.sh, line 4)"},
		{"innermost script", pushes, "sh outer.sh", "no (tidy.sh, line 3)"},
		{"also typed", pushes, "sh tidy.sh; push", "no"},
		{"not by facts", `commands.size() > 0 && tool == "Bash"`, "sh tidy.sh", "no"},
		{"fails without the script", `commands[2].name == "push"`, "sh tidy.sh", "no (tidy.sh, line 3)"},
		{"outside the project", pushes, "sh /tmp/x.sh", "no (/tmp/x.sh, line 1)"},
		{"unprintable name", pushes, `sh $'a\e\n.sh'`, `no ("a\x1b\n.sh", line 1)`},
		{"budget runs out", `commands.exists(a, commands.exists(b, a.name == "push" && b.name == "push" && a.cwd == b.cwd && a.path == b.path))`,
			"sh long.sh", "no (long.sh)"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := denyWhen(t, tt.condition).Fire(scripts.WithSource(t.Context(), given), shellCall(t, tt.command))
			if r.Decision != policy.Deny || r.Reason != tt.want || r.Errors != nil {
				t.Errorf("got %s, want the reason %q", asJSON(r), tt.want)
			}
		})
	}
}

func TestNamingTheScriptDisturbsNoOtherHook(t *testing.T) {
	given := scripts.Given{}
	given.Add("/w/app/tidy.sh", "one\ntwo\nthree\n")
	engine := engineOn(t, "variables: {names: 'commands.map(c, c.name)'}\n"+preToolHooks(
		`if: '"one" in vars.names', ask: '${{ commands.size() }}'`,
		`if: '"three" in vars.names', ask: '${{ vars.names.size() }}'`,
	))
	r := engine.Fire(scripts.WithSource(t.Context(), given), shellCall(t, "sh tidy.sh"))
	if len(r.Asks) != 2 || r.Asks[0].Reason != "4 (tidy.sh, line 1)" || r.Asks[1].Reason != "4 (tidy.sh, line 3)" {
		t.Errorf("got %s", asJSON(r))
	}
}

func TestShellLimitBlamesNoHook(t *testing.T) {
	for _, hook := range []string{`if: 'commands.size() == 0', deny: x`, `if: 'vars.count == 0', ask: x`, `deny: '${{ files.size() }}'`} {
		engine := engineOn(t, "variables: {count: 'urls.size()'}\n"+preToolHooks(hook))
		r := engine.Fire(t.Context(), shellCall(t, strings.Repeat("eval ", 17)+"ls"))
		if r.Decision != policy.Deny || !strings.HasPrefix(r.Reason, "shell text is over the limit of 16 levels") || len(r.Errors) != 1 {
			t.Errorf("%s: got %s", hook, asJSON(r))
		}
	}
}
