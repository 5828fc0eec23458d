package facts

import (
	"path"
	"runtime"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A File is one use of a path.
type File struct {
	Path      string // absolute and clean, with links resolved; it keeps the wildcards of a shell glob
	Op        string // "read", "write" or "delete"
	Recursive bool
	Unknown   bool     // some part of the path cannot be known
	Command   *Command // what touches it; without a name for a file tool or a redirection
	shell.Origin

	fileSystem *fileSystem
	resolved   spelling
	written    spelling // as the call names it, if links lead elsewhere
	anywhere   bool     // it stands for entries that were not listed, any of which may be a link
}

// A spelling is one name of a file, ready for matching.
type spelling struct {
	path string
	glob bool // path is a pattern
}

// foldsCase reports whether the usual file system ignores case.
const foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

func foldCase(name string) string {
	if foldsCase {
		return strings.ToLower(name)
	}
	return name
}

// By reports whether the command that touches the file has any of the forms of [Command.Is].
func (f *File) By(forms ...string) bool { return f.Command.Is(forms...) }

// Within reports whether the file is one of dirs or lies below it. For a shell glob, that must hold for every match.
func (f *File) Within(dirs ...string) bool {
	return f.anyDir(dirs, func(dir string) bool { return isAtOrBelow(f.Path, dir) })
}

// anyDir reports whether test holds for one of dirs, as written or else with its links resolved.
func (f *File) anyDir(dirs []string, test func(string) bool) bool {
	if f.Unknown {
		return false
	}
	for _, dir := range dirs {
		if dir = f.fileSystem.absoluteDir(dir); dir != "" && (test(dir) || test(f.fileSystem.realDir(dir))) {
			return true
		}
	}
	return false
}

func isAtOrBelow(name, dir string) bool {
	rest, ok := strings.CutPrefix(foldCase(name), foldCase(dir))
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// Covers reports whether the operation reaches all of one of dirs: the path is the directory
// itself or everything in it, or lies above it and the operation is recursive.
func (f *File) Covers(dirs ...string) bool { return f.anyDir(dirs, f.covers) }

func (f *File) covers(dir string) bool {
	if !f.resolved.glob {
		return isAtOrBelow(dir, f.Path) && (f.Recursive || len(dir) == len(f.Path))
	}
	names := strings.Split(strings.TrimSuffix(foldCase(dir), "/"), "/")
	parts := strings.Split(f.resolved.path, "/")
	for i, part := range parts {
		if i >= len(names) && strings.Trim(part, "*") != "" || i < len(names) && !namesOverlap(part, escape(names[i])) ||
			part == "**" && i < len(parts)-1 && strings.Trim(parts[len(parts)-1], "*") != "" {
			return false
		}
	}
	return f.Recursive || len(parts) == len(names)+1
}

// Globs is a list of patterns, ready for matching. It may be shared by goroutines.
type Globs struct{ include, exclude []glob }

type glob struct {
	pattern string
	literal string // text that every match contains
	hidden  bool   // every match has a name that starts with a dot, which even a shell glob has to spell
}

// NewGlobs prepares patterns. Those that start with "!" are exceptions to the others.
func NewGlobs(patterns ...string) *Globs {
	globs := &Globs{}
	for _, pattern := range patterns {
		pattern, excepts := strings.CutPrefix(pattern, "!")
		fixed := pattern
		if strings.HasPrefix(pattern, "$") {
			_, fixed, _ = strings.Cut(pattern, "/")
		}
		if g := (glob{pattern, longestLiteral(foldCase(fixed)), hasDotName(fixed)}); excepts {
			globs.exclude = append(globs.exclude, g)
		} else {
			globs.include = append(globs.include, g)
		}
	}
	return globs
}

// Glob reports whether the file matches a pattern and no exception. A shell glob
// counts for what it could match, and is excepted only if all of it is.
// A link matches by its own name and by its target's.
func (f *File) Glob(globs *Globs) bool {
	return f.anywhere || f.matches(f.resolved, globs) || f.matches(f.written, globs)
}

func (f *File) matches(s spelling, globs *Globs) bool {
	return s.path != "" && f.matchesAny(s, globs.include) && !f.matchesAny(spelling{path: s.path}, globs.exclude)
}

func (f *File) matchesAny(s spelling, globs []glob) bool {
	hidden := strings.Contains(s.path, "/.")
	for _, g := range globs {
		if (hidden || !g.hidden) && (s.glob || strings.Contains(s.path, g.literal)) && f.match(s, g.pattern) {
			return true
		}
	}
	return false
}

func (f *File) match(s spelling, pattern string) bool {
	if strings.HasPrefix(pattern, "$") {
		base, rest, ok := f.fileSystem.split(pattern)
		if !ok {
			return false
		}
		pattern = escape(base) + rest
	}
	pattern = foldCase(pattern)
	if strings.HasPrefix(pattern, "**/") {
		return s.match(pattern)
	}
	if !strings.Contains(pattern, "/") && pattern != "~" && pattern != "." {
		return (!f.Unknown || pattern != "**") && s.match("**/"+pattern)
	}
	if f.Unknown { // only the end of its path is known
		return false
	}
	base, rest, ok := f.fileSystem.split(pattern)
	if !ok {
		return false
	}
	if s.match(path.Join(escape(foldCase(base)), rest)) {
		return true
	}
	// The directories that the pattern spells out may be links themselves.
	end := strings.IndexAny(rest, `*?[{\`)
	if end < 0 {
		end = len(rest)
	}
	end = strings.LastIndexByte(rest[:end], '/') + 1
	dir := path.Join(base, rest[:end])
	target := f.fileSystem.realDir(dir)
	return target != dir && s.match(path.Join(escape(foldCase(target)), rest[end:]))
}
