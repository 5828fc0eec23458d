package facts

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds what the braces of one pattern expand to.
const maxAlternatives = 256

// CheckGlob reports a pattern that [File.Glob] could never match as its author means.
func CheckGlob(pattern string) error {
	if strings.TrimPrefix(pattern, "!") == "" || !doublestar.ValidatePattern(pattern) {
		return fmt.Errorf("malformed glob %q", pattern)
	}
	return nil
}

func hasWildcard(name string) bool { return strings.ContainsAny(name, "*?[") }

func escape(name string) string {
	if !strings.ContainsAny(name, `*?[]{}\`) {
		return name
	}
	var out strings.Builder
	for i := range len(name) {
		if strings.IndexByte(`*?[]{}\`, name[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(name[i])
	}
	return out.String()
}

// longestLiteral returns text that every match of pattern contains.
func longestLiteral(pattern string) string {
	best, start := "", 0
	for i := 0; i <= len(pattern); i++ {
		c := byte('[')
		if i < len(pattern) {
			c = pattern[i]
		}
		switch c {
		case '*', '?', '/', '~', '[', '{', '\\':
			if part := pattern[start:i]; len(part) > len(best) && part != "." {
				best = part
			}
			if start = i + 1; c == '[' || c == '{' || c == '\\' {
				i = len(pattern)
			}
		}
	}
	if strings.Contains(pattern, "..") {
		return ""
	}
	return best
}

// hasDotName reports whether pattern spells out a name that starts with a dot.
func hasDotName(pattern string) bool {
	if i := strings.IndexAny(pattern, `[{\`); i >= 0 {
		pattern = pattern[:i] + "*"
	}
	names := strings.Split(pattern, "/")
	return !slices.Contains(names, "..") && slices.ContainsFunc(names, func(name string) bool { return len(name) > 1 && name[0] == '.' })
}

// match reports whether some path that s stands for matches an absolute pattern, or one that starts with "**".
func (s spelling) match(pattern string) bool {
	if !s.glob {
		return doublestar.MatchUnvalidated(pattern, s.path)
	}
	alternatives, ok := expandBraces(pattern)
	own := strings.Split(s.path, "/")
	return !ok || slices.ContainsFunc(alternatives, func(pattern string) bool {
		return patternsOverlap(own, strings.Split(pattern, "/"), "**", namesOverlap)
	})
}

// namesOverlap reports whether a file name can match both a shell glob and a rule's
// pattern. As in the shell, only a dot in the glob matches a leading dot.
func namesOverlap(glob, pattern string) bool {
	switch {
	case glob == "" || pattern == "":
		return glob == pattern || pattern == "**"
	case pattern[0] == '.' && glob[0] != '.':
		return false
	}
	return patternsOverlap(elements(glob), elements(pattern), "*", elementsOverlap)
}

// elements divides a pattern for one name into stars and the matchers of single characters.
func elements(pattern string) []string {
	list := make([]string, 0, len(pattern))
	for pattern != "" {
		_, size := utf8.DecodeRuneInString(pattern)
		switch {
		case pattern[0] == '\\' && len(pattern) > 1:
			_, size = utf8.DecodeRuneInString(pattern[1:])
			size++
		case pattern[0] == '[' && len(pattern) > 2:
			class := pattern[:min(len(pattern), 256)]
			if end := strings.Index(class, ":]]"); end >= 0 && strings.Contains(class[:end], "[:") {
				list, pattern = append(list, "?"), pattern[end+3:] // [[:alpha:]] and the like
				continue
			}
			if end := strings.IndexByte(class[2:], ']'); end >= 0 {
				size = end + 3
			}
		}
		list, pattern = append(list, pattern[:size]), pattern[size:]
	}
	return list
}

func elementsOverlap(a, b string) bool {
	isSet := func(e string) bool { return e == "*" || e == "?" || len(e) > 2 && e[0] == '[' }
	switch {
	case isSet(a) && isSet(b):
		return true
	case isSet(a):
		return doublestar.MatchUnvalidated(a, strings.TrimPrefix(b, `\`))
	case isSet(b):
		return elementsOverlap(b, a)
	}
	return strings.TrimPrefix(a, `\`) == strings.TrimPrefix(b, `\`)
}

// patternsOverlap reports whether one sequence can match both a and b, in which star
// stands for any number of items, and agree says whether one item can match two elements.
func patternsOverlap(a, b []string, star string, agree func(a, b string) bool) bool {
	// row[j] says whether a's elements so far and b[:j] can have matched the same items.
	row, next := make([]bool, len(b)+1), make([]bool, len(b)+1)
	row[0] = true
	for i := 0; ; i++ {
		for j := range b {
			if row[j] && (b[j] == star || i < len(a) && a[i] == star && agree(a[i], b[j])) {
				row[j+1] = true
			}
		}
		if i == len(a) || !slices.Contains(row, true) {
			return row[len(b)]
		}
		clear(next)
		for j, reached := range row {
			switch {
			case !reached:
			case a[i] == star || j < len(b) && b[j] == star:
				next[j] = true
			case j < len(b) && agree(a[i], b[j]):
				next[j+1] = true
			}
		}
		row, next = next, row
	}
}

// expandBraces returns the patterns that {a,b} spells, unless they are too many.
func expandBraces(pattern string) ([]string, bool) {
	var done []string
	for pending, steps := []string{pattern}, 0; len(pending) > 0; steps++ {
		if steps+len(pending) > 2*maxAlternatives {
			return nil, false
		}
		pattern, pending = pending[0], pending[1:]
		open, end := innermostBraces(pattern)
		if open < 0 {
			done = append(done, pattern)
			continue
		}
		for choice := range strings.SplitSeq(pattern[open+1:end], ",") {
			if pending = append(pending, pattern[:open]+choice+pattern[end+1:]); len(pending) > maxAlternatives {
				return nil, false
			}
		}
	}
	return done, true
}

func innermostBraces(pattern string) (open, end int) {
	open = -1
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			open = i
		case c == '}' && open >= 0:
			return open, i
		}
	}
	return -1, -1
}
