package policy_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

var withoutOrigins = cmpopts.IgnoreTypes(policy.Origin{})

func parse(t *testing.T, name, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse(name, []byte(text))
	if err != nil {
		t.Fatalf("Parse(%s):\n%v", name, err)
	}
	return p
}

func tree(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func onDisk(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree(files)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func wantText(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got:\n%v\nwant it to contain %q", err, part)
		}
	}
}

func names(p *policy.Policy) string {
	var names []string
	for _, f := range p.Files {
		names = append(names, filepath.ToSlash(f.Name))
	}
	return strings.Join(names, " ")
}

const oneHook = "hooks: [{name: h, event: stop, deny: Go on.}]\n"

func everything(name string) policy.File {
	pre := []string{"pre_tool_use"}
	return policy.File{
		Name:      name,
		Params:    map[string]any{"domains": []any{"corp.example"}, "big": jsonval.Number("9007199254740993"), "ratio": jsonval.Number("1.50")},
		Variables: map[string]string{"risky": `tool == "Bash"`},
		Events:    map[string]policy.EventSpec{"pre_store": {Deadline: 5 * time.Second}},
		MCPServers: map[string]policy.MCPServer{
			"tickets": {Command: "ticket-server", Args: []string{"--port", "80"}, Env: map[string]string{"MODE": "ro"}},
			"wiki":    {URL: "https://wiki.example/mcp", HeaderEnv: map[string]string{"Authorization": "TOKEN"}},
		},
		Tools:         map[string]policy.Tool{"run_job": {Command: []string{"script"}, Write: []string{"out", "log"}}},
		Wrappers:      []string{"rtk"},
		NoRecommended: true,
		Hooks: []policy.Hook{
			{
				Name: "guard", Description: "Café rules", Events: pre, Matcher: "Bash", If: "vars.risky\n&& true",
				Priority: -5, Shadow: true, Code: 403, Deny: "Not here.",
				Examples: policy.Examples{
					Match:   []policy.Event{{Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": "ls"}}}},
					NoMatch: []policy.Event{{Tool: "Read", Agent: policy.Agent{Mode: "plan"}, Time: time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)}},
				},
			},
			{Events: []string{"pre_tool_use", "pre_store"}, Disabled: true, Modify: map[string]any{"input": map[string]any{"dry": true}}},
			{Events: pre, Timeout: 1500 * time.Millisecond, OnError: "stop", Protocol: "zeph", Command: &policy.Command{Shell: "./check.sh"}},
			{Events: pre, Daemon: &policy.Command{Argv: []string{"judge", "-v"}, Env: map[string]string{"A": "b"}}},
			{Events: pre, Async: true, MCPTool: &policy.MCPTool{Server: "tickets", Tool: "add", Args: map[string]any{"t": "${{ tool }}"}}},
			{Events: pre, HTTP: &policy.HTTP{URL: "https://gate.example", Headers: map[string]string{"X-Team": "a"}}},
			{Events: pre, Callback: "audit"},
		},
	}
}

func TestEverySyntaxAsPeopleSaveIt(t *testing.T) {
	utf16LE := func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	}
	for _, name := range []string{"everything.yaml", "everything.toml", "everything.json"} {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for form, text := range map[string]string{
			"clean": text, "BOM": "\ufeff" + text, "CRLF": crlf, "UTF-16": utf16LE(crlf), "no final newline": strings.TrimSpace(text),
		} {
			p := parse(t, name, text)
			if diff := cmp.Diff(&policy.Policy{Files: []policy.File{everything(name)}}, p, withoutOrigins); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, form, diff)
			}
		}
	}
}

