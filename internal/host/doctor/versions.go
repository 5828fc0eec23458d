package doctor

import (
	"fmt"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/bundle"
	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// staleAfter is how long a bundle may go without a sync. It outlasts a long weekend.
const staleAfter = 7 * 24 * time.Hour

// A Layer is one of the layers, and which policy it holds.
type Layer struct {
	layers.Layer
	Holding
}

// A Holding says which policy a layer or a list of sources holds.
type Holding struct {
	Digest   string           `json:"digest,omitzero"`
	Bundle   *installed.ID    `json:"bundle,omitzero"`
	LastSync *bundle.LastSync `json:"last_sync,omitzero"`
}

// identify says which policy the layers hold, or else p's sources.
func (r *Report) identify(p *Policy, loaded *policy.Policy, stack []layers.Layer) {
	versions := compiled.Versions(loaded)
	for _, layer := range stack {
		var held Holding
		if i := slices.IndexFunc(versions, func(v compiled.Version) bool { return v.Name == layer.Name() }); i >= 0 {
			held = Holding{Digest: versions[i].Digest, Bundle: versions[i].Bundle}
		}
		if layer.Found && layer.Dir != "" {
			held.LastSync = r.checkBundle(layer.Dir)
		}
		r.Layers = append(r.Layers, Layer{layer, held})
	}
	if stack == nil && len(versions) > 0 {
		p.Holding = Holding{Digest: versions[0].Digest, Bundle: versions[0].Bundle}
	}
	for _, source := range p.Sources {
		if last := r.checkBundle(source); p.LastSync == nil {
			p.LastSync = last
		}
	}
}

// checkBundle finds a bundle that is damaged, or that no longer gets updates.
func (r *Report) checkBundle(dir string) *bundle.LastSync {
	health := bundle.Examine(dir)
	if health.Damage != nil {
		r.problem(codeBundleDamaged, "the bundle in %s is damaged: %v: run `celgate bundle sync`", dir, health.Damage)
	}
	last := health.LastSync
	if last != nil && last.Error != "" {
		r.warn(codeSyncFailed, "the last sync into %s %s", dir, last)
	}
	if last != nil && !last.Succeeded.IsZero() && time.Since(last.Succeeded) > staleAfter {
		r.warn(codeBundleStale, "no sync into %s has succeeded for %d days", dir, time.Since(last.Succeeded)/(24*time.Hour))
	}
	return last
}

// summary abbreviates the digest, as a person needs it only to tell two policies apart.
func (h Holding) summary() string {
	text := fmt.Sprintf("%.19s", h.Digest)
	if h.Bundle != nil {
		text += ", bundle " + h.Bundle.String()
	}
	return text
}
