package scripts

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/facts/paths"
)

// places holds the directories in which an agent writes, each as it is named and with its links resolved.
// They are looked up when first needed: most calls find no script, or one in the project.
type places struct {
	paths.Machine
	project, temporary func() []string
}

func temporaryDirs(m paths.Machine) []string {
	return []string{m.Temp, "/tmp", "/var/tmp", "/dev/shm"}
}

// WritablePlaces lists the project and the temporary directories, each by both its names.
func WritablePlaces(m paths.Machine) []string { return newPlaces(m, temporaryDirs(m)).all() }

func newPlaces(m paths.Machine, temporary []string) *places {
	p := &places{Machine: m}
	p.project = sync.OnceValue(func() []string { return p.bothNames(p.Project) })
	p.temporary = sync.OnceValue(func() []string { return p.bothNames(temporary...) })
	return p
}

// all lists the project first.
func (p *places) all() []string { return slices.Concat(p.project(), p.temporary()) }

func (p *places) bothNames(dirs ...string) (names []string) {
	for _, dir := range dirs {
		if !p.OnDisk(dir) {
			continue
		}
		names = append(names, p.Directory(dir))
		if target, err := withoutLinks(dir); err == nil {
			names = append(names, p.Directory(target))
		}
	}
	return slices.Compact(names)
}

// withoutLinks is [filepath.EvalSymlinks], except that it may also succeed for a name that does not exist.
func withoutLinks(name string) (string, error) {
	if paths.LinkFree(name) {
		return path.Clean(name), nil
	}
	return filepath.EvalSymlinks(name)
}

func (p *places) withinAny(file string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return p.Within(file, dir) })
}

// inScope reports whether a file lies in one of the places and is not installed software.
// Only what is below the place counts, so a project inside node_modules has scripts too.
func (p *places) inScope(file string) bool {
	holds := func(top string) bool { return p.Within(file, top) && !isInstalled(file, top) }
	return slices.ContainsFunc(p.project(), holds) || slices.ContainsFunc(p.temporary(), holds)
}

// mayVouch reports whether the commits of the working tree at root count for a file. Anyone can
// make a repository in a temporary directory, so there it must be the project's, or lie in the project.
func (p *places) mayVouch(root, file string) bool {
	holds := func(dir string) bool { return p.Within(dir, root) }
	switch {
	case root == "":
		return false
	case p.withinAny(root, p.project()) || !p.withinAny(file, p.temporary()):
		return true
	}
	// The root is above the project, or has nothing to do with it.
	return slices.ContainsFunc(p.project(), holds) && !slices.ContainsFunc(p.temporary(), func(dir string) bool { return holds(dir) && p.Within(file, dir) })
}

var (
	// packageDirs hold only what a package manager has put there.
	packageDirs = []string{
		"node_modules", "bower_components", "site-packages", "dist-packages", "__pypackages__",
		".yarn/releases", ".yarn/unplugged", "vendor/bundle",
	}
	// environmentDirs are the installed parts of a directory that has one of environmentMarks.
	environmentDirs  = []string{"bin", "Scripts", "lib", "lib64", "Lib", "etc", "share"}
	environmentMarks = []string{"pyvenv.cfg", "conda-meta"}
)

// isInstalled reports whether a directory between top and the file holds installed software.
// Top itself is never a virtualenv, or one empty file would exempt the project's bin.
func isInstalled(file, top string) bool {
	for dir := path.Dir(file); len(dir) > len(top); dir = path.Dir(dir) {
		if slices.ContainsFunc(packageDirs, func(name string) bool { return strings.HasSuffix(dir, "/"+name) }) {
			return true
		}
		if parent := path.Dir(dir); len(parent) > len(top) && slices.Contains(environmentDirs, path.Base(dir)) && isEnvironment(parent) {
			return true
		}
	}
	return false
}

func isEnvironment(dir string) bool {
	return slices.ContainsFunc(environmentMarks, func(mark string) bool {
		_, err := os.Lstat(dir + "/" + mark)
		return err == nil
	})
}
