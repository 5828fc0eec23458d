// Package suggest finds the name that someone probably meant to type.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name closest to typed, or "" if none is close.
// Of equally close names, the first wins.
func Nearest(typed string, known []string) string {
	best, limit := "", min(len(typed)/3+1, 3)
	for _, name := range known {
		if max(len(name)-len(typed), len(typed)-len(name)) > limit {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(name)); d <= limit {
			best, limit = name, d-1
		}
	}
	return best
}

// Hint returns `did you mean "name"?` for the nearest known name, or "".
func Hint(typed string, known []string) string {
	if name := Nearest(typed, known); name != "" {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return ""
}
