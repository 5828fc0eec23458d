package lint

import (
	"strings"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// checkOutcome reports a hook that selects shell calls by an outcome which some host does not give.
func (h *hook) checkOutcome() {
	if !h.RestsOnOutcome() || impossible(h.eventTest, oneOf("event", policy.PostToolUse), h.selects, h.shellCall()) {
		return
	}
	var silent []string
	for _, candidate := range host.All() {
		if !outcome.IsGiven(candidate.Name, true) {
			silent = append(silent, candidate.Title)
		}
	}
	if len(silent) > 0 {
		h.report(codeUnknownOutcome, h.field("if"), `say what holds when outcome is "unknown", or test agent.host`,
			"hook %q rests on the outcome of a shell call, which post_tool_use does not give on %s", h.Hook.Name, strings.Join(silent, ", "))
	}
}
