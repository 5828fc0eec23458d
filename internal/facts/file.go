package facts

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A File is one use of a path.
type File struct {
	Path      string // absolute and clean, with links resolved; it keeps the wildcards of a shell glob
	Op        string // "read", "write" or "delete"
	Recursive bool
	Replaces  bool     // a write that discards what the file held, unlike an append or an edit
	Unknown   bool     // some part of the path cannot be known
	Command   *Command // what touches it; without a name for a file tool or a redirection
	shell.Origin

	reader     *Command // what takes its content, even from a redirection; nil if that is not known
	moment     shell.Moment
	onMachine  *machine.FileFacts // made when first read
	fileSystem *fileSystem
	resolved   spelling
	written    spelling // as the call names it, if links lead elsewhere
	anywhere   bool     // it stands for entries that were not listed, any of which may be a link
	dotGlob    bool     // as for its access
}

// A spelling is one name of a file, ready for matching.
type spelling struct {
	path   string
	glob   bool // path is a pattern
	folded bool // its file system ignores case, so path has none
}

// spell prepares one of the file's names.
func (f *File) spell(name string, glob bool) spelling {
	if f.fileSystem.IgnoresCase(name) {
		return spelling{paths.Fold(name), glob, true}
	}
	return spelling{name, glob, false}
}

// fold returns text in the case that s is compared in.
func (s spelling) fold(text string) string {
	if s.folded {
		return paths.Fold(text)
	}
	return text
}

// EndsWith reports whether the path has one of the endings, in any case where the file system ignores that.
func (f *File) EndsWith(endings ...string) bool {
	s := spelling{folded: f.fileSystem.IgnoresCase(f.Path)}
	name := s.fold(f.Path)
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, s.fold(ending)) })
}

// By reports whether the command that touches the file has any of the forms of [Command.Is].
func (f *File) By(forms ...string) bool { return f.Command.Is(forms...) }

// Within reports whether the file is one of dirs or lies below it. For a shell glob, that must hold for every match.
func (f *File) Within(dirs ...string) bool {
	return f.anyDir(dirs, func(dir string) bool { return f.fileSystem.Within(f.Path, dir) })
}

// anyDir reports whether test holds for one of dirs, as written or else with its links resolved.
func (f *File) anyDir(dirs []string, test func(string) bool) bool {
	if f.Unknown {
		return false
	}
	for _, dir := range dirs {
		if dir = f.absoluteDir(dir); dir == "" {
			continue
		}
		if test(dir) {
			return true
		}
		if target := f.fileSystem.realDir(dir); target != dir && test(target) {
			return true
		}
	}
	return false
}

// Covers reports whether the operation reaches all of one of dirs: the path is the directory
// itself or everything in it, or lies above it and the operation is recursive.
func (f *File) Covers(dirs ...string) bool { return f.anyDir(dirs, f.covers) }

func (f *File) covers(dir string) bool {
	if !f.resolved.glob {
		return f.fileSystem.Within(dir, f.Path) && (f.Recursive || f.fileSystem.Within(f.Path, dir))
	}
	names := strings.Split(strings.TrimSuffix(f.resolved.fold(dir), "/"), "/")
	parts := strings.Split(f.resolved.path, "/")
	if parts[0] == "" && names[0] != "" { // the root holds the drives
		names = slices.Insert(names, 0, "")
	}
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
	literal string // text that every match contains, if case counts
	folded  string // the same if it does not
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
		literal := longestLiteral(paths.BelowRoot(fixed))
		if g := (glob{pattern, literal, paths.Fold(literal), hasDotName(fixed)}); excepts {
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
	return s.path != "" && f.matchesAny(s, globs.include) && !f.matchesAny(spelling{path: s.path, folded: s.folded}, globs.exclude)
}

func (f *File) matchesAny(s spelling, globs []glob) bool {
	hidden := strings.Contains(s.path, "/.")
	for _, g := range globs {
		literal := g.literal
		if s.folded {
			literal = g.folded
		}
		if (hidden || !g.hidden) && (s.glob || strings.Contains(s.path, literal)) && f.match(s, g.pattern) {
			return true
		}
	}
	return false
}

func (f *File) match(s spelling, pattern string) bool {
	isVariable := strings.HasPrefix(pattern, "$")
	switch {
	case strings.HasPrefix(pattern, "**/"):
		return s.match(s.fold(pattern))
	case !strings.Contains(pattern, "/") && pattern != "~" && pattern != "." && !isVariable:
		return (!f.Unknown || pattern != "**") && s.match("**/"+s.fold(pattern))
	case f.Unknown: // only the end of its path is known
		return false
	}
	base, rest, ok := f.split(pattern)
	if !ok {
		return false
	}
	p := f.fileSystem
	if s.match(s.fold(p.Clean(join(escape(base), rest)))) {
		return true
	}
	// The directories that the pattern spells out may be links themselves.
	end := strings.IndexAny(rest, `*?[{\`)
	if end < 0 {
		end = len(rest)
	}
	end = strings.LastIndexByte(rest[:end], '/') + 1
	dir := p.Clean(join(base, rest[:end]))
	target := p.realDir(dir)
	return target != dir && s.match(s.fold(p.Clean(join(escape(target), rest[end:]))))
}

// join puts a slash between a directory and what follows it. Either may be empty.
func join(dir, rest string) string {
	if dir == "" || rest == "" {
		return dir + rest
	}
	return strings.TrimSuffix(dir, "/") + "/" + strings.TrimPrefix(rest, "/")
}

// split separates the directory that a rule's path is relative to from the rest of it.
func (f *File) split(name string) (base, rest string, known bool) {
	p := f.fileSystem
	switch {
	case name == "":
		return "", "", false
	case name == "~" || strings.HasPrefix(name, "~/"):
		return p.Home, name[1:], p.Home != ""
	case name[0] == '$':
		variable, _, _ := strings.Cut(name[1:], "/")
		base = p.Getenv(variable, f.Path)
		return base, name[1+len(variable):], base != ""
	case paths.IsAbs(name):
		return "", p.Root(name), true
	case name == ".":
		return p.Project, "", p.Project != ""
	}
	return p.Project, name, p.Project != ""
}

// absoluteDir makes a rule's directory absolute and clean, or empty if it cannot.
func (f *File) absoluteDir(dir string) string {
	base, rest, known := f.split(f.fileSystem.Separators(dir, paths.Bash))
	if !known {
		return ""
	}
	return f.fileSystem.Clean(join(base, rest))
}
