//go:build unix

package released_test

import (
	"os"
	"path/filepath"
	"testing"
)

// Hook processes wrote the store under the policy beside it: three calls in session s1, and one in s2.
func TestStoredMarksCount(t *testing.T) {
	const stored = "testdata/stored/memory-v1"
	state := t.TempDir()
	must(t, os.CopyFS(filepath.Join(state, "celgate"), os.DirFS(stored)))
	t.Setenv("XDG_STATE_HOME", state)
	for id, want := range map[string]string{
		"new": "3 calls, 15 with the key, 4 in the project",
		"t1":  "2 calls, 10 with the key, 3 in the project",
	} {
		wantOutput(t, want, `{"event":"pre_tool_use","time":"2027-01-01T00:00:00Z","project":"/w/app","session_id":"s1","tool_use_id":"`+id+
			`","tool":"Bash","payload":{"input":{"command":"ls"}}}`, "explain", "--policy", stored+"/policy.yaml")
	}
}
