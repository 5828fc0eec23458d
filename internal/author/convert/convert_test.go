//go:build unix

package convert_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/author/convert"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

const testdata = "../../../policy/testdata/"

// samples lists the hook files of other systems.
func samples(t testing.TB) (names []string) {
	for _, pattern := range []string{"formats/*/*.*", "formats/*/*/hooks/*.*"} {
		found, _ := filepath.Glob(testdata + pattern) // the patterns are valid
		for _, name := range found {
			if _, known := configtree.SyntaxOf(name); known {
				names = append(names, name)
			}
		}
	}
	if len(names) < 8 {
		t.Fatalf("found only %v", names)
	}
	return names
}

// both loads a file, and its conversion under the same name.
func both(t *testing.T, name string) (original, converted *policy.Policy) {
	t.Helper()
	text, _, err := convert.File(name)
	if err != nil {
		t.Fatal(err)
	}
	if original, err = policy.Load(name); err != nil {
		t.Fatal(err)
	}
	if converted, err = policy.Parse("converted.yaml", text); err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	converted.Files[len(converted.Files)-1].Name = name
	return original, converted
}

func start(t *testing.T, p *policy.Policy) *eval.Engine {
	t.Helper()
	for i := range p.Files[0].Hooks {
		p.Files[0].Hooks[i].Timeout = time.Minute // a slow machine must not tell the two apart
	}
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	client, err := mcp.New(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set, eval.WithMCP(client))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = engine.Close(), client.Close() })
	return engine
}

// probes returns events that reach each branch of the samples' scripts.
func probes(file *policy.File, project string) (all []policy.Event) {
	names := slices.Collect(maps.Keys(file.Events))
	for _, event := range events.Builtin {
		names = append(names, event.Name)
	}
	for _, name := range names {
		tools := []string{""}
		if event, builtin := events.Lookup(name); builtin && event.Tool {
			tools = []string{"bash", "Bash", "read", "write", "Edit", "edit_file", "list_dir"}
		}
		for _, tool := range tools {
			for _, text := range []string{"startup", "src/CHANGELOG.md go.sum", "git push --force; deploy to prod CONFIDENTIAL card number"} {
				all = append(all, policy.Event{Name: name, Tool: tool, Project: project, Payload: map[string]any{
					"input": map[string]any{"command": text, "file_path": text}, "output": text, "prompt": text, "source": text, "namespace": "billing/eu",
				}})
			}
		}
	}
	return all
}

func TestSamplesDecideAlike(t *testing.T) {
	// An undefined MCP server fails in other words.
	wording := cmp.Options{cmpopts.IgnoreFields(eval.Failure{}, "Error"), cmpopts.IgnoreFields(eval.Step{}, "Error")}
	for _, name := range samples(t) {
		t.Run(strings.TrimPrefix(name, testdata), func(t *testing.T) {
			t.Chdir(filepath.Dir(name))
			original, converted := both(t, filepath.Base(name))
			sameHooks(t, original, converted)
			before, after := start(t, original), start(t, converted)
			outcomes, ran := map[string]bool{}, map[string]bool{}
			for _, event := range probes(&original.Files[0], t.TempDir()) {
				want := before.Fire(t.Context(), event)
				if diff := cmp.Diff(want, after.Fire(t.Context(), event), wording); diff != "" {
					t.Errorf("%+v:\n%s", event, diff)
				}
				for _, step := range want.Steps {
					outcomes[fmt.Sprint(step)], ran[step.Hook] = true, true
				}
			}
			if len(outcomes) < 2 {
				t.Errorf("the events reach only %v", outcomes)
			}
			for _, h := range original.Files[0].Hooks {
				if !h.Disabled && !ran[h.Name] {
					t.Errorf("no event reaches %s", h.Name)
				}
			}
		})
	}
}

