package powershell

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

var (
	update = flag.Bool("update", false, "rewrite the recorded answers of pwsh")
	seed   = flag.Uint64("seed", 2, "of the further scripts that are compared with pwsh")
	size   = flag.Int("size", 300, "how many further scripts are compared with pwsh")
	more   = flag.String("scripts", "", "a JSON list of scripts to compare with pwsh, in place of generated ones")
)

// answers are what testdata/oracle.ps1 says.
type answers struct {
	Scripts  []parsedScript `json:"scripts"`
	Bindings []boundValues  `json:"bindings"`
	Cmdlets  []realCmdlet   `json:"cmdlets"`
}

type parsedScript struct {
	Text     string   `json:"text"`
	Valid    bool     `json:"valid"`
	Commands []string `json:"commands"` // a computed name is empty
}

type boundValues struct {
	Text   string            `json:"text"`
	Valid  bool              `json:"valid"`
	Values map[string]string `json:"values"`
}

type realCmdlet struct {
	Name       string   `json:"name"`
	Aliases    []string `json:"aliases,omitempty"`
	Parameters []struct {
		Name      string   `json:"name"`
		Aliases   []string `json:"aliases,omitempty"`
		Switch    bool     `json:"switch,omitzero"`
		Positions []int    `json:"positions,omitempty"`
	} `json:"parameters"`
}

// ask has the real pwsh parse scripts, bind calls and describe cmdlets. It runs none of them.
func ask(t *testing.T, scripts, calls, cmdlets []string) (got answers) {
	t.Helper()
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("pwsh is not installed")
	}
	dir := t.TempDir()
	question, answer := filepath.Join(dir, "question.json"), filepath.Join(dir, "answer.json")
	data, err := json.Marshal(map[string][]string{"scripts": scripts, "calls": calls, "cmdlets": cmdlets})
	check(t, err)
	check(t, os.WriteFile(question, data, 0o600))
	cmd := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-NonInteractive", "-File", "testdata/oracle.ps1", question, answer)
	cmd.Env = []string{"HOME=" + dir, "PATH=" + filepath.Dir(pwsh) + ":/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("pwsh: %v\n%s", err, out)
	}
	data, err = os.ReadFile(answer)
	check(t, err)
	check(t, json.Unmarshal(data, &got))
	return got
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readRecords[T any](t testing.TB, name string) (records []T) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".jsonl")
	check(t, err)
	for line := range bytes.Lines(data) {
		var record T
		check(t, json.Unmarshal(line, &record))
		records = append(records, record)
	}
	return records
}

func writeRecords[T any](t *testing.T, name string, records []T) {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		check(t, encoder.Encode(record))
	}
	check(t, os.WriteFile("testdata/"+name+".jsonl", out.Bytes(), 0o644))
}

