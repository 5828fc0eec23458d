package gate

import (
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// A Source says which policy applies.
type Source struct {
	// Paths are exactly the files, directories and packs to enforce. Without any, the layers apply.
	Paths []string

	Places layers.Places
}

// Load reads the policy for a project, whose path is absolute. It also returns
// the layers, if it went by them. Whatever is wrong is in the policy's Faults,
// where compiling reports it along with its own.
func (s Source) Load(project string) (*policy.Policy, []layers.Layer) {
	if len(s.Paths) > 0 {
		p, _ := policy.Load(s.Paths...)
		return p, nil
	}
	stack := s.Places.Stack(project)
	return stack.Load(), stack.Layers
}
