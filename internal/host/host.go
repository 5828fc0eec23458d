// Package host speaks the hook protocols of the agents that call celgate.
//
// Most hosts let a call through when a hook's answer is slightly wrong, so each
// has an adapter that writes exactly its shapes. What a host cannot carry is
// made stricter before the adapter sees it: see [Call.Answer].
package host

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// A Host is an agent that runs hooks.
type Host struct {
	Name  string // as given to --host
	Title string // as its makers write it

	// Events lists the host's events that map to ours, and its [Checkpoint] if it has one.
	Events []Event

	projectVar string // the environment variable that holds the project root, if any

	// read fills in what the host says in a way of its own.
	read func(c *Call)

	// can says what an answer to this call is able to carry.
	can func(c *Call) ability

	// write returns the answer, or nil for silence. The verdict is within the call's ability.
	write func(c *Call, v *verdict) *answer
}

// An Event is one of a host's events.
type Event struct {
	Name string // the host's name for it
	Ours string
}

// All returns the hosts.
func All() []*Host { return []*Host{&claude, &codex, &gemini, &cursor, &copilot} }

// Names returns the names of the hosts.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host of that name.
func Named(name string) (*Host, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return All()[i], nil
	}
	return nil, fmt.Errorf("unknown host %q: the hosts are %s", name, strings.Join(Names(), ", "))
}

// ours returns our name for one of the host's own events, or "".
func (h *Host) ours(name string) string {
	if i := slices.IndexFunc(h.Events, func(e Event) bool { return e.Name == name }); i >= 0 {
		return h.Events[i].Ours
	}
	return ""
}

// recognise returns the host that sent m to a hook set up for h, since some
// hosts also run the hooks in another's settings.
func (h *Host) recognise(m message, event string) *Host {
	switch {
	case m.has("cursor_version"):
		return &cursor
	case m.has("toolName"), m.has("sessionId"):
		return &copilot
	case m.has("turn_id"):
		return &codex
	case gemini.ours(event) != "" && claude.ours(event) == "":
		return &gemini
	case h == &gemini && gemini.ours(event) != "", h == &cursor && cursor.ours(event) != "":
		return h
	case m.has("timestamp") && claude.ours(event) != "" && !m.has("permission_mode") && !m.has("tool_use_id"):
		return &copilot
	case (h == &gemini || h == &cursor) && claude.ours(event) != "":
		return &claude
	}
	return h
}

// traits describes the event that h calls name. One that maps to none of ours
// keeps its name, so that a policy can declare it.
func (h *Host) traits(name string) (t events.Traits, builtin bool) {
	if ours := h.ours(name); ours != "" {
		name = ours
	}
	return events.Lookup(name)
}

// Options are what the caller knows about a call that its message may not say.
type Options struct {
	// Event is the host's name for the event, for messages that carry none.
	Event string

	// Project is the project root. If it is empty the root comes from the host,
	// never from a directory that the model chose, or else is left to the engine.
	Project string

	// Getenv reads the environment that the host gave its hook. It is nil where there is none.
	Getenv func(string) string
}

// A Reply is what a hook process gives its host. Over HTTP, Stdout is the body.
type Reply struct {
	Stdout []byte
	Stderr string
	Exit   int

	// Withhold, if not empty, is why the turn must end at the next [Checkpoint].
	Withhold string
}

// Decide answers one message. An error or a panic in fire, and a message that
// cannot be read, become the host's refusal.
func Decide(ctx context.Context, h *Host, data []byte, o Options, fire func(context.Context, policy.Event) (eval.Result, error)) Reply {
	return h.Read(data, o).Decide(ctx, fire)
}

// Decide is [Decide] for a message that has been read.
func (c *Call) Decide(ctx context.Context, fire func(context.Context, policy.Event) (eval.Result, error)) (reply Reply) {
	if c.err != nil {
		return c.Refuse(fmt.Errorf("bad hook input: %w", c.err))
	}
	defer func() {
		if r := recover(); r != nil {
			reply = c.Refuse(fmt.Errorf("internal error: %v", r))
		}
	}()
	result, err := fire(ctx, c.Event)
	if err != nil {
		return c.Refuse(err)
	}
	return c.Answer(&result)
}
