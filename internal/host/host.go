// Package host describes the agents that call celgate, and speaks their hook protocols.
//
// All that celgate knows of an agent is in its [Host], one to a file. To add
// an agent, write that descriptor, list it in [All], and run go generate. A test
// then names any of its settings files that builtin/self does not protect.
//
// Most hosts let a call through when a hook's answer is slightly wrong, so each
// writes exactly its own shapes. What a host cannot carry is made stricter
// before its descriptor sees it: see [Call.Answer].
package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/policy"
)

// A Host is an agent that runs hooks.
type Host struct {
	Name  string // as given to --host
	Title string // as its makers write it

	// Events lists the host's events that celgate is installed on. The first comes before every tool call.
	Events []Event

	// Checkpoint is the event, if any, that the host raises between a batch of tool
	// calls and the next request to the model. See [Reply.Withhold].
	Checkpoint string

	// Tools are the host's own tools, named as in its hook calls, the shell first.
	Tools []facts.Tool

	// Outcome says how the host tells a call that worked from one that failed.
	Outcome outcome.Conventions

	// StandardMCPNames means that it calls an MCP tool mcp__SERVER__TOOL.
	StandardMCPNames bool

	// ProjectVar is the environment variable that holds the project root, if any.
	ProjectVar string

	// Caveats are the ways in which a call goes unchecked that no install can prevent. Doctor lists them.
	Caveats []string

	Settings settings.Layout

	protocol
}

// A protocol is how a host words its messages and reads the answers.
type protocol struct {
	// read fills in what the host says in a way of its own. It may be nil.
	read func(c *Call)

	// can says what an answer to this call is able to carry.
	can func(c *Call) ability

	// write returns the answer, or nil for silence. The verdict is within the call's ability.
	write func(c *Call, v *verdict) *answer

	// sample turns a shell call in Claude Code's words into the host's own. It may be nil.
	sample func(m message)

	// denial reads an answer to a tool call as the host does.
	denial func(a *answer) (reason string, denied bool)

	// guessEvent names the event of a message that does not, or returns "". It may be nil.
	guessEvent func(m message) string

	// signs reports whether a message holds a value that only this host writes. It may be nil.
	signs func(m message) bool

	// withhold answers a checkpoint, or returns nil if no output is to be withheld. Without it, a note ends the turn.
	// What its answer still withholds comes back at the event lastCheckpoint.
	withhold       func(c *Call, take noteTaker) *answer
	lastCheckpoint string

	// takesClaudeEventNames means that it may name any built-in event as Claude Code does.
	takesClaudeEventNames bool

	// borrows is set for a host that also runs the hooks in another's settings.
	borrows *borrowing

	// unattendedModes are the permission modes in which nobody sees a question.
	unattendedModes []string

	// askOverridesRefusal means that an ask turns the host's own refusal into a prompt.
	askOverridesRefusal bool

	// replacesOnlyMCPOutput means that no answer changes the output of the host's own tools.
	replacesOnlyMCPOutput bool

	// showsFailedOutput means that nothing keeps the output of a failed call from the model.
	showsFailedOutput bool

	// exitBlocksOnlyCalls means that on a prompt, exit status 2 is a mere failure.
	exitBlocksOnlyCalls bool

	// applies reports whether the host would apply all of a new input. If it is nil, the host does.
	applies func(c *Call, input map[string]any) bool
}

// An Event is one of a host's events.
type Event struct {
	Name string // the host's name for it
	Ours string
}

// runsOnTimeout is the caveat of a host that has no switch to block on a timeout.
const runsOnTimeout = "a call goes through if celgate is frozen until the host's timeout"

// All returns the hosts.
func All() []*Host {
	return []*Host{&claude, &codex, &gemini, &cursor, &copilot, &qwen, &kimi, &opencode, &pi}
}

// Fallback returns the host in whose words to refuse a caller that has not said who
// it is. Other hosts can mostly be recognised by their messages; Claude Code cannot.
func Fallback() *Host { return &claude }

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

// spelling returns the host's own spelling of an event, whatever its case and spaces, or "".
func (h *Host) spelling(name string) string {
	if i := slices.IndexFunc(h.Events, func(e Event) bool { return strings.EqualFold(e.Name, strings.TrimSpace(name)) }); i >= 0 {
		return h.Events[i].Name
	}
	return ""
}

// likeliestEvent chooses the refusal for a message that names no event. One that
// shows an output gets the refusal that withholds it. Otherwise a tool call may be waiting.
func (h *Host) likeliestEvent(m message) string {
	if m.has("tool_response") || m.has("tool_output") {
		return h.Events[h.indexOf(policy.PostToolUse)].Name
	}
	return h.Events[0].Name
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

	// Home is the home directory of the person who runs the host, if it is known.
	Home string

	// Getenv reads the environment that the host gave its hook. It is nil where there is none.
	Getenv func(string) string
}

// A Reply is what a hook process gives its host. Over HTTP, Stdout is the body.
type Reply struct {
	Stdout []byte
	Stderr string
	Exit   int

	// Decision is what the host takes from the reply, and Rewrites whether it gets a new input, prompt or output.
	Decision policy.Decision
	Rewrites bool

	// Restricts means that, without Stdout, the host would do what the policy does not permit.
	Restricts bool

	// Withhold, if not empty, is why the turn must end at the next [Host.Checkpoint].
	// An output that no answer can replace, such as a failed call's, can be kept
	// from the model in no other way. The checkpoint's message does not say which
	// calls failed, so the caller has to remember this until then.
	Withhold string
}
