package host

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/celgate/celgate/policy"
)

// Shortfall says how the host falls short of an action on one of our built-in
// events, in its usual permission mode. It returns "" if the host does as asked.
func (h *Host) Shortfall(event string, action policy.Action) string {
	i := h.indexOf(event)
	if i < 0 {
		return fmt.Sprintf("%s never raises %s", h.Title, event)
	}
	c := &Call{Host: h, configured: h, name: h.Events[i].Name}
	c.traits, c.builtin = h.traits(c.name)
	can := h.can(c)
	ignores := func(v verdict) bool {
		silence, _ := c.reply(&verdict{decision: policy.Continue})
		answer, _ := c.reply(&v)
		return bytes.Equal(answer.Stdout, silence.Stdout)
	}

	var outcome string
	switch refuses := action == policy.ActionDeny || action == policy.ActionAsk; {
	case h.showsFailedOutput && event == policy.PostToolUseFailure && (refuses || action == policy.ActionModify):
		outcome = "cannot keep a failed call's output from the model"
	case refuses && ignores(verdict{decision: policy.Deny, reason: "no"}),
		action == policy.ActionAllow && ignores(verdict{decision: policy.Allow, reason: "yes"}),
		action == policy.ActionModify && c.traits.Output && ignores(verdict{decision: policy.Continue, output: "text", redacted: true}),
		action == policy.ActionContext && can&canContext == 0:
		outcome = "has no effect"
	case h.replacesOnlyMCPOutput && event == policy.PostToolUse && (refuses || action == policy.ActionModify):
		outcome = "changes only the output of MCP tools"
	case action == policy.ActionAsk && can&canAsk == 0 && !c.traits.Stop,
		action == policy.ActionModify && can&canRewrite == 0 && c.traits.Gate:
		outcome = "becomes a deny"
	default:
		return ""
	}
	return fmt.Sprintf("`%s` on %s %s on %s", action, event, outcome, h.Title)
}

// Raises reports whether the host has one of our built-in events.
func (h *Host) Raises(event string) bool { return h.indexOf(event) >= 0 }

func (h *Host) indexOf(event string) int {
	return slices.IndexFunc(h.Events, func(e Event) bool { return e.Ours == event })
}
