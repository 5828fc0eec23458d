package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// projectFiles are what the everyday commands name. Facts about files follow
// links and globs, so their cost depends on what is there.
const projectFiles = `.gitignore README.md config.example.yaml package.json
build/output.log data/items.json internal/server/routes.go scripts/seed.js
migrations/001_users.sql migrations/002_orders.sql migrations/003_indexes.sql tests/test_orders.py web/tsconfig.json
src/server.ts src/util.ts src/lib/index.ts src/app.py src/orders.py src/cart.test.tsx`

// A site is the directories of one run.
type site struct{ scratch, home, project string }

func newSite(dir string) (site, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return site{}, err
	}
	s := site{dir, filepath.Join(dir, "home"), filepath.Join(dir, "home", "app")}
	for name := range strings.FieldsSeq(projectFiles) {
		path := filepath.Join(s.project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return site{}, err
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return site{}, err
		}
	}
	return s, nil
}

// withUserPolicy returns another site, whose user layer holds the policy.
func (s site) withUserPolicy(policy []byte) (site, error) {
	dir := filepath.Join(s.scratch, "other")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return site{}, err
	}
	other, err := newSite(dir)
	if err != nil {
		return site{}, err
	}
	other.scratch = s.scratch
	layer := filepath.Join(other.home, ".config", "celgate")
	if runtime.GOOS == "darwin" {
		layer = filepath.Join(other.home, "Library", "Application Support", "celgate")
	}
	if err := os.MkdirAll(layer, 0o700); err != nil {
		return site{}, err
	}
	return other, os.WriteFile(filepath.Join(layer, "policy.yaml"), policy, 0o600)
}
