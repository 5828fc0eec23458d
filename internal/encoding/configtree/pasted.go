package configtree

import (
	"fmt"
	"strings"
)

// pasteHint returns the fix for a syntax error at an offset, if text that was
// copied from a web page or a chat explains it, or "". The parsers' own messages
// do not show such a cause, and YAML's often point at a later line.
func pasteHint(text string, at int) string {
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return "remove the ``` lines around the text: they are Markdown"
	}
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		if number++; offset > at {
			break
		}
		offset += len(line)
		before, _, found := strings.Cut(line, "\u00a0")
		before = strings.TrimSpace(before)
		if found && !strings.HasPrefix(before, "#") && (before == "" || strings.ContainsAny(before[len(before)-1:], ":=-,")) {
			return fmt.Sprintf("line %d has a no-break space (U+00A0), which only looks like a space: type a plain one", number)
		}
	}
	return ""
}
