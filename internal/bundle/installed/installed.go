// Package installed describes a bundle as it lies in a policy directory. The loader
// reads this on every call, so the package knows nothing of archives or signatures.
//
//	celgate-bundle.yaml                      the marker
//	celgate-bundle/current.json              the [State]; replacing it is the swap
//	celgate-bundle/42-1f0c9a2e/policy/       one version's files, which never change
//	celgate-bundle/42-1f0c9a2e/precomputed   replaced by the first sync of each build
//	celgate-bundle.sync/                     what only sync and doctor read
package installed

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/precomputed"
)

// The names in a policy directory. Either of Dir and Marker means that a bundle must be
// there. The first sync renames a complete Dir into place, and only then writes Marker.
const (
	Dir     = "celgate-bundle"
	Marker  = "celgate-bundle.yaml"
	SyncDir = "celgate-bundle.sync"

	StateFile = "current.json" // in Dir
	PolicyDir = "policy"       // in a version's directory

	PrecomputedFile = "precomputed" // beside PolicyDir: what sync has parsed and checked for the hooks
)

// MaxBytes is the limit on a policy, and so on a bundle that is unpacked.
const MaxBytes = 32 << 20

// Version is the format of bundles and of their state that this release writes and reads.
const Version = 1

// ErrNewer is wrapped by the error for a format that only a later release reads.
var ErrNewer = errors.New("update celgate")

// An ID tells one bundle from another.
type ID struct {
	Name   string `json:"name"`
	Serial int64  `json:"serial"`
}

func (id ID) String() string { return fmt.Sprintf("%s, serial %d", id.Name, id.Serial) }

// A State says which version is in force, and what it must hold.
type State struct {
	Version int `json:"version"`
	ID
	SHA256 string          `json:"sha256"` // of the archive
	Dir    string          `json:"dir"`    // the version's directory
	Files  map[string]File `json:"files"`  // by their paths under PolicyDir, with forward slashes

	// Precomputed is the content of PrecomputedFile, if the loader has accepted that.
	Precomputed precomputed.Table `json:"-"`
}

// A File is one file of a bundle.
type File struct {
	Size       int64  `json:"size"`
	SHA256     string `json:"sha256"`
	Executable bool   `json:"executable,omitzero"`
}

// StateOf returns the bundle that a file was loaded from, given its policy.Origin, or nil.
// Package policy sets it, and so need export nothing for it.
var StateOf func(origin any) *State

// IDOf is [StateOf] for the ID alone.
func IDOf(origin any) *ID {
	if state := StateOf(origin); state != nil {
		return &state.ID
	}
	return nil
}

// SystemDirOverride replaces the directory of the system layer. It is for tests and, through
// the linker, for the benchmarks: both must leave the machine's own policy alone.
var SystemDirOverride string

// SystemDir returns the directory of the system layer. It never comes from the environment, which a user controls.
func SystemDir() string {
	if runtime.GOOS == "windows" {
		return cmp.Or(SystemDirOverride, `C:\ProgramData\celgate`)
	}
	return cmp.Or(SystemDirOverride, "/etc/celgate")
}

// Decode reads a stored record into v, once it has found the record's version to be this release's.
func Decode[T any](data []byte, v *T) error {
	var head struct {
		Version int `json:"version"`
	}
	switch err := jsonval.Unmarshal(data, &head); {
	case err != nil:
		return err
	case head.Version > Version:
		return fmt.Errorf("it has format version %d, and this celgate reads version %d: %w", head.Version, Version, ErrNewer)
	case head.Version < 1:
		return errors.New("it has no format version")
	}
	return jsonval.Unmarshal(data, v)
}

// ParseState reads the content of StateFile.
func ParseState(data []byte) (*State, error) {
	var s State
	if err := Decode(data, &s); err != nil {
		return nil, err
	}
	isName := fs.ValidPath(s.Dir) && s.Dir != "." && !strings.ContainsAny(s.Dir, `/\:`)
	if !isName || s.Name == "" || s.Serial < 1 || len(s.Files) == 0 {
		return nil, errors.New("it does not name a bundle and its files")
	}
	return &s, nil
}

// IsOutOfForce reports whether a directory holds a version that was retired, or one that sync is still preparing.
func IsOutOfForce(dir string) bool {
	parent, base := filepath.Dir(dir), filepath.Base(dir)
	if filepath.Base(parent) != Dir {
		return base == SyncDir
	}
	data, _ := os.ReadFile(filepath.Join(parent, StateFile)) // loading the policy says what is wrong with it
	state, err := ParseState(data)
	return err != nil || state.Dir != base
}
