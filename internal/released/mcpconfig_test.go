//go:build unix

package released_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Only the record knows that one entry had empty args, and how the other spelt its type.
func TestStoredMCPRecordRestoresItsFile(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS("testdata/stored/mcp-config-v1")))
	t.Setenv("XDG_STATE_HOME", dir)
	file, records := filepath.Join(dir, "wrapped.json"), filepath.Join(dir, "celgate", "mcp-configs")
	must(t, os.MkdirAll(records, 0o700))
	must(t, os.Rename(filepath.Join(dir, "record.json"), filepath.Join(records, fmt.Sprintf("%x.json", sha256.Sum256([]byte(file))))))

	wantOutput(t, "0 of 2", "", "uninstall", "--mcp-config", file)
	got, err := os.ReadFile(file)
	must(t, err)
	want, err := os.ReadFile(filepath.Join(dir, "original.json"))
	must(t, err)
	if string(got) != string(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
