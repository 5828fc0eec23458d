package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// A hook may put a key into the payload for later hooks to judge by. If a lower
// layer could change that key, it could switch a higher layer's guard off.

// A claim marks a key that the event did not have, and that a layer's hook has set.
type claim struct {
	path  []string
	layer int // the lower the number, the higher the layer
}

// claimKeys records the keys that an answer adds to the event. It goes by the
// answer and not by what changed, since a lower layer may have set the same value first.
func (f *firing) claimKeys(link *compiled.Link, answer *actions.Answer) {
	if link.File.Layer == f.engine.policy.Layers-1 {
		return // there is no lower layer
	}
	for _, written := range []map[string]any{answer.Replace, answer.Delta} {
		f.claimBelow(nil, written, f.judged, link.File.Layer)
	}
	if answer.Input != nil {
		f.claimBelow(nil, map[string]any{"input": answer.Input}, f.judged, link.File.Layer)
	}
}

func (f *firing) claimBelow(path []string, written, original map[string]any, layer int) {
	for _, key := range slices.Sorted(maps.Keys(written)) {
		value, at := written[key], append(slices.Clone(path), key)
		if whole, ok := value.(jsonval.Whole); ok {
			value = whole.Value
		}
		inner, isMap := value.(map[string]any)
		switch was, had := original[key]; {
		case len(path) == 0 && (key == "output" || key == "error"):
			// Any layer may take more away from what a tool said.
		case !had:
			f.claims = append(f.claims, claim{at, layer})
		case isMap:
			wasMap, _ := was.(map[string]any)
			f.claimBelow(at, inner, wasMap, layer)
		}
	}
}

// keepClaimedKeys undoes what a hook's new payload does to the keys of higher layers, and reports it.
func (f *firing) keepClaimedKeys(link *compiled.Link, out *outcome) {
	before := f.scope.Payload()
	for _, c := range f.claims {
		if c.layer >= link.File.Layer || out.payload == nil {
			continue
		}
		was, had := lookUp(before, c.path)
		if now, has := lookUp(out.payload, c.path); has == had && jsonval.Equal(was, now) {
			continue
		}
		var restore any // a nil deletes
		if had {
			restore = jsonval.Whole{Value: was}
		}
		for _, key := range slices.Backward(c.path[1:]) {
			restore = map[string]any{key: restore}
		}
		if out.payload = jsonval.Merge(out.payload, map[string]any{c.path[0]: restore}); jsonval.Equal(before, out.payload) {
			out.payload = nil
		}
		f.result.Errors = append(f.result.Errors, Failure{
			Hook: link.Hook.Name, Source: link.File.Name, Kind: FailureAction,
			Error: fmt.Sprintf("its change to %q is ignored, because a hook of a higher layer added that key", strings.Join(c.path, ".")),
		})
	}
}

func lookUp(payload map[string]any, path []string) (value any, found bool) {
	value = payload
	for _, key := range path {
		parent, _ := value.(map[string]any)
		if value, found = parent[key]; !found {
			break
		}
	}
	return value, found
}
