package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/policy"
)

// declarePrograms returns an entry for each name of the programs that a file declares.
func (c *compiler) declarePrograms(file *policy.File, at place) (entries []programs.Entry) {
	for _, name := range slices.Sorted(maps.Keys(file.Programs)) {
		at.owner = fmt.Sprintf("program %q", name)
		p, faults := programs.Declare(name, declarationOf(file.Programs[name], !file.Untrusted))
		for _, f := range faults {
			c.fault(at.field("programs").field(f.Path...), f.Message, f.Hint)
		}
		written := file.Origin.Field("programs", name).Diagnostic(-1)
		source := cmp.Or(file.Name, written.File, "the policy")
		if written.Line > 0 {
			source = fmt.Sprintf("%s:%d", source, written.Line)
		}
		for _, name := range union([]string{name}, p.Aliases) {
			entries = append(entries, programs.Entry{Name: name, Program: p, Source: source, Untrusted: file.Untrusted})
		}
	}
	return entries
}

func declarationOf(p policy.Program, trusted bool) programs.Declaration {
	d := programs.Declaration{
		Aliases: p.Aliases, Flags: p.Flags, Operands: p.Operands, ReadOnly: p.ReadOnly && trusted,
		Options: make(map[string]programs.OptionDeclaration, len(p.Options)),
	}
	// An operand without a role is never harmless, which would leave read_only true only of the bare command.
	if d.ReadOnly && len(p.Operands) == 0 && p.Commands == nil {
		d.Operands = []string{"text..."}
	}
	for name, o := range p.Options {
		d.Options[name] = programs.OptionDeclaration{
			Aliases: o.Aliases, Value: programs.Role(o.Value), Effect: programs.Effect(o.Effect), ReadOnly: new(!o.NotReadOnly),
		}
	}
	if p.Commands != nil {
		d.Commands = make(map[string]programs.Declaration, len(p.Commands))
	}
	for name, command := range p.Commands {
		d.Commands[name] = declarationOf(command, trusted)
	}
	return d
}

// asSecondReadings returns a table by which each program is also read as if it were not declared.
func asSecondReadings(table programs.Table) programs.Table {
	table = slices.Clone(table)
	for i := range table {
		table[i].Untrusted = true
	}
	return table
}
