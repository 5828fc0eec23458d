package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
)

// stopFailure is AtomCode's one event that is not built in.
const stopFailure = "stop_failure"

var atomCodeEvents = []string{
	PreToolUse, PostToolUse, PostToolUseFailure, UserPromptSubmit, SessionStart, SessionEnd, Notification, TurnComplete, stopFailure,
}

func isAtomCodeJSON(root *configtree.Node) bool {
	hooks := root.Get("hooks")
	return hooks.Is(configtree.Map) && some(hooks, func(entry *configtree.Node) bool { return hasAny(entry, "event") })
}

// atomCode lowers AtomCode's hooks.json, whose hooks run in the order of their names.
func (w *lowering) atomCode(root *configtree.Node) {
	hooks := root.Get("hooks")
	// Until AtomCode had an event for failures, they were post_tool_use too.
	failuresApart := some(hooks, func(n *configtree.Node) bool {
		return hasAny(n, "event") && events.Canonical(n.Get("event").Text) == PostToolUseFailure
	})
	for name, n := range w.entries(hooks, "hooks") {
		h := w.beginHook(n, ProtocolAtomCode)
		if n.Kind != configtree.Map {
			continue
		}
		w.checkForeignKeys(n, "a hook", "event", "command", "matcher", "timeout_ms", "disabled", "if", "description")
		h.Name, h.Description = w.line(h.setOrigin("name", name), "a hook's name"), w.line(nilIfNull(n.Get("description")), "description")
		h.Command = &Command{Shell: w.filled(h.setOrigin("command", w.need(n, "an AtomCode hook", "command")), "command")}
		h.Disabled = w.boolean(n.Get("disabled"), "disabled", false)
		w.timeout(h, n.Get("timeout_ms"), "timeout_ms", time.Millisecond, 10*time.Second)
		event, known := w.atomCodeEvent(h.setOrigin("event", w.need(n, "an AtomCode hook", "event")))
		if !known {
			continue
		}
		h.Events, h.Async = []string{event}, event != PreToolUse && event != UserPromptSubmit
		if event == PostToolUse && !failuresApart {
			h.Events = append(h.Events, PostToolUseFailure)
		}
		if traits, builtin := events.Lookup(event); builtin && traits.Tool {
			globs := w.matcher(n.Get("matcher"))
			if strings.ContainsAny(globs, `^$()\`) {
				w.warn(n.Get("matcher"), "in a native policy, hooks is a list", "this is read as an AtomCode file, in which a matcher is no regex")
			}
			h.Matcher = globMatcher(globs)
			h.setDerivedOrigin("matcher", n.Get("matcher"))
		}
		w.add(h)
	}
	slices.SortFunc(w.file.Hooks, func(a, b Hook) int { return cmp.Compare(a.Name, b.Name) })
}

func (w *lowering) atomCodeEvent(n *configtree.Node) (event string, known bool) {
	event = events.Canonical(w.text(n, "event"))
	if event == stopFailure || event == "StopFailure" {
		w.declare(stopFailure, 0)
		return stopFailure, true
	}
	if known = slices.Contains(atomCodeEvents, event); !known && n != nil {
		w.warn(n, suggest.Hint(event, atomCodeEvents), "AtomCode has no event %q, so this hook is left out", n.Text)
	}
	return event, known
}

// globMatcher returns the native matcher for whole-name globs joined by pipes.
func globMatcher(text string) string {
	var globs []string
	for glob := range strings.SplitSeq(text, "|") {
		if glob = strings.TrimSpace(glob); glob == "*" {
			return ""
		} else if glob != "" {
			globs = append(globs, glob)
		}
	}
	if names := strings.Join(globs, "|"); strings.TrimSpace(text) == "" || isName(names, "-|") {
		return names
	}
	for i, glob := range globs {
		globs[i] = wildcard(glob)
	}
	return "^(" + strings.Join(globs, "|") + ")$"
}

// wildcard returns the regex for a text in which only * is special.
func wildcard(glob string) string { return strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") }

func isAtomCodeTOML(root *configtree.Node) bool {
	hooks := root.Get("hooks")
	if hooks == nil || hooks.Is(configtree.List) && len(hooks.Items) == 0 {
		return hasAny(root, "webhooks", "async_webhooks")
	}
	return hooks.Is(configtree.List) && !some(hooks, func(n *configtree.Node) bool { return hasAny(n, "event") }) &&
		some(hooks, func(n *configtree.Node) bool { return hasAny(n, "trigger") && hasAny(n, "script") })
}

// atomCodeTOML lowers the hooks.toml of AtomCode's retired script runner.
func (w *lowering) atomCodeTOML(root *configtree.Node) {
	w.checkForeignKeys(root, "the file", "hooks", "webhooks", "async_webhooks")
	for _, n := range slices.Concat(oneOrMore(root.Get("webhooks")), oneOrMore(root.Get("async_webhooks"))) {
		w.warn(n, "write it as a native hook with an http action", "this AtomCode webhook is left out")
	}
	for _, n := range w.list(root.Get("hooks"), "hooks") {
		h := w.beginHook(n, ProtocolAtomCode)
		if n.Kind != configtree.Map {
			continue
		}
		w.checkForeignKeys(n, "a hook", "name", "description", "trigger", "script", "script_type", "enabled", "timeout_secs", "if")
		h.Name, h.Description = w.line(h.setOrigin("name", n.Get("name")), "name"), w.line(n.Get("description"), "description")
		h.Disabled = !w.boolean(n.Get("enabled"), "enabled", true)
		w.timeout(h, n.Get("timeout_secs"), "timeout_secs", time.Second, 2*time.Second)
		program := "sh"
		if w.choice(n.Get("script_type"), "script_type", "shell", "bash", "python") == "python" {
			program = "python3"
		}
		if script := w.filled(h.setOrigin("command", w.need(n, "an AtomCode hook", "script")), "script"); script != "" {
			h.Command = &Command{Argv: []string{program, w.pathBesideFile(script, n)}}
		}
		trigger := h.setOrigin("event", w.need(n, "an AtomCode hook", "trigger"))
		switch w.choice(trigger, "trigger", "pre_tool", "pre_tool_execution", "post_tool", "post_tool_execution", "post_turn", "system_prompt") {
		case "pre_tool", "pre_tool_execution":
			h.Events = []string{PreToolUse}
		case "post_tool", "post_tool_execution":
			h.Events, h.Async = []string{PostToolUse, PostToolUseFailure}, true
		case "post_turn":
			h.Events, h.Async = []string{TurnComplete}, true
		case "system_prompt":
			w.warn(trigger, "a native session_start hook can add context", "no event stands for system_prompt, so this hook is left out")
			continue
		}
		w.add(h)
	}
}
