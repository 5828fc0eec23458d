package lint

import (
	"regexp/syntax"
	"slices"
)

func parseRegex(pattern string) *syntax.Regexp {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return &syntax.Regexp{Op: syntax.OpAnyChar} // compiling the policy has refused it
	}
	return re
}

func every(list []*syntax.Regexp, holds func(*syntax.Regexp) bool) bool {
	return !slices.ContainsFunc(list, func(re *syntax.Regexp) bool { return !holds(re) })
}

// requires reports whether every match of re passes through a part for which is holds.
func requires(re *syntax.Regexp, is func(*syntax.Regexp) bool) bool {
	if is(re) {
		return true
	}
	within := func(sub *syntax.Regexp) bool { return requires(sub, is) }
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, within)
	case syntax.OpRepeat:
		return re.Min > 0 && within(re.Sub[0])
	case syntax.OpAlternate:
		return every(re.Sub, within)
	}
	return false
}

func requiresOp(re *syntax.Regexp, ops ...syntax.Op) bool {
	return requires(re, func(part *syntax.Regexp) bool { return slices.Contains(ops, part.Op) })
}

func requiresRune(re *syntax.Regexp, runes ...rune) bool {
	return requires(re, func(part *syntax.Regexp) bool {
		return part.Op == syntax.OpLiteral && slices.ContainsFunc(part.Rune, func(r rune) bool { return slices.Contains(runes, r) })
	})
}

func consumes(re *syntax.Regexp) bool {
	return requiresOp(re, syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL)
}

// unmatchable says why a regex finds nothing in real text, or in a tool's name, or returns "".
func unmatchable(re *syntax.Regexp, toolName bool) (why, hint string) {
	switch {
	case requires(re, misplacesAnchor):
		return "this regex needs text after $ or before ^", `for the character itself write \$ or \^, in a raw string`
	case toolName && requiresRune(re, ' ', ','):
		return "this regex needs a space or a comma, which no tool's name has", "join names with |, and test arguments under if:"
	}
	return "", ""
}

func misplacesAnchor(re *syntax.Regexp) bool {
	for i, part := range re.Sub {
		if re.Op == syntax.OpConcat && (part.Op == syntax.OpEndText && slices.ContainsFunc(re.Sub[i:], consumes) ||
			part.Op == syntax.OpBeginText && slices.ContainsFunc(re.Sub[:i], consumes)) {
			return true
		}
	}
	return false
}

// matchesAnything reports whether re matches the empty string at the start of any text.
func matchesAnything(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpStar, syntax.OpQuest, syntax.OpBeginText, syntax.OpBeginLine:
		return true
	case syntax.OpRepeat:
		return re.Min == 0 || matchesAnything(re.Sub[0])
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return every(re.Sub, matchesAnything)
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, matchesAnything)
	}
	return false
}

func anchored(re *syntax.Regexp) bool {
	return requiresOp(re, syntax.OpBeginText) && requiresOp(re, syntax.OpEndText)
}

// admitsCommand reports whether a wildcard in re lets a second shell command through.
func admitsCommand(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		if acceptsSeparator(re.Sub[0]) {
			return true
		}
	}
	return slices.ContainsFunc(re.Sub, admitsCommand)
}

func acceptsSeparator(re *syntax.Regexp) bool {
	for i := 0; re.Op == syntax.OpCharClass && i < len(re.Rune); i += 2 {
		if slices.ContainsFunc([]rune(";&|`"), func(r rune) bool { return re.Rune[i] <= r && r <= re.Rune[i+1] }) {
			return true
		}
	}
	return re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL || slices.ContainsFunc(re.Sub, acceptsSeparator)
}
