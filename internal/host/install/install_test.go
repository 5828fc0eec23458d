package install

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/internal/host/settings"
)

// A site is one host's settings file on a machine made of temporary directories.
type site struct {
	*testing.T
	machine Machine
	host    *host.Host
	options Options
	path    string
}

func newSite(t *testing.T, name string, scope settings.Scope) *site {
	s := &site{T: t, options: Options{Scope: scope, Binary: "/opt/my tools/celgate"}}
	s.machine = Machine{OS: "linux", Home: t.TempDir(), Project: t.TempDir(), Root: t.TempDir(), Getenv: func(string) string { return "" }}
	var err error
	s.host, err = host.Named(name)
	s.must(err)
	s.path, err = s.machine.Path(s.host, scope)
	s.must(err)
	return s
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path), 0o755))
	s.must(os.WriteFile(s.path, []byte(text), 0o644))
}

// read returns "" for a file that is not there.
func (s *site) read() string {
	data, _ := os.ReadFile(s.path)
	return string(data)
}

func (s *site) apply(plan func(*host.Host, Options) (*Change, error)) string {
	s.Helper()
	change, err := plan(s.host, s.options)
	s.must(err)
	s.must(change.Apply())
	return s.read()
}

func (s *site) install() string   { s.Helper(); return s.apply(s.machine.Install) }
func (s *site) uninstall() string { s.Helper(); return s.apply(s.machine.Uninstall) }

func (s *site) hooks() (hooks []settings.Hook) {
	for _, settings := range s.machine.Inspect(s.host, s.options.Binary) {
		s.must(settings.Err)
		hooks = append(hooks, settings.Hooks...)
	}
	return hooks
}

// roundTrip installs into a file, and returns it as it was while installed.
func (s *site) roundTrip(original string) string {
	s.Helper()
	s.write(original)
	installed := s.install()
	if got := len(s.hooks()); got != len(s.host.Events) {
		s.Errorf("%d hooks for %d events in:\n%s", got, len(s.host.Events), installed)
	}
	if diff := cmp.Diff(installed, s.install()); diff != "" {
		s.Errorf("a second install changed the file:\n%s", diff)
	}
	if diff := cmp.Diff(original, s.uninstall()); diff != "" {
		s.Errorf("uninstall did not restore the file:\n%s", diff)
	}
	return installed
}

func TestEveryHostScopeAndSystem(t *testing.T) {
	for _, name := range host.Names() {
		for _, scope := range []settings.Scope{settings.User, settings.Project, settings.Managed} {
			if h, _ := host.Named(name); !h.Settings.Has(scope) {
				continue
			}
			for _, system := range []string{"linux", "darwin", "windows"} {
				t.Run(fmt.Sprint(name, "/", scope, "/", system), func(t *testing.T) {
					s := newSite(t, name, scope)
					s.machine.OS, s.options.Policies = system, []string{"/it's a/$HOME; policy.yaml", "builtin/git"}
					s.path, _ = s.machine.Path(s.host, scope)
					s.roundTrip("")
					if _, err := os.Stat(s.path); err == nil {
						t.Error("uninstall left an empty file")
					}
					s.install()
					for _, hook := range s.hooks() {
						want := s.machine.Written(s.host, hook)[0]
						if hook.Argv()[0] != s.options.Binary || !slices.Equal(hook.Flag("--policy"), s.options.Policies) || !cmp.Equal(want, hook.Handler) {
							t.Errorf("%+v does not read back as it was written", hook)
						}
					}
				})
			}
		}
	}
}

