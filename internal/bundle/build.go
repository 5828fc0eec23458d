package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// Collect reads a policy directory. It leaves out the file output with its
// signature, and whatever is hidden or a cache unless the policy names it.
func Collect(dir string, id installed.ID, output string) (*Bundle, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	p, _ := policy.LoadFS(root.FS(), ".") // checking the policy reports its faults
	named, b := namedPaths(p), &Bundle{ID: id}
	err = fs.WalkDir(root.FS(), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		needed := slices.ContainsFunc(named, func(n string) bool { return n == name || strings.HasPrefix(n, name+"/") })
		switch skip := isClutter(d.Name()) && !needed; {
		case skip && d.IsDir():
			return fs.SkipDir
		case skip:
			return nil
		case d.IsDir():
			return b.add(entry{name: name, dir: true}, nil)
		case !d.Type().IsRegular():
			return notPlain(name)
		}
		return b.addFile(root, name, output)
	})
	return b, err
}

func isClutter(base string) bool {
	return base[0] == '.' || base == "__pycache__" || strings.HasSuffix(base, "~")
}

func (b *Bundle) addFile(root *os.Root, name, output string) error {
	f, err := root.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil || isFile(output, info) || isFile(output+signatureSuffix, info) {
		return err
	}
	if err := b.add(entry{name: name, executable: info.Mode()&0o100 != 0}, f); err != nil {
		return err
	}
	e := &b.entries[len(b.entries)-1]
	if runtime.GOOS == "windows" { // which has no such bit
		e.executable = isScript(e.data)
	}
	if holdsPrivateKey(e.data) {
		return fmt.Errorf("%s holds a private key, and every user of every machine can read a bundle: move it out of the directory", name)
	}
	return nil
}

// holdsPrivateKey finds a key anywhere in a file: after a certificate or a comment, indented, or in a JSON string.
// A header alone, as in a rule that looks for keys, counts only if the file starts with it.
func holdsPrivateKey(data []byte) bool {
	text := strings.ReplaceAll(string(data), "\x00", "") // which makes UTF-16 readable
	return keyFileStart().MatchString(text) || slices.Contains(secrets.Find(text), "private-key")
}

var keyFileStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-----BEGIN[A-Z ]*PRIVATE KEY|PuTTY-User-Key-File-)`)
})

func isScript(data []byte) bool { return bytes.HasPrefix(data, []byte("#!")) }

func isFile(name string, info fs.FileInfo) bool {
	other, err := os.Stat(name)
	return err == nil && os.SameFile(info, other)
}

// namedPaths returns the files that a policy loads, and those that its commands name in its directory.
func namedPaths(p *policy.Policy) (names []string) {
	for _, file := range p.Files {
		names = append(names, path.Clean(file.Name))
	}
	for _, c := range commandsOf(p) {
		names = append(names, c.ownPaths()...)
	}
	return names
}

// Pack returns the archive, once it has unpacked and compiled it as sync will.
// The warnings are of commands that may not find their scripts, and of policy files that nothing loads.
func (b *Bundle) Pack() (archive []byte, warnings policy.Diagnostics, err error) {
	if archive, err = b.encode(); err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "celgate-bundle-")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	unpacked, err := decode(archive)
	if err != nil {
		return nil, nil, err
	}
	s := stage{dir: filepath.Join(scratch, "stage"), bundle: unpacked, version: "trial"}
	if err := s.fill(signed{archive: archive}); err != nil {
		return nil, nil, err
	}
	if warnings, err = s.verify(nil); err != nil {
		return nil, nil, err
	}
	return archive, append(warnings, b.unloadedPolicies(s.loadAlone())...), nil
}
