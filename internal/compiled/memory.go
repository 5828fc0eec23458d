package compiled

import (
	"slices"
	"time"

	"github.com/celgate/celgate/internal/memory"
)

// A Mark is the compiled action of a hook that remembers or forgets. Its key and amount,
// where it has them, are in the rule's Tree under [MarkKey] and [MarkAmount].
type Mark struct {
	Name string
	For  time.Duration
}

// The keys of a mark's Tree.
const (
	MarkKey    = "key"
	MarkAmount = "amount"
)

// ScopeOf returns where the file's layer keeps the marks of a name. The event gives the owner.
func (f *File) ScopeOf(name string, shadow bool) memory.Scope {
	return memory.Scope{Kind: f.MarkScopes[name], Layer: f.File.Layer, Shadow: shadow}
}

// UsesMemory reports whether any enabled hook reads or changes marks.
func (p *Policy) UsesMemory() bool {
	return slices.ContainsFunc(p.Rules, func(r *Rule) bool { return !r.Hook.Disabled && (r.Mark != nil || len(r.Recalls) > 0) })
}
