package lint

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/celgate/celgate/internal/facts"
)

// maxAlternatives bounds how far a regex is multiplied out. A larger one gets no finding.
const maxAlternatives = 64

// An alternative is one way through a regex: a sequence of parts, with no | between them.
type alternative []*syntax.Regexp

// checkToolRegex reports a regex on the tool's name that spells a known tool and yet misses it, as Bash. does.
func (h *hook) checkToolRegex(f *formula) {
	known := knownToolNames()
	for _, alt := range alternatives(parseRegex(f.text)) {
		meant := alt.toolMeant(known)
		if meant == "" || f.regex.MatchString(meant) {
			continue
		}
		re, err := regexp.Compile((&syntax.Regexp{Op: syntax.OpConcat, Sub: alt}).String())
		if err != nil || slices.ContainsFunc(h.declaredTools(), re.MatchString) {
			continue
		}
		// Task.+ is for a family of tools. Task. meets them too, but only by chance.
		if alt.isOpenEnded() && slices.ContainsFunc(known, re.MatchString) {
			continue
		}
		h.report(codeUnknownTool, f.at, fmt.Sprintf("write the name alone, as in %s; if another tool is meant, declare it under tools:", meant),
			"this regex looks meant for %s, but does not match that name", meant)
	}
}

// alternatives multiplies out the groups of a regex, or returns nil if there are too many.
func alternatives(re *syntax.Regexp) []alternative {
	var all []alternative
	switch re.Op {
	case syntax.OpCapture:
		return alternatives(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			all = append(all, alternatives(sub)...)
		}
	case syntax.OpConcat:
		all = []alternative{nil}
		for _, sub := range re.Sub {
			heads, tails := all, alternatives(sub)
			if all = nil; len(heads)*len(tails) > maxAlternatives {
				return nil
			}
			for _, head := range heads {
				for _, tail := range tails {
					all = append(all, slices.Concat(head, tail))
				}
			}
		}
	default:
		return []alternative{{re}}
	}
	return all
}

// toolMeant returns the known tool whose name, or a slip for it, is the alternative's first word, or "".
func (alt alternative) toolMeant(known []string) string {
	word := alt.firstWord()
	switch {
	case word == "" || strings.Trim(word, "_-") != word: // edit_ is part of a longer name
		return ""
	case slices.Contains(known, word):
		return word
	case unicode.IsUpper(rune(word[0])), word == "bash":
		return misspelt(word, known)
	case (*facts.Config)(nil).Kind(word) == facts.Other && alt.isAnchored():
		return misspelt(word, known)
	}
	return "" // a word in lower case is more likely part of an MCP tool's name
}

// firstWord returns the first run of a name's characters, unless any text can come before it.
func (alt alternative) firstWord() string {
	var text string
	for _, part := range alt {
		switch {
		case part.Op == syntax.OpLiteral && part.Flags&syntax.FoldCase != 0:
			text += strings.ToLower(string(part.Rune))
		case part.Op == syntax.OpLiteral:
			text += string(part.Rune)
		case text != "" || repeats(part):
			text += " "
		}
	}
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }); end >= 0 {
		return text[:end]
	}
	return text
}

func (alt alternative) isAnchored() bool {
	return anchored(&syntax.Regexp{Op: syntax.OpConcat, Sub: alt}) && !alt.isOpenEnded()
}

// isOpenEnded reports whether the alternative leaves room for more of a name than one wildcard does.
func (alt alternative) isOpenEnded() bool {
	return slices.ContainsFunc(alt, func(part *syntax.Regexp) bool { return repeats(part) || part.Op == syntax.OpCharClass })
}

func repeats(re *syntax.Regexp) bool {
	return re.Op == syntax.OpStar || re.Op == syntax.OpPlus || re.Op == syntax.OpRepeat
}
