package compile

import (
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// checkFacts checks the names of the facts that a hook asks to be sent.
func (h *hookCompiler) checkFacts() {
	if h.Hook.Facts == nil {
		return
	}
	at := h.at.field("facts")
	for _, name := range h.Hook.Facts {
		h.checkWord("facts", name, slices.Concat(celenv.TextFacts(), celenv.MachineFacts())...)
	}
	switch protocol := h.Hook.Protocol; {
	case h.Action != policy.ActionCommand && h.Action != policy.ActionDaemon && h.Action != policy.ActionHTTP:
		h.warn(compiled.CodeIgnoredField, at, fmt.Sprintf("facts has no effect on %s", h.Action), "remove it")
	case protocol != "" && protocol != policy.ProtocolClaude && len(h.Hook.Facts) > 0:
		h.fault(at, fmt.Sprintf("the %s protocol has no place for facts", protocol), "remove facts or protocol")
	}
}
