package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// A Machine says where settings files are.
type Machine struct {
	OS      string // as in GOOS
	Home    string
	Project string
	Root    string // if set, stands for the root directory in managed paths
	Getenv  func(string) string
}

// Local describes this machine. Without a home directory, user scope reports the lack.
func Local(project, root string) Machine {
	home, _ := os.UserHomeDir()
	return Machine{OS: runtime.GOOS, Home: home, Project: project, Root: root, Getenv: os.Getenv}
}

// userDir returns the directory of a person's own settings, or "" if there is no home.
func (m Machine) userDir(h *host.Host) string {
	l := &h.Settings
	if dir := m.variable(l.DirVar); dir != "" {
		return dir
	}
	if parent := m.variable(l.ParentVar); parent != "" {
		return filepath.Join(parent, filepath.Base(l.Dir))
	}
	if home := cmp.Or(m.variable(l.HomeVar), m.Home); home != "" {
		return filepath.Join(home, l.Dir)
	}
	return ""
}

// variable reads the environment, for a host that has a name for it.
func (m Machine) variable(name string) string {
	if name == "" {
		return ""
	}
	return m.Getenv(name)
}

// Path returns the file that holds the hook in a scope.
func (m Machine) Path(h *host.Host, scope settings.Scope) (string, error) {
	if !h.Settings.Has(scope) {
		return "", fmt.Errorf("it takes no hooks from %s settings: use --scope user", scope)
	}
	switch scope {
	case settings.User:
		if m.userDir(h) == "" {
			return "", errors.New("there is no home directory")
		}
		return filepath.Join(m.userDir(h), h.Settings.User), nil
	case settings.Project:
		return filepath.Join(m.Project, h.Settings.Project), nil
	}
	path := h.Settings.Managed.On(m.OS)
	if m.Root != "" {
		return filepath.Join(m.Root, strings.TrimPrefix(path, "C:")), nil
	}
	return filepath.FromSlash(path), nil
}

// Surroundings returns what a host finds here besides its settings.
func (m Machine) Surroundings(h *host.Host) settings.Surroundings {
	return settings.Surroundings{
		Home: m.Home, Project: m.Project, UserDir: m.userDir(h), Getenv: m.Getenv,
		Read: func(path string) (string, bool) {
			f, err := readFile(path)
			if err != nil {
				return "", false
			}
			return f.text, f.info != nil
		},
	}
}

// boundary returns the directory that no symbolic link may lead a write out of, if there is one.
func (m Machine) boundary(scope settings.Scope) string {
	switch scope {
	case settings.Project:
		return m.Project // its links came with the clone
	case settings.Managed:
		return m.Root
	}
	return ""
}

// Has reports whether the host seems to be in use: it has settings, or is on the PATH.
func (m Machine) Has(h *host.Host) bool {
	if info, err := os.Stat(m.userDir(h)); err == nil && info.IsDir() {
		return true
	}
	_, err := exec.LookPath(h.Name)
	return err == nil
}
