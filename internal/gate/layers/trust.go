package layers

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

const recordVersion = 1

// A record pins the content that a user has trusted.
type record struct {
	Version int       `json:"version"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`

	// Files maps each policy file and script to its SHA-256. A path is relative to
	// the project if it is inside it. Packs are part of the program, and not pinned.
	Files map[string]string `json:"files"`
}

var errNeverTrusted = errors.New("the project's policy is not trusted")

// recordName is the same for every path to one project.
func recordName(root string) string {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	return fmt.Sprintf("trust/%x.json", sha256.Sum256([]byte(root)))
}

func (s *Stack) readRecord(root string) (*record, error) {
	data, err := s.places.State.Read(recordName(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNeverTrusted
	}
	var r record
	if err == nil {
		err = jsonval.Unmarshal(data, &r)
	}
	if err == nil && r.Version != recordVersion {
		err = fmt.Errorf("it has version %d, and this celgate reads version %d", r.Version, recordVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("the project's trust record cannot be read: %w", err)
	}
	return &r, nil
}

// loadTrusted returns the project's whole policy, or else why it is not trusted.
func (s *Stack) loadTrusted(root string) (*policy.Policy, error) {
	r, err := s.readRecord(root)
	if err != nil {
		return nil, err
	}
	// Only a policy that is still the trusted one is loaded with its reach outside the project.
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		sum, _ := hashFile(absolute(root, name)) // a file that cannot be read has changed
		if err := r.check(name, sum); err != nil {
			return nil, err
		}
	}
	if err := r.checkLoaded(root, loadConfined(root)); err != nil {
		return nil, err
	}
	p, _ := policy.Load(filepath.Join(root, ProjectDir))
	if err := r.checkLoaded(root, p); err != nil {
		return nil, err
	}
	for _, path := range s.namedFiles(p, root) {
		if name := relative(root, path); r.Files[name] == "" {
			return nil, r.check(name, "")
		}
	}
	return p, nil
}

// checkLoaded goes by the very bytes that p was read from, since a file may be swapped at any moment.
func (r *record) checkLoaded(root string, p *policy.Policy) error {
	sums := policySums(root, p)
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		if err := r.check(name, sums[name]); err != nil {
			return err
		}
	}
	return nil
}

func (r *record) check(name, sum string) error {
	switch pinned := r.Files[name]; {
	case pinned == "":
		return fmt.Errorf("%s is new since the project was trusted", name)
	case pinned != sum:
		return fmt.Errorf("%s has changed since the project was trusted", name)
	}
	return nil
}

// policySums returns the hashes of a policy's files, by their names in a record.
func policySums(root string, p *policy.Policy) map[string]string {
	sums := map[string]string{}
	for _, file := range p.Files {
		if !configtree.IsPack(file.Name) {
			sums[relative(root, absolute(root, file.Name))] = file.Origin.SHA256()
		}
	}
	return sums
}

func relative(root, path string) string {
	if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}

func absolute(root, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(root, name)
}

func hashFile(path string) (string, error) {
	if !isFile(path) { // opening a pipe would wait for ever
		return "", fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), errors.Join(err, f.Close())
}

// Root returns the root of the nearest project that has a policy.
func (s *Stack) Root() (string, error) {
	for _, layer := range slices.Backward(s.Layers) {
		if layer.Kind == Project && exists(layer.Dir) {
			return filepath.Dir(layer.Dir), nil
		}
	}
	return "", fmt.Errorf("there is no %s directory in %s", ProjectDir, s.project)
}

// Trust pins p, the policy in root as it was loaded, and returns the names of the files that it pinned.
func (s *Stack) Trust(root string, p *policy.Policy) ([]string, error) {
	r := record{Version: recordVersion, Project: root, Time: time.Now().UTC().Truncate(time.Second), Files: map[string]string{}}
	// A file that has two names is loaded under only one of them, and both are checked.
	maps.Copy(r.Files, policySums(root, loadConfined(root)))
	for _, path := range s.namedFiles(p, root) {
		sum, err := hashFile(path)
		if err != nil {
			return nil, err
		}
		r.Files[relative(root, path)] = sum
	}
	maps.Copy(r.Files, policySums(root, p))
	data, err := jsonval.Marshal(r)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(r.Files)), s.places.State.Write(recordName(root), append(data, '\n'))
}

// Revoke withdraws the trust in root, and reports whether there was any.
func (s *Stack) Revoke(root string) (bool, error) {
	err := s.places.State.Remove(recordName(root))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
