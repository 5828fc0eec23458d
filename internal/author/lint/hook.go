package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// A hook is a rule with its logic worked out.
type hook struct {
	*compiled.Rule
	*translation
	linter *linter

	eventTest, matcher, condition *formula
	selects                       *formula // the last two together

	// analysable is false if the hook is too large to reason about, or is dead in
	// a way that loading or compiling has reported.
	analysable bool

	expr *celenv.Expr // its condition, if it has one
	uses []celenv.Use // by all its expressions
}

func (l *linter) newHook(rule *compiled.Rule) *hook {
	h := &hook{
		Rule: rule, linter: l, matcher: constant(true), condition: constant(true),
		translation: &translation{file: rule.File, events: l.events, elements: map[*celenv.Binding]term{}},
	}
	h.memory = fmt.Sprint("@", rule.File.Layer, rule.Hook.Shadow)
	var names []string
	for _, name := range rule.Hook.Events {
		names = append(names, events.Canonical(name))
	}
	h.eventTest = oneOf("event", names...)

	switch at := h.field("matcher"); {
	case rule.Tools != nil:
		h.matcher = oneOf("tool", rule.Tools...)
		h.matcher.at = at
	case rule.Matcher != nil:
		subject, pattern := named("tool"), rule.Hook.Matcher
		h.matcher = h.matches(&formula{term: compose("matches", subject, term{key: strconv.Quote(pattern)}), op: opOpaque, subject: subject, text: pattern, at: at})
	}
	if x, _ := rule.File.Unit.Check(rule.Condition); x != nil && rule.If != nil {
		h.expr = x
		h.condition, h.uses = scope{translation: h.translation, x: x, origin: rule.Hook.Origin.Field("if")}.formula(x.AST.Expr()), x.Uses
	}

	h.selects = and(h.matcher, h.condition)

	first, action := len(h.accesses), rule.Hook.Origin.Field(string(rule.Action))
	switch {
	case rule.Hook.Modify != nil:
		h.templates(rule.Hook.Modify, action)
	case rule.Hook.MCPTool != nil:
		h.templates(rule.Hook.MCPTool.Args, action.Field("args"))
	case rule.Mark != nil:
		mark := cmp.Or(rule.Hook.Remember, rule.Hook.Forget)
		h.templates(map[string]any{"key": mark.Key, "amount": mark.Amount}, action)
	default:
		h.templates(rule.Hook.Deny+rule.Hook.Ask+rule.Hook.Allow+rule.Hook.Context, action)
	}
	guard(h.accesses[first:], h.condition)
	guard(h.accesses, h.matcher)

	h.analysable = !h.exhausted() && !rule.Never && (!rule.Hook.Lenient || rule.Condition != "false")
	return h
}

// templates translates the ${{ }} expressions in a JSON value.
func (h *hook) templates(value any, origin policy.Origin) {
	switch value := value.(type) {
	case string:
		_, embedded, _ := h.File.Unit.Template(value)
		for _, x := range embedded {
			scope{translation: h.translation, x: x.Expr, origin: origin, start: x.Start}.term(x.AST.Expr())
			h.uses = append(h.uses, x.Uses...)
		}
	case []any:
		for i, item := range value {
			h.templates(item, origin.Field(strconv.Itoa(i)))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			h.templates(value[key], origin.Field(key))
		}
	}
}

func (h *hook) field(path ...string) place { return wholeValue(h.Hook.Origin.Field(path...)) }

func (h *hook) report(code string, at place, hint, format string, args ...any) {
	if code == codeMissedExample || !ignores(h.Hook.Origin.Diagnostic(-1).Text+"\n"+h.Hook.If, code) {
		h.linter.add(Finding{Diagnostic: at.describe(h.File, code, hint, format, args...), Hook: h.Hook.Name})
	}
}

func (h *hook) neverFires() bool { return impossible(h.eventTest, h.selects) }

// checkLogic reports a hook that never fires or whose condition always holds, by its cause if that is known.
func (h *hook) checkLogic() {
	name, never := h.Hook.Name, h.neverFires()
	for _, test := range h.dead {
		if never {
			h.report(codeNeverFires, test.at, test.hint, "hook %q never fires: %s", name, test.why)
		} else {
			h.report(codeDeadClause, test.at, test.hint, "%s", test.why)
		}
	}
	switch at := h.field("if"); {
	case len(h.dead) > 0:
	case never && impossible(h.condition):
		h.report(codeNeverFires, at, "look for && where || was meant; to switch a hook off, write enabled: false",
			"hook %q never fires: its condition cannot be true", name)
	case never && impossible(h.eventTest, h.condition):
		h.report(codeNeverFires, at, "add the event to the hook, or change the test",
			"hook %q never fires: its condition is false on %s", name, strings.Join(h.eventTest.texts, " and "))
	case never:
		h.report(codeNeverFires, at, "both have to hold: widen the matcher, or remove it",
			"hook %q never fires: its condition is false on every tool that its matcher selects", name)
	case h.If != nil && impossible(not(h.condition)):
		h.report(codeAlwaysTrue, at, "look for || where && was meant; to match always, leave out if:",
			"the condition of hook %q is always true", name)
	}
}
