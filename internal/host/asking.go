package host

import (
	"cmp"
	"slices"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// CannotAsk reports whether [Call.Answer] would turn the result's ask into a deny that stops something.
func (c *Call) CannotAsk(r *eval.Result) bool {
	return r.Decision == policy.Ask && c.CanBeRefused() && (c.abilities()&canAsk == 0 || c.mustNotAsk(r))
}

func (c *Call) abilities() ability {
	if c.unattended() {
		return c.Host.can(c) &^ canAsk
	}
	return c.Host.can(c)
}

// mustNotAsk reports whether asking would let an untrusted project loosen the host's own policy.
func (c *Call) mustNotAsk(r *eval.Result) bool {
	return c.Host.askOverridesRefusal && len(r.Asks) > 0 && !slices.ContainsFunc(r.Asks, isTrusted)
}

// Advise sets how that deny ends: with what the model should do about it.
func (c *Call) Advise(text string) { c.advice = text }

// IsSecond reports whether the host raises this event only after another for the same tool call.
func (c *Call) IsSecond() bool {
	return c.traits.Name == policy.PermissionRequest || c.name == cursorShell || c.name == cursorMCP || c.name == cursorRead
}

// Outline cuts one of the host's events down to what the first and second events of a tool call have in common.
func (c *Call) Outline(event policy.Event) policy.Event {
	if event.Name == policy.PermissionRequest {
		event.Name = policy.PreToolUse
	}
	if c.Host.Name != cursor.Name {
		return event
	}
	input, _ := event.Payload["input"].(map[string]any)
	text := func(field string) string {
		value, _ := input[field].(string)
		return value
	}
	dir := cmp.Or(text("working_directory"), text("cwd"), event.Cwd, event.Project)
	event.Cwd, event.MCP.Server = "", ""
	switch event.Tool {
	case "Shell":
		event.Cwd, event.Payload = dir, map[string]any{"input": text("command")}
	case "Read":
		event.Payload = map[string]any{"input": cmp.Or(text("file_path"), text("path"))}
	}
	return event
}
