package celenv

import (
	"context"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/machine"
)

var machineType = recordType[machine.Reader]{
	cel: types.NewObjectType("celgate.Machine"),
	fields: []recordField[machine.Reader]{
		{name: "user", text: (*machine.Reader).User},
		{name: "groups", texts: (*machine.Reader).Groups},
		{name: "hostname", text: (*machine.Reader).Hostname},
		{name: "os", text: (*machine.Reader).OS},
	},
}

var repoType = recordType[facts.Command]{
	cel: types.NewObjectType("celgate.Repo"),
	fields: []recordField[facts.Command]{
		{name: "root", text: func(c *facts.Command) string { return c.Context.Root(c) }},
		{name: "branch", text: func(c *facts.Command) string { return c.Context.Branch(c) }},
		{name: "default_branch", text: func(c *facts.Command) string { return c.Context.DefaultBranch(c) }},
		{name: "clean", flag: func(c *facts.Command) bool { return c.Context.Clean(c) }},
	},
}

var pushType = recordType[facts.Push]{
	cel: types.NewObjectType("celgate.Push"),
	fields: []recordField[facts.Push]{
		{name: "remote", text: func(p *facts.Push) string { return p.Remote }},
		{name: "branch", text: func(p *facts.Push) string { return p.Branch }},
		{name: "tag", text: func(p *facts.Push) string { return p.Tag }},
		{name: "force", flag: func(p *facts.Push) bool { return p.Force }},
		{name: "lease", flag: func(p *facts.Push) bool { return p.Lease }},
		{name: "delete", flag: func(p *facts.Push) bool { return p.Delete }},
		{name: "script", text: func(p *facts.Push) string { return p.Script }},
		{name: "unknown", flag: func(p *facts.Push) bool { return p.Unknown }},
	},
}

// IsOnMachine reports whether a field of a fact's elements depends on the machine.
func IsOnMachine(fact Names, name string) bool {
	switch fact {
	case NameCommands:
		return commandType.isOnMachine(name)
	case NameFiles:
		return fileType.isOnMachine(name)
	}
	return false
}

func (t *recordType[T]) isOnMachine(name string) bool {
	f := t.field(name)
	return f != nil && f.onMachine
}

// machineFieldCost is the price of reading such a field again. The first reading is bounded by package machine's limits.
const machineFieldCost = 4

// readsMachine reports whether e selects a field that depends on the machine.
func (p *planner) readsMachine(e ast.Expr) bool {
	sel := e.AsSelect()
	switch p.AST.GetType(sel.Operand().ID()).TypeName() {
	case commandType.cel.TypeName():
		return commandType.isOnMachine(sel.FieldName())
	case fileType.cel.TypeName():
		return fileType.isOnMachine(sel.FieldName())
	case repoType.cel.TypeName(), machineType.cel.TypeName():
		return true
	}
	return false
}

// ReadMachine lets the event's facts come from the machine too: from what ctx gives, or
// else from the disk. Call it after [Scope.Reset], which leaves them unknown.
func (s *Scope) ReadMachine(ctx context.Context) { s.found = machine.NewReader(ctx, &s.event) }

// MachineRead returns what is needed to work out those facts again without the machine.
func (s *Scope) MachineRead() []machine.Read { return s.found.Reads() }

// Unknowns goes up each time that an expression reads an unknown fact about the machine, through a variable too.
func (s *Scope) Unknowns() int { return s.found.Unknowns }

// outcome goes by the payload as the host sent it, since a rewrite may drop what tells.
func (s *Scope) outcome() string {
	event := s.event
	event.Payload = s.firstPayload
	value := outcome.Of(&event, event.MCP.Server == "" && (*facts.Config)(nil).Kind(event.Tool) == facts.Shell)
	if value == outcome.Unknown {
		s.found.Unknowns++
	}
	return value
}
