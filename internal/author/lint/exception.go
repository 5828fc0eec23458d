package lint

import (
	"slices"
	"time"
)

// checkExceptions reports those that are at their end, and those that reach further than they seem to.
func (l *linter) checkExceptions() {
	for _, d := range l.policy.Expiries(time.Now()) {
		l.add(Finding{Diagnostic: d})
	}
	for _, h := range l.exceptions {
		if !h.analysable {
			continue
		}
		if loose := looseTestsIn(claim{h.selects, true}); len(loose) > 0 {
			h.report(codeLooseException, loose[0].test.at, loose[0].hint, "the exception waives its hooks for the whole call on %s", loose[0].why)
		}
	}
}

// readers returns all that has expressions: the hooks, and the conditions of exceptions.
func (l *linter) readers() []*hook { return slices.Concat(l.hooks, l.exceptions) }
