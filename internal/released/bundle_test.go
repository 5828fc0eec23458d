//go:build unix

package released_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/cli"
)

// restoreBundles lays out two bundles that ssh-keygen signed, and a directory that the later one was synced into.
func restoreBundles(t *testing.T) {
	home := t.TempDir()
	must(t, os.CopyFS(home, os.DirFS("testdata/stored/bundle-v1")))
	must(t, filepath.WalkDir(home, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return os.Chmod(name, 0o755)
		}
		return os.Chmod(name, 0o644)
	}))
	t.Setenv("HOME", home)
	t.Chdir(home)
}

func TestStoredBundleSyncsAndApplies(t *testing.T) {
	restoreBundles(t)
	wantOutput(t, "installed in new: corp, serial 41", "", "bundle", "sync", "corp-41.tgz", "--signers", "allowed_signers", "--dir", "new")
	for _, dir := range []string{"new", "synced"} {
		wantOutput(t, `"reason":"Deploys go through CI."`,
			`{"event":"pre_tool_use","tool":"Bash","payload":{"input":{"command":"deploy now"}}}`, "eval", "--policy", dir)
	}
	wantOutput(t, `"source": "corp-42.tgz"`, "", "bundle", "inspect", "synced", "--signers", "allowed_signers", "--json")
	wantOutput(t, "unchanged", "", "bundle", "sync", "corp-42.tgz", "--signers", "allowed_signers", "--dir", "synced")
}

func TestStoredSyncRecordStopsARollback(t *testing.T) {
	restoreBundles(t)
	must(t, os.RemoveAll("synced/celgate-bundle"))
	var out strings.Builder
	code := cli.Run(strings.Fields("bundle sync corp-41.tgz --signers allowed_signers --dir synced"), nil, &out, &out)
	if code != 1 || !strings.Contains(out.String(), "older than serial 42") {
		t.Errorf("sync exited %d: %s", code, &out)
	}
}
