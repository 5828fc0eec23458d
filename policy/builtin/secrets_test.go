package builtin_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// Three lists name sensitive files. What builtin/read-only keeps private, the
// default must guard and the reader of scripts must withhold.
func TestSensitiveNamesAreInStep(t *testing.T) {
	readOnly := load(t, "builtin/read-only")
	guard := engineOf(t, load(t, "builtin/secrets"), compile.Policy)
	for _, item := range readOnly.Files[0].Params["private"].([]any) {
		pattern := item.(string)
		if strings.HasPrefix(pattern, "!") || pattern == ".git" || strings.Contains(pattern, "/.git/") {
			continue
		}
		before, rest, _ := strings.Cut(strings.ReplaceAll(pattern, "*", "a"), "{")
		choices, after, _ := strings.Cut(rest, "}")
		for choice := range strings.SplitSeq(choices, ",") {
			file := inspect.DefaultProject + "/" + before + choice + after
			var read scripts.Read
			if read.Name, read.Text = file, "x"; !read.HoldsCredentials() {
				t.Errorf("the reader of scripts would show %s", file)
			}
			// Variables for Terraform are mostly ordinary settings: they are not approved, but not stopped either.
			if choice != "tfvars" && guard.Fire(t.Context(), shellEvent("cat "+file)).Decision == policy.Continue {
				t.Errorf("builtin/secrets does not guard %s", file)
			}
		}
	}
}

func TestStrictTurnsEachRelaxationOff(t *testing.T) {
	p, err := policy.Parse("strict.yaml", []byte("use: [{from: builtin/recommended, params: {strict: true}}]"))
	if err != nil {
		t.Fatal(err)
	}
	strict, usual := engineOf(t, p, compile.Policy), engineOf(t, load(t, "builtin/recommended"), compile.Policy)
	for _, command := range []string{
		"cut -d= -f1 .env", "grep ^PORT= .env", "cp -n ../main/.env .env", "source .env && npm start", "cat /tmp/fixture/.env",
		"echo A=1 > /tmp/fixture/.env", "env | grep TOKEN | wc -l", "echo {} > /tmp/fixture/.claude/settings.json", "dropdb app_test",
	} {
		event := shellEvent(command)
		if got := usual.Fire(t.Context(), event); got.Decision != policy.Continue {
			t.Errorf("%s is stopped: %s", command, got.Reason)
		}
		if strict.Fire(t.Context(), event).Decision == policy.Continue {
			t.Errorf("%s passes under strict", command)
		}
	}
}
