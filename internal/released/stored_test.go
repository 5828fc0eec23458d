//go:build unix

package released_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/cli"
)

// restore lays out what a user of version 1 of each format has stored: a trusted
// project with its policy and suites, and a log. It returns the log's path.
// The files in testdata are a release's own: never edit them.
func restore(t *testing.T) (log string) {
	stored, err := filepath.Abs("testdata/stored/v1")
	must(t, err)
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	project := filepath.Join(home, "app")
	must(t, os.CopyFS(project, os.DirFS(filepath.Join(stored, "project"))))

	record, err := os.ReadFile(filepath.Join(stored, "trust.json"))
	must(t, err)
	trust := filepath.Join(home, ".local/state/celgate/trust")
	must(t, os.MkdirAll(trust, 0o700))
	must(t, os.WriteFile(filepath.Join(trust, fmt.Sprintf("%x.json", sha256.Sum256([]byte(project)))), record, 0o600))

	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", "")
	t.Chdir(project)
	return filepath.Join(stored, "decisions.jsonl")
}

func wantOutput(t *testing.T, want, stdin string, args ...string) {
	t.Helper()
	var out strings.Builder
	if code := cli.Run(args, strings.NewReader(stdin), &out, &out); code != 0 || !strings.Contains(out.String(), want) {
		t.Errorf("celgate %s exited %d, and did not print %q:\n%s", strings.Join(args, " "), code, want, &out)
	}
}

func TestStoredPolicyAndSuitesPass(t *testing.T) {
	restore(t)
	wantOutput(t, "13 passed, 0 failed", "", "test")
}

func TestStoredTrustHolds(t *testing.T) {
	restore(t)
	// Only a trusted project's script runs.
	wantOutput(t, `"reason":"Deploys go through CI."`,
		`{"event":"pre_tool_use","tool":"Bash","payload":{"input":{"command":"deploy now"}}}`, "eval")
}

func TestStoredLogReplays(t *testing.T) {
	log := restore(t)
	for _, want := range []string{
		`"judged": 7,`, `"changed": 0,`, `"redacted": 1,`, `"cut": 1,`, `"unreadable": 0,`, `"external": 1`,
	} {
		wantOutput(t, want, "", "replay", "--json", log)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
