package host

import (
	"cmp"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/settings"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

// A host that has no command hooks calls celgate from a plugin, so both ends of
// this protocol are ours. A message has our name for its event, and Claude Code's
// names for its fields. Every answer has a decision, because the plugin takes
// silence for a broken program. A plugin may be older than the program that it calls.

// pluginEvents lists events under our own names.
func pluginEvents(names ...string) []Event {
	events := make([]Event, len(names))
	for i, name := range names {
		events[i] = Event{name, name}
	}
	return events
}

func pluginHandler(c settings.Command) settings.Handler {
	argv := c.Argv()
	return settings.Handler{Command: argv[0], Args: argv[1:], Timeout: settings.Timeout.Seconds()}
}

func neverFailsOpen(settings.Handler) bool { return false }

func pluginCan(c *Call) ability {
	switch c.traits.Name {
	case policy.PreToolUse, policy.UserPromptSubmit:
		return canRewrite | canContext
	case policy.PostToolUse, policy.PostToolUseFailure, policy.SessionStart, policy.SubagentStart:
		return canContext
	}
	return 0
}

// writePlugin answers a plugin. A deny is written only where it can stop something.
func writePlugin(c *Call, v *verdict, stoppable bool) *answer {
	a := &answer{Decision: string(policy.Continue), SystemMessage: term.SafeLines(v.note)}
	switch {
	case v.denies() && stoppable:
		a.Decision, a.Reason = string(policy.Deny), term.SafeLines(v.reason)
		return a
	case v.decision == policy.Ask:
		a.Decision, a.Reason = string(policy.Ask), term.SafeLines(v.reason+"\n\n"+describeCall(c, v))
	}
	if v.input != nil || v.prompt != "" || v.redacted || v.context != "" {
		a.Specific = &specific{Event: c.name, UpdatedInput: v.input, UpdatedPrompt: v.prompt, AdditionalContext: v.context}
	}
	if v.redacted {
		a.Specific.UpdatedToolOutput = cmp.Or(outputText(v.output), withheld)
	}
	return a
}

// describeCall shows a person the call that will run if they approve.
func describeCall(c *Call, v *verdict) string {
	input := c.Event.Payload["input"]
	if v.input != nil {
		input = v.input
	}
	return c.Event.Tool + " " + wording.Clip(jsonval.Text(input))
}

func pluginDenial(a *answer) (reason string, denied bool) {
	return a.Reason, a.Decision == string(policy.Deny)
}
