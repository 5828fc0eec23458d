package facts

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// maxLinks is how many links are followed in one path, which is more than any system does.
const maxLinks = 64

// linkModes are those of a link. A junction of Windows is irregular.
const linkModes = fs.ModeSymlink | fs.ModeIrregular

// A fileSystem is the file system as one call sees it.
type fileSystem struct {
	paths.Machine
	dirs             []resolvedDir
	entries, matches int

	context *callContext
}

type resolvedDir struct{ name, target string }

// noCommand is the Command of a file that no command touches. It is never changed.
var noCommand Command

// realDir resolves the links in a directory that a rule names.
func (p *fileSystem) realDir(dir string) string {
	for _, d := range p.dirs {
		if d.name == dir {
			return d.target
		}
	}
	target := p.resolve(dir, true)
	if len(p.dirs) < 64 {
		p.dirs = append(p.dirs, resolvedDir{dir, target})
	}
	return target
}

func (p *fileSystem) files(accesses []shell.Access) []*File {
	files := make([]*File, 0, len(accesses))
	for _, access := range accesses {
		f := &File{Op: access.Op, Recursive: access.Recursive, Unknown: access.Unknown, Command: access.Command, Origin: access.Origin, fileSystem: p}
		if f.moment = access.Moment; f.Command == nil {
			f.Command = &noCommand
		} else {
			f.moment = f.Command.Moment
		}
		f.reader = cmp.Or(access.Command, access.InputOf)
		f.Replaces = f.Op == shell.Write && (access.Replaces || f.Command.ReplacesFiles())
		if !p.settleCondition(access, f) {
			continue
		}
		switch files = append(files, f); {
		case access.Unknown:
			f.Path = access.Path
			if access.Pattern != "" {
				f.resolved = f.spell(path.Clean(access.Pattern), hasWildcard(access.Pattern))
			}
		case access.Pattern != "":
			f.dotGlob = access.DotGlob
			files = p.glob(files, f, access.Path, access.Pattern)
		default:
			f.locate(access.Path)
		}
	}
	return files
}

// settleCondition settles the condition of an access.
func (p *fileSystem) settleCondition(access shell.Access, f *File) bool {
	switch access.When {
	case shell.IfFile:
		if info, err := p.stat(access.Path); err == nil {
			return !info.IsDir() || !p.context.IsRevision(f.Command, strings.TrimPrefix(access.Path, f.Command.Cwd+"/"))
		}
		// The call may come from another machine, and then only the name can tell.
		if extension := path.Ext(access.Path); len(extension) > 2 && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz") == "" {
			_, err := p.stat(f.Command.Cwd)
			return err != nil
		}
		return false
	case shell.IfInDirectory:
		info, err := p.stat(path.Dir(access.Path) + "/")
		return err == nil && info.IsDir()
	case shell.TreeIfNotFile:
		f.Recursive = f.Recursive || p.mayBeTree(access.Path)
	}
	return true
}

// mayBeTree goes by what is there, or else takes a name with an extension for a file's.
func (p *fileSystem) mayBeTree(name string) bool {
	if info, err := p.stat(name); err == nil {
		return info.IsDir()
	}
	base := name[strings.LastIndexByte(name, '/')+1:]
	return strings.LastIndexByte(base, '.') < 1 || base == ".." || strings.HasSuffix(base, ".d")
}

// locate sets the path of a file that is not a pattern. Deleting a link leaves its target alone.
func (f *File) locate(name string) {
	f.Path = f.fileSystem.resolve(name, f.Op != shell.Delete)
	f.resolved = f.spell(f.Path, false)
	if clean := f.fileSystem.Clean(name); clean != f.Path {
		f.written = f.spell(clean, false)
	}
}

// doubtShortNames makes the file unknown if its path has an 8.3 name that could not be
// resolved. It then matches the patterns that the names which begin alike would.
func (f *File) doubtShortNames() {
	if f.Unknown || !f.fileSystem.HasShortName(f.Path) {
		return
	}
	pattern := f.resolved.path
	if !f.resolved.glob {
		pattern = escape(pattern)
	}
	f.Unknown = true
	f.resolved = spelling{paths.ShortNamesAsGlobs(pattern, ""), true, true}
	f.written = spelling{paths.ShortNamesAsGlobs(pattern, "."), true, true}
}

// stat is [os.Stat], to which no file of another machine exists.
func (p *fileSystem) stat(name string) (fs.FileInfo, error) {
	if !p.OnDisk(name) {
		return nil, fs.ErrNotExist
	}
	return os.Stat(name)
}

// resolve returns name, clean and with its links followed as far as it exists.
// Unlike [filepath.EvalSymlinks] it also follows a link to a file yet to be written.
func (p *fileSystem) resolve(name string, followLast bool) string {
	if p.System == paths.Windows { // it settles ".." before it looks at the disk
		name = p.Clean(name)
	}
	if p.OnDisk(name) {
		if name = p.followLinks(name, followLast); p.System == paths.Linux {
			return name
		}
	}
	return p.LongName(p.Clean(name))
}

// followLinks is resolve for a path on this computer's disk.
func (p *fileSystem) followLinks(name string, followLast bool) string {
	// What lies under /proc differs between this process and the agent's.
	if strings.HasPrefix(name, "/proc/") && !strings.Contains(name, "/..") || paths.LinkFree(name) {
		return p.withoutProcRoot(path.Clean(name), followLast)
	}
	done := p.Volume(name)
	rest := name[len(done):]
	for links, exists := 0, true; rest != ""; {
		var part string
		var more bool
		switch part, rest, more = strings.Cut(rest, "/"); part {
		case "", ".":
			continue
		case "..":
			done, exists = done[:max(strings.LastIndexByte(done, '/'), len(p.Volume(done)))], true
			continue
		}
		parent := done
		if done += "/" + part; len(done) > maxPath {
			return p.Clean(done + "/" + rest)
		}
		if !exists || !more && !followLast || links == maxLinks {
			continue
		}
		if exists = p.OnDisk(done); !exists {
			continue
		}
		info, err := os.Lstat(done)
		if exists = err == nil; !exists || info.Mode()&linkModes == 0 {
			continue
		}
		if target, err := os.Readlink(done); err == nil {
			links++
			target, _ = p.Abs(parent+"/", target, paths.Tool)
			done = p.Volume(target)
			rest = target[len(done):] + "/" + rest
		}
	}
	return p.Clean(done + "/")
}

// maxPath is longer than any path that a system opens.
const maxPath = 4096

// withoutProcRoot removes the detour through /proc/PID/root.
func (p *fileSystem) withoutProcRoot(name string, followLast bool) string {
	if rest, ok := strings.CutPrefix(name, "/proc/"); ok {
		_, rest, _ = strings.Cut(rest, "/")
		if rest, ok = strings.CutPrefix(rest+"/", "root/"); ok && len(name) <= maxPath {
			return p.followLinks("/"+strings.TrimSuffix(rest, "/"), followLast)
		}
	}
	return name
}
