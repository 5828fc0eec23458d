package paths

import "strings"

// wslServer serves the files of WSL's distributions to Windows.
const wslServer = "wsl.localhost"

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func hasDrive(name string) bool { return len(name) > 1 && name[1] == ':' && isLetter(name[0]) }

func isShare(name string) bool { return len(name) > 2 && name[:2] == "//" && name[2] != '/' }

// isWindowsPath reports whether name is absolute in a way that only Windows knows. Editors put a slash before the drive.
func isWindowsPath(name string) bool {
	drive := strings.TrimPrefix(name, "/")
	return hasDrive(drive) && (len(drive) == 2 || drive[2] == '/' || drive[2] == '\\') || strings.HasPrefix(name, `\\`)
}

// FromURI drops the slashes that a URI, and so an editor, puts before a drive, as in /c:/work. Windows cannot open such a path.
func FromURI(name string) string {
	if drive := strings.TrimLeft(name, "/"); hasDrive(drive) && isWindowsPath(drive) {
		return drive
	}
	return name
}

// cutMountedDrive reads /c/rest, and the same below the directories in which Cygwin and WSL mount the drives.
func cutMountedDrive(name string) (letter, rest string, ok bool) {
	for _, mounts := range [...]string{"/", "/mnt/", "/cygdrive/", "/proc/cygdrive/"} {
		if rest, ok := strings.CutPrefix(name, mounts); ok && rest != "" && isLetter(rest[0]) && (len(rest) == 1 || rest[1] == '/') {
			return rest[:1], rest[1:], true
		}
	}
	return "", "", false
}

func isOnWSLDrive(name string) bool {
	if !strings.HasPrefix(name, "/mnt/") {
		return false
	}
	_, _, ok := cutMountedDrive(name)
	return ok
}

func onDrive(letter, rest string) string {
	return strings.ToUpper(letter) + ":/" + strings.TrimPrefix(rest, "/")
}

// fromGitBash replaces the directories that Git Bash mounts. Its others, such as /etc, keep their names.
func (m *Machine) fromGitBash(name string) string {
	if letter, rest, ok := cutMountedDrive(name); ok {
		return onDrive(letter, rest)
	}
	if rest, ok := cutFold(name, "/tmp"); ok && hasDrive(m.Temp) {
		return m.Temp + rest
	}
	return name
}

// windowsAbs is [Machine.Abs] on Windows.
func (m *Machine) windowsAbs(cwd, name string, style Style) (abs string, known bool) {
	if device := deviceNamed(name); device != "" && style != Bash { // Git Bash makes a file of that name
		return device, true
	}
	posixRoot := strings.HasPrefix(name, "/")
	name = FromURI(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case isDevicePath(name):
		return m.devicePath(name[len("//./"):]), true
	case isShare(name):
		return m.sharePath(name[2:]), true
	case hasDrive(name) && IsAbs(name):
		return onDrive(name[:1], trimParts(name[2:])), true
	case hasDrive(name): // relative to the directory that was last current on that drive
		if name = strings.ToUpper(name[:1]) + name[1:]; m.Volume(cwd) != name[:2] {
			return "/" + trimParts(name[2:]), false
		}
		name = name[2:]
	case posixRoot && (style == Bash || strings.HasPrefix(name, "/dev/")):
		return m.gitBashPath(name), true
	case strings.HasPrefix(name, "/"):
		if letter, rest, ok := cutMountedDrive(name); ok && posixRoot && style == Tool {
			return onDrive(letter, trimParts(rest)), true
		}
		volume := m.Volume(cwd)
		return volume + trimParts(name), volume != ""
	}
	if strings.HasPrefix(cwd, "/") && m.Volume(cwd) == "" {
		return m.gitBashPath(strings.TrimSuffix(cwd, "/") + "/" + name), true
	}
	return strings.TrimSuffix(cwd, "/") + "/" + trimParts(name), cwd != ""
}

// gitBashPath reads a path from Git Bash's root.
func (m *Machine) gitBashPath(name string) string {
	switch {
	case strings.HasPrefix(name, "/dev/"):
		return name
	case strings.Contains(name, "/.."): // it may leave one mount for another, which Clean settles
		return trimParts(name)
	}
	return m.fromGitBash(trimParts(name))
}

// isDevicePath reports whether name has one of the prefixes that take it past Windows' usual reading of paths.
func isDevicePath(name string) bool {
	return strings.HasPrefix(name, "//./") || strings.HasPrefix(name, "//?/") || strings.HasPrefix(name, "/??/")
}

// DevicePrefix returns the length of such a prefix, in either kind of slash, or 0 if name has none.
func DevicePrefix(name string) int {
	if n := len("//./"); len(name) >= n && isDevicePath(strings.ReplaceAll(name[:n], `\`, "/")) {
		return n
	}
	return 0
}

// devicePath reads what follows such a prefix. A drive without a slash after it is the volume itself.
func (m *Machine) devicePath(name string) string {
	if share, ok := cutFold(name, "UNC"); ok && share != "" {
		return m.sharePath(share[1:])
	}
	if hasDrive(name) && IsAbs(name) {
		return onDrive(name[:1], trimParts(name[2:]))
	}
	if device := deviceNamed(name); device != "" {
		return device
	}
	return "/dev/" + name
}

// sharePath reads server/share/rest. Some shares lead back to this machine's own drives.
func (m *Machine) sharePath(name string) string {
	server, rest, _ := strings.Cut(name, "/")
	share, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	rest = trimParts("/" + rest)
	switch isLocal := isOneOf(server, "localhost", "127.0.0.1", "::1", "0--1.ipv6-literal.net"); {
	case isLocal && len(share) == 2 && isLetter(share[0]) && share[1] == '$':
		return onDrive(share[:1], rest)
	case isLocal && strings.EqualFold(share, "admin$"):
		return m.Variable("SystemRoot") + rest
	case isOneOf(server, "wsl$", wslServer):
		if server = wslServer; isOnWSLDrive(rest) {
			return m.fromGitBash(rest)
		}
	}
	return strings.TrimSuffix("//"+server+"/"+share+rest, "/")
}

// deviceNamed returns the device that a reserved name stands for in every directory, or "".
func deviceNamed(name string) string {
	switch name = strings.TrimSuffix(name, ":"); {
	case isOneOf(name, "NUL"):
		return "/dev/null"
	case isOneOf(name, "CON", "CONIN$", "CONOUT$"):
		return "/dev/tty"
	case isOneOf(name, "AUX", "PRN"), len(name) == 4 && isOneOf(name[:3], "COM", "LPT") && name[3]-'1' < 9:
		return "/dev/tty" + strings.ToUpper(name)
	}
	return ""
}

// trimParts drops from each part of a path what does not change the file that
// it names: a data stream, as in .env::$DATA, and dots and spaces at its end.
func trimParts(name string) string {
	if !strings.Contains(name, ":") && !strings.Contains(name, "./") && !strings.Contains(name, " /") && strings.TrimRight(name, ". ") == name {
		return name
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if file, _, _ := strings.Cut(part, ":"); !strings.HasSuffix(file, "[") { // as in the glob [[:alpha:]]
			part = file
		}
		if part = strings.TrimRight(part, " "); part != "." && part != ".." {
			part = strings.TrimRight(part, ". ")
		}
		if part == "" && parts[i] != "" {
			part = "."
		}
		parts[i] = part
	}
	return strings.Join(parts, "/")
}
