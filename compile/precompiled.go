package compile

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
)

//go:generate go test -run TestPrecompiledConditionsAreCurrent -update

// A precompiled condition is one of a pack's, with what compiling it has shown. The
// table of them is part of the program, so nothing on disk can alter it.
type precompiled struct {
	key   uint64
	reads celenv.Names
	needs [][]terms
}

// terms are those of one clause that differ only in their text.
type terms struct {
	field celenv.Field // without its view
	op    index.Op
	texts []string
}

// keyOf sums up all that compiling a rule's condition depends on, but for
// the view, which [hookCompiler.deferCompile] fills in. A pack with
// other params therefore has other keys, and is compiled like any file.
func keyOf(r *compiled.Rule) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %x", r.Hook.Events, r.Hook.Matcher, r.Hook.If, r.File.Unit.Sum()))
	return binary.BigEndian.Uint64(sum[:])
}

func precompiledIndex(key uint64) int {
	return slices.IndexFunc(precompiledConditions[:], func(v precompiled) bool { return v.key == key })
}

// isPrecompiled reports whether a file is a pack with its own params, so that its variables are known to compile.
// The key of any of its hooks shows that.
func isPrecompiled(file *compiled.File) bool {
	return file.IsPack() && len(file.Hooks) > 0 && precompiledIndex(keyOf(&compiled.Rule{Hook: &file.Hooks[0], File: file})) >= 0
}

// deferCompile gives the rule a condition that is compiled on first use, if it is a precompiled one.
func (h *hookCompiler) deferCompile() (needs index.Needs, ok bool) {
	if !h.compiler.lazy || !h.File.IsPack() {
		return nil, false
	}
	key := keyOf(h.Rule)
	i := precompiledIndex(key)
	if i < 0 {
		return nil, false
	}
	for _, groups := range precompiledConditions[i].needs {
		var clause index.Clause
		for _, group := range groups {
			group.field.View = h.File.Unit.View
			clause = append(clause, h.compiler.fields.terms(group.field, group.op, group.texts)...)
		}
		needs = append(needs, clause)
	}
	h.If, h.Condition, h.Reads = h.File.Unit.Defer(h.Hook.If), h.Hook.If, precompiledConditions[i].reads
	h.Recalls = union(h.Recalls, precompiledRecalls(key))
	return needs, true
}
