package policy

import (
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// An Exception waives the denies and asks of some hooks until it expires. It reaches the hooks of its
// own [File.Layer]. An exception of the layer "system" or "user" also reaches the layer "default".
type Exception struct {
	Hooks []string `json:"hooks"`       // names; "infra/*" stands for all that start with "infra/"
	If    string   `json:"if,omitzero"` // a CEL condition; empty always holds
	To    Decision `json:"to,omitzero"` // Continue or empty waives; Ask softens a deny to an ask

	// These are required.

	Owner   string    `json:"owner"`
	Reason  string    `json:"reason"`
	Expires time.Time `json:"expires"` // the first instant at which it no longer applies

	// Shadow limits the exception to hooks in shadow mode. The loader sets it
	// for a file that is used with `mode: shadow`.
	Shadow bool `json:"shadow,omitzero"`

	Origin Origin `json:"-"`
}

var exceptionKeys = []string{"hooks", "if", "to", "owner", "reason", "expires"}

func (d *decoder) exceptions(list *configtree.Node) (all []Exception) {
	for _, n := range d.list(list, "exceptions") {
		before := d.failures
		if e := d.exception(n); d.failures == before {
			all = append(all, e)
		}
	}
	return all
}

func (d *decoder) exception(n *configtree.Node) Exception {
	if n.Kind != configtree.Map {
		d.mistyped(n, "an exception", "a map", "give it hooks, owner, reason and expires")
		return Exception{}
	}
	d.object(n, "an exception", exceptionKeys...)
	required := func(key, hint string) *configtree.Node {
		if n.Get(key) == nil {
			d.fail(n, hint, "an exception needs the key %q", key)
		}
		return n.Get(key)
	}
	return Exception{
		Hooks:   d.texts(required("hooks", "list the hooks that it waives, as in hooks: [infra/terraform]"), "a hook name"),
		If:      d.condition(n.Get("if")),
		To:      Decision(d.filled(n.Get("to"), "to")),
		Owner:   d.filled(required("owner", "name the person or team that answers for it"), "owner"),
		Reason:  d.filled(required("reason", "say why it is needed"), "reason"),
		Expires: d.expiry(required("expires", expiryHint)),
		Origin:  Origin{node: n},
	}
}

const expiryHint = "write its last day, like 2027-01-15, or an instant, like 2027-01-15T17:00:00+01:00"

// expiry takes a bare date for the end of that day in UTC.
func (d *decoder) expiry(n *configtree.Node) time.Time {
	before := d.failures
	text := strings.TrimSpace(d.line(n, "expires"))
	if n == nil || d.failures > before {
		return time.Time{}
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		const lastYear = 9999 // that JSON can spell
		end := day.AddDate(0, 0, 1)
		if end.Year() > lastYear {
			return end.Add(-time.Nanosecond)
		}
		return end
	}
	instant, err := n.Time()
	if err != nil && strings.Contains(text, ":") {
		d.fail(n, expiryHint, "expires %v", err)
	} else if err != nil {
		d.fail(n, expiryHint, "expires must be a date that exists, not %q", text)
	}
	return instant
}

// shadowed returns copies of exceptions that have no effect on a decision.
func shadowed(exceptions []Exception) (copies []Exception) {
	for _, e := range exceptions {
		e.Shadow = true
		copies = append(copies, e)
	}
	return copies
}
