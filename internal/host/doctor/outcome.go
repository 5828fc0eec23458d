package doctor

import (
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// missingOutcome reports a rule that rests on an outcome which the host does not give.
func missingOutcome(h *host.Host, event string, rule *compiled.Rule) (message, hint string) {
	if event != policy.PostToolUse || !rule.RestsOnOutcome() {
		return "", ""
	}
	isShell := func(tool string) bool { return (*facts.Config)(nil).Kind(tool) == facts.Shell }
	switch hint = `say what holds when outcome is "unknown"`; {
	case !outcome.IsGiven(h.Name, false):
		return fmt.Sprintf("`outcome` is always unknown on post_tool_use on %s", h.Title), hint
	case !outcome.IsGiven(h.Name, true) && (rule.Tools == nil || slices.ContainsFunc(rule.Tools, isShell)):
		return fmt.Sprintf("`outcome` is always unknown on a shell call's post_tool_use on %s", h.Title), hint
	}
	return "", ""
}
