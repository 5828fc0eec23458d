package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// keepRetired is how long a version stays after its swap, for the hooks that loaded it and their scripts.
const keepRetired = 24 * time.Hour

// marker is no valid policy, so that a release without bundles refuses the directory, and does not take it for empty.
const marker = `# Written by 'celgate bundle sync'. To stop using the bundle, remove celgate-bundle* from this directory.
bundle: this directory needs a celgate that reads bundles
`

// A place is a policy directory that bundles are synced into.
type place string

func (p place) path(names ...string) string { return filepath.Join(string(p), filepath.Join(names...)) }

// scratch is emptied by whoever holds the lock.
func (p place) scratch() string { return p.path(installed.SyncDir, "scratch") }

func (p place) state() (*installed.State, error) {
	name := p.path(installed.Dir, installed.StateFile)
	data, err := readFile(name, installed.MaxBytes)
	if err != nil {
		return nil, err
	}
	state, err := installed.ParseState(data)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return state, nil
}

func (p place) archive(state *installed.State) string {
	return p.path(installed.Dir, state.Dir, archiveName)
}

// intact returns the bytes that the bundle in force came from, if all of it is still as they say.
func (p place) intact(state *installed.State) (signed, error) {
	archive, err := readFile(p.archive(state), maxArchive)
	if err != nil {
		return signed{}, err
	}
	b, err := decode(archive)
	if err != nil || hash(archive) != state.SHA256 || b.ID != state.ID || !maps.Equal(b.files(), state.Files) {
		return signed{}, fmt.Errorf("%s is not the bundle that %s describes", p.archive(state), installed.StateFile)
	}
	root := filepath.Join(state.Dir, installed.PolicyDir)
	errs := []error{checkMode(p.path(installed.Dir, installed.StateFile), 0o644)}
	for _, dir := range []string{"", state.Dir, root} {
		errs = append(errs, checkMode(p.path(installed.Dir, dir), 0o755))
	}
	for _, e := range b.entries {
		errs = append(errs, compare(p.path(installed.Dir, root, e.name), e))
	}
	loaded, _ := policy.Load(string(p)) // which also notices a policy file that was added
	for _, fault := range loaded.Faults {
		if fault.Code == loadcode.Damaged {
			errs = append(errs, fmt.Errorf("%s is not as it was signed", fault.File))
		}
	}
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return signed{}, errs[i]
	}
	signature, _ := readFile(p.archive(state)+signatureSuffix, maxSignature) // verifying says that it is missing
	return signed{archive, signature}, nil
}

func compare(name string, e entry) error {
	if err := checkMode(name, fs.FileMode(e.mode())); err != nil || e.dir {
		return err
	}
	data, err := readFile(name, installed.MaxBytes)
	if err == nil && !bytes.Equal(data, e.data) {
		return fmt.Errorf("%s is not as it was signed", name)
	}
	return err
}

// checkMode leaves aside the owner's right to write, which hardening may have taken.
func checkMode(name string, want fs.FileMode) error {
	info, err := os.Lstat(name)
	if err == nil && runtime.GOOS != "windows" && info.Mode().Perm()|0o200 != want {
		return fmt.Errorf("%s has mode %o, and not %o", name, info.Mode().Perm(), want)
	}
	return err
}

// ownFiles returns the policy files that someone has put beside the bundle.
func (p place) ownFiles() (names []string) {
	loaded, _ := policy.Load(string(p))
	for _, file := range loaded.Files {
		if file.Origin.SHA256() != "" && filepath.Dir(file.Name) == p.path() {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// install puts a bundle in force. Until its last rename, nothing that hooks read has changed.
func (p place) install(b *Bundle, from signed, previous *installed.State) error {
	s := stage{dir: filepath.Join(p.scratch(), "stage"), bundle: b, version: p.freeVersion(b.Serial, hash(from.archive))}
	if err := s.fill(from); err != nil {
		return err
	}
	if _, err := s.verify(p.ownFiles()); err != nil {
		return err
	}
	home := p.path(installed.Dir)
	if info, err := os.Stat(home); err != nil || !info.IsDir() {
		_ = os.Remove(home) // if something else is in the way, the rename says so
		return rename(s.path(), home)
	}
	if err := os.Chmod(home, 0o755); err != nil {
		return err
	}
	if err := rename(s.path(s.version), filepath.Join(home, s.version)); err != nil {
		return err
	}
	keep := []string{installed.StateFile, s.version}
	if previous != nil {
		// A directory's time says when it was retired. One that is gone needs none.
		_ = os.Chtimes(filepath.Join(home, previous.Dir), time.Time{}, time.Now())
		keep = append(keep, previous.Dir)
	}
	if err := rename(s.path(installed.StateFile), filepath.Join(home, installed.StateFile)); err != nil {
		return err
	}
	removeOld(home, func(name string) bool { return !slices.Contains(keep, name) })
	return nil
}

// freeVersion names a new directory, even for a repair: hooks may be reading the old one.
func (p place) freeVersion(serial int64, sum string) string {
	first := fmt.Sprintf("%d-%.8s", serial, sum)
	for name, n := first, 2; ; name, n = fmt.Sprintf("%s-%d", first, n), n+1 {
		if _, err := os.Lstat(p.path(installed.Dir, name)); err != nil {
			return name
		}
	}
}

// removeOld removes the chosen entries of dir that are older than keepRetired. What it cannot remove waits for the next time.
func removeOld(dir string, chosen func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !chosen(e.Name()) {
			continue
		}
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepRetired {
			_ = os.RemoveAll(filepath.Join(dir, e.Name()))
		}
	}
}

// write replaces a file in one step, unless it has that content already.
func (p place) write(name string, data []byte) error {
	if compare(name, entry{data: data}) == nil {
		return nil
	}
	draft := filepath.Join(p.scratch(), filepath.Base(name))
	if err := createFile(draft, data, 0o644); err != nil {
		return err
	}
	return rename(draft, name)
}

func isMissing(name string) bool {
	_, err := os.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}
