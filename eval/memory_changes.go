package eval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// A change is a mark that a hook wants remembered or forgotten, once the decision is known.
type change struct {
	link *compiled.Link
	mark Mark
}

func (c change) forgets() bool { return c.link.Action == policy.ActionForget }

func (c change) question() memory.Question {
	return memory.Question{Name: c.mark.Name, Key: c.mark.Key, Layer: c.link.File.File.Layer, Shadow: c.link.Hook.Shadow}
}

// propose is the action of remember and forget. A hook has one change, for the latest payload that it matched.
func (f *firing) propose(link *compiled.Link) error {
	m := &f.memory
	scope, err := scopeName(link.File.ScopeOf(link.Mark.Name, link.Hook.Shadow), &m.event)
	if err != nil {
		return err
	}
	values, err := celenv.Render(&f.scope, link.Tree, false)
	if err != nil {
		return err
	}
	mark := Mark{Scope: scope, Name: link.Mark.Name, Amount: 1, Expires: toMillisecond(m.now().Add(link.Mark.For))}
	if key, given := values[compiled.MarkKey]; given {
		mark.Key = memory.HashKey(key)
	}
	if amount, given := values[compiled.MarkAmount]; given {
		if mark.Amount, err = memory.Amount(amount); err != nil {
			return err
		}
	}
	if f.changes > 0 {
		m.changes = slices.DeleteFunc(m.changes, func(c change) bool { return c.link == link })
	}
	if mark.Amount > 0 {
		m.changes = append(m.changes, change{link, mark})
	}
	return nil
}

// withdrawForgets drops what was to be forgotten for an older payload. Like an allow, it must hold on the final one.
func (f *firing) withdrawForgets() {
	last := change{link: &f.chain.Links[f.lastChange]}
	f.memory.changes = slices.DeleteFunc(f.memory.changes, func(c change) bool { return c.forgets() && inChainOrder(c, last) < 0 })
}

func inChainOrder(a, b change) int {
	return cmp.Or(cmp.Compare(b.link.Hook.Priority, a.link.Hook.Priority), cmp.Compare(a.link.ID, b.link.ID))
}

// refuseUnstorable fails the hooks whose changes the store cannot take.
func (f *firing) refuseUnstorable() {
	m := &f.memory
	slices.SortFunc(m.changes, inChainOrder)
	sizes := map[string]int{}
	m.changes = slices.DeleteFunc(m.changes, func(c change) bool {
		err := m.obstacle(c, sizes)
		if err != nil {
			f.failChange(c, err)
		}
		return err != nil
	})
	if f.denied() {
		m.changes = nil
	}
}

// obstacle counts a change towards the size of its scope, or says why it cannot be made.
func (m *recall) obstacle(c change, sizes map[string]int) (err error) {
	for _, recorded := range memory.Recorded(m.firing.ctx).Unstored {
		if recorded.Question == c.question() {
			return errors.New(recorded.Error)
		}
	}
	if m.failure != nil || c.forgets() {
		return m.failure
	}
	size, known := sizes[c.mark.Scope]
	if !known {
		if size, err = m.tx.Size(c.mark.Scope); err != nil {
			return fmt.Errorf("memory: %w", err)
		}
	}
	if limit := share(memory.MaxMarks, c.link); size >= limit {
		return fmt.Errorf("memory: this %s has its limit of %d marks: remember them for less long, or run 'celgate memory clear'",
			c.link.File.MarkScopes[c.mark.Name], limit)
	}
	sizes[c.mark.Scope] = size + 1
	return nil
}

// failChange makes a failure of a hook that had seemed to succeed.
func (f *firing) failChange(c change, err error) {
	if f.denied() {
		return
	}
	isIts := func(s Step) bool { return s.Hook == c.link.Hook.Name && s.Source == c.link.File.Name }
	f.result.Steps, f.result.Shadow = slices.DeleteFunc(f.result.Steps, isIts), slices.DeleteFunc(f.result.Shadow, isIts)
	f.settle(c.link, &outcome{err: err, kind: kindOf(f.ctx, err, FailureAction)})
	f.memory.unstored = append(f.memory.unstored, memory.Reading{Question: c.question(), Scope: c.link.File.MarkScopes[c.mark.Name], Error: err.Error()})
}

// storeMarks makes the changes, unless the decision has become a deny.
func (f *firing) storeMarks() {
	m := &f.memory
	if len(m.changes) == 0 || f.denied() {
		return
	}
	erase, add := m.netChanges()
	if len(add) > 0 {
		erase, add = f.withNotes(erase, add)
	}
	if err := m.fail(m.tx.Commit(erase, add)); err != nil {
		for _, c := range m.changes {
			f.failChange(c, err)
		}
	}
}

// netChanges returns what the changes come to when they are made in chain order.
// A call's marks take the place of those that it left when it was last raised.
func (m *recall) netChanges() (erase, add []Mark) {
	for _, c := range m.changes {
		like := Mark{Scope: c.mark.Scope, Name: c.mark.Name}
		if c.forgets() {
			like.Key = c.mark.Key
			erase = append(erase, like)
			add = slices.DeleteFunc(add, func(added Mark) bool {
				return added.Scope == like.Scope && added.Name == like.Name && (like.Key == "" || added.Key == like.Key)
			})
			continue
		}
		if like.Call = m.call.String(); like.Call != "" {
			erase, c.mark.Call = append(erase, like), like.Call
		}
		add = append(add, c.mark)
	}
	return erase, add
}

// withNotes adds what will tie the host's later events to this call. Without room for that, they count again.
func (f *firing) withNotes(erase, add []Mark) (_, _ []Mark) {
	m := &f.memory
	var rewritten map[string]any
	if f.result.Delta != nil {
		rewritten = f.result.Payload
	}
	if _, note := memory.Identify(&m.event); m.event.ToolUseID == "" && m.call != 0 {
		return append(erase, Mark{Scope: m.callsScope(), Name: note}), add // the next such event belongs to another call
	}
	names := memory.Notes(&m.event, rewritten)
	if len(names) == 0 {
		return erase, add
	}
	if size, err := m.tx.Size(m.callsScope()); err != nil || size+len(names) > memory.MaxMarks {
		return erase, add
	}
	for _, name := range slices.Compact(names) {
		erase = append(erase, Mark{Scope: m.callsScope(), Name: name})
		add = append(add, Mark{Scope: m.callsScope(), Name: name, Amount: int64(m.call), Expires: m.now().Add(memory.NoteLife)})
	}
	return erase, add
}
