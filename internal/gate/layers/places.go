package layers

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/gate/statedir"
)

// Places are the directories of a machine and its user that the layers come from.
// Those of the user are empty if there is no home directory.
type Places struct {
	System, User string
	Home         string
	State        statedir.Dir // holds the trust records
}

// LocalPlaces returns the places that this process's environment names.
func LocalPlaces() Places {
	places := Places{System: installed.SystemDir(), State: statedir.Local()}
	if config, err := os.UserConfigDir(); err == nil {
		places.User = filepath.Join(config, "celgate")
	}
	places.Home, _ = os.UserHomeDir()
	return places
}

// Stack returns the places that may hold a policy for a project, whose path is absolute.
func (p Places) Stack(project string) *Stack {
	s := &Stack{places: p, project: project}
	s.Layers = []Layer{{Kind: Default}, {Kind: System, Dir: p.System}, {Kind: User, Dir: p.User}}
	for _, root := range roots(project) {
		s.Layers = append(s.Layers, Layer{Kind: Project, Dir: filepath.Join(root, ProjectDir)})
	}
	return s
}

// roots returns the directories from the outermost repository around project
// down to project itself. An agent may be started in a subdirectory, and taking
// only the nearest policy would let a new one hide the repository's.
func roots(project string) []string {
	dirs, keep := []string{project}, 1
	for dir := project; filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			keep = len(dirs)
		}
	}
	slices.Reverse(dirs[:keep])
	return dirs[:keep]
}

// Nearest returns the closest project policy to a directory, relative to that directory.
func Nearest(here string) (dir string, found bool) {
	for up := range len(roots(here)) {
		if dir = filepath.Join(strings.Repeat("../", up), ProjectDir); exists(filepath.Join(here, dir)) {
			return dir, true
		}
	}
	return "", false
}

// exists is true for what is there but cannot be read, so that loading says why.
func exists(dir string) bool {
	_, err := os.Lstat(dir)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// danglingLink returns the link to nothing that dir lies behind, or "". A directory
// that is missing for that reason is more likely lost than absent.
func danglingLink(dir string) string {
	for !exists(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && exists(dir) {
		return dir
	}
	return ""
}
