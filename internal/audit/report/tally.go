package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/text/excerpt"
	"github.com/celgate/celgate/policy"
)

// A tally builds a report from records, which may come in any order of time.
type tally struct {
	report Report

	days           table[string, day]
	users          table[string, user]
	stops          table[stopKey, stop]
	hooks          table[string, hook]
	exceptions     table[exceptionKey, exception]
	exceptionUsers table[exceptionUser, struct{}]
	machines       table[string, machine]
	timelineFull   bool

	asks    recent[callKey, []string] // the hooks behind asks that a host has put to its user
	grants  recent[grantKey, struct{}]
	repeats repeats
}

type exceptionUser struct {
	exceptionKey
	user string
}

type callKey struct{ session, call string }

type grantKey struct {
	id    string
	given int64
}

func (t *tally) add(d *trail.Decision) {
	r := &t.report
	if d.Outcome == trail.Late {
		r.Late++
		return
	}
	if r.Records++; r.Records == 1 || d.Time.Before(r.From) {
		r.From = d.Time
	}
	r.To = later(r.To, d.Time)
	*r.Outcomes.of(d.Outcome)++
	r.Older += oneIf(d.IsOlder())
	r.Omitted += oneIf(d.EventOmitted())
	r.Selected += oneIf(d.Filter.Decisions != nil)

	name, _ := d.Caller()
	name = short(name)
	date := d.Time.Format(time.DateOnly)
	today, who := t.days.row(date, day{Day: date}), t.users.row(name, user{User: name})
	today.Records++
	who.Records++
	if trail.Stops(d.Told()) {
		if t.repeats.isNew(d, finding{column: "all " + string(d.Outcome)}) {
			today.count(d)
			who.count(d)
		}
		t.addStop(d, name)
	}
	t.addHooks(d)
	t.addExceptions(d, name)
	t.addMachine(d)
	if r.Session != "" {
		t.addStep(d)
	}
}

func (s *stopped) count(d *trail.Decision) {
	if d.Outcome == trail.Asked || d.Outcome == trail.Held {
		s.Asked++
	} else {
		s.Denied++
	}
}

func (t *tally) addStop(d *trail.Decision, user string) {
	hooks := d.Hooks()
	if len(hooks) == 0 {
		hooks = []string{""}
	}
	for _, name := range t.uncounted(d, string(d.Outcome), hooks) {
		key := stopKey{user, short(name), short(d.Refused)}
		row := t.stops.row(key, stop{stopKey: key})
		if row.count(d); !d.Time.Before(row.Last) {
			row.Last, row.Session, row.Call = d.Time, short(d.Event.SessionID), callOf(d)
		}
		if name != "" {
			t.hook(name).count(d)
		}
	}
}

func (t *tally) hook(name string) *hook {
	name = short(name)
	return t.hooks.row(name, hook{Hook: name})
}

// uncounted drops the hooks that a column has already counted for the record's call.
func (t *tally) uncounted(d *trail.Decision, column string, hooks []string) []string {
	return slices.DeleteFunc(hooks, func(hook string) bool { return !t.repeats.isNew(d, hookFinding(column, hook)) })
}

// addHooks counts all that hooks did but stop the call.
func (t *tally) addHooks(d *trail.Decision) {
	for _, name := range t.approvedHooks(d) {
		t.hook(name).Approved++
	}
	for _, name := range t.acceptedHooks(d) {
		t.hook(name).Accepted++
	}
	for _, name := range t.uncounted(d, "waived", d.WaivedHooks()) {
		t.hook(name).Waived++
	}
	for _, name := range t.uncounted(d, "shadow", d.ShadowHooks()) {
		t.hook(name).Shadow++
	}
	for _, name := range t.uncounted(d, "failed", d.FailedHooks()) {
		t.hook(name).Failed++
	}
	if d.Outcome == trail.Unenforced {
		for _, name := range t.uncounted(d, "unenforced", d.Hooks()) {
			t.hook(name).Unenforced++
		}
	}
}

// approvedHooks counts a grant once, though it covers both events of a call that a host raises twice.
func (t *tally) approvedHooks(d *trail.Decision) []string {
	if d.Outcome != trail.Approved {
		return nil
	}
	key := grantKey{short(d.Decided.Approved.ID), d.Decided.Approved.Time.UnixNano()}
	if _, counted := t.grants.take(key); counted {
		return nil
	}
	t.grants.put(key, struct{}{})
	return d.Hooks()
}

