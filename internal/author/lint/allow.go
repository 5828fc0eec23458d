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

// A looseTest is a test that lets through more than it seems to.
type looseTest struct {
	test      *formula
	why, hint string
}

// checkAllow reports the first test on which an allow rests, and that leaves part of a call unexamined.
func (h *hook) checkAllow() {
	if h.Action != policy.ActionAllow {
		return
	}
	if looseTests := looseTestsIn(claim{h.selects, true}); len(looseTests) > 0 {
		h.report(codeLooseAllow, looseTests[0].test.at, looseTests[0].hint, "hook %q approves on %s", h.Hook.Name, looseTests[0].why)
	} else if test := h.factTestIgnoringCommands(); test != nil {
		h.report(codeLooseAllow, test.at, `leave out shells with a matcher or kind != "shell", or `+allCommands,
			"hook %q approves a shell call on its files, URLs or packages alone, whatever commands it runs", h.Hook.Name)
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

// looseTestsIn returns the loose tests that no other part of the claim makes up for.
func looseTestsIn(c claim) (looseTests []looseTest) {
	switch {
	case c.compound():
		parts, all := c.split()
		for _, part := range parts {
			looseTests = append(looseTests, looseTestsIn(part)...)
		}
		return slices.DeleteFunc(looseTests, func(g looseTest) bool { return all && examinesWhatIsLeft(c, g.test) })
	case c.op == opExists && c.holds && celenv.NameOf(c.subject.key)&celenv.FactNames != 0:
		// A bare test for emptiness, or one that is only there to exclude, approves nothing.
		if isPositive(claim{c.parts[0], true}) {
			return []looseTest{{c.formula, "any one of the call's " + c.subject.key + ", whatever the others are", "use " + c.subject.key + ".all(...)"}}
		}
		return nil
	case c.op == opExists:
		return looseTestsIn(claim{c.parts[0], c.holds})
	case !c.holds:
		return nil
	}
	if why, hint := looseness(c.formula); why != "" {
		return []looseTest{{c.formula, why, hint}}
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

// isPositive reports whether a claim says what something is, and not only what it is not.
func isPositive(c claim) bool {
	return c.alwaysHasTest(func(test claim) bool { return test.holds })
}

// alwaysHasTest reports whether, however the claim is met, some test in it is as asked.
func (c claim) alwaysHasTest(is func(test claim) bool) bool {
	if !c.compound() {
		return is(c)
	}
	parts, all := c.split()
	if all {
		return slices.ContainsFunc(parts, func(part claim) bool { return part.alwaysHasTest(is) })
	}
	return !slices.ContainsFunc(parts, func(part claim) bool { return !part.alwaysHasTest(is) })
}

// examinesWhatIsLeft reports whether a claim examines all that a loose test leaves out.
func examinesWhatIsLeft(c claim, loose *formula) bool {
	// covers reports whether a list of facts describes what the loose test looks at.
	covers := func(list string) bool {
		if strings.Contains(loose.subject.key, commandText) {
			return list == "commands"
		}
		return celenv.NameOf(list)&celenv.FactNames != 0 && loose.reads&(celenv.NameOf(list)|celenv.NameInput) != 0
	}
	return c.alwaysHasTest(func(t claim) bool {
		exact := t.op == opOneOf || t.op == opMatches && anchored(parseRegex(t.text)) && !admitsCommand(parseRegex(t.text))
		list := strings.TrimSuffix(strings.TrimPrefix(t.subject.key, "size("), ")")
		switch {
		case t.op == opExists: // every element is named, which a loose test on an element does not do
			return !t.holds && !strings.HasPrefix(loose.subject.key, "@") && covers(list) && isPositive(claim{t.parts[0], false})
		case t.op == opAtMost && t.number <= 1 || t.op == opBelow && t.number <= 2: // there is only one
			return t.holds && covers(list) && (list == "commands" || loose.reads&celenv.NameInput == 0)
		case loose.subject.key == "tool":
			return t.holds && exact && (t.subject.key == "tool" || t.subject.key == "mcp.server")
		}
		return t.holds && exact && (t.subject.key == loose.subject.key && !loose.partial || t.subject.key == commandText)
	})
}
