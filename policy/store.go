package policy

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/celgate/celgate/internal/loadcode"
)

// A store is where policy files are read from.
type store interface {
	// resolve returns the name of what the file from calls name. For a source
	// that the caller gave, from is empty.
	resolve(name, from string) (string, error)

	// identity is the same for two names of one file, and is no pack's name.
	identity(name string) string

	// onDisk returns the operating system's path for what the file from calls
	// name: an absolute one, if the store knows where it is.
	onDisk(name, from string) (string, error)

	join(dir, base string) string
	stat(name string) (fs.FileInfo, error)
	readDir(name string) ([]fs.DirEntry, error)
	open(name string) (fs.File, error)
}

func readAtMost(s store, name string, limit int64) ([]byte, error) {
	f, err := s.open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(f, limit))
	return data, errors.Join(err, f.Close())
}

func inHome(name string) bool {
	return name == "~" || strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "~"+string(filepath.Separator))
}

// An osStore is the operating system's files.
type osStore struct{}

func (osStore) resolve(name, from string) (string, error) {
	switch {
	case name == "":
		return "", errors.New("the path of a policy is empty")
	case inHome(name):
		home, err := os.UserHomeDir()
		return filepath.Join(home, name[1:]), err
	case from == "" || filepath.IsAbs(name):
		return name, nil
	}
	return filepath.Join(filepath.Dir(from), name), nil
}

func (osStore) identity(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

func (s osStore) onDisk(name, from string) (string, error) {
	name, err := s.resolve(name, from)
	if err != nil {
		return "", err
	}
	return filepath.Abs(name)
}

func (osStore) join(dir, base string) string               { return filepath.Join(dir, base) }
func (osStore) stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (osStore) readDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (osStore) open(name string) (fs.File, error)          { return os.Open(name) }

// An fsStore is a tree of files that no name can leave.
type fsStore struct{ fs.FS }

func (fsStore) resolve(name, from string) (string, error) {
	resolved := path.Join(path.Dir(from), name)
	if name == "" || path.IsAbs(name) || filepath.IsAbs(name) || inHome(name) || !fs.ValidPath(resolved) {
		return "", loadcode.ErrOutside
	}
	return resolved, nil
}

// onDisk leaves a relative path relative: the tree's place on disk is unknown.
func (fsStore) onDisk(name, from string) (string, error) { return osStore{}.resolve(name, from) }

func (fsStore) identity(name string) string                  { return "./" + name }
func (fsStore) join(dir, base string) string                 { return path.Join(dir, base) }
func (s fsStore) stat(name string) (fs.FileInfo, error)      { return fs.Stat(s.FS, name) }
func (s fsStore) readDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, name) }
func (s fsStore) open(name string) (fs.File, error)          { return s.Open(name) }

// A noStore resolves no name, so nothing is ever read from it.
type noStore struct{ fsStore }

func (noStore) resolve(_, _ string) (string, error) {
	return "", errors.New("a policy that is not read from a file can use only built-in packs")
}
