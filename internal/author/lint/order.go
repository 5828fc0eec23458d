package lint

import (
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// maxPairs bounds the pairs of hooks that are compared on one event. In a
// longer chain, each hook is compared with as many of the first guards as fit.
const maxPairs = 1 << 20

// checkChains reports what follows from the order of hooks.
func (l *linter) checkChains() {
	live, hidingDenies := make([]bool, len(l.hooks)), make([]*hook, len(l.hooks))
	for _, name := range l.events {
		c := l.policy.Chains[name]
		o := newOrder(l, c)
		for i, h := range o.hooks {
			if !l.policy.Own(h.File) || impossible(o.event, h.selects) {
				continue
			}
			if hidingDenies[h.ID] = o.hidingDeny(i); hidingDenies[h.ID] == nil {
				live[h.ID] = true
			}
			if c.Event.Gate && h.Action == policy.ActionModify && !h.Hook.Shadow {
				o.checkModifier(i)
			}
		}
	}
	for _, h := range l.hooks {
		if by := hidingDenies[h.ID]; by != nil && !live[h.ID] {
			hint := "narrow that deny, or remove this hook"
			if h.Action == policy.ActionAllow || h.Action == policy.ActionAsk {
				hint = "a deny wins whatever the priorities are: write the exception into its condition"
			}
			h.report(codeHiddenByDeny, h.field(), hint, "hook %q has no effect: %q (%s) denies every event that it selects", h.Hook.Name, by.Hook.Name, by.where())
		}
	}
}

func (h *hook) where() string { return h.field().describe(h.File, "", "", "").String() }

// An order is one event's hooks, with the places of those that affect others.
type order struct {
	event          *formula
	hooks          []*hook
	denies, guards []int // guards are external
	rewrites       []int // for each place, how many hooks before it can change the payload
}

func newOrder(l *linter, c *compiled.Chain) *order {
	o, rewrites := &order{event: oneOf("event", c.Event.Name)}, 0
	room := maxPairs / max(len(c.Links), 1)
	for _, link := range c.Links {
		h := l.hooks[link.ID]
		if link.Dead(c.Event) {
			continue
		}
		counts := !h.Hook.Shadow && !h.Hook.Async
		if h.analysable {
			if counts && h.Action == policy.ActionDeny && len(o.denies) < room {
				o.denies = append(o.denies, len(o.hooks))
			} else if counts && h.Action.External() && len(o.guards) < room {
				o.guards = append(o.guards, len(o.hooks))
			}
			o.hooks, o.rewrites = append(o.hooks, h), append(o.rewrites, rewrites)
		}
		if counts && (h.Action == policy.ActionModify || h.Action.External()) {
			rewrites++
		}
	}
	return o
}

// hidingDeny returns a deny that takes every event which the hook at a place selects, or nil.
func (o *order) hidingDeny(at int) *hook {
	h := o.hooks[at]
	// A later deny still overrules an allow, an ask or a mark, if it sees the same payload.
	overruled := (h.Action == policy.ActionAllow || h.Action == policy.ActionAsk) && !h.Hook.Shadow || h.Mark != nil
	for _, i := range o.denies {
		if i >= at && (!overruled || o.rewrites[i] != o.rewrites[at]) {
			break
		}
		if deny := o.hooks[i]; impossible(o.event, h.selects, not(deny.selects)) {
			return deny
		}
	}
	return nil
}

func (o *order) checkModifier(at int) {
	h := o.hooks[at]
	i := slices.IndexFunc(o.guards, func(i int) bool { return i < at && !impossible(o.event, h.selects, o.hooks[i].selects) })
	if i >= 0 {
		guard := o.hooks[o.guards[i]]
		h.report(codeLateModifier, h.field(), "give this hook a higher priority than that one; if that one only observes, make it async",
			"hook %q rewrites the call after %q (%s) has judged it, and an external hook is not asked twice", h.Hook.Name, guard.Hook.Name, guard.where())
	}
}