// acceptedHooks finds the asks that a person said yes to in the host's own prompt. No host reports
// that answer, but it raises an event after the call has run.
func (t *tally) acceptedHooks(d *trail.Decision) (hooks []string) {
	key := callKey{short(d.Event.SessionID), short(d.Event.ToolUseID)}
	switch name := d.Event.Name; {
	case key.call == "":
	case name == policy.PostToolUse || name == policy.PostToolUseFailure:
		hooks, _ = t.asks.take(key)
	case d.Outcome == trail.Asked:
		t.asks.put(key, few(d.Hooks()))
	}
	return hooks
}

func (t *tally) addExceptions(d *trail.Decision, user string) {
	for i, waiver := range d.Decided.Waived {
		key := exceptionKey{short(waiver.Hook), short(waiver.Owner), short(waiver.Reason)}
		// Two layers may hold a hook of one name.
		if slices.Contains(d.Decided.Waived[:i], waiver) || !t.repeats.isNew(d, finding{"uses", key}) {
			continue
		}
		row := t.exceptions.row(key, exception{exceptionKey: key})
		row.Uses, row.Last = row.Uses+1, later(row.Last, d.Time)
		t.exceptionUsers.row(exceptionUser{key, user}, struct{}{})
	}
}

func (t *tally) addStep(d *trail.Decision) {
	if t.timelineFull = len(t.report.Timeline) == maxRows; t.timelineFull {
		return
	}
	s := step{
		Time: d.Time, Event: short(d.Event.Name), Call: callOf(d), Outcome: d.Outcome,
		Hooks: few(d.Hooks()), Refused: short(d.Refused), Reason: short(d.Decided.Reason),
		Waived: few(d.WaivedHooks()), Shadow: few(d.ShadowHooks()), Failed: few(d.FailedHooks()), Rewrote: d.Answer.Rewrote,
	}
	if d.Decided.Approved != nil {
		s.ApprovedBy = short(d.Decided.Approved.By)
	}
	t.report.Timeline = append(t.report.Timeline, s)
}

// callOf returns the tool and the part of the payload by which a person would recognise the event.
func callOf(d *trail.Decision) string {
	content := map[string]any{}
	for _, key := range []string{"input", "prompt"} {
		if value, ok := d.Event.Payload[key]; ok {
			content[key] = value
		}
	}
	subject := excerpt.Of(excerpt.Subject(content))
	if subject == "" && d.EventOmitted() {
		subject = "(omitted)"
	}
	return strings.TrimSpace(short(d.Event.Tool) + " " + subject)
}

func (t *tally) finish() *Report {
	r := t.report // a copy, so that the report does not keep the maps alive
	for key := range t.stops.rows {
		if h := t.hooks.rows[key.Hook]; h != nil {
			h.Users++
		}
	}
	for key := range t.exceptionUsers.rows {
		if e := t.exceptions.rows[key.exceptionKey]; e != nil {
			e.Users++
		}
	}
	r.Days = t.days.sorted(func(a, b *day) int { return cmp.Compare(a.Day, b.Day) })
	r.Users = t.users.sorted(func(a, b *user) int { return cmp.Or(b.total()-a.total(), cmp.Compare(a.User, b.User)) })
	r.Stops = t.stops.sorted(func(a, b *stop) int {
		return cmp.Or(b.total()-a.total(), cmp.Compare(a.User, b.User), cmp.Compare(a.Hook, b.Hook), cmp.Compare(a.Refused, b.Refused))
	})
	r.Hooks = t.hooks.sorted(func(a, b *hook) int { return cmp.Or(b.noise()-a.noise(), cmp.Compare(a.Hook, b.Hook)) })
	r.Exceptions = t.exceptions.sorted(func(a, b *exception) int {
		return cmp.Or(b.Uses-a.Uses, cmp.Compare(a.Hook, b.Hook), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Reason, b.Reason))
	})
	r.Serials, r.Machines = t.fleet()
	slices.SortStableFunc(r.Timeline, func(a, b step) int { return a.Time.Compare(b.Time) })

	for name, full := range map[string]bool{
		"days": t.days.full, "users": t.users.full, "stops": t.stops.full, "hooks": t.hooks.full,
		"exceptions": t.exceptions.full || t.exceptionUsers.full, "machines": t.machines.full, "timeline": t.timelineFull,
	} {
		if full {
			r.Full = append(r.Full, name)
		}
	}
	slices.Sort(r.Full)
	return &r
}

// noise is how often a hook stopped a call, or would have if it were enforced.
func (h *hook) noise() int { return h.total() + h.Shadow }

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