func TestHookValues(t *testing.T) {
	for text, want := range map[string]policy.Hook{
		`{if: ""}`:                             {If: " "},
		`{if: False}`:                          {If: "false"},
		"if: |\n    tool:shell":                {If: "tool:shell"},
		"if: a # why":                          {If: "a"},
		"deny: Don't # it's late":              {Deny: "Don't"},
		`{if: !!str 1}`:                        {If: "1"},
		`{deny: ""}`:                           {Deny: "Denied by policy."},
		`{enabled: no, async: yes}`:            {Disabled: true, Async: true},
		`{name: 1.10, matcher: }`:              {Name: "1.10"},
		`{modify: {}}`:                         {Modify: map[string]any{}},
		`{modify: {a: null, b: no}}`:           {Modify: map[string]any{"a": nil, "b": "no"}},
		`{modify: {a: 0x10, b: 1_000, c: 1.}}`: {Modify: map[string]any{"a": jsonval.Number("16"), "b": jsonval.Number("1000"), "c": jsonval.Number("1.0")}},
		`{modify: {day: 2026-01-31}}`:          {Modify: map[string]any{"day": "2026-01-31"}},
		`{command: [sleep, 1]}`:                {Command: &policy.Command{Argv: []string{"sleep", "1"}}},
		`{name: a, <<: [{name: b, code: 1}, {code: 2, priority: 3}]}`: {Name: "a", Code: 1, Priority: 3},
		`{name: &n a, deny: *n}`: {Name: "a", Deny: "a"},
	} {
		p := parse(t, "p.yaml", "---\nhooks:\n- "+text+"\n---\n")
		if diff := cmp.Diff([]policy.Hook{want}, p.Files[0].Hooks, withoutOrigins); diff != "" || p.Warnings != nil {
			t.Errorf("%s (-want +got):\n%s%v", text, diff, p.Warnings)
		}
	}
}

func TestYAMLTraps(t *testing.T) {
	for line, want := range map[string][]string{
		`if: !cond`:                        {"4:9", `"!cond" as a tag`, "quotes"},
		`if: ! cond`:                       {"4:9", `"!" as a tag`, "quotes"},
		`if: &a ! cond`:                    {"4:12", "tag"},
		`if: !`:                            {"4:9", "tag"},
		`if: !(a || b)`:                    {"4:9", "quotes"},
		`if: !a && b`:                      {"4:9", "quotes"},
		`if: !has(input.x)`:                {"4:9", "quotes"},
		`if: !!a`:                          {"4:9", "quotes"},
		`if: ! "a"`:                        {"4:9", "quotes"},
		"if:\n      ! cond":                {"5:7", "quotes"},
		`if: tool:`:                        {"4:9", "quotes"},
		`if: tool: shell`:                  {"4:9", "quotes"},
		`if: a ? b : c`:                    {"4:9", "quotes"},
		`if: "a" in b`:                     {"4:9", "quotes"},
		`if: ["a"].exists(x, x == tool)`:   {"4:9", "quotes"},
		`if: [a]`:                          {"4:9", "not a list", "quotes"},
		`if: {{ cond }}`:                   {"4:9", "${{ }}"},
		`if: x.contains("a #b")`:           {"4:9", "comment", "quotes"},
		`if: x.matches(r'a #b')`:           {"4:9", "comment"},
		`if: "x.matches('\d')"`:            {"4:9", "backslash"},
		`if:`:                              {"4:8", "if has no value"},
		`if: ~`:                            {"if has no value"},
		`matcher: *`:                       {"4:14", "quotes"},
		`matcher: [Edit, Write]`:           {"Edit|Write"},
		`modify: {a: ${{ tool }}}`:         {"4:17", "quotes"},
		`modify: {a: one, two}`:            {"a value is missing"},
		`modify: {mode: 0755}`:             {"4:20", "octal"},
		`modify: {a: .inf}`:                {"JSON has no number"},
		`modify: &m {a: *m}`:               {"inside the value that it names"},
		`allow: false`:                     {"allow needs a reason"},
		`allow: no`:                        {"allow needs a reason"},
		`ask:`:                             {"ask needs a reason"},
		`event: stop`:                      {"4:5", `duplicate key "event"`, "line 3"},
		`mtacher: Bash`:                    {"4:5", `did you mean "matcher"?`},
		`when: x`:                          {`did you mean "if"?`},
		`timeout: 30`:                      {"with a unit", "30s"},
		`timeout: 0s`:                      {"above zero"},
		`priority: 1.5`:                    {"whole number"},
		`priority: "1"`:                    {"whole number"},
		`mode: shadw`:                      {`did you mean "shadow"?`},
		`command: []`:                      {"command is empty"},
		`command: {env: {A: b}}`:           {"either shell or argv"},
		`mcp_tool: {server: s}`:            {`needs the key "tool"`},
		`examples: {match: [{input: {}}]}`: {`did you mean "payload"?`},
		` code: 1`:                         {"4:6", "indentation"},
		"\tcode: 1":                        {"4:5", "tabs"},
		"code: 1\n---\nhooks:":             {"6:1", "second YAML document"},
	} {
		t.Run(line, func(t *testing.T) {
			p, err := policy.Parse("p.yaml", []byte("hooks:\n  - name: a\n    event: stop\n    "+line+"\n  - name: b\n    event: stop\n"))
			wantText(t, err, want...)
			if len(p.Faults) != 1 {
				t.Errorf("got %d faults, want 1:\n%v", len(p.Faults), err)
			}
		})
	}
}

