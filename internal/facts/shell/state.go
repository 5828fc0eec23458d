package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/internal/facts/paths"
)

// state is what the shell remembers between commands.
type state struct {
	cwd        string
	args       []string // $0, $1 ...
	argsKnown  bool
	shellDepth int // how many new shells deep the script is

	vars              map[string]variable
	undoLog           []change // every assignment, so that a subshell can be undone
	exports           []string // names that were exported at some point
	hasNameRefs       bool     // a name reference exists: an assignment may change any variable
	hasTemporaryPaths bool     // some variable has one

	functions map[string]*function
	declared  []*function
	aliases   map[string]string      // of the shell, and of git under "git NAME"
	links     map[string][]link      // that the script made, by name
	written   map[string]writtenFile // by path
}

type variable struct {
	text       string
	list       []string // the elements, if it is an array
	set        bool
	exported   bool
	shellDepth int

	temporaryPath string // what it holds unless it is unset, if mktemp made that

	// Appending extends these in place, if they still end where the value does.
	textBuffer *strings.Builder
	listBuffer *[]string
}

type change struct {
	name string
	old  variable
}

type function struct {
	name            string // empty if it has none, or several
	body            *syntax.Stmt
	text            string // that body was parsed from
	place           place
	called, running bool
}

type snapshot struct {
	cwd           string
	args          []string
	argsKnown     bool
	undoLogLength int
}

func (s *state) save() snapshot { return snapshot{s.cwd, s.args, s.argsKnown, len(s.undoLog)} }

// restore undoes the changes since saved, as the end of a subshell does.
func (s *state) restore(saved snapshot) {
	for _, c := range slices.Backward(s.undoLog[saved.undoLogLength:]) {
		s.vars[c.name] = c.old
	}
	s.cwd, s.args, s.argsKnown, s.undoLog = saved.cwd, saved.args, saved.argsKnown, s.undoLog[:saved.undoLogLength]
}

// markChangesUnknown makes unknown whatever changed since saved, because the change may not
// have happened. It reports whether something that was known then is lost.
func (a *Analyzer) markChangesUnknown(saved snapshot) (lost bool) {
	if a.cwd != saved.cwd {
		a.cwd, lost = variableHole("PWD"), !hasHole(saved.cwd)
	}
	if a.argsKnown != saved.argsKnown || !sameSlice(a.args, saved.args) && !slices.Equal(a.args, saved.args) {
		a.args, a.argsKnown, lost = nil, false, lost || saved.argsKnown
	}
	for _, c := range a.undoLog[saved.undoLogLength:] {
		if !a.spend(len(c.name)) {
			break
		}
		v := a.vars[c.name]
		if v.text != c.old.text || v.list != nil || c.old.list != nil || !c.old.set {
			lost = lost || c.old.set && !hasHole(c.old.text)
			if c.old.set {
				v.temporaryPath = ""
			} else if strings.HasSuffix(v.text, temporaryMark) && !hasMarks(v.text) && !strings.ContainsAny(v.text, " \t\n") {
				v.temporaryPath, a.hasTemporaryPaths = v.text, true
			}
			// Where it came from is still worth knowing.
			if v.list = nil; !startsWithHole(v.text) {
				v.text = variableHole(c.name)
			}
			a.vars[c.name] = v
		}
	}
	return lost
}

func (a *Analyzer) store(name string, v variable) {
	a.spend(assignmentWork + len(name))
	if a.vars == nil {
		a.vars = map[string]variable{}
	}
	old := a.vars[name]
	a.notPlain = a.notPlain || !isScratchVariable(name) && !isHarmlessVariable(name, v.text) && name != "OLDPWD"
	v.set, v.shellDepth, v.exported = true, a.shellDepth, v.exported || old.exported || name == "HOME" || name == "PATH" // always exported
	a.setsToolVariable = a.setsToolVariable || !v.exported && isToolVariable(name)
	if v.exported && len(a.exports) <= maxExports && !slices.Contains(a.exports, name) {
		a.exports = append(a.exports, name)
	}
	a.undoLog = append(a.undoLog, change{name, old})
	a.vars[name] = v
}

func (a *Analyzer) assign(name, text string) { a.store(name, variable{text: text}) }

func (a *Analyzer) export(name, text string) { a.store(name, variable{text: text, exported: true}) }

// lookup returns a variable's value, which is a hole unless the script set it or every shell does.
func (a *Analyzer) lookup(name string) variable {
	v := a.vars[name]
	if a.hasNameRefs && name != "IFS" {
		return variable{text: variableHole(name)}
	}
	if v.set && (v.exported && name != "IFS" || v.shellDepth == a.shellDepth) {
		return v
	}
	var text string
	switch name {
	case "HOME":
		text = a.env.Home
	case "PWD":
		text = a.cwd
	case "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR":
		text = a.env.Project
	case "SHELL", "BASH":
		text = "/bin/bash"
	case "IFS":
		text = " \t\n"
	case "RANDOM", "SECONDS", "EPOCHSECONDS", "UID", "EUID", "PPID", "BASHPID", "LINENO":
		text = numberHole(name)
	case "$", "!", "?", "#":
		text = numberHole("_")
	default:
		if text = a.env.Variable(name); text != "" && name != strings.ToUpper(name) && name != "ProgramData" {
			text = "" // Bash minds the case, and gets nearly all of Windows' variables in upper case
		}
	}
	if text == "" {
		text = variableHole(name)
	}
	return variable{text: text}
}

// UnknownDirectory starts a path, such as the Cwd of an [Env], that is relative to a directory which cannot be known.
const UnknownDirectory = openVariable + "PWD" + closeName

// useStyle sets how paths are read from here on, and returns the style that it replaces.
func (a *Analyzer) useStyle(style paths.Style) (previous paths.Style) {
	previous, a.style = a.style, style
	return previous
}

// absolute joins name to the working directory. It keeps "..", whose meaning depends on symbolic links.
func (a *Analyzer) absolute(name string) string {
	if !strings.HasPrefix(name, "/") && !startsWithHole(name) && !a.spend(len(a.cwd)) {
		return "/"
	}
	return absoluteIn(&a.env.Machine, a.cwd, name, a.style)
}

func absoluteIn(m *paths.Machine, cwd, name string, style paths.Style) string {
	if startsWithHole(name) {
		return m.Separators(name, style)
	}
	abs, known := m.Abs(cwd, name, style)
	if !known && cwd != "" {
		return UnknownDirectory + abs
	}
	return abs
}

// key returns the same text for every name of one file, as far as the script tells.
func (a *Analyzer) key(name string) string { return a.env.Key(a.absolute(name)) }

func (a *Analyzer) chdir(dir string) {
	if !a.spend(len(dir)) {
		return
	}
	a.cwd = a.absolute(dir)
	if !hasHole(a.cwd) {
		a.cwd = a.env.Clean(a.cwd)
	} else if len(a.cwd) > longDirectory {
		a.cwd = cleanKnownEnd(a.cwd)
	}
}

// longDirectory is the length from which an unknown directory is cleaned, so
// that going in and out of subdirectories does not make it grow for ever.
const longDirectory = 128

// cleanKnownEnd cleans the names that follow the last hole of dir.
func cleanKnownEnd(dir string) string {
	_, end, found := strings.Cut(dir[lastHole(dir):], "/")
	if !found {
		return dir
	}
	return dir[:len(dir)-len(end)] + path.Clean("./"+end)
}
