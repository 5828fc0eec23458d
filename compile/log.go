package compile

import (
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
	"github.com/celgate/celgate/policy"
)

// checkLog is for a policy that was built in Go, where a misspelt word would let content into the log, or keep records out.
func (c *compiler) checkLog(filter *policy.LogFilter, at place) {
	if filter == nil || c.partial { // the loader reports such words in a file
		return
	}
	for _, kind := range filter.Omit {
		if !slices.Contains(events.Contents(), kind) {
			c.fault(at.field("log", "omit"), fmt.Sprintf("%q is no kind of content", kind), suggest.Hint(kind, events.Contents()))
		}
	}
	for _, decision := range filter.Decisions {
		if !slices.Contains([]policy.Decision{policy.Continue, policy.Allow, policy.Ask, policy.Deny}, decision) {
			c.fault(at.field("log", "decisions"), fmt.Sprintf("%q is no decision", decision), "")
		}
	}
}
