package policy

import "github.com/celgate/celgate/internal/encoding/configtree"

// A Program says what a program, or one of its subcommands, does with its arguments.
// Each operand and each option's value has a role: text, read, write, delete, url, host,
// shell (text that a shell runs) or command (the rest of the line is run).
type Program struct {
	Aliases  []string                 `json:"aliases,omitzero"`
	Flags    []string                 `json:"flags,omitzero"`    // options with one name and no value
	Options  map[string]ProgramOption `json:"options,omitzero"`  // by name, without dashes
	Operands []string                 `json:"operands,omitzero"` // roles, of which one may end in "..." to repeat

	// Commands are the subcommands. An empty map that is not nil means that
	// the program has subcommands, but none of them is described.
	Commands map[string]Program `json:"commands,omitzero"`

	// ReadOnly means that the program only reads and prints, as long as it is given
	// only the listed options. It is ignored in an untrusted file.
	ReadOnly bool `json:"read_only,omitzero"`
}

// A ProgramOption is one option of a [Program].
type ProgramOption struct {
	Aliases []string `json:"aliases,omitzero"`
	Value   string   `json:"value,omitzero"`  // the role of its value; empty if it takes none
	Effect  string   `json:"effect,omitzero"` // "dry_run", "recursive" or empty

	// NotReadOnly is `read_only: false`: the option makes a read-only program do more than read.
	NotReadOnly bool `json:"not_read_only,omitzero"`
}

// program decodes the shape of a declaration. Its names and roles are checked when it is compiled.
func (d *decoder) program(n *configtree.Node, name string) Program {
	d.object(n, "the declaration of "+name, programKeys...)
	p := Program{
		Aliases:  d.texts(n.Get("aliases"), "an alias"),
		Flags:    d.texts(n.Get("flags"), "a flag"),
		Options:  mapOf(d, n.Get("options"), "options", d.programOption),
		Operands: d.texts(n.Get("operands"), "a role"),
		Commands: mapOf(d, n.Get("commands"), "commands", d.program),
		ReadOnly: d.boolean(n.Get("read_only"), "read_only", false),
	}
	if p.Commands == nil && n.Get("commands") != nil {
		p.Commands = map[string]Program{}
	}
	return p
}

func (d *decoder) programOption(n *configtree.Node, name string) ProgramOption {
	if n.Kind != configtree.Map && n.Kind != configtree.Null {
		d.mistyped(n, "option "+name, "a map", "write {value: text} for an option that takes a value, and {} for one that takes none")
		return ProgramOption{}
	}
	d.object(n, "option "+name, optionKeys...)
	return ProgramOption{
		Aliases:     d.texts(n.Get("aliases"), "an alias"),
		Value:       d.filled(n.Get("value"), "value"),
		Effect:      d.filled(n.Get("effect"), "effect"),
		NotReadOnly: !d.boolean(n.Get("read_only"), "read_only", true),
	}
}
