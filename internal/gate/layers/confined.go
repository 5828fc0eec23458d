package layers

import (
	"errors"
	"io/fs"
	"os"

	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// loadConfined reads a project's policy, and nothing that a use entry or a link finds outside the project.
func loadConfined(root string) *policy.Policy {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return faulty(root, err.Error())
	}
	defer func() { _ = dir.Close() }()
	// Package os does not export its error for a path that escapes, so provoke one to compare with.
	_, escape := dir.Stat("..")
	p, _ := policy.LoadFS(confinedFS{dir.FS(), errors.Unwrap(escape)}, ProjectDir)
	return p
}

type confinedFS struct {
	fs.FS
	errEscapes error
}

// Stat comes before the loader opens anything.
func (c confinedFS) Stat(name string) (fs.FileInfo, error) {
	info, err := fs.Stat(c.FS, name)
	if err != nil && errors.Is(err, c.errEscapes) {
		return nil, loadcode.ErrOutside
	}
	return info, err
}

func faulty(file, message string) *policy.Policy {
	return &policy.Policy{Faults: policy.Diagnostics{{Position: policy.Position{File: file}, Message: message}}}
}