func TestTheRestOfAFileSurvives(t *testing.T) {
	for name, text := range map[string]string{
		"key order":       "{\n  \"z\": 1.50,\n  \"a\": \"\\u00e9<\"\n}\n",
		"tabs and CRLF":   "{\r\n\t\"z\": 1\r\n}\r\n",
		"one line":        `{"z":1,"hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]}}`,
		"comments":        "// top\n{\n  /* a */ \"z\": 1 // about z\n}\n// no newline",
		"only a comment":  "{\n  // nothing yet\n}\n",
		"trailing commas": "{\n  \"hooks\": {\n    \"Stop\": [\n      {\"hooks\": []}, // mine\n    ],\n  },\n}\n",
		"lookalikes": `{"hooks":{"PreToolUse":[{"hooks":[{"command":"echo celgate hook"},{"command":"celgate-notify hook"},` +
			`{"command":"celgate check"},{"command":7},{"type":"http","url":"http://127.0.0.1:1/celgate"}]},3],"Odd":5}}`,
	} {
		t.Run(name, func(t *testing.T) {
			installed := newSite(t, "claude", settings.User).roundTrip(text)
			if json.Valid([]byte(text)) && !json.Valid([]byte(installed)) {
				t.Errorf("no longer standard JSON:\n%s", installed)
			}
			if strings.Contains(text, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line endings: %q", installed)
			}
		})
	}
}

// Wherever comments and spaces stand, an install keeps them and an uninstall restores the file.
func TestAnyLayoutSurvives(t *testing.T) {
	tokens := strings.Fields(`{ "a" : [ 1 ] , "hooks" : { "Stop" : [ { "hooks" : [ { "command" : "x" } ] } ] } , "z" : null }`)
	fillers := []string{"", "", " ", "\n", "\n    ", "/* c */", " // c\n", "\n\t// c\n\t"}
	random, s := rand.New(rand.NewPCG(1, 2)), newSite(t, "codex", settings.User)
	e := edit{wanted: []eventHandler{{"Stop", settings.Handler{Command: "celgate hook"}}, {"PreToolUse", settings.Handler{Command: "celgate hook"}}}}
	for range 500 {
		var text string
		for _, token := range tokens {
			text += fillers[random.IntN(len(fillers))] + token
		}
		installed, err := e.json(text)
		s.must(err)
		restored, err := edit{}.json(installed)
		s.must(err)
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if _, err := decodeJSON(restored); err != nil || squeeze(restored) != squeeze(text) || strings.Count(installed, "celgate hook") != 2 {
			t.Fatalf("%q\nbecame %q\nand then %q (%v)", text, installed, restored, err)
		}
	}
}

func TestOlderHooksAreReplaced(t *testing.T) {
	s := newSite(t, "claude", settings.User)
	s.write(`{"hooks":{"PreToolUse":[
		{"matcher":"Bash","hooks":[{"command":"\"$HOME/go/bin/celgate\" hook --host claude"}]},
		{"matcher":"Edit","hooks":[{"command":"fmt"} ,{"command":"celgate","args":["hook"]}]},
		{"hooks":[{"command":"/old/celgate-linux-amd64 hook"}]}],
		"Setup":[{"hooks":[{"command":"celgate hook"}]}]}}`)
	installed := s.install()
	hooks := s.hooks()
	stale := func(h settings.Hook) bool { return h.Argv()[0] != s.options.Binary || h.Limits != nil }
	if len(hooks) != len(s.host.Events) || slices.ContainsFunc(hooks, stale) || !json.Valid([]byte(installed)) {
		t.Errorf("after install:\n%s", installed)
	}
	if got, want := strings.Join(strings.Fields(s.uninstall()), ""), `{"hooks":{"PreToolUse":[{"matcher":"Edit","hooks":[{"command":"fmt"}]}]}}`; got != want {
		t.Errorf("after uninstall: %s, want %s", got, want)
	}
}

