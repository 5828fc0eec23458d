package secrets

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxKind         = 64     // bytes of a pattern's name, which each mask repeats
	maxInstructions = 10_000 // of one pattern
	// usualInstructions is the size of a regex for which one byte of text is one step.
	usualInstructions = 1000
	// bytesPerStep is how much text a search for a literal covers in one step.
	bytesPerStep = 32
	// stepsPerMatch pays for starting a search, and for the mask.
	stepsPerMatch = 32
	// maxPasses bounds how often the searches for one pattern may read a text.
	maxPasses = 8
)

// A Pattern is a format of credential that a policy adds. It may be shared by goroutines.
type Pattern struct {
	kind    string
	literal string // every match holds it
	weight  int    // steps for each byte that the regex reads
	first   *regexp.Regexp
	later   *regexp.Regexp // finds it, as group 1, after one character of context for \b and ^
}

// NewPattern compiles an RE2 regex, whose whole match is a credential of the given kind.
func NewPattern(kind, regex string) (*Pattern, error) {
	if kind == "" || leadingRun(kind, "-_.", maxKind) != kind {
		return nil, fmt.Errorf("the name %q must be 1 to %d letters, digits, dashes, dots and underscores", kind, maxKind)
	}
	tree, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if mayBeEmpty(tree) {
		return nil, errors.New("this regex can match empty text, so it would find a secret everywhere")
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	if len(program.Inst) > maxInstructions {
		return nil, fmt.Errorf("this regex is over the limit of %d instructions", maxInstructions)
	}
	p := &Pattern{kind: kind, literal: requiredLiteral(tree), weight: 1 + len(program.Inst)/usualInstructions}
	if p.first, err = regexp.Compile(regex); err != nil {
		return nil, err
	}
	if p.later, err = regexp.Compile("(?s:.)(" + tree.String() + ")"); err != nil {
		return nil, err
	}
	return p, nil
}

// mayBeEmpty reports whether re can match without taking a character, as \b and a* do.
func mayBeEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, mayBeEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || mayBeEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !mayBeEmpty(part) })
	}
	return true
}

// requiredLiteral returns a text that every match of re holds, which may be empty.
func requiredLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError) {
			return string(re.Rune)
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, part := range re.Sub {
			if literal := requiredLiteral(part); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// appendMatches appends every match in text. A regex such as a(.*b)? reads to the end for each one,
// which would take quadratic time, so after maxPasses over the text its rest counts as one match.
func (p *Pattern) appendMatches(found []match, text string, spend func(steps int)) []match {
	if spend(1 + len(text)/bytesPerStep); !strings.Contains(text, p.literal) {
		return found
	}
	spend(p.weight * len(text))
	at := p.first.FindStringIndex(text)
	if at == nil {
		return found
	}
	found = append(found, match{p.kind, at[0], at[1]})
	var rest strings.Reader
	for end, allowance := at[1], maxPasses*len(text); end < len(text); {
		if allowance < 0 {
			return append(found, match{p.kind, end, len(text)})
		}
		_, context := utf8.DecodeLastRuneInString(text[:end])
		from := end - context
		rest.Reset(text[from:])
		at = p.later.FindReaderSubmatchIndex(&rest)
		read := len(text) - from - rest.Len()
		if spend(p.weight*read + stepsPerMatch); at == nil {
			break
		}
		end, allowance = from+at[3], allowance-read
		found = append(found, match{p.kind, from + at[2], end})
	}
	return found
}
