package repo

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// CommonDirectory returns the git directory that holds the refs of the working tree at root, or "" if that
// cannot be told. All worktrees of a repository have the same one. It starts no process.
func CommonDirectory(root string) string {
	dir := filepath.Join(root, ".git")
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		if dir = pathIn(root, ".git", "gitdir: "); dir == "" {
			return ""
		}
	}
	if exists(dir, "commondir") {
		dir = pathIn(dir, "commondir", "")
	}
	return filepath.ToSlash(dir)
}

// pathIn returns the path that a file of dir gives after a prefix, with its links resolved, or "".
func pathIn(dir, name, prefix string) string {
	name = filepath.Join(dir, name)
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() { // opening a pipe would block
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close() //nolint:errcheck // opened for reading
	const longestPath = 1 << 15
	text, err := io.ReadAll(io.LimitReader(file, longestPath))
	target, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	if err != nil || !ok || target == "" {
		return ""
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	if target, err = filepath.EvalSymlinks(target); err != nil {
		return ""
	}
	return target
}
