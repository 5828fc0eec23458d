package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// given is what a test says of the machine, which tests never read. It has one key for each kind of fact.
type given struct {
	Scripts map[string]string    `json:"scripts"` // the text of fresh files, by path
	Repo    *givenRepo           `json:"repo"`
	Files   map[string]givenFile `json:"files"`
	Target  *string              `json:"target"`
	Machine policy.Machine       `json:"machine"`
}

type givenRepo struct {
	Root          *string           `json:"root"`
	Branch        *string           `json:"branch"`
	DefaultBranch *string           `json:"default_branch"`
	Clean         *truth            `json:"clean"`
	Unchanged     *truth            `json:"unchanged"`
	Branches      *strList          `json:"branches"`
	Tags          *strList          `json:"tags"`
	Saved         *strList          `json:"saved"`
	Config        map[string]string `json:"config"`
}

var givenKeys = strings.Fields(`scripts repo files target machine root branch default_branch clean unchanged branches tags saved config
	state unsaved_for user groups hostname os`)

// A valueError is a value's fault, with the way to write it.
type valueError struct{ hint string }

func (e valueError) Error() string { return e.hint }

// A truth is a boolean, which the reader of suites hands over as text.
type truth bool

func (t *truth) UnmarshalText(text []byte) error {
	word := strings.ToLower(string(text))
	if *t = word == "true"; word != "true" && word != "false" {
		return valueError{"write true or false"}
	}
	return nil
}

// A givenFile is written as its state, or as a map.
type givenFile struct {
	State      fileState `json:"state"`
	UnsavedFor duration  `json:"unsaved_for"`
}

func (f *givenFile) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		return json.UnmarshalDecode(dec, &f.State)
	}
	type fields givenFile
	f.State = machine.Uncommitted
	return json.UnmarshalDecode(dec, (*fields)(f))
}

type fileState string

func (s *fileState) UnmarshalText(text []byte) error {
	if *s = fileState(text); !slices.Contains(machine.States(), string(text)) {
		return valueError{fmt.Sprintf("a state is one of %s", strings.Join(machine.States(), ", "))}
	}
	return nil
}

type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	if days, ok := configtree.Days(string(text)); ok {
		*d = duration(days)
		return nil
	}
	parsed, err := time.ParseDuration(string(text))
	if *d = duration(parsed); err != nil || parsed < 0 {
		return valueError{"write a duration such as 90m, 12h or 7d"}
	}
	return nil
}

// givenContext returns a context under which the event sees what its suite and its test give, in that order.
func givenContext(ctx context.Context, event *policy.Event, all ...given) context.Context {
	files, found := scripts.Given{}, &machine.Given{Files: map[string]machine.GivenFile{}}
	for _, g := range all {
		for _, name := range slices.Sorted(maps.Keys(g.Scripts)) {
			files.Add(absoluteIn(event, name), g.Scripts[name])
		}
		g.addTo(found, event)
	}
	return machine.WithSource(scripts.WithSource(ctx, files), found)
}

// addTo replaces what g states, and leaves the rest.
func (g *given) addTo(found *machine.Given, event *policy.Event) {
	for _, name := range slices.Sorted(maps.Keys(g.Files)) {
		file := g.Files[name]
		found.Files[absoluteIn(event, name)] = machine.GivenFile{State: string(file.State), UnsavedFor: time.Duration(file.UnsavedFor)}
	}
	replace(&found.Target, g.Target)
	m := &found.Machine
	m.User, m.Hostname, m.OS = cmp.Or(g.Machine.User, m.User), cmp.Or(g.Machine.Hostname, m.Hostname), cmp.Or(g.Machine.OS, m.OS)
	if g.Machine.Groups != nil {
		m.Groups = g.Machine.Groups
	}
	if g.Repo == nil {
		return
	}
	r := cmp.Or(found.Repo, &machine.GivenRepo{Config: map[string]string{}})
	replace(&r.Root, g.Repo.Root)
	replace(&r.Branch, g.Repo.Branch)
	replace(&r.DefaultBranch, g.Repo.DefaultBranch)
	replace(&r.Branches, (*[]string)(g.Repo.Branches))
	replace(&r.Tags, (*[]string)(g.Repo.Tags))
	replace(&r.Saved, (*[]string)(g.Repo.Saved))
	r.Clean, r.Unchanged = cmp.Or((*bool)(g.Repo.Clean), r.Clean), cmp.Or((*bool)(g.Repo.Unchanged), r.Unchanged)
	maps.Copy(r.Config, g.Repo.Config)
	r.Root, found.Repo = absoluteIn(event, cmp.Or(r.Root, ".")), r
}

func replace[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}

func absoluteIn(event *policy.Event, name string) string {
	m := paths.MachineOf(event.Project, event.Home, event.Cwd)
	name, _ = m.Abs(m.Project, m.WithoutTilde(name), paths.Bash)
	return m.Clean(name)
}

// byName converts a map whose keys are the author's own, so that a script named "time" is not taken for a time.
func (r *reader) byName(n *configtree.Node) map[string]any {
	m := make(map[string]any, len(n.Keys))
	for i, key := range n.Keys {
		m[key.Text] = r.value(n.Items[i], false)
	}
	return m
}
