package configtree

import (
	"fmt"
	"sort"
	"strings"
)

// yamlError places and explains a syntax error. The library gives no column,
// and often the line where the enclosing block starts, so the faulty line is
// found as the first at which the text so far fails in the same way.
func (p *parser) yamlError(text string, err error) {
	message, reported := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if _, err := fmt.Sscanf(message, "line %d:", &reported); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	last := len(starts) - 2
	line := max(min(reported-1, last), 0)
	if len(text) < 1<<20 { // each probe is a parse
		line += sort.Search(last-line, func(i int) bool {
			_, early := decodeYAML(text[:starts[line+i+1]])
			return early != nil && early.Error() == err.Error()
		})
	}
	col, hint := explainYAML(strings.TrimRight(text[starts[line]:starts[line+1]], " \t\n"), message)
	p.fail(starts[line]+col, hint, "invalid YAML: %s", message)
}

// explainYAML returns the offset of the likely cause in a faulty line, and its fix.
func explainYAML(line, message string) (int, string) {
	content := strings.TrimLeft(line, " \t")
	indent := len(line) - len(content)
	if tab := strings.IndexByte(line[:indent], '\t'); tab >= 0 {
		return tab, "indent with spaces, not tabs"
	}
	_, err := decodeYAML(content)
	if err == nil {
		return indent, "check the indentation; a value that goes over several lines is safest after >-"
	}
	value := strings.TrimLeft(content, "- ")
	if key, rest, ok := strings.Cut(value, ": "); ok && !strings.ContainsAny(key, ` "'{[`) {
		value = strings.TrimLeft(rest, " ")
	}
	at := len(line) - len(value)
	switch {
	case strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal"):
		return at, "a backslash is literal between 'single quotes'"
	case strings.Contains(message, "end of stream"):
		return at, "a quote is not closed"
	case strings.Contains(message, "',' or") && strings.Contains(value, "${{"):
		return at + strings.Index(value, "${{"), "inside { } or [ ], put a value that holds ${{ }} in 'single quotes'"
	case strings.Contains(message, "',' or"):
		return at, "close the bracket, or quote the values inside it that hold any of , : ? [ ] { }"
	}
	return at, QuoteHint
}
