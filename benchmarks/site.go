package main

import (
	"os"
	"path/filepath"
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
