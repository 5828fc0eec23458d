package eval

import (
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// factsFor returns the key that a command, daemon or endpoint gets besides its protocol's own, or nil.
func (f *firing) factsFor(link *compiled.Link) map[string]any {
	names := link.Hook.Facts
	if names == nil && link.Hook.Protocol == "" && f.scope.Event().Tool != "" {
		names = celenv.TextFacts()
	}
	if len(names) == 0 || link.Action == policy.ActionCallback || f.engine.runners[link.ID].isStandIn {
		return nil
	}
	return map[string]any{"facts": f.scope.Export(link.File.Unit.View, names, f.chain.Event.Output)}
}
