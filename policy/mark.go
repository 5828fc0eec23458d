package policy

import (
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// A Mark is what a hook remembers or forgets. Only Name is required.
type Mark struct {
	Name string `json:"name"`

	// Key is any JSON value, whose strings may hold ${{ }} templates. Without one,
	// a hook forgets all marks of the name.
	Key any `json:"key,omitzero"`

	// Scope is "session", "project" or "user". Empty is "session" for a hook that
	// remembers, and the name's own scope for one that forgets.
	Scope string `json:"scope,omitzero"`

	// These are only for remembering.

	Amount any           `json:"amount,omitzero"` // a whole number, or a ${{ }} expression; nil is 1
	For    time.Duration `json:"for,omitzero"`    // zero is 30 days, which is also the most
}

var (
	rememberKeys = []string{"name", "key", "amount", "for", "scope"}
	forgetKeys   = []string{"name", "key", "scope"}
)

func (d *decoder) mark(n *configtree.Node, action string, keys []string) *Mark {
	switch {
	case n == nil:
		return nil
	case n.Kind == configtree.Bool || n.Kind == configtree.List:
		d.mistyped(n, action, "a name or a map", "give each mark a name, and a hook of its own")
		return &Mark{}
	case n.Kind != configtree.Map:
		return &Mark{Name: d.filled(n, action)}
	}
	d.object(n, action, keys...)
	return &Mark{
		Name:   d.filled(d.need(n, action, "name"), "name"),
		Key:    d.markValue(n.Get("key"), "key"),
		Scope:  d.filled(n.Get("scope"), "scope"),
		Amount: d.markValue(n.Get("amount"), "amount"),
		For:    d.window(n.Get("for")),
	}
}

// markValue drops the line break that ends a block scalar, which would make text of an expression's value.
func (d *decoder) markValue(n *configtree.Node, what string) any {
	switch {
	case n == nil:
		return nil
	case n.Kind == configtree.Null:
		d.fail(n, "give it one, or remove it", "%s has no value", what)
		return nil
	case n.Kind == configtree.String:
		return d.line(n, what)
	}
	return d.jsonValue(n, 1)
}

// window is a duration that may also be a whole number of days.
func (d *decoder) window(n *configtree.Node) time.Duration {
	if n.Is(configtree.String) {
		if days, ok := configtree.Days(n.Text); ok {
			return days
		}
	}
	return d.duration(n, "for")
}
