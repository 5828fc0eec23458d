package compile

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/policy"
)

const maxMatcher = 1000

// A matcher is shared by all hooks that spell it the same.
type matcher struct {
	program    *celenv.Program
	tools      []string // nil for a regex
	needs      index.Needs
	faults     []celenv.Fault
	accidental bool // it matches every tool, but does not look as if it meant to
}

func matchesAll(matcher string) bool {
	matcher = strings.TrimSpace(matcher)
	return matcher == "" || matcher == "*"
}

func (h *hookCompiler) compileMatcher() index.Needs {
	if matchesAll(h.Hook.Matcher) {
		return nil
	}
	m, at := h.compiler.matcher(h.Hook.Matcher), h.at.field("matcher")
	h.faultsIn(at, m.faults...)
	if m.accidental {
		h.warn(compiled.CodeMatchesAll, at, "this matcher is a regex that matches every tool", "look for a stray | or *; write * if that is the intent")
	}
	h.Matcher, h.Tools = m.program, m.tools
	h.requireTool(at, "the matcher")
	return m.needs
}

func (c *compiler) matcher(text string) *matcher {
	c.mu.Lock()
	once, ok := c.matchers[text]
	if !ok {
		once = sync.OnceValue(func() *matcher { return c.newMatcher(text) })
		c.matchers[text] = once
	}
	c.mu.Unlock()
	return once()
}

func (c *compiler) newMatcher(text string) *matcher {
	m := &matcher{tools: toolNames(text)}
	key := c.keyOf("matcher", text)
	if c.restoreMatcher(key, m) {
		return m
	}
	source := oneOf(m.tools)
	if m.tools == nil {
		if utf8.RuneCountInString(text) > maxMatcher {
			m.faults = []celenv.Fault{{Offset: -1, Message: fmt.Sprintf("the matcher is a regex longer than the limit of %d characters", maxMatcher)}}
			return m
		}
		re, fault := celenv.CompileRegex(text)
		if fault != nil {
			m.faults = []celenv.Fault{*fault}
			return m
		}
		m.accidental = re.MatchString("") && re.MatchString("\x00") && !strings.Contains(text, ".*")
		source = "tool.matches(" + strconv.Quote(text) + ")"
	}
	x, faults := c.plain.Check(source)
	if x != nil {
		m.program, faults = x.Plan()
		m.needs = c.fields.needs(x)
	}
	for _, f := range faults {
		f.Offset = -1 // it points into CEL that the author never saw
		m.faults = append(m.faults, f)
	}
	c.saveMatcher(key, m, x)
	return m
}

// toolNames returns the names in a matcher, or nil if it is not a list of names.
func toolNames(text string) []string {
	names := strings.Split(text, "|")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
		if names[i] == "" || strings.ContainsFunc(names[i], func(r rune) bool { return !isWord(r) && r != '-' }) {
			return nil
		}
	}
	return names
}

// oneOf returns the CEL for a list of names, which need no escaping.
func oneOf(names []string) string {
	if len(names) == 1 {
		return `tool == "` + names[0] + `"`
	}
	return `tool in ["` + strings.Join(names, `", "`) + `"]`
}

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func (h *hookCompiler) compileIf() index.Needs {
	text, at := h.Hook.If, h.at.field("if")
	key, token, hasColon := strings.Cut(text, ":")
	isFilter := hasColon && key != "" && !strings.ContainsFunc(key, func(r rune) bool { return !isWord(r) })
	switch {
	case text == "":
		return nil
	case strings.TrimSpace(text) == "":
		return h.never(at, "the condition is empty", "leave out if: to match always")
	case !isFilter:
		return h.compileCEL(text, at)
	case key != "tool":
		return h.never(at, fmt.Sprintf("unknown filter %q", key+":"), `the only filter is tool:TOKEN; a CEL comparison uses ==`)
	case token == "":
		return h.never(at, "the tool: filter has no token", "write tool:TOKEN, with no space")
	}
	if strings.ContainsAny(token, " \t\r\n|") {
		h.warn(h.falseCode(), at, fmt.Sprintf("the token %q is taken literally, and no tool name contains it", token),
			"write tool:TOKEN with no spaces; for several tools use matcher: A|B")
	}
	h.requireTool(at, "the tool: filter")
	x, faults := h.compiler.plain.Check("tool.contains(" + strconv.Quote(token) + ")")
	return h.install(x, faults, at)
}

func (h *hookCompiler) compileCEL(text string, at place) index.Needs {
	key, before := h.textKey("condition", text), h.count()
	if needs, ok := h.restoreCondition(key, text); ok {
		return needs
	}
	h.checkedSource = true
	x, faults := h.File.Unit.Check(text)
	if x != nil {
		faults = append(h.notCarried(x, 0, at), h.recalled(x, 0)...)
		if t := x.Type(); !t.IsExactType(types.BoolType) && !t.IsExactType(types.DynType) {
			faults = append(faults, celenv.Fault{
				Message: fmt.Sprintf("the condition is a %s, not a bool", t),
				Hint:    "compare it with something, or test a list with size(...) > 0",
			})
		}
		if h.Hook.LenientIf && x.Reads == 0 {
			faults = append(faults, celenv.Fault{Message: "it reads nothing of the event"})
		}
	}
	needs := h.install(x, faults, at)
	if h.count() == before {
		h.saveCondition(key, x, needs)
	}
	return needs
}

// install makes a checked expression the rule's condition.
func (h *hookCompiler) install(x *celenv.Expr, faults []celenv.Fault, at place) index.Needs {
	if len(faults) == 0 {
		h.If, faults = x.Plan()
	}
	switch {
	case len(faults) == 0:
		h.Condition, h.Reads = x.Text, x.Reads
		return h.compiler.fields.needs(x)
	case h.Hook.LenientIf:
		return h.never(at, "this is neither a tool: filter nor a valid condition ("+faults[0].Message+")", faults[0].Hint)
	}
	h.faultsIn(at, faults...)
	return nil
}

func (h *hookCompiler) never(at place, why, hint string) index.Needs {
	h.Never, h.Recalls = true, nil
	h.warn(h.falseCode(), at, why+", so the hook never fires", hint)
	return index.Never()
}

func (h *hookCompiler) requireTool(at place, what string) {
	h.NeedsTool = true
	var without []string
	for _, event := range h.events {
		if !event.Tool {
			without = append(without, event.Name)
		}
	}
	if len(without) > 0 {
		h.warn(h.falseCode(), at, fmt.Sprintf("%s never matches on %s, which carries no tool", what, strings.Join(without, " or ")),
			"remove it, or give that event a hook of its own")
	}
}

func (h *hookCompiler) falseCode() string {
	switch h.Action {
	case policy.ActionDeny, policy.ActionAsk, policy.ActionModify, policy.ActionRemember:
		if !h.Hook.Disabled {
			return compiled.CodeDeadGuard
		}
	}
	return compiled.CodeFalseFilter
}
