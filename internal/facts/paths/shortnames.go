package paths

import (
	"path/filepath"
	"strings"
)

// LongName replaces the 8.3 short names in a clean, absolute path, such as PROGRA~1,
// as far as it can tell what they stand for.
func (m *Machine) LongName(name string) string {
	if !m.hasShortName(name) {
		return name
	}
	if m.System == Windows && m.OnDisk(name) {
		return m.longNameOnDisk(name)
	}
	for _, usual := range [...]struct{ short, long string }{
		{"C:/PROGRA~1", "C:/Program Files"}, {"C:/PROGRA~2", "C:/Program Files (x86)"}, {"C:/PROGRA~3", "C:/ProgramData"},
		{firstShortName(m.Home), m.Home}, // as in the temporary directory of a user with a long name
	} {
		if rest, ok := m.Cut(name, m.Root(usual.short)); ok {
			name = m.Clean(m.Root(usual.long) + rest)
		}
	}
	return name
}

// HasShortName reports whether a path that [Machine.LongName] returned may still be another name for any file.
func (m *Machine) HasShortName(name string) bool {
	return m.hasShortName(name) && (m.System != Windows || !m.OnDisk(name))
}

// hasShortName leaves out those with which the event itself spells the project.
func (m *Machine) hasShortName(name string) bool {
	if m.System == MacOS || !m.IgnoresCase(name) || !strings.Contains(name, "~") {
		return false
	}
	if rest, ok := m.Cut(name, m.Project); ok {
		name = rest
	}
	for part := range strings.SplitSeq(name, "/") {
		if _, ok := shortStem(part); ok {
			return true
		}
	}
	return false
}

// longNameOnDisk has Windows spell out as much of a path as exists. The rest can be no file's short name.
func (m *Machine) longNameOnDisk(name string) string {
	for end := len(name); end > len(m.Volume(name)); end = strings.LastIndexByte(name[:end], '/') {
		if !m.hasShortName(name[:end]) {
			break
		}
		if long, err := filepath.EvalSymlinks(name[:end]); err == nil {
			return m.Clean(filepath.ToSlash(long) + name[end:])
		}
	}
	return name
}

// shortStem returns the letters that a short name keeps of the long one, and whether name is short.
func shortStem(name string) (stem string, ok bool) {
	base, extension, _ := strings.Cut(name, ".")
	stem, number, _ := strings.Cut(base, "~")
	return stem, stem != "" && number != "" && strings.Trim(number, "0123456789") == "" && len(base) <= 8 && len(extension) <= 3
}

// firstShortName returns dir with the short name that Windows tries first for its last part.
func firstShortName(dir string) string {
	start := strings.LastIndexByte(dir, '/') + 1
	base, extension := dir[start:], ""
	if dot := strings.LastIndexByte(base, '.'); dot > 0 {
		base, extension = base[:dot], base[dot:min(dot+4, len(base))]
	}
	base = strings.NewReplacer(" ", "", ".", "").Replace(base)
	return dir[:start] + base[:min(6, len(base))] + "~1" + extension
}

// ShortNamesAsGlobs turns each short name in a pattern into a pattern for the long names that it is likely
// to stand for. A short name drops a leading dot, so those names start with prefix, which is a dot or empty.
func ShortNamesAsGlobs(pattern, prefix string) string {
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		if stem, ok := shortStem(part); ok {
			if parts[i] = prefix + stem + "*"; strings.Contains(part, ".") {
				parts[i] += part[strings.IndexByte(part, '.'):] + "*"
			}
		}
	}
	return strings.Join(parts, "/")
}
