package lint

import (
	"regexp/syntax"
	"slices"
	"strings"

	"cel.dev/cel-go/common/overloads"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/policy"
)

const (
	commandText = "input.command"
	allCommands = `test every command, as in commands.all(c, c.is("git status"))`
)

// A gap is a test that lets through more than it seems to.
type gap struct {
	test      *formula
	why, hint string
}

// checkAllow reports the first test on which an allow rests, and that leaves part of a call unexamined.
func (h *hook) checkAllow() {
	if h.Action != policy.ActionAllow {
		return
	}
	if gaps := gapsIn(claim{h.selects, true}); len(gaps) > 0 {
		h.report(codeLooseAllow, gaps[0].test.at, gaps[0].hint, "hook %q approves on %s", h.Hook.Name, gaps[0].why)
	} else if test := h.factTestIgnoringCommands(); test != nil {
		h.report(codeLooseAllow, test.at, `leave out shells with a matcher or kind != "shell", or `+allCommands,
			"hook %q approves a shell call on its files or URLs alone, whatever commands it runs", h.Hook.Name)
	}
}

// split returns the claims that c is made of, and whether all have to hold or just one.
func (c claim) split() (parts []claim, all bool) {
	for _, part := range c.parts {
		parts = append(parts, claim{part, c.holds == (c.op != opNot)})
	}
	return parts, c.op == opNot || c.holds
}

func (c claim) compound() bool { return c.op == opAnd || c.op == opNot }

// gapsIn returns the gaps that no other part of the claim closes.
func gapsIn(c claim) (gaps []gap) {
	switch {
	case c.compound():
		parts, all := c.split()
		for _, part := range parts {
			gaps = append(gaps, gapsIn(part)...)
		}
		return slices.DeleteFunc(gaps, func(g gap) bool { return all && closes(c, g.test) })
	case c.op == opExists && c.holds && celenv.NameOf(c.subject.key)&celenv.FactNames != 0:
		// A bare test for emptiness, or one that is only there to exclude, approves nothing.
		if names(claim{c.parts[0], true}) {
			return []gap{{c.formula, "any one of the call's " + c.subject.key + ", whatever the others are", "use " + c.subject.key + ".all(...)"}}
		}
		return nil
	case c.op == opExists:
		return gapsIn(claim{c.parts[0], c.holds})
	case !c.holds:
		return nil
	}
	if why, hint := looseness(c.formula); why != "" {
		return []gap{{c.formula, why, hint}}
	}
	return nil
}

// looseness says how a test that holds can be met by something unintended, or returns "".
func looseness(f *formula) (why, hint string) {
	key := f.subject.key
	isCommand, element := strings.Contains(key, commandText), strings.HasPrefix(key, "@")
	hint = "compare the whole value, or use the facts, as in f.within(dir) and u.under(domains)"
	switch {
	case f.partial:
		return "one element of a list, whatever the others are", "test them with all(...)"
	case key == "tool":
		if f.op == opMatches && !requiresOp(parseRegex(f.text), syntax.OpBeginText) {
			return "a regex that is not anchored, so it also matches inside another tool's name", "start it with ^, or list the tools' names"
		}
		return "", ""
	case isCommand:
		hint = allCommands
	case element && strings.HasSuffix(key, ".host"):
		if f.function == overloads.EndsWith && strings.HasPrefix(f.text, ".") {
			return "", ""
		}
	case element && strings.HasSuffix(key, ".name") && f.reads&celenv.NameCommands != 0:
	case f.reads&celenv.NameInput == 0 || f.function == overloads.EndsWith:
		return "", ""
	}
	switch re := parseRegex(f.text); {
	case f.function == overloads.StartsWith:
		return "a prefix, and anything can follow it", hint
	case f.function == overloads.EndsWith:
		return "a suffix, and anything can come before it", hint
	case f.function == overloads.Contains:
		return "a part of the text, and anything can surround it", hint
	case f.op == opMatches && !anchored(re) && (isCommand || !requiresOp(re, syntax.OpEndText) || element):
		return "a regex that is not anchored at both ends", "put it between ^ and $, or " + hint
	case f.op == opMatches && isCommand && admitsCommand(re):
		return "a regex with a wildcard that a second command can hide in", hint
	}
	return "", ""
}

// names reports whether a claim says what something is, and not only what it is not.
func names(c claim) bool {
	return c.whenever(func(test claim) bool { return test.holds })
}

// whenever reports whether, however the claim is met, some test in it is as asked.
func (c claim) whenever(is func(test claim) bool) bool {
	if !c.compound() {
		return is(c)
	}
	parts, all := c.split()
	if all {
		return slices.ContainsFunc(parts, func(part claim) bool { return part.whenever(is) })
	}
	return !slices.ContainsFunc(parts, func(part claim) bool { return !part.whenever(is) })
}

// closes reports whether a claim examines all that a loose test leaves out.
func closes(c claim, loose *formula) bool {
	// covers reports whether a list of facts describes what the loose test looks at.
	covers := func(list string) bool {
		if strings.Contains(loose.subject.key, commandText) {
			return list == "commands"
		}
		return celenv.NameOf(list)&celenv.FactNames != 0 && loose.reads&(celenv.NameOf(list)|celenv.NameInput) != 0
	}
	return c.whenever(func(t claim) bool {
		exact := t.op == opOneOf || t.op == opMatches && anchored(parseRegex(t.text)) && !admitsCommand(parseRegex(t.text))
		list := strings.TrimSuffix(strings.TrimPrefix(t.subject.key, "size("), ")")
		switch {
		case t.op == opExists: // every element is named, which a loose test on an element does not do
			return !t.holds && !strings.HasPrefix(loose.subject.key, "@") && covers(list) && names(claim{t.parts[0], false})
		case t.op == opAtMost && t.number <= 1 || t.op == opBelow && t.number <= 2: // there is only one
			return t.holds && covers(list) && (list == "commands" || loose.reads&celenv.NameInput == 0)
		case loose.subject.key == "tool":
			return t.holds && exact && (t.subject.key == "tool" || t.subject.key == "mcp.server")
		}
		return t.holds && exact && (t.subject.key == loose.subject.key && !loose.partial || t.subject.key == commandText)
	})
}
