package paths

import (
	"cmp"
	"path"
	"strings"
)

// A Style is how a kind of program reads the paths that it is given.
type Style uint8

// The styles.
const (
	// Bash is a POSIX shell and its programs. On Windows that is Git Bash, to which /c is a drive and /tmp is the user's.
	Bash Style = iota
	// Native is PowerShell, cmd and Windows' own programs. On every system they know drives, and take a backslash for a slash.
	Native
	// Tool is an agent's file tool. On Windows it is Native, but knows Git Bash's names for drives.
	Tool
)

// IsAbs reports whether a path in this package's form starts at the root or at a drive.
func IsAbs(name string) bool {
	return name != "" && name[0] == '/' || hasDrive(name) && len(name) > 2 && name[2] == '/'
}

// IsAbsAnywhere reports whether some system takes name, as it is written, for an absolute path.
func IsAbsAnywhere(name string) bool { return strings.HasPrefix(name, "/") || isWindowsPath(name) }

// Abs returns the absolute path that name stands for in the directory cwd. It keeps "..", whose
// meaning depends on links. If the directory that name starts from cannot be known, as for
// D:notes on another drive, it returns the rest of the path, from a slash on, and false.
func (m *Machine) Abs(cwd, name string, style Style) (abs string, known bool) {
	switch {
	case m.System == Windows:
		return m.windowsAbs(cwd, name, style)
	case style == Native:
		return m.nativeAbs(cwd, name)
	case strings.HasPrefix(name, "/"):
		return name, true
	}
	return cwd + "/" + name, cwd != ""
}

// nativeAbs is [Machine.Abs] for Windows' programs under WSL, and PowerShell anywhere else.
func (m *Machine) nativeAbs(cwd, name string) (abs string, known bool) {
	if name = m.Separators(name, Native); !hasDrive(name) && deviceNamed(name) == "" && !isDevicePath(name) {
		return m.Abs(cwd, name, Bash)
	}
	abs, known = (&Machine{System: Windows}).windowsAbs(cwd, name, Native)
	return m.Root(abs), known
}

// Separators returns name with a slash for each character that divides it, and on Windows without
// what the system ignores at the end of each part. It suits a path whose start is unknown.
func (m *Machine) Separators(name string, style Style) string {
	if m.System == Windows || style == Native {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	if m.System == Windows && !hasDrive(name) {
		return trimParts(name)
	}
	return name
}

// Root respells only the start of an absolute path or pattern that a rule gives, which may be written for any system.
func (m *Machine) Root(name string) string {
	switch m.System {
	case Windows:
		return m.fromGitBash(name)
	case MacOS:
		return withoutMacDetour(name)
	case WSL:
		if hasDrive(name) {
			return "/mnt/" + strings.ToLower(name[:1]) + name[2:]
		}
	}
	return name
}

// BelowRoot returns the part of a path or pattern that [Machine.Root] leaves alone on every system.
func BelowRoot(name string) string {
	if hasDrive(name) {
		return name[2:]
	}
	if _, rest, ok := cutMountedDrive(name); ok {
		return rest
	}
	if rest, ok := cutFold(name, "/tmp"); ok {
		return rest
	}
	return withoutMacDetour(name)
}

// Clean returns the shortest form of an absolute path. Where case is ignored, one in the
// project or the home directory starts as that is spelt, so that the two compare as text.
func (m *Machine) Clean(name string) string {
	if m.System == Linux && !hasDrive(name) { // the usual case
		return path.Clean(name)
	}
	switch volume := m.Volume(name); {
	case volume == "":
		name = m.Root(path.Clean(name))
	case volume[0] == '/':
		name = volume + strings.TrimSuffix(path.Clean(name[len(volume):]+"/"), "/")
	default:
		name = withCleanRest(name)
	}
	if !m.IgnoresCase(name) {
		return name
	}
	for _, dir := range [...]string{m.Project, m.Home} {
		if rest, ok := m.Cut(name, dir); ok && strings.HasPrefix(name, dir) {
			break
		} else if ok && dir != "/" {
			return strings.TrimSuffix(dir, "/") + rest
		}
	}
	return name
}

// withCleanRest cleans what follows the drive of name, and copies nothing if that is clean already.
func withCleanRest(name string) string {
	if rest := path.Clean(cmp.Or(name[2:], "/")); rest != name[2:] {
		return name[:2] + rest
	}
	return name
}

// CutAtColon divides text at the first colon that is not a drive's, as in C:\src:/app.
func (m *Machine) CutAtColon(text string) (before, after string) {
	drive := 0
	if m.System == Windows && hasDrive(text) {
		drive = len("C:")
	}
	before, after, _ = strings.Cut(text[drive:], ":")
	return text[:drive+len(before)], after
}

// Dir returns the directory above a clean, absolute path. That of a root is the root itself.
func (m *Machine) Dir(name string) string { return m.Clean(name + "/..") }

// Volume returns the drive or the share that an absolute path starts with, or "".
func (m *Machine) Volume(name string) string {
	switch {
	case hasDrive(name) && (len(name) == 2 || name[2] == '/'):
		return name[:2]
	case m.System == Windows && isShare(name):
		return strings.TrimSuffix(firstParts(name, 4), "/")
	}
	return ""
}

// firstParts returns name up to its nth slash, or all of it.
func firstParts(name string, n int) string {
	for i := range len(name) {
		if name[i] == '/' {
			if n--; n == 0 {
				return name[:i]
			}
		}
	}
	return name
}

// withoutMacDetour removes the directories through which macOS shows a file a second time.
func withoutMacDetour(name string) string {
	if rest, ok := cutFold(name, "/System/Volumes/Data"); ok {
		name = "/" + strings.TrimPrefix(rest, "/")
	}
	if rest, ok := cutFold(name, "/dev"); ok { // rules look for it as text
		return "/dev" + rest
	}
	if rest, ok := cutFold(name, "/private"); ok {
		for _, dir := range [...]string{"/etc", "/tmp", "/var"} {
			if below, ok := cutFold(rest, dir); ok {
				return dir + below
			}
		}
	}
	return name
}
