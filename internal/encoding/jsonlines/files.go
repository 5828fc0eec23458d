package jsonlines

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Expand replaces directories by the logs and transcripts below them, drops
// files named twice, and adds up the sizes, unless one is not known.
func Expand(paths []string) (files []string, total int64, err error) {
	seen, sized := map[string]bool{}, true
	add := func(path string, info fs.FileInfo) {
		identity := identityOf(path)
		if seen[identity] {
			return
		}
		seen[identity] = true
		files = append(files, path)
		if sized = sized && info != nil && info.Mode().IsRegular(); sized {
			total += info.Size()
		} else {
			total = 0
		}
	}
	for _, root := range paths {
		if root == "-" {
			add(root, nil)
			continue
		}
		info, err := os.Stat(root)
		if err != nil {
			return nil, 0, err
		}
		if !info.IsDir() {
			add(root, info)
			continue
		}
		// The separator makes the walk follow a root that is a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(Unrotated(path), ".jsonl") {
				return err
			}
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() {
				add(path, info)
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	return files, total, nil
}

// Unrotated returns the name that a *.jsonl file had before rotation numbered it.
func Unrotated(path string) string { return strings.TrimRight(path, ".0123456789") }

// identityOf is the same for all the paths that lead to a file through links.
func identityOf(path string) string {
	if abs, err := filepath.Abs(path); err == nil && path != "-" {
		if resolved, err := filepath.EvalSymlinks(abs); err == nil {
			return resolved
		}
	}
	return path
}
