package paths

import "testing"

func FuzzSpelling(f *testing.F) {
	for _, seed := range []string{`..\a`, `\\?\C:\a`, "/c/Users/ME/a", `\\server\share\..\a`, ".env::$DATA", "D:a", "/private/tmp/a", "/mnt/c/A"} {
		f.Add(seed)
	}
	machines := []Machine{
		MachineOf(`C:\Users\me\w`, `C:\Users\me`, ""), MachineOf("/Users/me/w", "/Users/me", ""),
		MachineOf("/mnt/c/w", "/home/me", ""), MachineOf("/home/me/w", "/home/me", ""),
	}
	f.Fuzz(func(t *testing.T, name string) {
		for _, m := range machines {
			for _, style := range []Style{Bash, Native, Tool} {
				abs, known := m.Abs(m.Project, name, style)
				if !known {
					continue
				}
				clean := m.Clean(abs)
				if !IsAbs(clean) || !m.Within(clean, clean) || m.Key(clean) != m.Key(abs) {
					t.Errorf("%q in %s, style %d: %q is not the one absolute form of %q", name, m.Project, style, clean, abs)
				}
			}
		}
	})
}
