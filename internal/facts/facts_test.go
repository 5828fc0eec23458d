//go:build unix

package facts

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

func factsOf(config *Config, tool string, input any, project string) *Facts {
	var f Facts
	f.Reset(config, Call{Tool: tool, Input: input, Project: project, Home: "/h"})
	return &f
}

func filesOf(t testing.TB, command, project string) []*File {
	t.Helper()
	files, err := factsOf(nil, "Bash", map[string]any{"command": command}, project).Files()
	if err != nil || len(files) == 0 {
		t.Fatalf("%q: no files: %v", command, err)
	}
	return files
}

// touched shows files as "op path", with + if recursive and ? if unknown, and then hosts.
func touched(t *testing.T, f *Facts) string {
	t.Helper()
	files, err := f.Files()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	mark := map[bool]string{true: "?"}
	for _, file := range files {
		all = append(all, file.Op+map[bool]string{true: "+"}[file.Recursive]+" "+file.Path+mark[file.Unknown])
	}
	urls, _ := f.URLs()
	for _, u := range urls {
		all = append(all, u.Scheme+" "+u.Host+mark[u.Unknown])
	}
	return strings.Join(all, ", ")
}

func TestWhatCommandsTouch(t *testing.T) {
	for command, want := range map[string]string{
		"grep KEY .env":                    "read /w/.env",
		"grep -e KEY -f pats a":            "read /w/pats, read /w/a",
		"a < in > ../out 2>> ~/log 2>&1":   "read /w/in, write /out, write /h/log",
		"a > /dev/null":                    "",
		"cd sub && rm -r ./a/../b":         "delete+ /w/sub/b",
		"sed -i s/a/b/ c":                  "write /w/c",
		"cp a.txt b/":                      "read /w/a.txt, write /w/b/a.txt",
		"mv a.txt b.txt":                   "write /w/b.txt, delete /w/a.txt",
		"dd if=a of=/dev/sda":              "read /w/a, write /dev/sda",
		"find src -name '*.o' -delete":     "delete+ /w/src/**/*.o",
		`rm "$D/a"`:                        "delete ${D}/a?",
		"rsync -n --delete a/ b":           "",
		`python -c "open('a', 'w')"`:       "write /w/a",
		"curl -o a https://A.example./b":   "write /w/a, https a.example",
		"curl a.example@b.example:8080/c":  "http b.example",
		"curl 'https://a.example#@b'":      "https a.example",
		`curl 'https://a.example\@b.test'`: "https ?",
		"curl http://0x7f.1/":              "http 127.0.0.1",
		"curl https://a.example/$P":        "https a.example?",
		"curl https://a.example$P":         "https ?",
		"curl file:///etc/a":               "read /etc/a",
		"git clone git@a.example:b/c":      "ssh a.example",
		"scp a b.example:":                 "read /w/a, ssh b.example",
		"a > /dev/tcp/b.example/80":        "tcp b.example",

		// A flag excuses only a program that has it.
		"git rm --cached a":         "",
		"rm a --cached":             "delete /w/a",
		"nc --listen a.example":     "",
		"telnet a.example --listen": "tcp a.example",
		"nohup --edit rm a":         "delete /w/a",

		// An option that the table lacks swallows no subcommand or operand.
		"aws --new s3 cp a s3://b":      "read /w/a, s3 b",
		"http --verbose a.example b=c":  "http a.example",
		"pnpm --store-dir /s exec rm a": "delete /w/a",
	} {
		if got := touched(t, factsOf(nil, "Bash", map[string]any{"command": command}, "/w")); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestWhatToolsTouch(t *testing.T) {
	config := &Config{Tools: map[string]ToolFields{
		"job":  {Command: []string{"spec.script"}, Write: []string{"out"}, URL: []string{"to"}},
		"Read": {Write: []string{"copy"}},
	}}
	for _, tt := range []struct{ tool, input, want string }{
		{"Read", `{"file_path":"~/a","copy":"b"}`, "read /h/a, write /w/b"},
		{"Write", `{"file_path":"a","path":"b"}`, "write /w/a, write /w/b"},
		{"Edit", `{"file_path":7}`, "write ?"},
		{"read_file", `{"file_path":"../a"}`, "read /a"},
		{"run_shell_command", `{"command":"cat a","dir_path":"sub"}`, "read /w/sub/a"},
		{"shell", `{"command":["bash","-lc","cat a"]}`, "read /w/a"},
		{"WebFetch", `{"url":"https://a.example/b"}`, "https a.example"},
		{"web_fetch", `{"prompt":"Compare (https://a.example) with http://b.example/c."}`, "https a.example, http b.example"},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Add File: a.txt\n+rm -rf /\n*** Update File: .env\n*** End Patch"}`, "write /w/a.txt, write /w/.env"},
		{"apply_patch", `{"command":"*** Update File: a\n*** Move to: b"}`, "write /w/a, delete /w/a, write /w/b"},
		{"apply_patch", `{"command":"no patch"}`, "write ?"},
		{"job", `{"spec":{"script":"rm a"},"out":["b","c"],"to":"d.example"}`, "delete /w/a, write /w/b, write /w/c, https d.example"},
		{"other", `{"command":"rm a"}`, ""},
	} {
		var input any
		if err := jsonval.Unmarshal([]byte(tt.input), &input); err != nil {
			t.Fatal(err)
		}
		f := factsOf(config, tt.tool, input, "/w")
		if got := touched(t, f); got != tt.want {
			t.Errorf("%s %s: got %q, want %q", tt.tool, tt.input, got, tt.want)
		}
		if commands, _ := f.Commands(); tt.tool == "apply_patch" && len(commands) > 0 {
			t.Errorf("a patch was read as shell: %+v", commands[0])
		}
	}
}

func TestLinksHideNothing(t *testing.T) {
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, target := range map[string]string{"notes": ".env", ".netrc": "plain", "out": "/usr/share", "new": "/no/such/file", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(project, name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, tt := range []struct {
		command, glob string
		inside        bool
	}{
		{"cat notes", ".env", true},
		{"cat not*", ".env", true},
		{"cat .netrc", ".netrc", true},
		{"touch new", "/no/such/file", false},
		{"touch out/a/b", "/usr/share/a/b", false},
		{"touch out/../a", "/usr/a", false},
		{"rm out", "out", true},
		{"rm -r out/", "/usr/share", false},
		{"cat loop/a", "a", true},
		{"ln -s /usr made; touch made/a", "/usr/a", false},
	} {
		files := filesOf(t, tt.command, project)
		if f := files[len(files)-1]; !f.Glob(NewGlobs(tt.glob)) || f.Within(".") != tt.inside {
			t.Errorf("%s: got %s, want a match of %s with inside = %v", tt.command, f.Path, tt.glob, tt.inside)
		}
	}
}

func TestGlobFindsALinkAmongManyMatches(t *testing.T) {
	project := t.TempDir()
	for i := range 2 * maxMatches {
		if err := os.Mkdir(filepath.Join(project, strconv.Itoa(i)), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("../.env", filepath.Join(project, "99", "notes.txt")); err != nil {
		t.Skip(err)
	}
	isSecret := func(f *File) bool { return f.Glob(NewGlobs(".env")) }
	for _, command := range []string{"cat */notes.txt", "cat */*.txt", "cat * 99/*.txt"} {
		if !slices.ContainsFunc(filesOf(t, command, project), isSecret) {
			t.Errorf("%s: the link was missed", command)
		}
	}

	nearlySpent := fileSystem{Machine: paths.Machine{Project: project}, entries: maxEntries - maxMatches}
	pattern := filepath.ToSlash(project) + "/z*"
	files := nearlySpent.files([]shell.Access{{Op: shell.Read, Path: pattern, Pattern: pattern}})
	if i := slices.IndexFunc(files, isSecret); i < 0 || !files[i].Unknown {
		t.Error("past the allowance, a glob should stand for an unknown file that could be any")
	}
}

func TestShellGlobCountsForWhatItCouldMatch(t *testing.T) {
	globs := NewGlobs(".env*", "~/.ssh/**", "!*.example")
	for operand, want := range map[string]bool{
		".env": true, "a/.env.local": true, ".e*": true, ".en[v]": true, ".???": true, "~/.s*/id": true, `"$D"/.env`: true,
		".env.example": false, ".env*.example": false, "*": false, "'.e*'": false, "a.env": false, ".ssh/id": false, `"$F"`: false,
	} {
		if got := filesOf(t, "cat "+operand, "/w")[0].Glob(globs); got != want {
			t.Errorf("cat %s: got %v", operand, got)
		}
	}
	for command, want := range map[string][2]bool{
		"rm -r a": {true, false}, "rm -r .": {true, true}, "rm -r *": {true, true}, "rm -r a*": {true, false},
		"rm -r /": {false, true}, "rm -r ../w2": {false, false}, "rm -r ../w*": {false, true}, "rm -r $D": {false, false},
	} {
		if f := filesOf(t, command, "/w")[0]; [2]bool{f.Within("."), f.Covers(".")} != want {
			t.Errorf("%s: want within and covers = %v", command, want)
		}
	}
}

func TestUnder(t *testing.T) {
	for host, want := range map[string]bool{"corp.example": true, "a.corp.example": true, "notcorp.example": false, "corp.example.test": false, "": false} {
		if got := (&URL{Host: host}).Under("other.test", "Corp.Example"); got != want {
			t.Errorf("%q: got %v", host, got)
		}
	}
}

// A shell glob that matches a name meets every rule that matches the name.
func FuzzGlobs(f *testing.F) {
	f.Add(".e[a-z]?*", ".env*", ".env")
	f.Fuzz(func(t *testing.T, glob, rule, name string) {
		if CheckGlob(rule) != nil || len(glob)+len(rule) > 200 {
			return
		}
		matches := spelling{path: "/w/" + glob, glob: true}.match("/w/" + rule)
		plain := strings.Trim(glob+rule+name, "abcenv.*?") == "" && !strings.Contains(glob+rule, "**") && !strings.ContainsAny(name, "*?")
		byGlob, _ := filepath.Match(glob, name)
		byRule, _ := filepath.Match(rule, name)
		if plain && name != "" && byGlob && byRule && (name[0] != '.' || glob[0] == '.') && !matches {
			t.Errorf("%q and %q both match %q", glob, rule, name)
		}
	})
}

func FuzzTouched(f *testing.F) {
	f.Add("curl http://[::1]:80/a%2f?b 0x7f.1; cat /proc/self/root/../a[!b]*/{c,d} > ~/a/./b")
	f.Fuzz(func(t *testing.T, command string) {
		facts := factsOf(nil, "Bash", map[string]any{"command": command}, "/w")
		files, _ := facts.Files()
		for _, file := range files {
			if inside := file.Within("."); file.Unknown && (inside || file.Covers(".")) || inside && !strings.HasPrefix(file.Path, "/w") {
				t.Errorf("%+v counts as inside /w", file)
			}
		}
		urls, _ := facts.URLs()
		for _, u := range urls {
			if u.Host == "" && !u.Unknown || strings.ContainsAny(u.Host, "/@") {
				t.Errorf("got %+v", u)
			}
		}
	})
}
