package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
	"github.com/celgate/celgate/policy"
)

// A hookCompiler fills in one rule. Several run at once, each with findings of its own.
type hookCompiler struct {
	*compiled.Rule
	*findings
	compiler *compiler
	at       place
	events   []events.Traits

	checkedSource bool // its condition had no precomputed record
}

// compile returns what the rule needs of an event in order to match or to fail.
func (h *hookCompiler) compile() index.Needs {
	h.at = placeOf(h.Rule)
	h.checkEvents()
	h.checkSettings()
	h.compileAction()
	return slices.Concat(h.compileMatcher(), h.compileIf())
}

func (h *hookCompiler) checkEvents() {
	if len(h.Hook.Events) == 0 {
		h.fault(h.at, "the hook has no event", "add event: "+policy.PreToolUse)
	}
	for i, name := range h.Hook.Events {
		event, builtin := events.Lookup(name)
		h.events = append(h.events, event)
		if builtin || h.compiler.declared[name] {
			continue
		}
		hint := suggest.Hint(name, append(events.Spellings(), slices.Sorted(maps.Keys(h.compiler.declared))...))
		if hint == "" {
			hint = "declare a custom event under events:"
		}
		h.fault(h.at.field("event", strconv.Itoa(i)), fmt.Sprintf("unknown event %q", name), hint)
	}
}

func (h *hookCompiler) checkSettings() {
	hook := h.Hook
	h.checkWord("on_error", string(hook.OnError), string(policy.OnErrorDeny), string(policy.OnErrorContinue), string(policy.OnErrorStop))
	h.checkWord("protocol", string(hook.Protocol),
		string(policy.ProtocolClaude), string(policy.ProtocolZeph), string(policy.ProtocolAtomCode), string(policy.ProtocolAIMemory))
	h.checkFacts()
	if hook.Timeout < 0 {
		h.fault(h.at.field("timeout"), "a timeout cannot be negative", "")
	}
	if h.Action == "" || h.Action.External() {
		return
	}
	if hook.Async {
		h.fault(h.at.field("async"), fmt.Sprintf("%s cannot be async: a background hook has no say in the decision", h.Action), "remove async")
	}
	if hook.Timeout != 0 {
		h.warn(compiled.CodeIgnoredField, h.at.field("timeout"), fmt.Sprintf("timeout has no effect on %s, which is bounded by cost", h.Action), "remove it")
	}
	if hook.Protocol != "" {
		h.warn(compiled.CodeIgnoredField, h.at.field("protocol"), fmt.Sprintf("protocol has no effect on %s", h.Action), "remove it")
	}
}

func (h *hookCompiler) checkWord(key, word string, allowed ...string) {
	if word != "" && !slices.Contains(allowed, word) {
		h.fault(h.at.field(key), fmt.Sprintf("unknown %s %q", key, word), "use one of "+strings.Join(allowed, ", "))
	}
}

func (h *hookCompiler) compileAction() {
	hook, at := h.Hook, h.at.field(string(h.Action))
	switch h.Action {
	case "":
		h.fault(h.at, "a hook needs exactly one action",
			"give it one of deny, ask, allow, context, modify, remember, forget, command, daemon, mcp_tool, http, callback")
	case policy.ActionDeny, policy.ActionAsk, policy.ActionAllow, policy.ActionContext:
		h.Text = h.template(hook.Deny+hook.Ask+hook.Allow+hook.Context, at)
	case policy.ActionModify:
		h.Tree = h.tree(hook.Modify, at)
	case policy.ActionRemember, policy.ActionForget:
		h.compileMark(at)
	case policy.ActionCommand:
		h.checkCommand(hook.Command, at)
	case policy.ActionDaemon:
		h.checkCommand(hook.Daemon, at)
	case policy.ActionHTTP:
		h.refuseTemplates(at, append(slices.Collect(maps.Values(hook.HTTP.Headers)), hook.HTTP.URL)...)
	case policy.ActionMCPTool:
		if hook.MCPTool.Server == "" || hook.MCPTool.Tool == "" {
			h.fault(at, "mcp_tool needs a server and a tool", "")
		}
		h.Tree = h.tree(hook.MCPTool.Args, at.field("args"))
	}
}

