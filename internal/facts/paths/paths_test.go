package paths

import (
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	windows = machineOn(Linux, `D:\Work\shop`, `C:\Users\marianne`, "")
	mac     = machineOn(Linux, "/Users/me/Shop", "/Users/me", "")
	wsl     = machineOn(Linux, "/mnt/d/Work/shop", "/home/me", "")
	linux   = machineOn(Linux, "/w", "/h", "")
)

func TestMachineOf(t *testing.T) {
	existing := t.TempDir()
	for _, tt := range []struct {
		local              System
		project, home, cwd string
		want               Machine
	}{
		{Linux, "/w/", "/h", "", Machine{System: Linux, Project: "/w", Home: "/h"}},
		{Linux, "", "", "", Machine{}},
		{Linux, "/c/w", "/h", "//tmp", Machine{System: Linux, Project: "/c/w", Home: "/h"}},
		{Linux, `c:\users\me\shop\`, `C:\Users\me`, "", Machine{System: Windows, Project: "C:/Users/me/shop", Home: "C:/Users/me", elsewhere: true}},
		{Linux, "/c:/Users/me/shop", "/home/server", "", Machine{System: Windows, Project: "C:/Users/me/shop", Home: "C:/Users/me", elsewhere: true}},
		{Linux, "/d/shop", "C:/Users/me", "", Machine{System: Windows, Project: "D:/shop", Home: "C:/Users/me", elsewhere: true}},
		{Linux, `D:\shop`, "/c/Users/me", "", Machine{System: Windows, Project: "D:/shop", Home: "C:/Users/me", elsewhere: true}},
		{Linux, `\\nas\code\shop`, "/root", "", Machine{System: Windows, Project: "//nas/code/shop", Home: "/root", elsewhere: true}},
		{Linux, "/no-project", "/root", `C:\Users\me\shop`, Machine{System: Windows, Project: "/no-project", Home: "C:/Users/me", elsewhere: true}},
		{Linux, "/private/tmp/absent", "/Users/me", "", Machine{System: MacOS, Project: "/tmp/absent", Home: "/Users/me", elsewhere: true}},
		{Linux, existing, "/Users/me", "", Machine{System: MacOS, Project: existing, Home: "/Users/me"}},
		{Linux, "/mnt/c/shop", "/home/me", "", Machine{System: WSL, Project: "/mnt/c/shop", Home: "/home/me"}},
		{Linux, "/mnt/data/shop", "/home/me", "", Machine{System: Linux, Project: "/mnt/data/shop", Home: "/home/me"}},
		{MacOS, existing, "/var/root", "", Machine{System: MacOS, Project: existing, Home: "/var/root"}},
		{MacOS, "/home/absent", "/Users/server", "", Machine{System: Linux, Project: "/home/absent", Home: "/Users/server"}},
		{Windows, "/home/me/shop", "/home/me", "", Machine{System: Linux, Project: "/home/me/shop", Home: "/home/me", elsewhere: true}},
	} {
		got := machineOn(tt.local, tt.project, tt.home, tt.cwd)
		if got.Temp = ""; got != tt.want {
			t.Errorf("on %d, %q %q %q: got %+v, want %+v", tt.local, tt.project, tt.home, tt.cwd, got, tt.want)
		}
	}
}

// form returns the one form of a name in the project, after a question mark if its start is unknown.
func form(m Machine, name string, style Style) string {
	abs, known := m.Abs(m.Project, name, style)
	if !known {
		return "?" + abs
	}
	return m.LongName(m.Clean(abs))
}

func TestWindowsSpellings(t *testing.T) {
	for want, names := range map[string][]string{
		"D:/Work/shop/.env": {
			".env", `.\.env`, `src\..\.env`, `d:\work\SHOP\.env`, `D:.env`, `\Work\shop\.env`, "/d:/Work/shop/.env", "///d:/Work/shop/.env",
			`\\?\D:\Work\shop\.env`,
			`\\.\D:\Work\shop\.env`, `\??\D:\Work\shop\.env`, `\\localhost\d$\Work\shop\.env`, `\\?\UNC\127.0.0.1\D$\Work\shop\.env`,
			`\\wsl$\Ubuntu\mnt\d\Work\shop\.env`, ".env.", ".env . ", ".env::$DATA", ".env:notes", `D:\Work.\shop::$INDEX_ALLOCATION\.env`,
		},
		"D:/":                            {`D:\`, `\`, `..\..\..\..`, `\\localhost\d$`},
		"?/notes":                        {"C:notes"},
		"//nas/code":                     {`\\nas\code`, "//nas/code/", `\\nas\code\a\..\..`, `\\?\UNC\nas\code`},
		"//wsl.localhost/Ubuntu/etc":     {`\\wsl$\Ubuntu\etc`, `\\WSL.localhost\Ubuntu\etc`},
		"/dev/PhysicalDrive0":            {`\\.\PhysicalDrive0`, "//./PhysicalDrive0"},
		"/dev/C:":                        {`\\.\C:`},
		"/dev/null":                      {`\\.\NUL`, "/dev/null"},
		"D:/Work/shop/nul":               {`\\?\D:\Work\shop\nul`},
		"C:/Windows/a":                   {`\\localhost\ADMIN$\a`},
		"C:/Program Files/a":             {`C:\progra~1\a`},
		"C:/Users/marianne/AppData":      {`C:\Users\MARIAN~1\AppData`},
		"D:/Work/shop/[[:alpha:]]*/a.go": {"[[:alpha:]]*/a.go"},
	} {
		for _, name := range names {
			for _, style := range []Style{Bash, Native, Tool} {
				if got := form(windows, name, style); got != want {
					t.Errorf("%s in style %d: got %s, want %s", name, style, got, want)
				}
			}
		}
	}
}

func TestStylesAndSystemsDiffer(t *testing.T) {
	for _, tt := range []struct {
		m     Machine
		style Style
		want  map[string]string
	}{
		{windows, Bash, map[string]string{
			"/c/a": "C:/a", "/cygdrive/c/a": "C:/a", "/mnt/c/a": "C:/a", "/c": "C:/", "/./c/a": "C:/a", "/tmp/../c/a": "C:/a", "/d/work/shop": "D:/Work/shop",
			"/tmp/a": "C:/Users/marianne/AppData/Local/Temp/a", "/etc/hosts": "/etc/hosts", "/": "/", "nul": "D:/Work/shop/nul",
		}},
		{windows, Native, map[string]string{"/c/a": "D:/c/a", "/tmp/a": "D:/tmp/a", "/": "D:/", "nul": "/dev/null", "NUL:": "/dev/null", "con": "/dev/tty", "com3": "/dev/ttyCOM3"}},
		{windows, Tool, map[string]string{"/c/a": "C:/a", "/tmp/a": "D:/tmp/a", `\c\a`: "D:/c/a"}},
		{mac, Bash, map[string]string{
			"/private/etc/passwd": "/etc/passwd", "/PRIVATE/TMP": "/tmp", "/private/etcetera": "/private/etcetera", `a\b.`: `/Users/me/Shop/a\b.`,
			"/users/ME/shop/A": "/Users/me/Shop/A", "/System/Volumes/Data/Users/me": "/Users/me", "A~1": "/Users/me/Shop/A~1",
		}},
		{wsl, Bash, map[string]string{"/mnt/d/work/SHOP/a": "/mnt/d/Work/shop/a", "/HOME/me": "/HOME/me", `a\b`: `/mnt/d/Work/shop/a\b`}},
		{wsl, Native, map[string]string{`C:\Users`: "/mnt/c/Users", `a\b`: "/mnt/d/Work/shop/a/b"}},
		{linux, Bash, map[string]string{`C:\a`: `/w/C:\a`, "C:/a": "/w/C:/a", "//etc/a.": "/etc/a.", "/W/a:b": "/W/a:b", "/private/tmp": "/private/tmp"}},
		{linux, Native, map[string]string{`C:\a`: "C:/a", `a\b`: "/w/a/b", "/etc": "/etc"}},
	} {
		for name, want := range tt.want {
			if got := form(tt.m, name, tt.style); got != want {
				t.Errorf("%s in %s, style %d: got %s, want %s", name, tt.m.Project, tt.style, got, want)
			}
		}
	}
}

func TestWithin(t *testing.T) {
	for _, tt := range []struct {
		m         Machine
		name, dir string
		want      bool
	}{
		{windows, "C:/USERS/a", "C:/Users", true}, {windows, "C:/Users2", "C:/Users", false}, {windows, "C:/a", "C:/", true},
		{windows, "C:/", "C:/", true}, {windows, "D:/a", "C:/", false}, {windows, "C:/a", "/", true},
		{mac, "/Users/me/.ſsh/a", "/Users/me/.ssh", true}, {linux, "/A", "/a", false}, {linux, "/a", "", false},
		{wsl, "/mnt/c/A", "/mnt/c/a", true}, {wsl, "/home/A", "/home/a", false},
	} {
		if got := tt.m.Within(tt.name, tt.dir); got != tt.want {
			t.Errorf("%s within %s: got %t", tt.name, tt.dir, got)
		}
	}
}

func TestOnDisk(t *testing.T) {
	local := machineOn(Windows, `\\nas\code\shop`, `C:\Users\me`, "")
	for _, tt := range []struct {
		m    Machine
		name string
		want bool
	}{
		{windows, "C:/a", false}, {windows, "/etc", false}, {mac, "/etc", false}, {linux, "C:/a", false}, {linux, "/etc", true},
		{local, "C:/a", true}, {local, "//NAS/code/a", true}, {local, "//elsewhere/code", false}, {local, "/dev/PhysicalDrive0", false},
	} {
		if got := tt.m.OnDisk(tt.name); got != tt.want {
			t.Errorf("%s from %s: got %t", tt.name, tt.m.Project, got)
		}
	}
}

// A path that is read again, as a variable's value or a working directory is, must still name the same file.
func TestTheFormIsStable(t *testing.T) {
	pieces := []string{"/", "/", `\`, `\`, "c", "C:", "d:", ".", "..", "?", " ", "tmp", "mnt", "UNC", "private", "etc", "nul", "a", ":", "localhost", "c$", "É"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var name strings.Builder
		for range random.IntN(8) {
			name.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, m := range []Machine{windows, mac, wsl, linux} {
			first := form(m, name.String(), Bash)
			if again := form(m, first, Bash); first[0] != '?' && (again != first || !IsAbs(first)) {
				t.Fatalf("%q in %s is %q, and then %q", name.String(), m.Project, first, again)
			}
		}
	}
}
