package shell

import (
	"slices"
	"strings"
)

// maxAwkProgram is the longest program that counts as simple.
const maxAwkProgram = 4096

// awkOnlyPrints reports whether a program can reach nothing but its input and standard output.
// Awks disagree on where a regular expression starts, so it goes by words and not by syntax.
func awkOnlyPrints(program string) bool {
	if len(program) > maxAwkProgram || hasMarks(program) {
		return false
	}
	for _, word := range [...]string{"system", "getline", "ARGV", "ENVIRON", "SYMTAB", "extension", "@", "\\\n"} {
		if strings.Contains(program, word) {
			return false
		}
	}
	return !slices.ContainsFunc(afterEach(program, "print"), mayRedirectPrint)
}

// afterEach returns the rest of text after each occurrence of word.
func afterEach(text, word string) (rests []string) {
	for {
		_, rest, found := strings.Cut(text, word)
		if !found {
			return rests
		}
		rests, text = append(rests, rest), rest
	}
}

// mayRedirectPrint reports whether the statement at the start of rest could send its output elsewhere.
func mayRedirectPrint(rest string) bool {
	for i, quoted := 0, false; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == ';' || c == '}':
			return false
		case c == '>' || c == '|' || c == '/' || c == '#': // after the last two, quotes cannot be told
			return strings.ContainsAny(rest[i:], ">|")
		}
	}
	return false
}
