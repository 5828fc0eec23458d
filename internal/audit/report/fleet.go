package report

import (
	"cmp"
	"slices"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/gate"
)

// addMachine notes the policy of the machine that decided, which under `serve` is the server.
func (t *tally) addMachine(d *trail.Decision) {
	if d.Machine == "" {
		return
	}
	name := short(d.Machine)
	m := t.machines.row(name, machine{Machine: name})
	if !d.Time.Before(m.Last) {
		m.Last, m.User, m.Broken = d.Time, short(d.User), d.Refused == string(gate.BrokenPolicy)
	}
	if len(d.Layers) > 0 && !d.Time.Before(m.versionAt) {
		m.version, m.versionAt = versionOf(d.Delivered()), d.Time
	}
}

func versionOf(layer compiled.Version) version {
	v := version{Layer: layer.Name, Digest: short(layer.Digest)}
	if layer.Bundle != nil {
		v.Bundle, v.Serial = short(layer.Bundle.Name), layer.Bundle.Serial
	}
	return v
}

// fleet groups the machines by their policy, and marks those that are behind.
func (t *tally) fleet() (serials []*serial, machines []*machine) {
	newest := map[string]int64{}
	for _, m := range t.machines.rows {
		newest[m.Bundle] = max(newest[m.Bundle], m.Serial)
	}
	var groups table[version, serial]
	for _, m := range t.machines.rows {
		m.Behind = m.Serial < newest[m.Bundle]
		groups.row(m.version, serial{version: m.version, Behind: m.Behind}).Machines++
	}
	serials = groups.sorted(func(a, b *serial) int {
		return cmp.Or(oneIf(a.Bundle == "")-oneIf(b.Bundle == ""), cmp.Compare(a.Bundle, b.Bundle), cmp.Compare(b.Serial, a.Serial),
			b.Machines-a.Machines, cmp.Compare(a.Layer, b.Layer), cmp.Compare(a.Digest, b.Digest))
	})
	machines = t.machines.sorted(func(a, b *machine) int {
		return cmp.Or(a.urgency()-b.urgency(), cmp.Compare(a.Serial, b.Serial), cmp.Compare(a.Machine, b.Machine))
	})
	return serials, machines
}

// urgency is lowest for the machines that most need a look.
func (m *machine) urgency() int {
	return slices.Index([]bool{m.Broken, m.Behind, m.Bundle == "", true}, true)
}
