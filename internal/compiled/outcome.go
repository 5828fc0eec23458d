package compiled

import (
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/events/outcome"
)

// RestsOnOutcome reports whether the rule's condition reads outcome, with no sign
// that its author has thought of the hosts on which that is unknown.
func (r *Rule) RestsOnOutcome() bool {
	mentions := func(text string) bool { return strings.Contains(r.Condition, text) }
	return r.Reads&celenv.NameOutcome != 0 && !mentions("agent.host") && !mentions(`"`+outcome.Unknown+`"`) && !mentions(`'`+outcome.Unknown+`'`)
}
