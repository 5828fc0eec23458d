package paths

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IgnoresCase reports whether the file system that holds an absolute path does.
func (m *Machine) IgnoresCase(name string) bool {
	return m.System == Windows || m.System == MacOS || m.System == WSL && isOnWSLDrive(name)
}

// Fold returns one spelling for all the names that differ only in case.
func Fold(name string) string {
	if isASCII(name) {
		return strings.ToLower(name)
	}
	// By way of upper case, the long s becomes an s, as it does to macOS.
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, name)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Key returns the same text for all the spellings of an absolute path.
func (m *Machine) Key(name string) string {
	if name = m.Clean(name); m.IgnoresCase(name) {
		return Fold(name)
	}
	return name
}

// Within reports whether name is dir or lies below it. Both are clean and absolute.
func (m *Machine) Within(name, dir string) bool {
	_, ok := m.Cut(name, dir)
	return ok
}

// Cut returns what follows dir in name, from its slash on, and whether name is [Machine.Within] dir.
// The root holds the drives too, as it does to Git Bash.
func (m *Machine) Cut(name, dir string) (rest string, ok bool) {
	switch dir {
	case "":
		return "", false
	case "/":
		return strings.TrimSuffix(name, "/"), IsAbs(name)
	}
	if dir = strings.TrimSuffix(dir, "/"); m.IgnoresCase(name) {
		return cutFold(name, dir)
	}
	rest, ok = strings.CutPrefix(name, dir)
	return rest, ok && (rest == "" || rest[0] == '/')
}

// cutFold is [Machine.Cut] where case is ignored.
func cutFold(name, dir string) (rest string, ok bool) {
	start := firstParts(name, strings.Count(dir, "/")+1)
	return name[len(start):], strings.EqualFold(start, dir)
}

// Program returns the name by which rules know a program's file. Windows ignores its case and its extension.
func (m *Machine) Program(file string) string {
	if m.System != Windows && (m.System != WSL || !IsExe(file)) {
		return file
	}
	if name := strings.TrimSuffix(file, path.Ext(file)); name != "" && HasProgramExtension(file) {
		file = name
	}
	return Fold(file)
}

// IsExe reports whether a name ends in .exe, in any case.
func IsExe(name string) bool { return isOneOf(path.Ext(name), ".exe") }

// WithoutExe returns a program's name in lower case and without .exe, as the tables of programs have it.
func WithoutExe(name string) string { return strings.TrimSuffix(Fold(name), ".exe") }

// HasProgramExtension reports whether Windows runs a file of this name.
func HasProgramExtension(name string) bool {
	return IsBatchFile(name) || IsExe(name) || isOneOf(path.Ext(name), ".com")
}

// IsBatchFile reports whether Windows hands a file of this name to cmd.
func IsBatchFile(name string) bool { return isOneOf(path.Ext(name), ".bat", ".cmd") }

func isOneOf(name string, choices ...string) bool {
	for _, choice := range choices {
		if strings.EqualFold(name, choice) {
			return true
		}
	}
	return false
}
