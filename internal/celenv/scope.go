package celenv

import (
	"strings"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// scopeName resolves to the scope itself. No expression can spell it.
const scopeName = "@scope"

// A Scope is what expressions see of one event. It works out each variable and
// fact at most once per payload. It serves one goroutine at a time, and can be
// used again after [Scope.Reset]; the zero Scope is ready for that.
type Scope struct {
	event        policy.Event
	firstPayload map[string]any // before any rewrite
	frame        interpreter.ExecutionFrame

	scripts    scripts.Reader // shared by every view and payload, so that a call has one budget
	found      machine.Reader // likewise, for the facts about the machine
	unobserved bool           // probes stay silent

	eventMachine paths.Machine
	hasMachine   bool

	memory   Memory // nil has no marks
	inShadow bool   // the running hook is a shadow hook

	matcher *Program // the last that held for this event

	unit *Unit // of the running program
	meter

	inVariable    bool        // the running program is a variable's
	variablesRead []*Variable // by that program

	dirty         bool // whether any of the following is in use
	tool          ref.Val
	stack         []ref.Val // the operands of calls under way
	variables     map[*Variable]evaluated
	variablesCost int64
	views         []*viewState
}

// Reset starts on an event, whose payload must be plain JSON values.
func (s *Scope) Reset(event *policy.Event) {
	s.event, s.matcher, s.scripts, s.hasMachine = *event, nil, scripts.Reader{}, false
	s.firstPayload, s.found = event.Payload, machine.Offline(event)
	s.memory = nil
	s.frame.SetScope(s)
	s.clearCaches()
}

// Release drops the event, so that an idle scope does not keep it alive.
func (s *Scope) Release() {
	s.scripts, s.found, s.firstPayload = scripts.Reader{}, machine.Reader{}, nil
	s.SetPayload(nil)
}

// SetPayload moves on to a rewritten payload of the same event.
func (s *Scope) SetPayload(payload map[string]any) {
	s.event.Payload = payload
	s.clearCaches()
}

func (s *Scope) clearCaches() {
	if !s.dirty {
		return
	}
	s.dirty, s.tool = false, nil
	s.stack = s.stack[:0]
	clear(s.stack[:cap(s.stack)])
	s.forgetVariables()
	for _, v := range s.views {
		v.reset()
	}
}

// Payload returns the current payload.
func (s *Scope) Payload() map[string]any { return s.event.Payload }

// Event returns the event with its current payload, and with its time fixed.
func (s *Scope) Event() policy.Event {
	s.now()
	return s.event
}

func (s *Scope) now() time.Time {
	if s.event.Time.IsZero() {
		s.event.Time = time.Now()
	}
	return s.event.Time
}

// ResolveName implements [interpreter.Activation].
func (s *Scope) ResolveName(name string) (any, bool) {
	switch name {
	case scopeName:
		return s, true
	case "input", "output", "prompt":
		if v, ok := s.event.Payload[name]; ok {
			return v, true
		}
		return types.NewErr("the event has no %s", name), true
	case "payload":
		return s.event.Payload, true
	case "tool":
		if s.tool == nil {
			s.tool, s.dirty = types.String(s.event.Tool), true
		}
		return s.tool, true
	case "commands":
		return s.fact(s.unit.View, NameCommands), true
	case "files":
		return s.fact(s.unit.View, NameFiles), true
	case "urls":
		return s.fact(s.unit.View, NameURLs), true
	case "packages":
		return s.fact(s.unit.View, NamePackages), true
	case "pushes":
		return s.fact(s.unit.View, NamePushes), true
	case "now":
		return types.Timestamp{Time: s.now().UTC()}, true
	case "agent":
		return agentType.wrap(&s.event.Agent), true
	case "machine":
		return machineType.wrap(&s.found), true
	case "mcp":
		return mcpType.wrap(new(s.mcp())), true
	}
	if v, ok := s.unit.variables[name]; ok {
		return s.variable(v), true
	}
	text, ok := s.text(s.unit.View, NameOf(name))
	return types.String(text), ok
}

// Parent implements [interpreter.Activation].
func (s *Scope) Parent() interpreter.Activation { return nil }

// text returns the value of a name that is always a string.
func (s *Scope) text(v *View, name Names) (string, bool) {
	switch name {
	case NameEvent:
		return s.event.Name, true
	case NameTool:
		return s.event.Tool, true
	case NameKind:
		if s.event.MCP != (policy.MCP{}) {
			return string(facts.MCP), true
		}
		return string(v.Config.Kind(s.event.Tool)), true
	case NameToolUseID:
		return s.event.ToolUseID, true
	case NameSessionID:
		return s.event.SessionID, true
	case NameCwd:
		return s.machine().WorkingDirectory(s.event.Cwd), true
	case NameProject:
		return s.machine().Project, true
	case NameOutcome:
		return s.outcome(), true
	case NameHome:
		return s.machine().Home, true
	}
	return "", false
}

// machine returns the one that the event comes from, which spells its directories as the facts do.
func (s *Scope) machine() *paths.Machine {
	if !s.hasMachine {
		s.eventMachine, s.hasMachine = paths.MachineOf(s.event.Project, s.event.Home, s.event.Cwd), true
	}
	return &s.eventMachine
}

func (s *Scope) mcp() policy.MCP {
	name, ok := strings.CutPrefix(s.event.Tool, "mcp__")
	if !ok || s.event.MCP != (policy.MCP{}) {
		return s.event.MCP
	}
	server, tool, _ := strings.Cut(name, "__")
	return policy.MCP{Server: server, Tool: tool}
}
