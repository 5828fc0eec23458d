// Package repo answers questions about the git repositories that a call touches.
//
// It asks the installed git, in a way that takes no lock, contacts no remote and
// runs nothing that a repository configures. Without an answer, it vouches for nothing.
package repo

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A Reader serves one call, on one goroutine. It remembers git's answers, and
// bounds the time and the processes that they take together.
type Reader struct {
	Home string // whose settings count for a [Tree]; if empty, this process's

	untrusted []string
	trees     map[string]*Tree
	hashed    int64                        // bytes
	listings  map[string]map[string]string // by directory, then by name: the ids of HEAD's regular files
	timeLeft  time.Duration
	processes int
}

// NewReader returns a reader that runs no git from the untrusted directories,
// where the agent could have put one. A directory behind a link must be given by both its names.
func NewReader(untrusted []string) *Reader {
	return &Reader{untrusted: untrusted, trees: map[string]*Tree{}, listings: map[string]map[string]string{}, timeLeft: maxTime}
}

// Root returns the top of the innermost working tree around dir, or "" if there is none.
// A linked worktree and a submodule are trees of their own. Root starts no process.
func Root(dir string) string {
	for dir = filepath.Clean(dir); ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return filepath.ToSlash(dir)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Committed reports whether content is what HEAD has at file, as it is or with
// CRLF read as LF. The file is an absolute path without links, and root is its [Root].
// Files of one directory share a process.
func (r *Reader) Committed(root, file string, content *io.SectionReader) bool {
	dir, name := filepath.Split(file)
	listing, ok := r.listings[dir]
	if !ok {
		listing = r.list(root, dir)
		r.listings[dir] = listing
	}
	id, ok := listing[name]
	return ok && isBlob(id, content)
}

// list returns the ids of the regular files that HEAD has directly in dir.
func (r *Reader) list(root, dir string) map[string]string {
	relative, err := filepath.Rel(root, dir)
	if err != nil {
		return nil
	}
	args := []string{"ls-tree", "-z", "--full-tree", "HEAD"}
	if relative != "." {
		args = append(args, "--", filepath.ToSlash(relative)+"/")
	}
	out, err := r.git(root, args...)
	if err != nil {
		return nil
	}
	ids := map[string]string{}
	for entry := range bytes.SplitSeq(out, []byte{0}) {
		about, path, _ := strings.Cut(string(entry), "\t")
		if mode, id, ok := strings.Cut(about, " blob "); ok && strings.HasPrefix(mode, "100") {
			ids[path[strings.LastIndexByte(path, '/')+1:]] = id
		}
	}
	return ids
}
