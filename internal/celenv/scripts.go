package celenv

import (
	"context"
	"errors"
	"slices"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// ReadScripts lets the event's facts come from scripts too: those that ctx gives, or else
// the disk's. Call it after [Scope.Reset], which leaves every script absent.
func (s *Scope) ReadScripts(ctx context.Context) {
	s.scripts = scripts.NewReader(ctx, s.event.Project, s.event.Home)
}

// ScriptsRead returns what is needed to work out the event's facts again without the disk.
// Committed files keep their text only if the facts would differ without it. That can be
// told only of the current payload, so they all keep it once there has been a rewrite.
func (s *Scope) ScriptsRead(rewritten bool) []scripts.Read {
	reads := s.scripts.Reads()
	if rewritten || !slices.ContainsFunc(reads, func(r scripts.Read) bool { return r.State == scripts.Committed }) {
		return reads
	}
	lean := slices.Clone(reads)
	for i := range lean {
		if lean[i].State == scripts.Committed {
			lean[i].Text = ""
		}
	}
	source := scripts.Replay(lean)
	if slices.ContainsFunc(s.views, func(v *viewState) bool { return !v.facts.SameWith(source) }) {
		return reads
	}
	return lean
}

// Blame names the script and line that a condition holds because of, as in "tidy.sh, line 3".
// It returns "" if the condition holds of the call's own text. Call it right after the
// condition has held: it spends what is left of that run's budget, and changes no value in s.
func (s *Scope) Blame(condition *Program, v *View) string {
	if condition == nil || v.Number >= len(s.views) {
		return ""
	}
	all := &s.views[v.Number].facts
	origins := all.Origins()
	if len(origins) == 0 {
		return ""
	}
	t := newTrial(s, v, origins)
	if holds, err := t.holds(condition, 0); holds || err != nil {
		return ""
	}
	// The condition is false with the first low origins, and true with the first high.
	low, high := 0, len(origins)
	for high-low > 1 {
		middle := (low + high) / 2
		switch holds, err := t.holds(condition, middle); {
		case err != nil:
			script := origins[low].Script
			if slices.ContainsFunc(origins[low:high], func(o facts.Origin) bool { return o.Script != script }) {
				return ""
			}
			return all.Describe(facts.Origin{Script: script})
		case holds:
			high = middle
		default:
			low = middle
		}
	}
	return all.Describe(origins[low])
}

// A trial runs a condition on parts of an event's facts, in a scope of its own.
type trial struct {
	scope Scope
	view  *View
	all   *facts.Facts
	rank  map[facts.Origin]int // from 1; the call itself has 0
}

func newTrial(s *Scope, v *View, origins []facts.Origin) *trial {
	t := &trial{view: v, all: s.Facts(v), rank: make(map[facts.Origin]int, len(origins))}
	for i, origin := range origins {
		t.rank[origin] = i + 1
	}
	t.scope.Reset(new(s.Event()))
	t.scope.ReadMachine(machine.WithSource(context.Background(), &s.found))
	t.scope.ReadMemory(s.memory, s.inShadow)
	t.scope.meter, t.scope.unobserved, t.scope.firstPayload = s.meter, true, s.firstPayload
	return t
}

// holds runs the condition on the call's own facts and those of the first n origins.
// It fails only when the budget is spent: any other failure is a condition that does not hold.
func (t *trial) holds(condition *Program, n int) (bool, error) {
	t.scope.clearCaches()
	t.scope.Facts(t.view).Restrict(t.all, func(o facts.Origin) bool { return t.rank[o] <= n })
	holds, err := condition.holdsInRun(&t.scope)
	if !errors.Is(err, ErrBudget) {
		err = nil
	}
	return holds, err
}
