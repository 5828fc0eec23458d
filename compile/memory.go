package compile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/text/suggest"
	"github.com/celgate/celgate/policy"
)

const maxMarkName = 128 // bytes

// declareMarks gives each file the names that its layer remembers. A hook that is
// disabled or in shadow mode declares its name too, so that switching it breaks no reader.
func (c *compiler) declareMarks() {
	byLayer := make([]map[string]string, c.out.Layers)
	for _, rule := range c.out.Rules {
		mark, layer := rule.Hook.Remember, rule.File.Layer
		if mark == nil {
			continue
		}
		if byLayer[layer] == nil {
			byLayer[layer] = map[string]string{}
		}
		byLayer[layer][mark.Name] = cmp.Or(byLayer[layer][mark.Name], mark.Scope, memory.Session)
	}
	for i := range c.out.Files {
		file := &c.out.Files[i]
		file.MarkScopes = byLayer[file.Layer]
		if !remembersAll(file, c.restoredRecalls[file]) {
			file.Unit.CompileVariables() // to find where the unknown name is
		}
		for _, v := range file.Unit.Variables() {
			if v.Expr != nil {
				at := place{origin: file.Origin.Field("variables", v.Name), file: file.Name, owner: fmt.Sprintf("variable %q", v.Name)}
				c.faultsIn(at, c.unknownMarks(file, v.Expr, 0)...)
			}
		}
	}
}

// unknownMarks returns a fault for each name that x reads and that the file's layer does not remember.
func (c *compiler) unknownMarks(file *compiled.File, x *celenv.Expr, start int) (faults []celenv.Fault) {
	for _, recall := range x.Recalls {
		if fault, unknown := c.unknownMark(file, recall.Name); unknown {
			fault.Offset = start + recall.Offset
			faults = append(faults, fault)
		}
	}
	return faults
}

func (c *compiler) unknownMark(file *compiled.File, name string) (fault celenv.Fault, unknown bool) {
	if _, known := file.MarkScopes[name]; known || c.partial {
		return fault, false
	}
	hint := cmp.Or(suggest.Hint(name, slices.Sorted(maps.Keys(file.MarkScopes))), "add a hook with remember: "+name)
	if slices.ContainsFunc(c.out.Files, func(other compiled.File) bool { return other.MarkScopes[name] != "" }) {
		hint = "another layer does, but names belong to their layer: remember it in this one too"
	}
	return celenv.Fault{Offset: -1, Message: fmt.Sprintf("no hook of this layer remembers %q", name), Hint: hint}, true
}

// recalled notes the marks that one of the hook's expressions reads, and returns its faults.
func (h *hookCompiler) recalled(x *celenv.Expr, start int) []celenv.Fault {
	h.Recalls = union(h.Recalls, x.MarkNames())
	return h.compiler.unknownMarks(h.File, x, start)
}

func (h *hookCompiler) compileMark(at place) {
	mark := cmp.Or(h.Hook.Remember, h.Hook.Forget)
	h.Mark = &compiled.Mark{Name: mark.Name, For: cmp.Or(mark.For, memory.MaxWindow)}
	h.checkMarkName(mark, at)
	values := map[string]any{}
	if mark.Key != nil {
		values[compiled.MarkKey] = mark.Key
	}
	if mark.Amount != nil {
		values[compiled.MarkAmount] = mark.Amount
	}
	h.Tree = h.tree(values, at)

	if h.Action == policy.ActionForget && (mark.Amount != nil || mark.For != 0) {
		h.fault(at, "forget takes no amount and no window", "")
	}
	if h.Mark.For < time.Millisecond || h.Mark.For > memory.MaxWindow {
		h.fault(at.field("for"), "for must be from 1ms to 30d", "")
	}
	if amount, given := h.Tree[compiled.MarkAmount]; given {
		template, isTemplate := amount.(*celenv.Template)
		if _, err := memory.Amount(amount); err != nil && (!isTemplate || !template.Whole()) {
			h.fault(at.field("amount"), err.Error(), "write a number, or exactly one ${{ }} expression")
		}
	}
}

func (h *hookCompiler) checkMarkName(mark *policy.Mark, at place) {
	scope, kinds := mark.Scope, memory.Kinds()
	if h.Action == policy.ActionRemember {
		scope = cmp.Or(scope, memory.Session)
	}
	fault, unknown := h.compiler.unknownMark(h.File, mark.Name)
	switch first := h.File.MarkScopes[mark.Name]; {
	case strings.Contains(mark.Name, celenv.TemplateOpen):
		h.fault(at.field("name"), "${{ }} is not allowed in the name of a mark", "what varies goes in its key")
	case mark.Name == "" || len(mark.Name) > maxMarkName || strings.ContainsFunc(mark.Name, unicode.IsControl):
		h.fault(at.field("name"), fmt.Sprintf("the name of a mark has 1 to %d bytes, and no control characters", maxMarkName), "")
	case unknown:
		h.faultsIn(at.field("name"), fault)
	case scope != "" && !slices.Contains(kinds, scope):
		h.fault(at.field("scope"), fmt.Sprintf("unknown scope %q", scope), cmp.Or(suggest.Hint(scope, kinds), "use one of "+strings.Join(kinds, ", ")))
	case scope != "" && scope != first && slices.Contains(kinds, first):
		h.fault(at.field("scope"), fmt.Sprintf("the mark %q has the scope %s here, and %s where it is first remembered", mark.Name, scope, first),
			"a name has one scope: write the same in each hook, or use two names")
	}
}

// scopesOf returns the scopes, still without their owners, that a chain's hooks may read or change.
func scopesOf(links []compiled.Link) (scopes []memory.Scope) {
	add := func(scope memory.Scope) {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	for _, link := range links {
		for _, name := range link.Recalls {
			add(link.File.ScopeOf(name, false))
			add(link.File.ScopeOf(name, link.Hook.Shadow))
		}
		for _, e := range link.Exceptions {
			for _, name := range e.Test.Recalls {
				add(e.Test.File.ScopeOf(name, false))
			}
		}
		if link.Mark != nil {
			add(link.File.ScopeOf(link.Mark.Name, link.Hook.Shadow))
		}
	}
	return scopes
}
