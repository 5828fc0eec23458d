package paths

import (
	"cmp"
	"os"
	"strings"
	"sync"
)

// profileTemp is where Windows keeps a user's temporary files, below the home directory.
const profileTemp = "/AppData/Local/Temp"

var localTemp = sync.OnceValue(os.TempDir)

// temp returns the user's temporary directory. Where it cannot be derived, celgate's own stands in for it.
func (m *Machine) temp() string {
	switch {
	case m.System != Windows && strings.HasPrefix(localTemp(), "/"):
		return m.Clean(localTemp())
	case m.isLocalUser():
		return m.LongName(m.Directory(localTemp()))
	case hasDrive(m.Home):
		return m.Home + profileTemp
	}
	return "/tmp"
}

// isLocalUser reports whether celgate runs on this Windows machine, with the environment of its user.
func (m *Machine) isLocalUser() bool {
	return m.System == Windows && !m.elsewhere && m.Home != "" && m.Directory(os.Getenv("USERPROFILE")) == m.Home
}

// directoryAround returns the directory around a clean path that one of a user's own variables
// would hold, going by where the system keeps those, or "". Another machine's cannot be looked up.
func (m *Machine) directoryAround(name, variable string) string {
	isTemp := variable == "TMPDIR" || variable == "TEMP" || variable == "TMP"
	switch m.System {
	case MacOS:
		if dir := firstParts(name, 6); isTemp && m.Within(dir, "/var/folders") && strings.Count(dir, "/") == 5 && strings.HasSuffix(dir, "/T") {
			return dir
		}
	case Windows, WSL:
		below, profile := inProfile(variable), profileAround(name)
		if isTemp {
			below = profileTemp
		}
		if below != "" && profile != "" && m.Within(name, profile+below) {
			return profile + below
		}
	}
	return ""
}

// inProfile returns where below the home directory a variable of Windows usually points, or "".
func inProfile(variable string) string {
	switch {
	case strings.EqualFold(variable, "APPDATA"):
		return "/AppData/Roaming"
	case strings.EqualFold(variable, "LOCALAPPDATA"):
		return "/AppData/Local"
	}
	return ""
}

// profileAround returns the directory C:/Users/NAME that a clean path lies in, or "".
func profileAround(name string) string {
	drive := len("C:")
	if isOnWSLDrive(name) {
		drive = len("/mnt/c")
	} else if !hasDrive(name) {
		return ""
	}
	if rest, ok := cutFold(name[drive:], "/Users"); !ok || rest == "" {
		return ""
	}
	return name[:drive] + firstParts(name[drive:], 3)
}

// Variable returns the directory that one of the system's own environment variables holds, or "" for any
// other. Windows ignores the case of their names.
func (m *Machine) Variable(name string) string {
	if name == "TMPDIR" {
		return m.Temp
	}
	if m.System != Windows {
		return ""
	}
	usual := ""
	switch strings.ToUpper(name) {
	case "TEMP", "TMP":
		return m.Temp
	case "USERPROFILE":
		return m.Home
	case "APPDATA", "LOCALAPPDATA":
		if m.Home != "" {
			usual = m.Home + inProfile(name)
		}
	case "SYSTEMDRIVE", "HOMEDRIVE":
		return "C:"
	case "SYSTEMROOT", "WINDIR":
		usual = "C:/Windows"
	case "PROGRAMFILES", "PROGRAMW6432":
		usual = "C:/Program Files"
	case "PROGRAMFILES(X86)":
		usual = "C:/Program Files (x86)"
	case "PROGRAMDATA", "ALLUSERSPROFILE":
		usual = "C:/ProgramData"
	case "PUBLIC":
		usual = "C:/Users/Public"
	}
	if usual != "" && m.isLocalUser() {
		return cmp.Or(m.Directory(os.Getenv(name)), usual)
	}
	return usual
}

// Getenv returns the absolute directory that $NAME stands for in a rule about a file, or "". Apart from
// the system's own variables it is read from celgate's environment, which the agent cannot change.
func (m *Machine) Getenv(name, file string) string {
	dir := m.directoryAround(file, name)
	if dir == "" && m.System == Windows {
		dir = m.Variable(name)
	}
	if dir == "" {
		dir = m.Directory(os.Getenv(name))
	}
	if !IsAbs(dir) {
		return ""
	}
	return dir
}
