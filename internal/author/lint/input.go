package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

// A call is an imagined use of a tool, with an input that lacks one field.
type call struct {
	tool   knownTool
	absent string
}

// unheardOfTool is a tool that no policy has heard of. It has no input fields and no facts.
const unheardOfTool = "\x00"

// reaches reports whether the call can get as far as an access.
func (c call) reaches(a *access) bool {
	return !slices.ContainsFunc(a.when, func(f *formula) bool { return !c.canEvaluateTo(f, true) })
}

// canEvaluateTo reports whether a formula can have a value on the call. A test that
// may be meant as a guard, and that cannot be decided, can have neither.
func (c call) canEvaluateTo(f *formula, value bool) bool {
	switch f.op {
	case opNot:
		return c.canEvaluateTo(f.parts[0], !value)
	case opAnd:
		if value {
			return !slices.ContainsFunc(f.parts, func(part *formula) bool { return !c.canEvaluateTo(part, true) })
		}
		return slices.ContainsFunc(f.parts, func(part *formula) bool { return c.canEvaluateTo(part, false) })
	case opHas:
		if f.subject.key == "input" {
			present := f.text != c.absent && c.tool.has(f.text)
			return value == present || !value && !c.tool.requires(f.text)
		}
		return true
	case opExists:
		if f.subject.reads&celenv.FactNames != 0 {
			return !value || c.tool.name != unheardOfTool && c.hasFact(f.subject.key)
		}
	}
	subjects := map[string]string{"tool": c.tool.name, "kind": string(c.kind()), "mcp.server": "", "mcp.tool": ""}
	if text, known := subjects[f.subject.key]; known {
		if holds, decided := f.holdsFor(text); decided {
			return holds == value
		}
	}
	const identifying = celenv.NameTool | celenv.NameKind | celenv.NameMCP | celenv.FactNames
	return !f.testsPresence && f.reads&identifying == 0
}

func (c call) kind() facts.Kind { return (*facts.Config)(nil).Kind(c.tool.name) }

// hasFact reports whether a list of facts can have elements. Only a shell runs commands.
func (c call) hasFact(list string) bool {
	return c.kind() == facts.Shell || list == "files" && c.kind() != facts.Fetch || list == "urls" && c.kind() == facts.Fetch
}

// checkInput reports fields of the input that are misspelt, or read where they may be absent.
func (h *hook) checkInput() {
	// What a custom event carries is its sender's business.
	if h.neverFires() || !slices.ContainsFunc(h.Hook.Events, func(name string) bool { _, builtin := events.Lookup(name); return builtin }) {
		return
	}
	accesses := slices.Clip(h.accesses)
	written, _ := h.Hook.Modify["input"].(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(written)) {
		accesses = append(accesses, &access{field: field, at: h.field("modify", "input", field), when: []*formula{h.selects}})
	}
	for _, field := range slices.Sorted(maps.Keys(h.Hook.Modify)) {
		if written == nil && h.Hook.Modify["input"] == nil && !impossible(h.eventTest, oneOf("event", policy.PreToolUse)) &&
			(field == "tool_input" || slices.ContainsFunc(knownTools, func(t knownTool) bool { return t.requires(field) })) {
			h.report(codeUnknownField, h.field("modify", field), "put it under input:", "%s is beside the tool's input, so the call is not changed", field)
		}
	}
	named, reported := h.namedTools(), map[string]bool{}
	for _, a := range accesses {
		reported[a.field] = reported[a.field] || h.checkField(a, named) || h.checkGuarded(a, named)
	}
}

// checkField reports a field that none of the tools which get as far as it has.
func (h *hook) checkField(a *access, named []string) (reported bool) {
	tools := h.toolsAt(a, named)
	var names, fields []string
	for _, t := range tools {
		names, fields = append(names, t.name), append(fields, t.fields()...)
	}
	if len(tools) == 0 || slices.Contains(fields, a.field) {
		return false
	}
	slices.Sort(fields)
	hint := "the fields are " + strings.Join(slices.Compact(fields), ", ")
	// Hosts add fields, so one that is only asked for has to look like a slip.
	if meant := misspelt(a.field, fields); meant != "" {
		hint = fmt.Sprintf("did you mean %q?", meant)
	} else if !slices.ContainsFunc(tools, func(t knownTool) bool {
		return a.fails && slices.Contains(named, t.name) && call{t, a.field}.reaches(a)
	}) {
		return false
	}
	h.report(codeUnknownField, a.at, hint, "%q is not an input field of %s", a.field, strings.Join(names, " or "))
	return true
}

// toolsAt returns the tools that can get as far as an access, or nil unless the fields of all are known.
func (h *hook) toolsAt(a *access, named []string) (tools []knownTool) {
	only := func(f *formula) bool { return impossible(append(slices.Clip(a.when), not(f))...) }
	if only(oneOf("kind", string(facts.Shell))) && !only(oneOf("tool", named...)) && len(h.declaredTools()) == 0 {
		named = []string{"Bash", "run_shell_command"}
	} else if !only(oneOf("tool", named...)) {
		return nil
	}
	for _, name := range named {
		if only(not(oneOf("tool", name))) {
			continue
		}
		if tools = append(tools, toolNamed(name)); toolNamed(name).always == "" || h.declares(name) {
			return nil
		}
	}
	return tools
}

// checkGuarded reports a read that fails on some call. An author who wrote on_error has thought of that.
func (h *hook) checkGuarded(a *access, named []string) (reported bool) {
	if !a.fails || h.Hook.OnError != "" && !h.Hook.Lenient {
		return false
	}
	read, test := "input."+a.field, "has(input."+a.field+")"
	if strings.ContainsAny(a.field, "-. ") {
		read, test = fmt.Sprintf("input[%q]", a.field), fmt.Sprintf("%q in input", a.field)
	}
	if (call{knownTool{name: unheardOfTool}, a.field}).reaches(a) {
		h.report(codeUnguardedInput, a.at, "add a matcher, or test "+test+" first", "%s is read on every tool, so hook %q %s those that lack it", read, h.Hook.Name, h.failure())
		return true
	}
	for _, name := range named {
		t := toolNamed(name)
		if t.always == "" || t.requires(a.field) || h.declares(name) || !(call{t, a.field}).reaches(a) {
			continue
		}
		if t.has(a.field) {
			h.report(codeUnguardedInput, a.at, "test "+test+" first", "%s is optional for %s, so hook %q %s calls without it", read, name, h.Hook.Name, h.failure())
		} else {
			h.report(codeUnguardedInput, a.at, "test "+test+" first, or split the hook", "%s has no %s, so hook %q %s it", name, read, h.Hook.Name, h.failure())
		}
		return true
	}
	return false
}

// failure says what the hook does to a call on which it fails.
func (h *hook) failure() string {
	if h.Hook.OnError == "" && (h.Action == policy.ActionDeny || h.Action == policy.ActionAsk || h.Action == policy.ActionModify || h.Mark != nil) {
		return "fails and denies"
	}
	return "fails on"
}
