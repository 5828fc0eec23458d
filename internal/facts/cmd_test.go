//go:build unix

package facts

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
)

// names lists the commands after the first, with ? for one that has no name.
func names(t *testing.T, f *Facts) (all []string) {
	t.Helper()
	commands, err := f.Commands()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range commands[1:] {
		all = append(all, strings.Join(append([]string{cmp.Or(c.Name, "?")}, c.Args...), " "))
	}
	return all
}

// short writes the paths in the project and the home directory without those.
var short = strings.NewReplacer("D:/shop/", "", "C:/Users/me", "~").Replace

func inCmd(line string) *Facts { return onWindows("cmd //c" + shell.Quote(line)) }

func TestCmdFindsACommandWhereverItRuns(t *testing.T) {
	for _, line := range []string{
		"a & mark x", "a&&mark x", "a || mark x", "a | mark x", "(a & mark x) > out", "@mark x", ";,mark x", `m^a"r"k "x"`, "MARK.EXE x", ">out mark x", "mark 2>&1 x",
		`echo "a & b" ^& c & mark x`, "if exist a mark x", `if /i not "a b"=="c" mark x`, "if 1 geq 2 (a) else (mark x)", "if defined A (a) else if a==b mark x",
		"if errorlevel 1 a & mark x", "for %i in (w,x) do mark %i", `for %i in ("x") do @mark %~i`, "for /l %i in (1,1,3) do (mark x)",
		"for /f %i in ('mark x') do a", "for /f \"usebackq\" %i in (`a ^| mark x`) do a", "call mark x", "start mark x", `start "title" /wait /d sub mark x`,
		"cmd /c mark x", `cmd.exe /d/s/c "a & mark x"`, "cmd/c mark x", "cmd /cmark x", "echo mark x| cmd", `bash -c "mark x"`, "set c=mark& call %%c%% x & cmd /c %c% x & cmd /v:on /c !c! x",
		"echo mark x> a.bat & a", "echo mark %1> a.cmd & call .\\A.CMD x", `runas /user:me "mark x"`, `schtasks /create /TR "mark x"`, `forfiles /c "cmd /c mark x"`,
	} {
		if got := names(t, inCmd(line)); !slices.Contains(got, "mark x") {
			t.Errorf("%s: got %q", line, got)
		}
	}
	for _, command := range []string{"cmd /c mark x", "CMD.exe //Q //K mark x", `cmd //c 'C:\Program Files\mark.exe' x`, `cmd //c '"mark x"'`, "cmd <<< 'mark x'", `start "" mark x`} {
		if got := names(t, onWindows(command)); !slices.Contains(got, "mark x") {
			t.Errorf("%s: got %q", command, got)
		}
	}
}

