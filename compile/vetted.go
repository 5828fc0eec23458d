package compile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/chain"
	"github.com/celgate/celgate/internal/index"
	"github.com/celgate/celgate/internal/program"
)

//go:generate go test -run TestVettedConditionsAreCurrent -update

// A vetted condition is one of a pack's, with what compiling it has shown. The
// table of them is part of the program, so nothing on disk can alter it.
type vetted struct {
	key   uint64
	reads program.Names
	needs [][]terms
}

// terms are those of one clause that differ only in their text.
type terms struct {
	field program.Field // without its view
	op    index.Op
	texts []string
}

// keyOf sums up all that compiling a rule's condition depends on, but for
// the view, which [hookCompiler.putOff] fills in. A pack with
// other params therefore has other keys, and is compiled like any file.
func keyOf(r *chain.Rule) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %x", r.Hook.Events, r.Hook.Matcher, r.Hook.If, r.File.Unit.Sum()))
	return binary.BigEndian.Uint64(sum[:])
}

// putOff gives the rule a condition that is compiled on first use, if it is a vetted one.
func (h *hookCompiler) putOff() (needs index.Needs, ok bool) {
	if !h.compiler.lazy || !h.File.IsPack() {
		return nil, false
	}
	key := keyOf(h.Rule)
	i := slices.IndexFunc(vettedConditions[:], func(v vetted) bool { return v.key == key })
	if i < 0 {
		return nil, false
	}
	for _, groups := range vettedConditions[i].needs {
		var clause index.Clause
		for _, group := range groups {
			group.field.View = h.File.Unit.View
			clause = append(clause, h.compiler.fields.terms(group.field, group.op, group.texts)...)
		}
		needs = append(needs, clause)
	}
	h.If, h.Condition, h.Reads = h.File.Unit.Defer(h.Hook.If), h.Hook.If, vettedConditions[i].reads
	return needs, true
}
