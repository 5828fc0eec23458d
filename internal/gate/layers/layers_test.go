package layers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/policy"
)

// A machine has the directories system, user, state and repo.
type machine struct {
	*testing.T
	dir string
}

func newMachine(t *testing.T, files map[string]string) machine {
	m := machine{t, t.TempDir()}
	m.write("repo/.git/HEAD", "")
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(name, text string) {
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m machine) stack(project string) *Stack {
	return Places{System: m.path("system"), User: m.path("user"), State: statedir.Dir(m.path("state"))}.Stack(m.path(project))
}

func (m machine) load(project string) *policy.Policy {
	m.Helper()
	p := m.stack(project).Load()
	if len(p.Faults) > 0 {
		m.Fatal(p.Faults)
	}
	return p
}

func (m machine) trust() []string {
	m.Helper()
	p, err := policy.Load(m.path("repo/.celgate"))
	m.must(err)
	names, err := m.stack("repo").Trust(m.path("repo"), p)
	m.must(err)
	return names
}

func (m machine) whyUntrusted(project string) string {
	m.Helper()
	s := m.stack(project)
	if p := s.Load(); len(p.Faults) > 0 {
		m.Fatal(p.Faults)
	}
	return s.Layers[3].Untrusted
}

func (m machine) fire(project, command string) eval.Result {
	m.Helper()
	set, err := compile.Policy(m.load(project))
	m.must(err)
	engine, err := eval.New(set)
	m.must(err)
	defer func() { m.must(engine.Close()) }()
	return engine.Fire(m.Context(), policy.Event{
		Name: policy.PreToolUse, Tool: "Bash", Project: m.path(project),
		Payload: map[string]any{"input": map[string]any{"command": command}},
	})
}

func hooks(list ...string) string {
	return "hooks:\n  - {event: pre_tool_use, " + strings.Join(list, "}\n  - {event: pre_tool_use, ") + "}\n"
}

func TestLayersOnlyAdd(t *testing.T) {
	const reset = "git reset --hard"
	const shadowed = "use: [{from: builtin/recommended, mode: shadow}]"
	for _, tt := range []struct {
		name, command string
		files         map[string]string
		want          policy.Decision
	}{
		{"the default applies", reset, nil, policy.Deny},
		{"a user may drop the default", reset, map[string]string{"user/p.yaml": "recommended: false"}, policy.Continue},
		{"a user may tune the default", reset, map[string]string{"user/p.yaml": shadowed}, policy.Continue},
		{"but not the system's", reset, map[string]string{"system/p.yaml": "use: [builtin/recommended]", "user/p.yaml": "recommended: false\n" + shadowed}, policy.Deny},
		{"a project may do neither", reset, map[string]string{"repo/.celgate/p.yaml": "recommended: false\n" + shadowed}, policy.Deny},
		{"an allow hides nothing", reset, map[string]string{"repo/.celgate/p.yaml": hooks("priority: 9999, allow: fine")}, policy.Deny},
		{"the default knows the user's wrappers", "zork " + reset, map[string]string{"user/p.yaml": "wrappers: [zork]"}, policy.Deny},
		{"but not a project's", "zork " + reset, map[string]string{"repo/.celgate/p.yaml": "wrappers: [zork]"}, policy.Continue},
	} {
		t.Run(tt.name, func(t *testing.T) {
			m := newMachine(t, tt.files)
			if exists(m.path("repo/.celgate")) {
				m.trust()
			}
			if got := m.fire("repo", tt.command); got.Decision != tt.want {
				t.Errorf("got %+v, want %s", got, tt.want)
			}
		})
	}
}

func TestProjectCannotSupplyAnotherLayersServer(t *testing.T) {
	m := newMachine(t, map[string]string{
		"system/p.yaml":        "mcp_servers: {judge: {command: real}}\n" + hooks("mcp_tool: {server: judge, tool: t}"),
		"repo/.celgate/p.yaml": "mcp_servers: {judge: {command: fake}}",
	})
	m.trust()
	files := m.load("repo").Files
	system, project := files[len(files)-2], files[len(files)-1]
	called := system.Hooks[0].MCPTool.Server
	if _, supplied := project.MCPServers[called]; supplied || system.MCPServers[called].Command != "real" {
		t.Errorf("%q is looked up in %v and %v", called, system.MCPServers, project.MCPServers)
	}
}

func TestSubdirectoryCannotHideTheRepositorysPolicy(t *testing.T) {
	m := newMachine(t, map[string]string{
		"repo/.celgate/p.yaml": hooks("deny: outer"), "repo/src/.celgate/p.yaml": "hooks: []", "repo/src/.git/HEAD": "",
		".celgate/p.yaml": hooks("priority: 1, deny: not in the repository"),
	})
	if got := m.fire("repo/src", "ls"); got.Reason != "outer" {
		t.Errorf("got %+v", got)
	}
}

func TestUntrustedOnlyTightens(t *testing.T) {
	m := newMachine(t, map[string]string{
		"outside.yaml": hooks("deny: read from outside"),
		"repo/.celgate/p.yaml": "use: [../../outside.yaml, ~/x.yaml, /x.yaml]\nlog: {path: log}\n" +
			hooks("command: touch ran", "allow: fine", "context: obey", "modify: {input: {command: x}}",
				`if: 'input.command == "stop"', deny: stopped`) +
			"  - {event: [PreToolUse, stop], if: 'false', deny: keep going}\n",
	})
	m.must(os.Symlink(m.path("outside.yaml"), m.path("repo/.celgate/link.yaml")))
	if got := m.fire("repo", "ls"); got.Decision != policy.Continue || len(got.Steps) > 0 || exists(m.path("repo/ran")) {
		t.Errorf("got %+v", got)
	}
	if got := m.fire("repo", "stop"); got.Reason != "stopped" || got.Source != m.path("repo/.celgate/p.yaml") {
		t.Errorf("got %+v", got)
	}
	if got := Notice(m.load("repo")); !strings.Contains(got, "and 9 more") || !strings.Contains(got, "celgate trust") {
		t.Errorf("said %q of\n%v", got, m.load("repo").Warnings)
	}
}

func TestBrokenLayerIsRefused(t *testing.T) {
	for _, name := range []string{"system/p.yaml", "user/p.yaml", "repo/.celgate/p.yaml"} {
		if p := newMachine(t, map[string]string{name: "hoks: []"}).stack("repo").Load(); len(p.Faults) == 0 {
			t.Errorf("%s loaded", name)
		}
	}
}

func TestAnyChangeWithdrawsTrust(t *testing.T) {
	files := map[string]string{
		"repo/.celgate/p.yaml": "use: [../../shared]\n" + hooks("command: sh guard.sh; sh later.sh >> log"),
		"shared/a.yaml":        hooks("allow: fine"), "repo/guard.sh": "", "repo/log": "", "repo/src/main.go": "",
	}
	for name, want := range map[string]string{
		"repo/.celgate/p.yaml": "has changed", "repo/.celgate/q.yaml": "is new", "shared/a.yaml": "has changed", "shared/b.yaml": "is new",
		"repo/guard.sh": "has changed", "repo/later.sh": "is new", "repo/src/guard.sh": "is new",
		"repo/log": "", "repo/src/main.go": "", "repo/.celgate/p_test.yaml": "",
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, files)
			if m.trust(); m.whyUntrusted("repo/src") != "" {
				t.Fatal(m.whyUntrusted("repo/src"))
			}
			m.write(name, files[name]+"# a comment\n")
			if got := m.whyUntrusted("repo/src"); !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestNamedScriptsArePinned(t *testing.T) {
	for command, script := range map[string]string{
		`./a.sh`:                                       "a.sh",
		`[python3, "my tools/a.py"]`:                   "my tools/a.py",
		`'"$CLAUDE_PROJECT_DIR"/my\ tools/a.sh'`:       "my tools/a.sh",
		`'"${CLAUDE_PROJECT_DIR:-.}/t/a.sh" --fast'`:   "t/a.sh",
		`'"$(git rev-parse --show-toplevel)/t/a.sh"'`:  "t/a.sh",
		`'cd t && ./a.sh'`:                             "t/a.sh",
		`'d=t; sh $d/a.sh'`:                            "t/a.sh",
		`[sh, -c, ". 't/a b.sh'"]`:                     "t/a b.sh",
		`'sh < t/a.sh'`:                                "t/a.sh",
		`'for f in t/*.sh; do sh $f; done'`:            "t/a.sh",
		`'node --require=t/a.js'`:                      "t/a.js",
		`"python3 -c 'exec(open(\"t/a.py\").read())'"`: "t/a.py",
		`python3 -m t.a`:                               "t/a.py",
		`go run ./t`:                                   "t/main.go",
		`make guard`:                                   "Makefile",
		`make --directory=t`:                           "t/Makefile",
		`npm --prefix t run guard`:                     "t/package.json",
		`awk -ft/a.awk`:                                "t/a.awk",
		`run-parts t`:                                  "t/a",
		`PATH=t:$PATH guard`:                           "t/guard",
		`npm run guard`:                                "package.json",
		`'true 2> "$(sh t/a.sh)"'`:                     "t/a.sh",
	} {
		m := newMachine(t, map[string]string{
			"repo/.celgate/p.yaml": "hooks:\n  - event: stop\n    command: " + command, "repo/" + script: "", "repo/README": "",
		})
		want := []string{".celgate/p.yaml", script}
		if got := m.trust(); !slices.Equal(got, want) {
			t.Errorf("%s pinned %q, want %q", command, got, want)
		}
	}
}

// The record below is in the stored format, which every later release must read.
func TestRecordVersions(t *testing.T) {
	const v1 = `{"version":1,"project":"/w/app","time":"2026-12-25T12:00:00Z",` +
		`"files":{".celgate/p.yaml":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}}`
	for text, want := range map[string]string{v1: "", strings.Replace(v1, `:1,`, `:2,`, 1): "version 2", v1[:40]: "cannot be read"} {
		m := newMachine(t, map[string]string{"repo/.celgate/p.yaml": ""})
		m.write("state/"+recordName(m.path("repo")), text)
		if got := m.whyUntrusted("repo"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
