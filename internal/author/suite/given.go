package suite

import (
	"context"
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// given is what a test says of the machine, which tests never read. It has one key for each kind of fact.
type given struct {
	Scripts map[string]string `json:"scripts"` // the text of fresh files, by path
}

// givenContext returns a context under which the event sees what its suite and its test give, in that order.
func givenContext(ctx context.Context, event *policy.Event, all ...given) context.Context {
	files := scripts.Given{}
	for _, g := range all {
		for _, name := range slices.Sorted(maps.Keys(g.Scripts)) {
			files.Add(absoluteIn(event, name), g.Scripts[name])
		}
	}
	return scripts.WithSource(ctx, files)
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
