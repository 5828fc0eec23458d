package lint

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

// A toolMention is a place where a hook spells out a tool's name.
type toolMention struct {
	tool string
	at   place
}

// checkUndeclaredTools reports the tools that a policy names, and that its guards
// on facts cannot see. Each is reported once in a layer, which is as far as tools: reaches.
func (l *linter) checkUndeclaredTools() {
	type inLayer struct {
		layer int
		name  string
	}
	factReaders := map[inLayer]*hook{} // the first on each event
	for _, h := range slices.Backward(l.hooks) {
		if !h.Hook.Disabled && h.selects.reads&celenv.FactNames != 0 {
			for _, event := range h.eventTest.texts {
				factReaders[inLayer{h.File.Layer, event}] = h
			}
		}
	}
	reported := map[inLayer]bool{}
	for _, h := range l.hooks {
		readsFacts := h.selects.reads&celenv.FactNames != 0
		// Another system's file has no tools: key, so it is told only of its own conditions.
		if !l.policy.Own(h.File) || h.Hook.Disabled || !h.analysable || h.Hook.Lenient && !readsFacts {
			continue
		}
		i := slices.IndexFunc(h.eventTest.texts, func(event string) bool { return factReaders[inLayer{h.File.Layer, event}] != nil })
		if i < 0 {
			continue
		}
		reader := factReaders[inLayer{h.File.Layer, h.eventTest.texts[i]}]
		if readsFacts {
			reader = h
		}
		for _, m := range h.toolMentions() {
			if key := (inLayer{h.File.Layer, m.tool}); !reported[key] && h.isUndeclared(m.tool) {
				reported[key] = true
				h.report(codeUndeclaredTool, m.at,
					fmt.Sprintf("name its input fields, as in tools: {%s: {command: FIELD}}; write {} if none holds a command, a path or a URL", m.tool),
					"tool %q is neither known nor declared, so its commands, files and urls are empty for hooks such as %q", m.tool, reader.Hook.Name)
			}
		}
	}
}

func (h *hook) isUndeclared(tool string) bool {
	return tool != "" && (*facts.Config)(nil).Kind(tool) == facts.Other && !facts.KnownTool(tool) && !slices.Contains(knownToolNames(), tool) &&
		!h.declares(tool) && !h.linter.misspeltTools[tool]
}

// toolMentions returns the tools that the hook's matcher, condition and examples name.
func (h *hook) toolMentions() (mentions []toolMention) {
	h.selects.tests(func(f *formula) {
		if f.subject.key != "tool" {
			return
		}
		for _, tool := range f.texts {
			mentions = append(mentions, toolMention{tool, f.at})
		}
	})
	addExamples := func(key string, examples []policy.Event) {
		for i, e := range examples {
			if e.MCP.Server == "" {
				mentions = append(mentions, toolMention{e.Tool, h.field("examples", key, strconv.Itoa(i), "tool")})
			}
		}
	}
	addExamples("match", h.Hook.Examples.Match)
	addExamples("no_match", h.Hook.Examples.NoMatch)
	return mentions
}
