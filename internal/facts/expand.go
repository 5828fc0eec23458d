package facts

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

const (
	maxEntries = 250_000 // read from directories for the globs of one call
	maxMatches = 64      // of those globs listed as files, besides links

	lookupEntries = 16 // how many entries it counts as to open a directory or look at a match
)

// glob sets the path of a file that is a pattern, and appends the entries that
// it matches now: they may be links, or lie in a directory that a rule names.
func (p *fileSystem) glob(files []*File, f *File, name, pattern string) []*File {
	names, parts := strings.Split(name, "/"), strings.Split(pattern, "/")
	first := slices.IndexFunc(parts, isPattern)
	if first < 0 {
		f.locate(name)
		return files
	}
	written := strings.Join(names[:first], "/") + "/"
	dir, rest := p.resolve(written, true), strings.Join(parts[first:], "/")
	f.Path = p.Clean(join(dir, strings.Join(names[first:], "/")))
	f.resolved = f.spell(p.Clean(join(escape(dir), rest)), true)
	if p.Clean(written) != dir {
		f.written = f.spell(p.Clean(pattern), true)
	}
	if parts[first] == "**" {
		return files
	}
	isLast := first == len(parts)-1
	entries, complete := p.matchingEntries(dir, parts[first], f.dotGlob)
	if !complete && (!isLast || f.Op != shell.Delete) { // deleting a link leaves its target alone
		files = append(files, &File{Path: f.Path, Op: f.Op, Unknown: true, Command: f.Command, Origin: f.Origin, moment: f.moment, fileSystem: p, anywhere: true})
	}
	for _, entry := range entries {
		p.matches++
		listed := p.matches <= maxMatches || entry.Type()&linkModes != 0
		if !listed && (isLast || !entry.IsDir()) {
			continue
		}
		match := &File{Op: f.Op, Recursive: f.Recursive, Command: f.Command, Origin: f.Origin, moment: f.moment, fileSystem: p, dotGlob: f.dotGlob}
		found := join(dir, entry.Name())
		p.entries += lookupEntries
		files = p.glob(files, match,
			strings.Join(append([]string{found}, names[first+1:]...), "/"),
			strings.Join(append([]string{escape(found)}, parts[first+1:]...), "/"))
		if listed || match.written.path != "" { // the pattern stands for the rest, unless a link leads elsewhere
			files = append(files, match)
		}
	}
	return files
}

// matchingEntries returns the entries of dir that match a glob, in order, and whether the call's allowance reached them all.
func (p *fileSystem) matchingEntries(dir, glob string, dotGlob bool) (matches []fs.DirEntry, complete bool) {
	if p.entries += lookupEntries; p.entries >= maxEntries {
		return nil, false
	}
	if !p.OnDisk(dir) {
		return nil, true
	}
	names := spelling{folded: p.IgnoresCase(dir)}
	glob = names.fold(glob)
	// With the slash only a directory opens, so a named pipe cannot block.
	d, err := os.Open(dir + "/")
	if err != nil {
		return nil, true
	}
	defer d.Close() //nolint:errcheck // opened for reading
	for err == nil && p.entries < maxEntries {
		var entries []fs.DirEntry
		entries, err = d.ReadDir(1024)
		p.entries += len(entries)
		matches = append(matches, slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !matchesName(glob, names.fold(e.Name()), dotGlob) })...)
	}
	slices.SortFunc(matches, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return matches, err != nil
}

func matchesName(glob, name string, dotGlob bool) bool {
	if dotGlob && name[0] == '.' {
		return patternsOverlap(elements(glob), elements(escape(name)), "*", elementsOverlap)
	}
	if !strings.ContainsAny(glob, "[?") && (name[0] != '.' || glob[0] == '.') {
		ok, _ := path.Match(glob, name)
		return ok
	}
	return namesOverlap(glob, escape(name))
}

// isPattern reports whether a name has a wildcard that is not escaped.
func isPattern(name string) bool {
	for i := 0; i < len(name); i++ {
		switch name[i] {
		case '\\':
			i++
		case '*', '?', '[':
			return true
		}
	}
	return false
}

// MayExpandToOption implements [shell.FileSystem].
func (p *fileSystem) MayExpandToOption(dir, glob string) bool {
	if !paths.IsAbs(dir) {
		return true
	}
	entries, complete := p.matchingEntries(dir, glob, false)
	return !complete || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] == '-' })
}

// On implements [shell.FileSystem].
func (p *fileSystem) On() *paths.Machine { return &p.Machine }

// InProject implements [shell.FileSystem].
func (p *fileSystem) InProject(accesses []shell.Access) bool {
	return !slices.ContainsFunc(p.files(accesses), func(f *File) bool { return !f.Within(".") })
}

// MayBeDirectory implements [shell.FileSystem].
func (p *fileSystem) MayBeDirectory(path shell.Access) bool {
	return path.Unknown || path.Pattern != "" || p.mayBeTree(path.Path)
}

// LooksAt reports whether a path that c is known to list, or to look up in a repository, matches.
func LooksAt(c *Command, globs *Globs) bool {
	p, ok := c.FileSystem().(*fileSystem)
	return ok && slices.ContainsFunc(p.files(c.PathsLookedAt()), func(f *File) bool { return f.Glob(globs) })
}