func TestFileFaults(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"p.yaml", "version: 2\nnews: 1", "version 2 is newer"},
		{"p.yaml", "version: x", "version must be 1"},
		{"p.yaml", "- name: a", "a policy must be a map"},
		{"p.yaml", "hoks: []", `did you mean "hooks"?`},
		{"p.yaml", "a: b\n\xe9", "p.yaml:2:1: byte 0xe9"},
		{"p.yaml", "use: other.yaml", "only built-in packs"},
		{"p.yaml", "use: builtin/gti", `"builtin/git"`},
		{"p.yaml", "use: builtin/git_test", "no such built-in pack"},
		{"p.json", `{"hooks": [], "hooks": []}`, `p.json:1:15: duplicate key "hooks"`},
		{"p.json", "{}\n{}", "p.json:2:1: invalid JSON: more follows"},
		{"p.json", "{\n\"hooks\": [}", "p.json:2:11: invalid JSON"},
		{"p.json", `{"hooks": [,]}`, "invalid JSON"},
		{"p.json", "{} /* open", "invalid JSON"},
		{"p.toml", "wrappers = []\nwrappers = []", "p.toml:2:1: duplicate key"},
		{"p.toml", "[log]\n[log]", "p.toml:2:2: duplicate key"},
		{"p.toml", "hooks = []\n[[hooks]]", "duplicate key"},
		{"p.toml", "log = {}\nlog.path = 'a'", "duplicate key"},
		{"p.toml", "[params]\na = \"\\d\"", "p.toml:2:6: invalid TOML"},
		{"p.toml", "[hooks]\nname = 'a'", "[[double]]"},
	} {
		_, err := policy.Parse(tt.name, []byte(tt.text))
		wantText(t, err, tt.want)
	}
}

func TestEveryFaultAndThePartialPolicy(t *testing.T) {
	p, err := policy.Parse("p.yaml", []byte(`hooks:
  - {name: a, priority: high, dney: x}
  - {name: b, event: stop, deny: Go on.}
  - {name: c, if: ! x}
wrapers: []
`))
	faults, _ := errors.AsType[policy.Diagnostics](err)
	var got []string
	for _, fault := range faults {
		got = append(got, fault.String())
	}
	if diff := cmp.Diff([]string{"p.yaml:2:25", "p.yaml:2:31", "p.yaml:4:19", "p.yaml:5:1"}, got); diff != "" {
		t.Errorf("positions (-want +got):\n%s", diff)
	}
	if hooks := p.Files[0].Hooks; len(hooks) != 1 || hooks[0].Name != "b" || !cmp.Equal(p.Faults, faults) {
		t.Errorf("hooks = %v and faults = %v, want hook b and the returned faults", hooks, p.Faults)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "no hooks",
		"# hooks:\n":                           "no hooks",
		"hooks:\n":                             "no hooks",
		"hooks:\n- deny: See ticket #12 first": "cuts this value short",
	} {
		wantText(t, parse(t, "p.yaml", text).Warnings, want)
	}
}

