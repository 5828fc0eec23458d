package lint

import (
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// A markName is a name in its layer.
type markName struct {
	layer int
	name  string
}

// checkMarks reports marks that nothing reads, and reads that no mark can answer.
func (l *linter) checkMarks() {
	read, writers := map[markName]bool{}, map[markName][]*compiled.Rule{}
	for _, h := range l.readers() {
		for _, name := range h.Recalls {
			read[markName{h.File.Layer, name}] = true
		}
		if h.Action == policy.ActionRemember && !h.Hook.Disabled {
			name := markName{h.File.Layer, h.Mark.Name}
			writers[name] = append(writers[name], h.Rule)
		}
	}
	for _, h := range l.hooks {
		if !l.policy.Own(h.File) || h.Hook.Disabled {
			continue
		}
		if h.Action == policy.ActionRemember && !read[markName{h.File.Layer, h.Mark.Name}] {
			h.report(codeUnreadMark, h.field("remember"), "read it with memory.has or memory.count, or remove this hook",
				"no hook of this layer reads the mark %q", h.Mark.Name)
		}
		for _, name := range h.Recalls {
			h.checkRecall(name, writers[markName{h.File.Layer, name}])
		}
		if h.Action == policy.ActionForget && h.Hook.Forget.Key != nil {
			h.checkKeyed(h.Mark.Name, h.field("forget", "key"), writers[markName{h.File.Layer, h.Mark.Name}])
		}
	}
}

func (h *hook) checkRecall(name string, writers []*compiled.Rule) {
	if !slices.ContainsFunc(writers, func(w *compiled.Rule) bool { return !w.Hook.Shadow || h.Hook.Shadow }) {
		h.report(codeUnsetMark, h.field(), "enable a hook that remembers it; only shadow hooks see the marks of shadow hooks",
			"hook %q reads the mark %q, which no hook in force remembers", h.Hook.Name, name)
	}
	if h.expr == nil {
		return
	}
	for _, recall := range h.expr.Recalls {
		if recall.Name == name && recall.Keyed {
			h.checkKeyed(name, place{h.Hook.Origin.Field("if"), recall.Offset}, writers)
		}
	}
}

func (h *hook) checkKeyed(name string, at place, writers []*compiled.Rule) {
	if len(writers) > 0 && !slices.ContainsFunc(writers, func(w *compiled.Rule) bool { return w.Hook.Remember.Key != nil }) {
		h.report(codeUnsetMark, at, "give it a key where it is remembered, or leave the key out here", "the mark %q is never remembered with a key", name)
	}
}
