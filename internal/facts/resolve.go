package facts

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// maxLinks is how many links are followed in one path, which is more than any system does.
const maxLinks = 64

// A fileSystem is the file system as one call sees it.
type fileSystem struct {
	project, home    string
	dirs             []resolvedDir
	entries, matches int
}

type resolvedDir struct{ name, target string }

// noCommand is the Command of a file that no command touches. It is never changed.
var noCommand Command

// split separates the directory that a rule's path is relative to from the rest
// of it. A leading $NAME is read from this process's environment, which the agent cannot change.
func (p *fileSystem) split(name string) (base, rest string, known bool) {
	switch {
	case name == "":
		return "", "", false
	case name == "~" || strings.HasPrefix(name, "~/"):
		return p.home, name[1:], p.home != ""
	case name[0] == '$':
		variable, _, _ := strings.Cut(name[1:], "/")
		base = withForwardSlashes(os.Getenv(variable))
		return base, name[1+len(variable):], shell.IsAbs(base)
	case shell.IsAbs(name):
		return "", name, true
	}
	return p.project, name, p.project != ""
}

// absoluteDir makes a rule's directory absolute and clean, or empty if it cannot.
func (p *fileSystem) absoluteDir(dir string) string {
	switch base, rest, known := p.split(filepath.ToSlash(dir)); {
	case !known:
		return ""
	case base == "":
		return path.Clean(rest)
	default:
		return path.Clean(base + "/" + strings.TrimPrefix(rest, "/"))
	}
}

// realDir resolves the links in a directory that a rule names.
func (p *fileSystem) realDir(dir string) string {
	for _, d := range p.dirs {
		if d.name == dir {
			return d.target
		}
	}
	target := resolve(dir, true)
	if p.dirs == nil {
		p.dirs = make([]resolvedDir, 0, 8)
	}
	if len(p.dirs) < 64 {
		p.dirs = append(p.dirs, resolvedDir{dir, target})
	}
	return target
}

func (p *fileSystem) files(accesses []shell.Access) []*File {
	files := make([]*File, 0, len(accesses))
	for _, access := range accesses {
		f := &File{Op: access.Op, Recursive: access.Recursive, Unknown: access.Unknown, Command: access.Command, Origin: access.Origin, fileSystem: p}
		if f.Command == nil {
			f.Command = &noCommand
		}
		if !settleCondition(access, f) {
			continue
		}
		switch files = append(files, f); {
		case access.Unknown:
			f.Path = access.Path
			if access.Pattern != "" {
				f.resolved = spelling{foldCase(path.Clean(access.Pattern)), hasWildcard(access.Pattern)}
			}
		case access.Pattern != "":
			files = p.glob(files, f, access.Path, access.Pattern)
		default:
			f.locate(access.Path)
		}
	}
	return files
}

// settleCondition settles the condition of an access.
func settleCondition(access shell.Access, f *File) bool {
	switch access.When {
	case shell.IfFile:
		if info, err := os.Stat(access.Path); err == nil {
			return !info.IsDir() || !mayBeBranch(f.Command.Cwd, strings.TrimPrefix(access.Path, f.Command.Cwd+"/"))
		}
		// The call may come from another machine, and then only the name can tell.
		if extension := path.Ext(access.Path); len(extension) > 2 && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
			_, err := os.Stat(f.Command.Cwd)
			return err != nil
		}
		return false
	case shell.IfInDirectory:
		info, err := os.Stat(path.Dir(access.Path))
		return err == nil && info.IsDir()
	case shell.TreeIfNotFile:
		f.Recursive = f.Recursive || mayBeTree(access.Path)
	}
	return true
}

// mayBeTree goes by what is there, or else takes a name with an extension for a file's.
func mayBeTree(name string) bool {
	if info, err := os.Stat(name); err == nil {
		return info.IsDir()
	}
	base := name[strings.LastIndexByte(name, '/')+1:]
	return strings.LastIndexByte(base, '.') < 1 || base == ".." || strings.HasSuffix(base, ".d")
}

// locate sets the path of a file that is not a pattern. Deleting a link leaves its target alone.
func (f *File) locate(name string) {
	f.Path = resolve(name, f.Op != shell.Delete)
	f.resolved = spelling{path: foldCase(f.Path)}
	if clean := path.Clean(name); clean != f.Path {
		f.written = spelling{path: foldCase(clean)}
	}
}

// resolve returns name, clean and with its links followed as far as it exists.
// Unlike [filepath.EvalSymlinks] it also follows a link to a file yet to be written.
func resolve(name string, followLast bool) string {
	// What lies under /proc differs between this process and the agent's.
	if strings.HasPrefix(name, "/proc/") && !strings.Contains(name, "/..") || linkFree(name) {
		return withoutProcRoot(path.Clean(name), followLast)
	}
	done, rest, _ := strings.Cut(name, "/") // done is empty or a drive
	for links, exists := 0, true; rest != ""; {
		var part string
		var more bool
		switch part, rest, more = strings.Cut(rest, "/"); part {
		case "", ".":
			continue
		case "..":
			done, exists = done[:max(strings.LastIndexByte(done, '/'), 0)], true
			continue
		}
		parent := done
		if done += "/" + part; len(done) > maxPath {
			return path.Clean(done + "/" + rest)
		}
		if !exists || !more && !followLast || links == maxLinks {
			continue
		}
		info, err := os.Lstat(done)
		if exists = err == nil; !exists || info.Mode()&fs.ModeSymlink == 0 {
			continue
		}
		if target, err := os.Readlink(done); err == nil {
			links++
			if target, done = filepath.ToSlash(target), parent; shell.IsAbs(target) {
				done, target, _ = strings.Cut(target, "/")
			}
			rest = target + "/" + rest
		}
	}
	return path.Clean(done + "/")
}

// maxPath is longer than any path that a system opens.
const maxPath = 4096

// withoutProcRoot removes the detour through /proc/PID/root.
func withoutProcRoot(name string, followLast bool) string {
	if rest, ok := strings.CutPrefix(name, "/proc/"); ok {
		_, rest, _ = strings.Cut(rest, "/")
		if rest, ok = strings.CutPrefix(rest+"/", "root/"); ok && len(name) <= maxPath {
			return resolve("/"+strings.TrimSuffix(rest, "/"), followLast)
		}
	}
	return name
}