func TestManagedTOML(t *testing.T) {
	for name, text := range map[string]string{
		"no features":    "# ours\nallowed_approval_policies = [\"never\"]\n",
		"features":       "[features] # ours\napps = false\n",
		"switched off":   "[other]\nhooks = 1\n[features]\nhooks = false # for now\n",
		"switched on":    "[features]\nhooks = true\n",
		"dotted":         "features.apps = false\n[other]\nx = 1\n",
		"other hooks":    "[hooks]\nmanaged_dir = \"/x\"\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ncommand = \"audit\"\n",
		"CRLF":           "[features]\r\napps = false\r\n",
		"mixed newlines": "a = 1\r\nb = 2\n",
		"in a string":    "note = '''\n[features]\nhooks = false\n'''\n[features]\napps = false\n",
	} {
		t.Run(name, func(t *testing.T) {
			installed := newSite(t, "codex", settings.Managed).roundTrip(text)
			if values, err := decodeTOML(installed); err != nil || settings.Lookup(values, "features", "hooks") != true {
				t.Errorf("hooks are not pinned on (%v):\n%s", err, installed)
			}
		})
	}
}

func TestSettingsAddedToTheBlockAreNotLost(t *testing.T) {
	s := newSite(t, "codex", settings.Managed)
	edited := strings.Replace(s.install(), "hooks = true\n", "hooks = true\napps = false\n", 1)
	s.write(edited)
	if _, err := s.machine.Uninstall(s.host, s.options); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("Uninstall: %v", err)
	}
}

func TestManagedJSONIsPinned(t *testing.T) {
	for _, tt := range []struct{ host, before, after string }{
		{"claude", `{"disableAllHooks":true,"z":1}`, `{"disableAllHooks":false,"z":1}`},
		{"gemini", `{"hooksConfig":{"enabled":false},"z":1}`, `{"hooksConfig":{"enabled":true},"z":1}`},
		{"gemini", `{"z":1}`, `{"z":1,"hooksConfig":{"enabled":true}}`},
	} {
		s := newSite(t, tt.host, settings.Managed)
		s.write(tt.before)
		if s.install(); s.uninstall() != tt.after {
			t.Errorf("%s became %s, want %s", tt.before, s.read(), tt.after)
		}
	}
}

func TestFilesThatAreLeftAlone(t *testing.T) {
	for _, tt := range []struct{ host, text, want string }{
		{"claude", "{\n  \"a\": 1\n  \"b\": 2\n}", "line 3"},
		{"claude", `{"hooks":{},"hooks":{}}`, "duplicate"},
		{"claude", `[]`, "not a JSON object"},
		{"claude", `{"hooks":[]}`, `"hooks" is not an object`},
		{"claude", `{"hooks":{"Stop":{}}}`, `"hooks.Stop" is not a list`},
		{"claude", "{\"a\":\"\xff\"}", "not UTF-8"},
		{"claude", strings.Repeat("[", maxSettings), "brackets"},
		{"claude", strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "deep"},
		{"claude", strings.Repeat(" ", maxSettings+1), "larger than"},
		{"gemini", `{"hooksConfig":true}`, `"hooksConfig" is not an object`},
		{"codex", "a = 1\nb =\n", "line 2"},
		{"codex", "hooks = {Stop = []}\n", "not inline"},
		{"codex", blockStart + "\n", "lost its last line"},
	} {
		s := newSite(t, tt.host, settings.Managed)
		s.write(tt.text)
		if _, err := s.machine.Install(s.host, s.options); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("Install into %.40q: %v, want %q", tt.text, err, tt.want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "{\n  \"name\": \"é\"\n}\n"
	s := newSite(t, "gemini", settings.User)
	s.write(text)
	want := s.install()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	s.must(err)
	for _, saved := range []string{"\ufeff" + text, "\ufeff" + want, utf16} {
		if s.write(saved); s.install() != want {
			t.Errorf("%q became %q", saved, s.read())
		}
	}
}

func TestConcurrentChangeIsNotOverwritten(t *testing.T) {
	s := newSite(t, "claude", settings.User)
	change, err := s.machine.Install(s.host, s.options)
	s.must(err)
	s.write(`{"theme":"dark"}`)
	if err := change.Apply(); err == nil || s.read() != `{"theme":"dark"}` {
		t.Errorf("Apply: %v, and the file is %s", err, s.read())
	}
}
