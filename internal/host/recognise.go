package host

import "github.com/celgate/celgate/internal/events"

// A borrowing says whose hooks a host runs besides its own, and how to tell that it does.
type borrowing struct {
	from string
	sent func(m message, event string) bool

	// uncertain means that sent may be wrong. Both hosts honour exit status 2, so a deny then uses it.
	uncertain bool
}

// recognise returns the host that sent m to a hook that was set up for h.
//
// Any host may add keys to its messages, so a key counts only for a host that is
// known to run h's hooks. A value that only one host writes is surer evidence, and so
// is an event that h does not have: a hook copied from another host's settings would
// otherwise get answers that its host ignores, or meet no policy at all.
func (h *Host) recognise(m message, event string) *Host {
	for _, other := range All() {
		if other.signs != nil && other.signs(m) {
			return other
		}
	}
	for _, other := range All() {
		if b := other.borrows; b != nil && b.from == h.Name && b.sent(m, event) {
			return other
		}
	}
	if _, builtin := events.Lookup(event); h.spelling(event) != "" || builtin && h.takesClaudeEventNames {
		return h
	}
	for _, other := range All() {
		if other.ours(event) != "" && !other.Settings.IsPlugin() { // whose event names are ours
			return other
		}
	}
	return h
}
