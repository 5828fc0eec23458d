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

const neverTrusted = "the project's policy is not trusted"

// Withdrawn reports whether the layer was trusted, and has lost that.
func (l *Layer) Withdrawn() bool { return l.Untrusted != "" && l.Untrusted != neverTrusted }

// A record pins the content that a user has trusted.
type record struct {
	Version int       `json:"version"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"`

	// Files maps each policy file and script to its SHA-256. A path is relative to
	// the project if it is inside it. Packs are part of the program, and not pinned.
	Files map[string]string `json:"files"`
}

// recordPath is the same for every path to one project.
func (s *Stack) recordPath(root string) string {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(s.trustDir, hex.EncodeToString(sum[:])+".json")
}

// loadTrusted returns the project's whole policy, or else why it is not trusted.
func (s *Stack) loadTrusted(root string) (p *policy.Policy, whyUntrusted string) {
	data, err := os.ReadFile(s.recordPath(root))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, neverTrusted
	}
	var r record
	if err == nil {
		err = jsonval.Unmarshal(data, &r)
	}
	if err == nil && r.Version != recordVersion {
		err = fmt.Errorf("it has version %d, and this celgate reads version %d", r.Version, recordVersion)
	}
	if err != nil {
		return nil, "the project's trust record cannot be read: " + err.Error()
	}

	// Only a policy that is still the trusted one is loaded with its reach outside the project.
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if sum, _ := hashFile(absolute(root, name)); sum != r.Files[name] {
			return nil, name + " has changed since the project was trusted"
		}
	}
	if name := r.firstNew(root, ownFiles(root)); name != "" {
		return nil, name + " is new since the project was trusted"
	}
	p, _ = policy.Load(filepath.Join(root, ProjectDir))
	if name := r.firstNew(root, pinned(p, root, s.project)); name != "" {
		return nil, name + " is new since the project was trusted"
	}
	return p, ""
}

func (r *record) firstNew(root string, paths []string) string {
	for _, path := range paths {
		if name := relative(root, path); r.Files[name] == "" {
			return name
		}
	}
	return ""
}

// ownFiles returns the policy files in the project's directory, by loading them confined to it.
func ownFiles(root string) []string {
	confined, err := os.OpenRoot(root)
	if err != nil {
		return []string{root}
	}
	defer func() { _ = confined.Close() }()
	p, _ := policy.LoadFS(confined.FS(), ProjectDir)
	var paths []string
	for _, file := range p.Files {
		if !configtree.IsPack(file.Name) {
			paths = append(paths, filepath.Join(root, file.Name))
		}
	}
	return paths
}

// pinned returns the files whose content decides what a policy does when its hooks run in dir.
func pinned(p *policy.Policy, root, dir string) []string {
	paths := scripts(p, root, dir)
	for _, file := range p.Files {
		if !configtree.IsPack(file.Name) {
			paths = append(paths, file.Name)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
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

// Trust pins p, the policy in root, and returns the names of the files that it pinned.
func (s *Stack) Trust(root string, p *policy.Policy) ([]string, error) {
	r := record{Version: recordVersion, Project: root, Time: time.Now().UTC().Truncate(time.Second), Files: map[string]string{}}
	for _, path := range append(pinned(p, root, s.project), ownFiles(root)...) {
		sum, err := hashFile(path)
		if err != nil {
			return nil, err
		}
		r.Files[relative(root, path)] = sum
	}
	data, err := jsonval.Marshal(r)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.trustDir, 0o700); err != nil {
		return nil, err
	}
	// A write that is cut short leaves a record that does not decode, which is no trust.
	return slices.Sorted(maps.Keys(r.Files)), os.WriteFile(s.recordPath(root), append(data, '\n'), 0o600)
}

// Revoke withdraws the trust in root, and reports whether there was any.
func (s *Stack) Revoke(root string) (bool, error) {
	err := os.Remove(s.recordPath(root))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
