package replay

import (
	"slices"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// noteGap notes that the replayed marks may no longer be those that the events would have left:
// a hook that remembers or forgets cannot see omitted content, nor decisions that a log did not keep.
// Only a judge that uses memory may call it, since that one takes its items one at a time.
func (j *judge) noteGap(it *item) {
	changesMarks := func(engine *eval.Engine) bool {
		return engine != nil && slices.ContainsFunc(engine.Chain(it.event.Name), func(h policy.Hook) bool {
			return h.Remember != nil || h.Forget != nil
		})
	}
	if it.selected || it.obstacle == omitted && (changesMarks(j.engine) || changesMarks(j.former)) {
		j.marksInDoubt = true
	}
}

// readsBeyond reports whether a decision read a count that its record did not supply.
func readsBeyond(read, recorded memory.Use) bool {
	return slices.ContainsFunc(read.Read, func(r memory.Reading) bool {
		return !slices.ContainsFunc(recorded.Read, func(known memory.Reading) bool { return known.Question == r.Question })
	})
}
