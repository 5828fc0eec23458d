package layers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// Notice says what a person expects to be in force that is not: a file that is
// empty, or a project that is not trusted. It has a line for each of the two, or is empty.
func Notice(p *policy.Policy) string {
	var lines []string
	for _, code := range []string{loadcode.Empty, loadcode.Untrusted} {
		found := slices.DeleteFunc(slices.Clone(p.Warnings), func(d policy.Diagnostic) bool { return d.Code != code })
		if len(found) == 0 {
			continue
		}
		first, more := found[0], ""
		if len(found) > 1 {
			more = fmt.Sprintf(" (and %d more, which 'celgate check' lists)", len(found)-1)
		}
		lines = append(lines, fmt.Sprintf("%s: %s%s; %s", first.Position, first.Message, more, first.Hint))
	}
	return strings.Join(lines, "\n")
}
