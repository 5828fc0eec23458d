//go:build unix

package facts

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/scripts"
)

func factsOn(project, home, tool string, input map[string]any) *Facts {
	var f Facts
	f.Reset(nil, Call{Tool: tool, Input: input, Project: project, Home: home})
	return &f
}

func onWindows(command string) *Facts {
	return factsOn(`D:\shop`, `C:\Users\me`, "Bash", map[string]any{"command": command})
}

func TestWhatGitBashTouches(t *testing.T) {
	for command, want := range map[string]string{
		`cat "C:\Users\me\.aws\credentials"`:                     "read C:/Users/me/.aws/credentials",
		`echo {} > ".claude\settings.json"`:                      "write D:/shop/.claude/settings.json",
		"cd /d/SHOP && rm -rf build":                             "delete+ D:/shop/build",
		"cd ../../..; cat a":                                     "read D:/a",
		"cd //nas/code/x; cat ../a":                              "read //nas/code/a",
		`cat $TEMP/a "$TMP\b" /tmp/c`:                            "read C:/Users/me/AppData/Local/Temp/a, read C:/Users/me/AppData/Local/Temp/b, read C:/Users/me/AppData/Local/Temp/c",
		"cat $USERPROFILE/a $APPDATA/b $LOCALAPPDATA/c":          "read C:/Users/me/a, read C:/Users/me/AppData/Roaming/b, read C:/Users/me/AppData/Local/c",
		"cat $temp/a":                                            "read ${temp}/a?",
		`cat "$X\.env."`:                                         "read ${X}/.env?",
		`cat "$X/../a" "b/$X/../a"`:                              "read ${X}/../a?, read D:/shop/b/${X}/../a?",
		"cat C:a":                                                "read ${PWD}/a?",
		"cat ENV~1":                                              "read D:/shop/ENV~1?",
		"RM.EXE a; Git.Cmd rm b":                                 "delete D:/shop/a, delete D:/shop/b",
		`cp 'src\a.txt' 'out\'`:                                  "read D:/shop/src/a.txt, write D:/shop/out/a.txt",
		`rm /c/* 'src\'*.o`:                                      "delete C:/*, delete D:/shop/src/*.o",
		`dd of='\\.\PhysicalDrive0' > '\\.\NUL'`:                 "write /dev/PhysicalDrive0",
		"echo 'rm a' > Run.sh; sh run.SH":                        "write D:/shop/Run.sh, read D:/shop/run.SH, delete D:/shop/a",
		`docker run -v 'C:\Users\me:/data' alpine rm -r /data/a`: "delete+ C:/Users/me/a",
	} {
		if got := touched(t, onWindows(command)); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestRulesHoldOnEachSystem(t *testing.T) {
	within := func(dir string) func(*File) bool { return func(f *File) bool { return f.Within(dir) } }
	covers := func(dir string) func(*File) bool { return func(f *File) bool { return f.Covers(dir) } }
	glob := func(p ...string) func(*File) bool { return func(f *File) bool { return f.Glob(NewGlobs(p...)) } }
	endsWith := func(end string) func(*File) bool { return func(f *File) bool { return f.EndsWith(end) } }
	const windows, mac, wsl, linux = `D:\shop`, "/Users/me/shop", "/mnt/d/shop", "/w"
	homes := map[string]string{windows: `C:\Users\me`, mac: "/Users/me", wsl: "/home/me", linux: "/h"}
	for i, tt := range []struct {
		project, command string
		test             func(*File) bool
		want             bool
	}{
		{windows, "cat .ENV", glob(".env"), true},
		{windows, "cat .EN*", glob(".env"), true},
		{windows, "cat .ENV.Example", glob(".env*", "!*.example"), false},
		{windows, "cat SRC/a", glob("src/*"), true},
		{windows, "cat C:/data/a", glob("/c/Data/**"), true},
		{windows, "cat /tmp/a", glob("/tmp/*"), true},
		{windows, "cat ~/appdata/roaming/gh/a", glob("$APPDATA/gh/*"), true},
		{windows, "cat ENV~1", glob(".env"), true},
		{windows, "cat README~1.MD", glob(".env"), false},
		{windows, "cat /c/windows/a", within(`C:\Windows`), true},
		{windows, "cat $TEMP/a", within("$TMPDIR"), true},
		{windows, "rm -r /d/SHOP", covers("."), true},
		{windows, "rm -r /d/*", covers("."), true},
		{windows, "rm -r /*", covers("."), true},
		{windows, "rm -r /c", covers("~"), true},
		{windows, "rm -r /c", covers("."), false},
		{mac, "cat ID_RSA", endsWith("/id_rsa"), true},
		{mac, "cat /private/etc/hosts", within("/etc"), true},
		{mac, "cat /etc/hosts", glob("/private/etc/*"), true},
		{mac, "cat /private/var/folders/ab/cd/T/a", within("$TMPDIR"), true},
		{mac, "cat /var/folders/ab/cd/C/a", within("$TMPDIR"), false},
		{wsl, "cat .ENV", glob(".env"), true},
		{wsl, "cat ~/.ENV", glob(".env"), false},
		{wsl, "cat /mnt/c/windows/a", within("C:/Windows"), true},
		{wsl, "cat /mnt/c/programdata/a", glob("C:/ProgramData/*"), true},
		{linux, "cat .ENV", glob(".env"), false},
		{linux, "cat ID_RSA", endsWith("/id_rsa"), false},
		{linux, `cat '.aws\credentials'`, glob("**/.aws/**"), false},
	} {
		files, err := factsOn(tt.project, homes[tt.project], "Bash", map[string]any{"command": tt.command}).Files()
		if err != nil || len(files) != 1 || tt.test(files[0]) != tt.want {
			t.Errorf("case %d, %s in %s: want one file and %t; got %d files, %v", i, tt.command, tt.project, tt.want, len(files), err)
		}
	}
}

func TestFileToolsOnWindows(t *testing.T) {
	for name, want := range map[string]string{
		`~\.ssh\id_rsa`: "read C:/Users/me/.ssh/id_rsa", "/d:/shop/a": "read D:/shop/a", "/d/shop/a": "read D:/shop/a", `\a`: "read D:/a", "C:a": "read ${PWD}/a?",
	} {
		if got := touched(t, factsOn("/d:/shop", `C:\Users\me`, "Read", map[string]any{"file_path": name})); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnotherSystemsPathIsNotLookedUpHere(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.MkdirAll("D:/shop", 0o700); err != nil {
		t.Skip("this system has drives:", err)
	}
	for _, link := range []string{"D:/shop/a", "b"} {
		if err := os.Symlink("/etc/passwd", link); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := touched(t, onWindows("cat a *")), "read D:/shop/a, read D:/shop/*"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	link := filepath.Join(dir, "b")
	if got := touched(t, factsOn("/Users/nobody/shop", "/Users/nobody", "Read", map[string]any{"file_path": link})); got != "read "+link {
		t.Errorf("got %q for %s", got, link)
	}
}

func TestJustUsesItsWindowsShellOnAShareToo(t *testing.T) {
	for project, wantUnknown := range map[string]bool{`\\nas\code`: true, `D:\shop`: true, "/w": false} {
		var f Facts
		f.Reset(nil, Call{Tool: "Bash", Input: map[string]any{"command": "just a"}, Project: project, Scripts: justfile("set windows-shell := ['nu', '-c']\na:\n  b\n")})
		if got := names(t, &f); slices.Contains(got, "b") == wantUnknown || len(got) == 0 {
			t.Errorf("in %s: got %q", project, got)
		}
	}
}

// A justfile is a source that has this text in every directory.
type justfile string

func (text justfile) Script(name string) scripts.File {
	if !strings.HasSuffix(name, "/justfile") {
		return scripts.File{}
	}
	return scripts.File{Path: name, State: scripts.Fresh, Text: string(text)}
}