func TestDirectory(t *testing.T) {
	files := map[string]string{"d/b.yml": oneHook, "d/a.TOML": "wrappers = 'w'", "d/c.json": `{"use": "b.yml"}`, "empty/README.md": ""}
	for _, ignored := range []string{"a_test.yaml", "guard.yaml.txt", "guard.yam", "sub/x.yaml", "README.md", "log.jsonl", "hook.js", "a.xml", "a.tmp", ".#b.yml"} {
		files["d/"+ignored] = "]["
	}
	p, err := policy.LoadFS(tree(files), "d", "empty")
	if got, want := names(p), "d/a.TOML d/b.yml d/c.json"; err != nil || got != want {
		t.Errorf("loaded %q, %v; want %q", got, err, want)
	}
	wantText(t, p.Warnings, "d/guard.yaml.txt: ", "d/guard.yam: ", "empty: this directory has no policy files")
	if len(p.Warnings) != 3 {
		t.Errorf("want 3 warnings, got:\n%v", p.Warnings)
	}
	_, err = policy.Load(filepath.Join(t.TempDir(), "missing.yaml"), "")
	wantText(t, err, "missing.yaml: ", "is empty")
}

func TestPaths(t *testing.T) {
	dir := onDisk(t, map[string]string{
		"p/main.yaml":    "use: [~/mine.yaml, ../lib/a.yaml]\nlog: {path: logs/d.jsonl}",
		"lib/a.yaml":     "log: {path: ~/d.jsonl}",
		"home/mine.yaml": oneHook,
	})
	t.Chdir(dir)
	home := filepath.Join(dir, "home")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	p, err := policy.Load("p/main.yaml", filepath.Join(dir, "lib", "a.yaml"))
	if got, want := names(p), filepath.ToSlash(home)+"/mine.yaml lib/a.yaml p/main.yaml"; err != nil || got != want {
		t.Fatalf("loaded %q, %v; want %q", got, err, want)
	}
	for i, want := range []string{"", filepath.Join(home, "d.jsonl"), filepath.Join(dir, "p", "logs", "d.jsonl")} {
		if got := p.Files[i].Log.Path; got != want {
			t.Errorf("log of %s = %q, want %q", p.Files[i].Name, got, want)
		}
	}
}

func TestLoadFSIsConfined(t *testing.T) {
	dir := onDisk(t, map[string]string{"outside.yaml": oneHook, "in/ok.yaml": "use: builtin/git"})
	root, err := os.OpenRoot(filepath.Join(dir, "in"))
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close() //nolint:errcheck // only read
	if p, err := policy.LoadFS(root.FS(), "."); err != nil || !strings.HasSuffix(names(p), "builtin/git ok.yaml") {
		t.Errorf("loaded %q, %v", names(p), err)
	}
	for _, target := range []string{"../outside.yaml", filepath.Join(dir, "outside.yaml"), "~/outside.yaml"} {
		if err := root.WriteFile("p.yaml", []byte("use: "+target), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := policy.LoadFS(root.FS(), "p.yaml")
		wantText(t, err, "p.yaml:1:6", "outside the directory")
	}
}

func FuzzParse(f *testing.F) {
	samples, _ := filepath.Glob("testdata/*.*")
	more, _ := filepath.Glob("testdata/formats/*/*.*")
	for _, name := range append(samples, more...) {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(filepath.Ext(name), data)
	}
	f.Fuzz(func(t *testing.T, ext string, data []byte) {
		p, err := policy.Parse("p"+ext, data)
		if (err != nil) != (len(p.Faults) > 0) {
			t.Fatalf("error %v, faults %v", err, p.Faults)
		}
		if text := p.Faults.Error() + p.Warnings.Error(); strings.ContainsAny(text, "\x1b\r\x00") {
			t.Errorf("a control character in %q", text)
		}
		for _, file := range p.Files {
			for _, h := range file.Hooks {
				for i := range min(len(h.If), 100) + 2 {
					if at := h.Origin.Field("if").Diagnostic(i - 1); at.Line < 1 || at.Col < 1 {
						t.Fatalf("character %d of %q is at %v", i-1, h.If, at.Position)
					}
				}
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := []byte("hooks:\n")
	for i := range 1000 {
		data = fmt.Appendf(data, "  - name: h%d\n    event: pre_tool_use\n    matcher: Bash\n    if: input.command.contains(\"w%[1]d\")\n    deny: Not here.\n", i)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := policy.Parse("p.yaml", data); err != nil {
			b.Fatal(err)
		}
	}
}
