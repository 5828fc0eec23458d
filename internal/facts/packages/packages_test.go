package packages

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

func listOf(t testing.TB, script string) []*Package {
	t.Helper()
	var effects shell.Effects
	if err := new(shell.Analyzer).Run(script, shell.Env{Cwd: "/w", Machine: paths.Machine{Project: "/w", Home: "/h"}}, &effects); err != nil {
		t.Fatal(err)
	}
	return List(effects.Commands)
}

// show writes each package as "ecosystem:name version <source>", with ? if it is unknown.
func show(all []*Package) string {
	var lines []string
	for _, p := range all {
		line := strings.TrimSpace(p.Ecosystem + ":" + p.Name + " " + p.Version)
		if p.Source != "" {
			line += " <" + p.Source + ">"
		}
		if p.Unknown {
			line += "?"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, ", ")
}

func TestList(t *testing.T) {
	data, err := os.ReadFile("testdata/packages.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		script, want, ok := strings.Cut(line, " =>")
		if got := show(listOf(t, script)); !ok || got != strings.TrimSpace(want) {
			t.Errorf("%s\n got %s\nwant%s", script, got, want)
		}
	}
}

// Each subcommand that takes a package keeps it, wherever an option that the table lacks stands.
func TestUnlistedOptionHidesNoPackage(t *testing.T) {
	const name = "a.example/tool"
	for _, m := range managers() {
		for _, a := range m.actions {
			for _, subcommand := range a.subcommands {
				spec := "tool"
				if m.ecosystem == &golang {
					spec = name + "@v1"
				}
				words := strings.Fields(m.programs[0] + " " + subcommand + " " + spec)
				plain := listOf(t, strings.Join(words, " "))
				for at := 1; at < len(words) && len(plain) > 0; at++ {
					for _, option := range []string{"--zzz", "--zzz 1", "--zzz word", "--zzz=word", "--zzz a --qqq b"} {
						script := strings.Join(slices.Insert(slices.Clone(words), at, option), " ")
						if !slices.ContainsFunc(listOf(t, script), func(p *Package) bool { return *p == *plain[0] }) {
							t.Errorf("%s: lost %s", script, show(plain))
						}
					}
				}
			}
		}
	}
}

func TestManagersNameWhatTheTableLists(t *testing.T) {
	for _, m := range managers() {
		entries := programs.Builtin().Find(m.programs[0])
		if len(entries) == 0 || entries[0].Program.Name != m.programs[0] {
			t.Fatalf("the table has no entry named %s", m.programs[0])
		}
		for _, a := range m.actions {
			for _, subcommand := range a.subcommands {
				p := entries[0].Program
				for word := range strings.FieldsSeq(subcommand) {
					if p = p.Command(word); p == nil || p.Name != word {
						t.Fatalf("the table has no subcommand named %s %s", m.programs[0], subcommand)
					}
				}
			}
		}
	}
}

func TestLimitsEndInAnUnknown(t *testing.T) {
	repeat := func(format string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for name, script := range map[string]string{
		"packages": "npm install" + repeat(" p%d", maxPackages+5),
		"sources":  "pip install a" + repeat(" --extra-index-url https://h%d.example", maxSources+1),
		"scopes":   "npm install" + repeat(" --@s%d:registry=https://a.example", maxSources+1),
		"values":   "uv run" + repeat(" --with p%d", maxValues+1) + " x",
		"length":   "GOPROXY=https://a.example/" + strings.Repeat("a", maxValue) + " go build",
		"readings": "npx" + repeat(" --z%d v", 80) + " a",
		"exports":  repeat("export V%d=1; ", 300) + "export PIP_INDEX_URL=https://a.example; pip install a",
	} {
		all := listOf(t, script)
		if len(all) > maxPackages+1 || !slices.ContainsFunc(all, func(p *Package) bool { return p.Unknown }) {
			t.Errorf("%s: %d packages: %.200s", name, len(all), show(all))
		}
	}
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{"npm i @a/b@npm:c@1 a/b#c", "uvx --with 'a[b],c>1' d@1", "yarn workspace a add b", "npm exec a --package -- b", "mise x pipx:a/b -- c", "conda install a::b=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		var effects shell.Effects
		if new(shell.Analyzer).Run(script, shell.Env{Cwd: "/w"}, &effects) != nil {
			return
		}
		for _, p := range List(effects.Commands) {
			if !p.Unknown && (p.Ecosystem == "" || p.Name == "" && p.Source == "" || computed(p.Name+" "+p.Version+" "+p.Source)) {
				t.Errorf("%q: %+v is not unknown", script, *p)
			}
		}
	})
}
