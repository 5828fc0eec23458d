package repo

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

var errElsewhere = errors.New("git would work on another tree")

// A Tree is one working tree. It asks git each thing once, with the user's own
// settings, since those decide what is ignored and where a push goes.
type Tree struct {
	reader *Reader
	root   string

	settings  func() ([]Setting, error)
	refs      func() ([]ref, error)
	wholeTree func() (*Survey, error)
	surveys   map[string]*Survey // of single paths; nil where there was no answer
	commits   map[string]string  // by revision
}

// Tree returns the working tree whose top is root.
func (r *Reader) Tree(root string) *Tree {
	t := r.trees[root]
	if t == nil {
		t = &Tree{reader: r, root: root, surveys: map[string]*Survey{}, commits: map[string]string{}}
		t.settings, t.refs = sync.OnceValues(t.readSettings), sync.OnceValues(t.readRefs)
		t.wholeTree = sync.OnceValues(func() (*Survey, error) { return t.surveyFiles(nil) })
		r.trees[root] = t
	}
	return t
}

// Discover returns the top of the working tree that git finds from dir, or "" if it finds none.
// It fails if dir is missing, lies in a repository's own directory, or the environment sends git elsewhere.
func Discover(dir string) (string, error) {
	for _, name := range [...]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE"} {
		if os.Getenv(name) != "" {
			return "", errElsewhere
		}
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	root := Root(dir)
	for ; filepath.ToSlash(dir) != root && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(dir, "HEAD") && (exists(dir, "objects") || exists(dir, "commondir")) {
			return "", errElsewhere
		}
	}
	return root, nil
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// ask runs a subcommand that reads no file of the working tree, and returns what it prints.
func (t *Tree) ask(input io.Reader, args ...string) (string, error) {
	var out boundedOutput
	err := t.reader.run(t.root, t.reader.userVariables(), input, &out, slices.Concat([]string{"--work-tree", t.root, "-C", t.root}, args))
	return string(out), err
}

// inspect runs a subcommand that may compare the working tree's files, in dir and
// with every filter switched off. It calls each for every record that ends in a NUL.
func (t *Tree) inspect(dir string, each func(record string), args ...string) error {
	options, err := t.withoutFilters()
	if err != nil {
		return err
	}
	options = append(options,
		// A repository must not be able to make git overlook a change.
		"-c", "core.trustctime=true", "-c", "core.checkStat=default", "-c", "core.untrackedCache=false",
		"--work-tree", t.root, "-C", dir)
	return t.reader.run(t.root, t.reader.userVariables(), nil, &records{each: each}, append(options, args...))
}

// maxRecords bounds the files that one process lists.
const maxRecords = 1 << 20

// records divides output at each NUL, without keeping it.
type records struct {
	each    func(string)
	partial []byte
	count   int
}

func (r *records) Write(p []byte) (int, error) {
	end := bytes.LastIndexByte(p, 0)
	if end >= 0 {
		for record := range strings.SplitSeq(string(r.partial)+string(p[:end]), "\x00") {
			r.count++
			r.each(record)
		}
		r.partial = r.partial[:0]
	}
	if r.partial = append(r.partial, p[end+1:]...); r.count > maxRecords || len(r.partial) > maxOutput {
		return 0, errLimit
	}
	return len(p), nil
}
