package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/moby/sys/atomicwriter"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/celgate/celgate/internal/host/settings"
)

// maxSettings is the size of the largest settings file that is read.
const maxSettings = 16 << 20

// A file is a settings file as it was found.
type file struct {
	path string
	info fs.FileInfo // nil if there is no such file
	raw  []byte
	text string // as UTF-8, without a byte order mark
}

func readFile(path string) (*file, error) {
	f := &file{path: path}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > maxSettings:
		return nil, fmt.Errorf("larger than %d MiB", maxSettings>>20)
	}
	if f.raw, err = os.ReadFile(path); err != nil {
		return nil, withoutPath(err)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.raw)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("not UTF-8 or UTF-16 text")
	}
	f.info, f.text = info, string(text)
	return f, nil
}

func withoutPath(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

// plain reports whether the file is UTF-8 without a byte order mark.
func (f *file) plain() bool { return string(f.raw) == f.text }

// encode gives valid UTF-8 text the file's own encoding and byte order mark.
func (f *file) encode(text string) string {
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if same, _ := e.NewEncoder().String(f.text); same == string(f.raw) {
			text, _ = e.NewEncoder().String(text)
			break
		}
	}
	return text
}

func (f *file) isTOML() bool { return filepath.Ext(f.path) == ".toml" }

func (f *file) isScript() bool { return filepath.Ext(f.path) == ".js" }

// resolve follows the symbolic links in a path whose end need not exist.
func resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a symbolic link to nothing", path)
	}
	dir, err := resolve(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// checkWithin fails if a symbolic link leads path out of dir.
func checkWithin(dir, path string) error {
	dir, err := resolve(dir)
	if err != nil {
		return err
	}
	if path, err = resolve(path); err != nil {
		return err
	}
	if rel, err := filepath.Rel(dir, path); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("a symbolic link leads out of %s, to %s", dir, path)
	}
	return nil
}

// replace gives the file new text in one step, or removes it if there is none.
// It writes through a symbolic link, and keeps the file's mode and owner.
func (f *file) replace(text string, scope settings.Scope) error {
	if now, err := readFile(f.path); err != nil || !bytes.Equal(now.raw, f.raw) {
		return errors.New("another program changed it meanwhile: try again")
	}
	if strings.TrimSpace(text) == "" {
		// A host would load an empty script, and fail on it.
		if info, err := os.Lstat(f.path); err == nil && (info.Mode().IsRegular() || f.isScript()) {
			return os.Remove(f.path)
		}
		if !f.isTOML() {
			text = "{}\n" // the link's target is not ours to remove
		}
	}
	target, err := resolve(f.path)
	if err != nil {
		return err
	}
	dirMode, mode := fs.FileMode(0o755), fs.FileMode(0o644)
	if scope == settings.User {
		dirMode, mode = 0o700, 0o600 // hosts keep credentials there
	}
	if f.info != nil {
		mode = f.info.Mode().Perm()
	}
	if err := makeDir(filepath.Dir(target), dirMode); err != nil {
		return err
	}
	// The new file gets its owner before it takes the old one's place: a host could not read one that is root's.
	staged := fmt.Sprintf("%s.celgate-%d", target, os.Getpid())
	if err = atomicwriter.WriteFile(staged, []byte(text), mode); err == nil {
		err = keepOwner(staged, f.info)
	}
	if err == nil {
		err = os.Rename(staged, target)
	}
	if err != nil {
		_ = os.Remove(staged) // it may never have been made
	}
	return err
}

// makeDir is os.MkdirAll without the umask: under an administrator's strict
// one, no agent could read its managed hooks, and none would say so.
func makeDir(dir string, mode fs.FileMode) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeDir(filepath.Dir(dir), mode); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return err
	}
	return os.Chmod(dir, mode)
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