func listedCmdlets(t *testing.T) (names []string) {
	t.Helper()
	files, _ := filepath.Glob("../programs/table/powershell/*.yaml")
	for _, file := range files {
		data, err := os.ReadFile(file)
		check(t, err)
		var table struct{ Cmdlets map[string]yaml.Node }
		check(t, yaml.Unmarshal(data, &table))
		for name := range table.Cmdlets {
			if isCmdletName(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return names
}

func TestRecordedAnswersAreThoseOfPwsh(t *testing.T) {
	got := ask(t, corpus(1, 900), calls, listedCmdlets(t))
	if *update {
		writeRecords(t, "scripts", got.Scripts)
		writeRecords(t, "bindings", got.Bindings)
		writeRecords(t, "cmdlets", got.Cmdlets)
	}
	if !reflect.DeepEqual(got.Scripts, readRecords[parsedScript](t, "scripts")) || !reflect.DeepEqual(got.Bindings, readRecords[boundValues](t, "bindings")) {
		t.Error("pwsh answers otherwise: run this test with -update")
	}
	compareCmdlets(t, got.Cmdlets)
}

func TestCommandsAgreeWithRecordedAnswers(t *testing.T) {
	compareScripts(t, readRecords[parsedScript](t, "scripts"))
}

func TestCommandsAgreeWithPwsh(t *testing.T) {
	scripts := corpus(*seed, *size)
	if *more != "" {
		data, err := os.ReadFile(*more)
		check(t, err)
		check(t, json.Unmarshal(data, &scripts))
	}
	compareScripts(t, ask(t, scripts, nil, nil).Scripts)
}

// compareScripts wants each command that pwsh finds to be found too, or else an unknown one.
// So that unknowns cannot hide everything, nearly all must be found by name.
func compareScripts(t *testing.T, scripts []parsedScript) {
	t.Helper()
	valid, found, covered := 0, 0, 0
	for _, script := range scripts {
		if !script.Valid {
			continue
		}
		valid++
		ours, missed := analyzeOn(t, linux, script.Text).Commands, ""
		for _, name := range script.Commands {
			switch {
			case name == "": // our name for it, if any, cannot be compared
			case slices.ContainsFunc(ours, func(c *shell.Command) bool { return c.Name != "" && isNamed(c, name) }):
				found++
			case slices.ContainsFunc(ours, func(c *shell.Command) bool { return c.Name == "" }):
				covered++
				missed = name
			default:
				t.Errorf("%q: pwsh finds %s, and we do not", script.Text, name)
			}
		}
		if _, err := syntax.Parse(script.Text, shell.MaxNesting); missed != "" && testing.Verbose() {
			t.Logf("%s is only covered by an unknown (%v) in %q", missed, err, script.Text)
		}
	}
	t.Logf("of %d scripts, %d are valid; of their commands, %d are found and %d are covered by an unknown", len(scripts), valid, found, covered)
	if found < 20*covered || found == 0 {
		t.Errorf("found only %d commands by name, and left %d to an unknown", found, covered)
	}
}

func isNamed(c *shell.Command, name string) bool {
	cmdlet, _ := programs.FindCmdlet(name)
	return c.Path == name || c.Name == path.Base(slashed(name)) || cmdlet != nil && cmdlet.Name == c.Name
}

func TestBindingAgreesWithRecordedAnswers(t *testing.T) {
	for _, call := range readRecords[boundValues](t, "bindings") {
		if !call.Valid {
			t.Errorf("%s: pwsh does not bind it", call.Text)
		}
		c := analyzeOn(t, linux, call.Text).Commands[0]
		for name, want := range call.Values {
			if got := c.Value(name); !c.Flag(name) || got != want && want != "True" {
				t.Errorf("%s: -%s is %q, given %v, want %q", call.Text, name, got, c.Flag(name), want)
			}
		}
	}
}

func TestTableAgreesWithRecordedAnswers(t *testing.T) {
	compareCmdlets(t, readRecords[realCmdlet](t, "cmdlets"))
}

func compareCmdlets(t *testing.T, cmdlets []realCmdlet) {
	t.Helper()
	if len(cmdlets) < 100 {
		t.Fatalf("pwsh has only %d of the cmdlets", len(cmdlets))
	}
	for _, real := range cmdlets {
		ours, _ := programs.FindCmdlet(real.Name)
		if ours.Name != real.Name || !sameWords(ours.Aliases, real.Aliases) {
			t.Errorf("the table has %s %q, and pwsh %s %q", ours.Name, ours.Aliases, real.Name, real.Aliases)
		}
		if ours.Behavior == programs.Unreadable { // it is unknown, whatever its arguments
			continue
		}
		for _, p := range real.Parameters {
			for _, name := range append([]string{p.Name}, p.Aliases...) {
				options := ours.Parameter(name)
				if len(options) != 1 || options[0].Names[0] != p.Name || (options[0].Arity == programs.NoValue) != p.Switch {
					t.Errorf("%s -%s: want the parameter %s, with switch = %v", real.Name, name, p.Name, p.Switch)
				}
			}
			if i := slices.Index(ours.Positions, p.Name); i >= 0 && !slices.Contains(p.Positions, i) {
				t.Errorf("%s -%s: the table has the position %d, and pwsh %v", real.Name, p.Name, i, p.Positions)
			}
		}
	}
}

func sameWords(a, b []string) bool {
	return strings.Join(slices.Sorted(slices.Values(a)), " ") == strings.Join(slices.Sorted(slices.Values(b)), " ")
}
