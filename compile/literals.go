package compile

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/celgate/celgate/internal/compiled/index"
)

// A termFunc makes a term on the field that a regex is run against.
type termFunc func(op index.Op, text string) index.Term

// regexNeeds returns the literals without which a regex cannot match.
func regexNeeds(pattern string, term termFunc) index.Needs {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil // planning reports it
	}
	return term.required(re, false)
}

// required is told by atStart whether re can only match at the start of the text.
func (term termFunc) required(re *syntax.Regexp, atStart bool) (needs index.Needs) {
	switch re.Op {
	case syntax.OpLiteral:
		return term.literal(re, atStart)
	case syntax.OpCapture, syntax.OpPlus:
		return term.required(re.Sub[0], atStart)
	case syntax.OpRepeat:
		if re.Min > 0 {
			return term.required(re.Sub[0], atStart)
		}
	case syntax.OpConcat:
		for _, part := range re.Sub {
			needs = append(needs, term.required(part, atStart)...)
			atStart = part.Op == syntax.OpBeginText
		}
	case syntax.OpAlternate:
		needs = term.required(re.Sub[0], atStart)
		for _, branch := range re.Sub[1:] {
			needs = index.Or(needs, term.required(branch, atStart))
		}
	}
	return needs
}

// literal needs each stretch of a literal that the scan, which folds only ASCII
// case and compares bytes, is sure to find.
func (term termFunc) literal(re *syntax.Regexp, atStart bool) (needs index.Needs) {
	folded := re.Flags&syntax.FoldCase != 0
	whole := string(re.Rune)
	for text := range strings.FieldsFuncSeq(whole, func(r rune) bool {
		return r == utf8.RuneError || folded && r >= utf8.RuneSelf
	}) {
		op := index.Contains
		if atStart && text == whole {
			op = index.HasPrefix
		}
		clause := index.Clause{term(op, text)}
		// Two ASCII letters also fold to a character outside ASCII.
		if folded && strings.ContainsAny(text, "Kk") {
			clause = append(clause, rare(term(index.Contains, "\u212A")))
		}
		if folded && strings.ContainsAny(text, "Ss") {
			clause = append(clause, rare(term(index.Contains, "\u017F")))
		}
		needs = append(needs, clause)
	}
	return needs
}

func rare(t index.Term) index.Term {
	t.Odds = 1e-9
	return t
}
