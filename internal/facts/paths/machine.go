// Package paths knows how each operating system spells and compares paths.
//
// A [Machine] stands for the computer that a call would run on, which need not be
// this one. It gives every path one form: forward slashes, and on Windows a drive
// in upper case (C:/work), a share (//server/share) or a device (/dev/null).
package paths

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"sync"
)

// A System is a way to spell and compare paths.
type System uint8

// The systems.
const (
	Linux   System = iota // and any other whose paths are plain POSIX
	MacOS                 // ignores case, and keeps /etc, /tmp and /var in /private
	Windows               // ignores case, and has drives, shares and devices
	WSL                   // Linux, with the drives of Windows in /mnt
)

// A Machine is the computer that a call would run on. The zero Machine is a Linux one whose directories are unknown.
type Machine struct {
	System              System
	Project, Home, Temp string // empty if unknown

	elsewhere bool // its files are not on this computer's disk
}

// MachineOf returns the machine that an event with these directories comes from. Any may be empty.
func MachineOf(project, home, cwd string) Machine { return machineOn(here(), project, home, cwd) }

// Here returns the computer that celgate runs on, without its directories.
func Here() *Machine { return &Machine{System: here()} }

var here = sync.OnceValue(func() System {
	switch {
	case runtime.GOOS == "windows":
		return Windows
	case runtime.GOOS == "darwin":
		return MacOS
	case os.Getenv("WSL_DISTRO_NAME") != "":
		return WSL
	}
	return Linux
})

// machineOn is [MachineOf] for a celgate that runs on the local system.
func machineOn(local System, project, home, cwd string) Machine {
	m := Machine{System: systemOf(project, home, cwd)}
	switch {
	case m.System == Windows || local == Windows:
		m.elsewhere = m.System != local
	case m.System == MacOS && local != MacOS: // a container or a virtual machine may mount the project
		m.elsewhere = !exists(project)
	case m.System == Linux && local != Linux && exists(project):
		m.System = local
	}
	if m.System == Windows && !isWindowsPath(home) {
		// The home directory is a server's own, or Git Bash's name for one.
		home = cmp.Or(profileAround(m.Directory(home)), profileAround(m.Directory(cmp.Or(cwd, project))), profileAround(m.Directory(project)), home)
	}
	m.Home = m.Directory(home)
	m.Project = m.Directory(project)
	m.Temp = m.temp()
	return m
}

// systemOf goes by the project before the home directory, for which a server puts in its own if the caller sends none.
func systemOf(project, home, cwd string) System {
	_, _, onDrive := cutMountedDrive(project)
	switch {
	case isWindowsPath(project), isWindowsPath(cwd) && cwd[0] != '/':
		return Windows
	case isWindowsPath(home) && (onDrive || !strings.HasPrefix(project, "/") || strings.HasPrefix(project, "//")):
		return Windows
	case isOnWSLDrive(project):
		return WSL
	case strings.HasPrefix(project, "/Users/"), strings.HasPrefix(home, "/Users/") && !strings.HasPrefix(project, "/home/"):
		return MacOS
	}
	return Linux
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Directory returns the form of one of an event's own directories. One that is not absolute stays relative.
func (m *Machine) Directory(dir string) string {
	if dir == "" {
		return ""
	}
	if abs, known := m.Abs("", dir, Bash); known {
		return m.Clean(abs)
	}
	return strings.TrimSuffix(dir, "/")
}

// WorkingDirectory returns the form of an event's cwd, which is relative to the project and defaults to it.
func (m *Machine) WorkingDirectory(cwd string) string {
	if cwd == "" || cwd == m.Project {
		return m.Project
	}
	abs, _ := m.Abs(m.Project, m.WithoutTilde(cwd), Bash)
	return m.Clean(abs)
}

// WithoutTilde replaces a leading ~ by the home directory, as the programs do that have no shell to do it.
func (m *Machine) WithoutTilde(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") || m.System == Windows && strings.HasPrefix(name, `~\`) {
		return m.Home + name[1:]
	}
	return name
}

// OnDisk reports whether this computer's disk may be asked about an absolute path. On Windows that leaves
// out shares other than the project's, since a look at one contacts its server with the user's credentials.
func (m *Machine) OnDisk(name string) bool {
	switch {
	case m.elsewhere:
		return false
	case m.System != Windows:
		return strings.HasPrefix(name, "/")
	case strings.HasPrefix(name, "//"):
		return strings.EqualFold(m.Volume(name), m.Volume(m.Project))
	}
	return hasDrive(name)
}