func (h *hookCompiler) checkCommand(command *policy.Command, at place) {
	if (strings.TrimSpace(command.Shell) == "") == (len(command.Argv) == 0) {
		h.fault(at, fmt.Sprintf("%s needs either a shell string or a list of arguments", h.Action), "")
	}
	h.refuseTemplates(at, slices.Concat(command.Argv, slices.Collect(maps.Values(command.Env)), []string{command.Shell})...)
}

func (h *hookCompiler) refuseTemplates(at place, texts ...string) {
	if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, celenv.TemplateOpen) }) {
		h.fault(at, fmt.Sprintf("${{ }} is not allowed in %s: event data is never spliced into a command line or a request", h.Action),
			"the action receives the whole event as JSON")
	}
}

func (h *hookCompiler) template(text string, at place) *celenv.Template {
	key, before := h.templateKey(text), h.count()
	if r := h.findRecalling(key); r != nil {
		return h.File.Unit.RestoreTemplate(r)
	}
	t, exprs, faults := h.File.Unit.Template(text)
	h.faultsIn(at, faults...)
	for _, x := range exprs {
		h.faultsIn(at, h.notCarried(x.Expr, x.Start, at)...)
		h.faultsIn(at, h.recalled(x.Expr, x.Start)...)
	}
	if h.count() == before {
		h.saveTemplate(key, t, exprs)
	}
	return t
}

// tree returns a copy of a JSON map in which the strings that hold expressions are templates.
func (h *hookCompiler) tree(m map[string]any, at place) map[string]any {
	m, err := jsonval.Normal(m)
	if err != nil {
		h.fault(at, err.Error(), "")
		return nil
	}
	return h.subtree(m, at).(map[string]any)
}

func (h *hookCompiler) subtree(value any, at place) any {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, celenv.TemplateOpen) {
			return h.template(value, at)
		}
	case []any:
		out := make([]any, len(value))
		for i, item := range value {
			out[i] = h.subtree(item, at.field(strconv.Itoa(i)))
		}
		return out
	case map[string]any:
		out := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if strings.Contains(key, celenv.TemplateOpen) {
				h.fault(at.field(key), "${{ }} is not allowed in a key", "make the whole map one expression")
			}
			out[key] = h.subtree(value[key], at.field(key))
		}
		return out
	}
	return value
}

// notCarried returns a fault for each name in x that none of the hook's events
// carries. If only some lack it, and x does not tell them apart, it warns.
func (h *hookCompiler) notCarried(x *celenv.Expr, start int, at place) (faults []celenv.Fault) {
	var seen celenv.Names
	for _, use := range x.Uses {
		if use.Reads&^seen == 0 {
			continue
		}
		seen |= use.Reads
		var lacking []string
		for _, event := range h.events {
			if use.Reads&absentFrom(event) != 0 && (event.Tool || !h.filtersOnTool()) {
				lacking = append(lacking, event.Name)
			}
		}
		if len(lacking) == 0 {
			continue
		}
		message := fmt.Sprintf("%s is not available on %s", use.Name, strings.Join(lacking, " or "))
		switch {
		case len(lacking) == len(h.events):
			faults = append(faults, celenv.Fault{Offset: start + use.Offset, Message: message, Hint: carriers(use.Reads)})
		case x.Reads&celenv.NameEvent == 0:
			h.warn(compiled.CodeNotCarried, at, message, "test event first, or split the hook in two")
		}
	}
	return faults
}

// filtersOnTool reports whether a hook with several events runs only on those that carry a tool.
func (h *hookCompiler) filtersOnTool() bool {
	return len(h.events) > 1 && (!matchesAll(h.Hook.Matcher) || strings.HasPrefix(h.Hook.If, "tool:"))
}

func absentFrom(event events.Traits) (absent celenv.Names) {
	if !event.Tool {
		absent |= celenv.ToolNames
	}
	if !event.Output {
		absent |= celenv.NameOutput | celenv.NameOutcome
	}
	if !event.Prompt {
		absent |= celenv.NamePrompt
	}
	return absent
}

func carriers(names celenv.Names) string {
	var found []string
	for _, event := range events.Builtin {
		if names&absentFrom(event) == 0 {
			found = append(found, event.Name)
		}
	}
	if len(found) == 0 {
		return "no built-in event carries all that it reads"
	}
	return "it is available on " + strings.Join(found, ", ")
}