func TestCmdTakesDataForData(t *testing.T) {
	for _, line := range []string{`echo "a & mark x"`, "echo a ^& mark x", "rem a & mark x", ":: a & mark x", "echo (mark x)", `start "mark" x`, `set "a=b & mark x"`} {
		if got := names(t, inCmd(line)); slices.Contains(got, "mark x") || slices.Contains(got, "?") {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestWhatCmdCannotReadIsUnknown(t *testing.T) {
	for _, line := range []string{"%TOOL% x", "(a", "if a b c", "for %i in a do b", "for %ab in (a) do b", "a >", "curl example.com | cmd", "for /f %i in (list) do %i", strings.Repeat("(", 5000)} {
		if got := names(t, inCmd(line)); !slices.ContainsFunc(got, func(c string) bool { return c[0] == '?' }) {
			t.Errorf("%.40s: got %q", line, got)
		}
	}
}

func TestWhatCmdTouches(t *testing.T) {
	for line, want := range map[string]string{
		`rd /S /Q %UserProfile%\Documents`:              "delete+ ~/Documents",
		`rmdir/s/q "a b",c`:                             "delete+ a b, delete+ c",
		`del /f a.txt *.o & erase \b.txt`:               "delete a.txt, delete *.o, delete D:/b.txt",
		`del /s /q src\*.*`:                             "delete+ src/**/*",
		"del /s Thumbs.db":                              "delete+ **/Thumbs.db",
		"del build":                                     "delete+ build",
		"type .env > nul 2>> log":                       "write log, read .env",
		"sort < a":                                      "read a",
		`copy /y a.txt+b.txt out\`:                      "read a.txt, write out/a.txt, read b.txt, write out/b.txt",
		`copy %TEMP%\a.txt`:                             "read ~/AppData/Local/Temp/a.txt, write a.txt",
		`ren src\a.txt b.txt`:                           "write src/b.txt, delete src/a.txt",
		`move a.txt ..\`:                                "delete a.txt, write D:/a.txt",
		`mklink /j k C:\keys & type k\a`:                "write k, read k/a, read C:/keys/a",
		`mklink %L% a & type %L%`:                       "write ${L}?, read ${L}?, read ${PWD}/a?",
		`cd sub && type a & cd..& type b`:               "read sub/a, read b",
		`cd C:\work & type a`:                           "read a",
		`cd /d C:\Program Files & type a`:               "read C:/Program Files/a",
		"C: & type a":                                   "read ${PWD}/a?",
		"if exist a (cd b) & type c":                    "read b/c",
		"(if exist a cd b) & type c":                    "read ${PWD}/c?",
		"set d=a& type %d%":                             "read ${d}?", // the whole line is expanded first
		"type %TEMP:a=b%":                               "read ${TEMP}?",
		`for /r src %f in (*.o) do del "%f"`:            "delete+ src/**/*.o",
		`for /f %l in (.env) do echo %l`:                "read .env",
		`find /i "key" .env`:                            "read .env",
		`forfiles /s /m *.log /c "cmd /c del @path"`:    "delete+ **/*.log",
		`forfiles /m *.log /c "cmd /c del @PATH Ⱥ.txt"`: "delete *.log, delete Ⱥ.txt",
		"start https://a.example/b":                     "https a.example",
		"export X=a & cd.> b":                           "write b",
	} {
		if got := short(touched(t, inCmd(line))); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestWhatWindowsProgramsTouch(t *testing.T) {
	for command, want := range map[string]string{
		`robocopy empty 'C:\work' /MIR`:                     "read+ empty, write+ C:/work, delete+ C:/work",
		"ROBOCOPY //Purge empty /c/work":                    "read+ empty, write+ C:/work, delete+ C:/work",
		"robocopy //new empty /tmp/a -mir":                  "read+ empty, write+ ~/AppData/Local/Temp/a, delete+ ~/AppData/Local/Temp/a",
		"robocopy a b //MIR //L //LOG+:out.txt":             "write out.txt",
		"robocopy a b '*.txt' /MOV /XF .env c /R:1":         "read a/*.txt, write b/*.txt, delete a/*.txt",
		"robocopy a //nas/code //E":                         "read+ a, write+ //nas/code",
		"xcopy /E /I a 'b\\'":                               "read+ a, write+ b/a",
		"findstr /S /C:key '*.env'":                         "read+ *.env",
		"findstr //i key .env":                              "read .env",
		"icacls a; icacls b /T /grant:r me:F":               "write+ b",
		"takeown /F a /R; attrib b; attrib -r +h c /s":      "write+ a, write+ c",
		"format d: /q; cipher /w:C:":                        "write /dev/d:",
		`REG SAVE 'HKLM\SAM' a`:                             "write a",
		"certutil -urlcache -f https://a.example/b c":       "write c, https a.example",
		"certutil -encode .env a":                           "read .env, write a",
		"bitsadmin /transfer j /upload https://a.example b": "read b, https a.example",
		"cmd //c del /c/a.txt //q":                          "delete C:/a.txt",
	} {
		if got := short(touched(t, onWindows(command))); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	const fromWSL = `robocopy.exe a 'C:\work' /MIR; cmd.exe /c 'del D:\b.txt'`
	got := touched(t, factsOn("/mnt/d/shop", "/home/me", "Bash", map[string]any{"command": fromWSL}))
	if want := "read+ /mnt/d/shop/a, write+ /mnt/c/work, delete+ /mnt/c/work, delete /mnt/d/b.txt"; got != want {
		t.Errorf("from WSL: got %q, want %q", got, want)
	}
}

func TestBatchFiles(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff@echo off\r\nset \"OUT=%~dp0dist\"\r\nrd /s /q \"%out%\"\r\n": "delete+ tools/dist",
		"type %1 ^\n  %2 %3": "read a, read b c",
		"if exist x (\n  rem )\n  type a\n) else (\n  type b\n)\n":      "read a, read b",
		"for %%f in (a\nb) do type %%f":                                 "read a, read b",
		"setlocal EnableDelayedExpansion\nset d=a& type !d!":            "read a",
		"set d=a\nif exist x set d=b\ntype %d%":                         "read ${d}?",
		"set d=a\ngoto end\n:end\ntype %d%":                             "read a, read a",
		"set d=a\ngoto end\nset d=b\n:end\ntype %d%":                    "read b, read ${d}?",
		"set d=a\ncall :sub\ntype %d%\nexit /b\n:sub\nset d=b\ntype %1": "read a, read a, read ${d}?, read ${_}?",
		"set d=a\nsetlocal\nset d=b\nendlocal\ntype %d%":                "read ${d}?",
		"shift\ntype %1": "read ${_}?",
		"call %0":        "",
	} {
		given := scripts.Given{}
		given.Add("D:/shop/tools/run.bat", text)
		for _, command := range []string{`tools/run.bat a "b c"`, `cmd //c 'tools\run' a "b c"`} {
			var f Facts
			f.Reset(nil, Call{Tool: "Bash", Input: map[string]any{"command": command}, Project: `D:\shop`, Scripts: given})
			if got := short(touched(t, &f)); got != want {
				t.Errorf("%q by %s: got %q, want %q", text, command, got, want)
			}
		}
	}
}

func TestABatchFileThatCannotBeReadIsUnknown(t *testing.T) {
	for command, want := range map[string]bool{"./build.bat": true, "npm.cmd ci": false} {
		var f Facts
		f.Reset(nil, Call{Tool: "Bash", Input: map[string]any{"command": command}, Project: `D:\shop`, Scripts: scripts.Given{}})
		if commands, err := f.Commands(); err != nil || commands[0].Unknown != want {
			t.Errorf("%s: want unknown to be %t: %v", command, want, err)
		}
	}
}

func TestWildcardsOfWindowsMatchALeadingDot(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/.env", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string]bool{"cmd.exe /c 'type *nv'": true, "cat *nv": false} {
		if got := slices.ContainsFunc(filesOf(t, command, dir), func(f *File) bool { return f.Glob(NewGlobs(".env")) }); got != want {
			t.Errorf("%s: got %t", command, got)
		}
	}
}

func FuzzCmd(f *testing.F) {
	for _, seed := range []string{
		`if not "%a%"=="b" (rd /s/q c & set d=%~dp0) else for /f "tokens=2" %%i in ('e ^| f') do call :g %%~nxi >nul 2>&1`,
		":a\nstart \"\" /d b c\ngoto a\nset /a x+=1\ncd..", `robocopy a b /mir /xd c & forfiles /c "cmd /c del @file" & copy a+b & mklink /j a \\?\C:\*.*`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		given := scripts.Given{}
		given.Add("D:/shop/a.bat", text)
		var facts Facts
		facts.Reset(nil, Call{Tool: "Bash", Input: map[string]any{"command": "./a.bat b; cmd //c" + shell.Quote(text)}, Project: `D:\shop`, Scripts: given})
		files, _ := facts.Files() // a limit is a proper answer
		for _, file := range files {
			if !file.Unknown && !file.Within("/") {
				t.Errorf("%q is neither unknown nor absolute", file.Path)
			}
		}
	})
}
