//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// An npm is a package at a pinned version.
type npm struct {
	pkg     string
	program string // its path under node_modules
	node    int    // the least major version of Node.js that runs it, if that matters
}

// fetch installs the package in the user's cache, unless an earlier test has. It
// returns the package's program, and the directory of a Node.js that can run it.
func (p npm) fetch(t *testing.T) (program, nodeDir string) {
	t.Helper()
	i := slices.IndexFunc(nodes(), func(n node) bool { return n.major >= p.node })
	if i < 0 {
		t.Skipf("%s needs Node.js %d or later on the PATH: .ci/programs installs it", p.pkg, p.node)
	}
	nodeDir = nodes()[i].dir
	cache, err := os.UserCacheDir()
	dir := filepath.Join(cache, "celgate-e2e", path.Base(p.pkg))
	if err == nil {
		err = p.installOnce(dir, nodeDir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "node_modules", p.program), nodeDir
}

func (p npm) installOnce(dir, nodeDir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // the lock ends with the process anyway

	done := filepath.Join(dir, "complete")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	cmd := exec.Command("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", p.pkg)
	cmd.Env = append(os.Environ(), "PATH="+nodeDir+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", p.pkg, err, out)
	}
	return os.WriteFile(done, nil, 0o644)
}

// A node is an installation of Node.js.
type node struct {
	dir   string
	major int
}

// nodes returns those on the PATH, in its order.
var nodes = sync.OnceValue(func() (all []node) {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		n := node{dir: dir}
		version, _ := exec.Command(filepath.Join(dir, "node"), "--version").Output()
		if _, err := fmt.Sscanf(string(version), "v%d.", &n.major); err == nil {
			all = append(all, n)
		}
	}
	return all
})
