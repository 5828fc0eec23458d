package suite

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// A suite that is accepted has tests, and each of them asserts something.
func FuzzRead(f *testing.F) {
	f.Add("policy: [a]\ntime: 2027-01-31T09:00:00Z\ntests:\n- &t {command: ls, want: deny, answers: {a: {delta: {b: [1.5, ~]}}}}\n- {<<: *t, context: c}\n")
	f.Add("tests: [{event: {tool: a, payload: {input: {b: true}}}, want: ask, shadow: []}]")
	f.Add("answers: {a: {}}\ntests: [{steps: [{command: ls}, {after: 1m, event: {session_id: s}, want: ask}]}]")
	path := filepath.Join(f.TempDir(), "a_test.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := read(path)
		assertsNothing := func(t test) bool {
			return len(t.Steps) == 0 || slices.ContainsFunc(t.Steps, func(step test) bool { return step.Event == nil || step.Want == "" })
		}
		if err == nil && (len(s.Tests) == 0 || slices.ContainsFunc(s.Tests, assertsNothing)) {
			t.Errorf("accepted %+v", s)
		}
	})
}
