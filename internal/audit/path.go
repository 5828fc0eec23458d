package audit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// absolute leaves an empty path empty.
func absolute(path string) string {
	if path == "" {
		return ""
	}
	if resolved, err := filepath.Abs(path); err == nil {
		return resolved
	}
	return path
}

// sameLog reports whether two absolute paths name one log, which need not exist yet.
// Only the directories may differ, since a log that is itself a link is refused.
func sameLog(a, b string) bool {
	if a == b {
		return true
	}
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	dirA, restA := nearestExisting(filepath.Dir(a))
	dirB, restB := nearestExisting(filepath.Dir(b))
	return restA == restB && os.SameFile(dirA, dirB)
}

// nearestExisting splits a directory into the deepest one that exists, and the path that is yet to be made in that.
// It follows links to what is yet to be made too. It returns nil for a directory that cannot be reached.
func nearestExisting(dir string) (existing fs.FileInfo, rest string) {
	const maxSteps = 255 // links may go round in a circle
	for range maxSteps {
		info, err := os.Stat(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			return info, rest
		}
		switch target, err := os.Readlink(dir); {
		case err != nil:
			dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
		case filepath.IsAbs(target):
			dir = target
		default:
			parent, _ := filepath.EvalSymlinks(filepath.Dir(dir)) // it holds the link that was just read
			dir = filepath.Join(parent, target)
		}
	}
	return nil, ""
}
