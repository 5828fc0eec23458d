package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/policy"
)

// archiveName is the copy of the very bytes that were verified, in a version's directory.
const archiveName = "bundle.tgz"

// A stage is a policy directory that holds only a new bundle, where no hook looks.
type stage struct {
	dir     string
	bundle  *Bundle
	version string // the name of the version's directory
}

func (s stage) path(names ...string) string {
	return filepath.Join(s.dir, installed.Dir, filepath.Join(names...))
}

// fill unpacks the bundle, which came from the given bytes.
func (s stage) fill(from signed) error {
	root := s.path(s.version, installed.PolicyDir)
	if err := makeDirs(root); err != nil {
		return err
	}
	for _, e := range s.bundle.entries {
		if err := unpack(root, e); err != nil {
			return err
		}
	}
	state, err := marshalRecord(installed.State{
		Version: installed.Version, ID: s.bundle.ID, SHA256: hash(from.archive), Dir: s.version, Files: s.bundle.files(),
	})
	if err != nil {
		return err
	}
	err = errors.Join(
		createFile(s.path(s.version, archiveName), from.archive, 0o644),
		createFile(s.path(s.version, archiveName+signatureSuffix), from.signature, 0o644),
		createFile(s.path(installed.StateFile), state, 0o644),
	)
	return errors.Join(err, filepath.WalkDir(s.path(), func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			syncDir(name)
		}
		return err
	}))
}

func unpack(root string, e entry) error {
	local, err := filepath.Localize(e.name)
	if err != nil {
		return fmt.Errorf("a bundle cannot hold %q: %w", e.name, err)
	}
	name := filepath.Join(root, local)
	if e.dir {
		return makeDirs(name)
	}
	if err := makeDirs(filepath.Dir(name)); err != nil {
		return err
	}
	return createFile(name, e.data, fs.FileMode(e.mode()))
}

// loadAlone reads the bundle's policy from its own files. Whatever is wrong is in the policy's Faults.
func (s stage) loadAlone() *policy.Policy {
	p, _ := policy.LoadFS(os.DirFS(s.path(s.version, installed.PolicyDir)), ".")
	return p
}

// verify fails unless the bundle is complete in itself, and a gate could enforce it together with the other files.
func (s stage) verify(others []string) (warnings policy.Diagnostics, err error) {
	faults, warnings := s.bundle.checkReach(s.loadAlone())
	if len(faults) > 0 {
		return nil, fmt.Errorf("the bundle's policy does not load:\n%w", faults)
	}
	whole, _ := policy.Load(append([]string{s.dir}, others...)...)
	if _, err := gate.Verify(whole); err != nil {
		return nil, fmt.Errorf("the policy would not compile with this bundle:\n%w", err)
	}
	return warnings, nil
}
