package celenv

import (
	"context"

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