// sameHooks compares every field, so that one which convert does not know of is noticed.
func sameHooks(t *testing.T, original, converted *policy.Policy) {
	t.Helper()
	want, got := original.Files[len(original.Files)-1], converted.Files[len(converted.Files)-1]
	want.Hooks, got.MCPServers = slices.Clone(want.Hooks), maps.Clone(got.MCPServers)
	maps.DeleteFunc(got.MCPServers, func(_ string, s policy.MCPServer) bool { return s.Command == "undefined-mcp-server" })
	for i := range min(len(want.Hooks), len(got.Hooks)) {
		if h, to := &want.Hooks[i], got.Hooks[i]; h.LenientIf && to.If == "false" {
			h.If, h.Description = to.If, to.Description
		} else if h.Lenient && h.Name == "" {
			h.Name = to.Name
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(policy.Origin{}),
		cmpopts.IgnoreFields(policy.Hook{}, "Lenient", "LenientIf"), cmpopts.IgnoreFields(policy.File{}, "Log")); diff != "" {
		t.Error(diff)
	}
}

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestConditionsThatZephSkips(t *testing.T) {
	for _, condition := range []string{"true", "shell", "", "tool:", "when:late", "output == 1"} {
		_, converted := both(t, write(t, "config.toml", fmt.Appendf(nil,
			"[[hooks.pre_tool_use]]\nmatcher = 'sh'\nhooks = [{type = 'command', command = 'true', if = %q}]", condition)))
		if steps := start(t, converted).Fire(t.Context(), policy.Event{Name: policy.PreToolUse, Tool: "shell"}).Steps; len(steps) > 0 {
			t.Errorf("with if = %q the converted hook runs", condition)
		}
	}
}

func FuzzConvert(f *testing.F) {
	native, _ := filepath.Glob(testdata + "everything.*") // the pattern is valid
	for _, name := range append(samples(f), native...) {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(filepath.Ext(name), data)
	}
	for _, text := range []string{`yes`, `~`, `1e3`, `a #b`, `\ta\n b`, ` a\nb \n`, `a\r\nb`, `\u0085\u2028`, `<<`, `!x`, `- a`, `a: b`, `2026-01-31`} {
		f.Add(".json", fmt.Appendf(nil, `{"hooks": {"%s": {"event": "stop", "command": "%[1]s x"}}}`, text))
		f.Add(".json", fmt.Appendf(nil, `{"params": {"p": [{"%s": "%[1]s"}, ["%[1]s"]]}, "hooks": [{"event": "stop", "allow": "%[1]s"}]}`, text))
	}
	f.Fuzz(func(t *testing.T, ext string, data []byte) {
		if _, known := configtree.SyntaxOf(ext); !known || ext != filepath.Ext(ext) {
			return
		}
		p, _ := policy.Parse("p"+ext, data) // unlike Load, it follows no use out of the directory
		if _, err := compile.Policy(p); err != nil || len(p.Files[len(p.Files)-1].Hooks) == 0 {
			return
		}
		original, converted := both(t, write(t, "p"+ext, data))
		sameHooks(t, original, converted)
		if _, err := compile.Policy(converted); err != nil {
			t.Error(err)
		}
	})
}

func TestFilesWithoutHooks(t *testing.T) {
	for _, tt := range []struct{ name, text, keeps string }{
		{"p.yaml", "hooks: []", ""},
		{"p.yaml", "hooks:", ""},
		{"p.yaml", "hooks: {}", ""},
		{"p.json", `{"hooks": []}`, ""},
		{"p.toml", "hooks = []", ""},
		{"p.toml", "hooks = []\n[tools.job]\ncommand = 'script'", "command: script"},
		{"p.yaml", "recommended: false", "recommended: false"},
		{"p.yaml", "events: {store: {deadline: 2s}}", "deadline: 2s"},
		{"p.yaml", "use: builtin/git\nhooks: []", "builtin/git"},
		{"claude.json", `{"env": {}, "hooks": {}}`, ""},
		{"claude.json", `{"env": {}, "hooks": null}`, ""},
		{"claude.json", `{"hooks": {"Stop": []}}`, ""},
		{"claude.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "celgate hook"}]}]}}`, ""},
		{"zeph.toml", "[agent]\nname = 'a'\n[hooks]", ""},
		{"agent.md", "---\nname: a\nhooks: {}\n---\n", ""},
		{"atomcode.toml", "hooks = []\nwebhooks = []", ""},
		{"ai-memory.toml", "hook = []", "pre_store"},
	} {
		name := filepath.Join(t.TempDir(), tt.name)
		if err := os.WriteFile(name, []byte(tt.text), 0o600); err != nil {
			t.Fatal(err)
		}
		text, _, err := convert.File(name)
		if err == nil {
			_, err = policy.Parse("converted.yaml", text)
		}
		if err != nil || len(text) == 0 || !strings.Contains(string(text), tt.keeps) {
			t.Errorf("%s: got %v and\n%s", tt.text, err, text)
		}
	}
}
