package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// The places of examples and tests that name none. They are fixed, so that an
// outcome does not depend on where a check runs, and lie outside any temp directory.
const (
	DefaultProject = "/workspace/project"
	DefaultHome    = "/home/test"
)

// SessionFor returns the session of an event that an author made up. If the event
// names none, it gets one only where memory needs it, since a condition may test for none.
func SessionFor(p *compiled.Policy, named string) string {
	if named == "" && p.UsesMemory() {
		return "test-session"
	}
	return named
}

// An Example is one of the events in a hook's examples.
type Example struct {
	Rule   *compiled.Rule
	Event  policy.Event
	Match  bool
	Origin policy.Origin
}

// Examples lists the examples of the author's own hooks.
func (in *Inspector) Examples() []Example {
	var all []Example
	for _, r := range in.Policy.Rules {
		if !in.Policy.Own(r.File) {
			continue
		}
		for i, event := range slices.Concat(r.Hook.Examples.Match, r.Hook.Examples.NoMatch) {
			event.Name = cmp.Or(event.Name, r.Hook.Events[0])
			event.Project, event.Home = cmp.Or(event.Project, DefaultProject), cmp.Or(event.Home, DefaultHome)
			example, key := Example{Rule: r, Event: event, Match: true}, "match"
			if matches := len(r.Hook.Examples.Match); i >= matches {
				example.Match, key, i = false, "no_match", i-matches
			}
			example.Origin = r.Hook.Origin.Field("examples", key, strconv.Itoa(i))
			all = append(all, example)
		}
	}
	return all
}

// Try returns nil if the example does what its hook says.
func (in *Inspector) Try(e Example) error {
	switch matched, err := in.Matches(e.Rule, e.Event); {
	case err != nil:
		return fmt.Errorf("fails on this example: %w", err)
	case matched == e.Match:
		return nil
	case e.Match:
		return errors.New("does not match this example")
	}
	return errors.New("matches this example, which is under no_match")
}

// ShellEvent is the event that a bare command stands for.
func ShellEvent(command string) policy.Event {
	return policy.Event{Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": command}}}
}
