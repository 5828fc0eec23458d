package released_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/celgate/celgate/internal/mcpproxy/pins"
)

func TestStoredLockOpensWhole(t *testing.T) {
	const stored = "testdata/stored/mcp-lock-v1/mcp.lock"
	lock, err := pins.Read(stored)
	if err != nil {
		t.Fatal(err)
	}
	again := filepath.Join(t.TempDir(), "mcp.lock")
	if err := lock.Write(again); err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(stored)
	if got, _ := os.ReadFile(again); string(got) != string(want) {
		t.Errorf("it was written back as:\n%s", got)
	}
}
