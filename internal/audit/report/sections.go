package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/audit/trail"
	"github.com/celgate/celgate/internal/text/count"
)

// This file has the wording and the tables that the terminal and the page share.

// A section is one table for people.
type section struct {
	title   string
	columns []column
	rows    []row
	more    int // rows that are not shown
}

type column struct {
	title string
	kind  columnKind
}

// A columnKind says how a column is laid out. It is also its class on the page.
type columnKind string

const (
	nameColumn   columnKind = "name"
	numberColumn columnKind = "count"
	detailColumn columnKind = "detail"
	stateColumn  columnKind = "state" // in the row's tone
	callColumn   columnKind = "call"
)

type row struct {
	cells []string
	tone  tone
	bar   []segment // on the page alone
	note  string    // a line below the cells
}

// A tone is a colour. It is also its class on the page.
type tone string

const (
	denyTone  tone = "deny"
	askTone   tone = "ask"
	allowTone tone = "allow"
	quietTone tone = "continue"
	plainTone tone = "other"
)

// A segment is one part of a bar.
type segment struct {
	label string
	tone  tone
	size  int
}

func (s stopped) bar() []segment {
	return []segment{{"denied", denyTone, s.Denied}, {"asked", askTone, s.Asked}}
}

func numbers(titles ...string) (columns []column) {
	for _, title := range titles {
		columns = append(columns, column{title, numberColumn})
	}
	return columns
}

// sectionOf has rows for the first show items, or for all if show is 0.
// It leaves out the columns that have nothing to say.
func sectionOf[T any](title string, items []T, show int, columns []column, rowOf func(T) row) section {
	s := section{title: title, columns: columns}
	if show > 0 && len(items) > show {
		items, s.more = items[:show], len(items)-show
	}
	for _, item := range items {
		s.rows = append(s.rows, rowOf(item))
	}
	for i := len(columns) - 1; i >= 0; i-- {
		if !slices.ContainsFunc(s.rows, func(r row) bool { return r.cells[i] != "" && r.cells[i] != zero }) {
			s.columns = slices.Delete(s.columns, i, i+1)
			for j := range s.rows {
				s.rows[j].cells = slices.Delete(s.rows[j].cells, i, i+1)
			}
		}
	}
	return s
}

func (s section) rest() string {
	return fmt.Sprintf("and %s more (--show 0 lists all)", count.Number(s.more))
}

// sections returns the tables that have rows.
func (r *Report) sections(show int) []section {
	all := []section{r.timeline(), r.hooks(show), r.exceptions(show), r.machines(show)}
	if r.Session == "" {
		all = []section{r.stops(show), r.users(show), r.hooks(show), r.approvals(show), r.exceptions(show), r.serials(show), r.machines(show)}
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.rows) == 0 })
}

func (r *Report) stops(show int) section {
	columns := slices.Concat([]column{{"user", nameColumn}, {"stopped by", nameColumn}}, numbers("denied", "asked"),
		[]column{{"last", detailColumn}, {"in session", detailColumn}})
	return sectionOf("Who was stopped by what", r.Stops, show, columns, func(s *stop) row {
		cause := cmp.Or(s.Hook, "("+cmp.Or(s.Refused, "no hook")+")")
		return row{cells: []string{known(s.User), cause, figure(s.Denied), figure(s.Asked), minute(s.Last), s.Session}, note: s.Call}
	})
}

func (r *Report) users(show int) section {
	users := slices.DeleteFunc(slices.Clone(r.Users), func(u *user) bool { return u.total() == 0 })
	columns := append([]column{{"user", nameColumn}}, numbers("denied", "asked", "of decisions")...)
	return sectionOf("Who was stopped most", users, show, columns, func(u *user) row {
		return row{cells: []string{known(u.User), figure(u.Denied), figure(u.Asked), figure(u.Records)}, bar: u.bar()}
	})
}

func (r *Report) hooks(show int) section {
	columns := append([]column{{"hook", nameColumn}}, numbers("denied", "asked", "users", "shadow", "waived", "unenforced", "failed")...)
	return sectionOf("Noisiest hooks", r.Hooks, show, columns, func(h *hook) row {
		return row{
			cells: []string{h.Hook, figure(h.Denied), figure(h.Asked), figure(h.Users), figure(h.Shadow), figure(h.Waived), figure(h.Unenforced), figure(h.Failed)},
			bar:   append(h.bar(), segment{"shadow", quietTone, h.Shadow}),
		}
	})
}

func (h *hook) lifted() int { return h.Approved + h.Accepted }

func (r *Report) approvals(show int) section {
	hooks := slices.DeleteFunc(slices.Clone(r.Hooks), func(h *hook) bool { return h.lifted() == 0 })
	slices.SortStableFunc(hooks, func(a, b *hook) int { return b.lifted() - a.lifted() })
	columns := append([]column{{"hook", nameColumn}}, numbers("asked", "approved", "accepted", "share")...)
	return sectionOf("Hooks that keep being approved", hooks, show, columns, func(h *hook) row {
		share := 100 * h.lifted() / max(h.Asked, h.lifted()) // a log may start after the ask
		return row{
			cells: []string{h.Hook, figure(h.Asked), figure(h.Approved), figure(h.Accepted), strconv.Itoa(share) + "%"},
			bar:   []segment{{"approved or accepted", allowTone, h.lifted()}, {"other asks", askTone, max(0, h.Asked-h.lifted())}},
		}
	})
}

func (r *Report) exceptions(show int) section {
	columns := slices.Concat([]column{{"hook", nameColumn}, {"owner", nameColumn}}, numbers("uses", "users"),
		[]column{{"last", detailColumn}, {"reason", nameColumn}})
	return sectionOf("Exceptions in use", r.Exceptions, show, columns, func(e *exception) row {
		return row{cells: []string{e.Hook, e.Owner, figure(e.Uses), figure(e.Users), minute(e.Last), e.Reason}}
	})
}

func (r *Report) serials(show int) section {
	columns := []column{{"policy", nameColumn}, {"layer", detailColumn}, {"digest", detailColumn}, {"machines", numberColumn}}
	return sectionOf("Policies in force", r.Serials, show, columns, func(s *serial) row {
		size := segment{"newest serial", allowTone, s.Machines}
		if s.Behind {
			size.label, size.tone = "behind", askTone
		} else if s.Bundle == "" {
			size.label, size.tone = "no bundle", quietTone
		}
		return row{cells: []string{s.label(), s.Layer, s.shortDigest(), figure(s.Machines)}, bar: []segment{size}}
	})
}

func (r *Report) machines(show int) section {
	columns := []column{{"machine", nameColumn}, {"user", nameColumn}, {"policy", nameColumn}, {"digest", detailColumn}, {"last seen", detailColumn}, {"state", stateColumn}}
	return sectionOf("Machines", r.Machines, show, columns, func(m *machine) row {
		state, tone := "", plainTone
		if m.Broken {
			state, tone = "broken", denyTone
		} else if m.Behind {
			state, tone = "behind", askTone
		}
		return row{cells: []string{m.Machine, known(m.User), m.label(), m.shortDigest(), minute(m.Last), state}, tone: tone}
	})
}

func (v version) label() string {
	switch {
	case v.Layer == "":
		return known("")
	case v.Bundle == "":
		return "no bundle"
	}
	return fmt.Sprintf("%s, serial %d", v.Bundle, v.Serial)
}

func (v version) shortDigest() string {
	return fmt.Sprintf("%.12s", strings.TrimPrefix(v.Digest, "sha256:"))
}

func (r *Report) timeline() section {
	columns := []column{{"time", detailColumn}, {"event", detailColumn}, {"outcome", stateColumn}, {"call", callColumn}}
	return sectionOf("What the session did", r.Timeline, 0, columns, func(s step) row {
		return row{cells: []string{s.Time.Format(time.DateTime), s.Event, string(s.Outcome), s.Call}, tone: toneOf(s.Outcome), note: s.why()}
	})
}

func (s step) why() string {
	var parts []string
	add := func(label string, names ...string) {
		if text := strings.Join(names, ", "); text != "" {
			parts = append(parts, label+text)
		}
	}
	cause := cmp.Or(strings.Join(s.Hooks, ", "), s.Refused)
	if cause != "" && s.Reason != "" {
		cause += ": "
	}
	add("", cause+s.Reason)
	add("approved by ", s.ApprovedBy)
	add("waived: ", s.Waived...)
	add("in shadow mode: ", s.Shadow...)
	add("failed: ", s.Failed...)
	if s.Rewrote {
		add("", "rewritten")
	}
	return strings.Join(parts, "; ")
}

func toneOf(outcome trail.Outcome) tone {
	switch outcome {
	case trail.Denied, trail.Undecided, trail.Unenforced:
		return denyTone
	case trail.Held, trail.Asked:
		return askTone
	case trail.Approved, trail.Allowed:
		return allowTone
	}
	return quietTone
}

// totals returns the outcomes that occurred.
func (r *Report) totals() (totals []segment) {
	for _, o := range []trail.Outcome{trail.Denied, trail.Held, trail.Asked, trail.Approved, trail.Unenforced, trail.Undecided, trail.Allowed, trail.Passed} {
		if n := *r.Outcomes.of(o); n > 0 {
			label := string(o)
			if o == trail.Held {
				label = "held (cannot ask)"
			}
			totals = append(totals, segment{label, toneOf(o), n})
		}
	}
	return totals
}

func (r *Report) headline() string {
	what := count.Of(r.Records, "decision")
	if r.Session != "" {
		what += " in session " + r.Session
	}
	if r.Records == 0 {
		return what
	}
	return fmt.Sprintf("%s, from %s to %s UTC", what, minute(r.From), minute(r.To))
}

func (r *Report) caveats() (lines []string) {
	note := func(n int, rest string) {
		if n > 0 {
			lines = append(lines, count.Of(n, "record")+" "+rest)
		}
	}
	note(r.Older, "of an older release: no user, machine or bundle, and the host's answer is taken to be the policy's")
	note(r.Omitted, "with content omitted: counted, but without that content or the reasons")
	note(r.Selected, "from a log that kept only some decisions: the totals lack the others")
	note(r.Late, "of a result that came too late: not counted, as the timeout has its own record")
	for _, name := range r.Full {
		lines = append(lines, fmt.Sprintf("the table of %s reached its limit of %s rows, and lacks later ones: report on fewer files", name, count.Number(maxRows)))
	}
	return append(lines, r.Skipped.Notes()...)
}

const zero = "-"

func figure(n int) string {
	if n == 0 {
		return zero
	}
	return count.Number(n)
}

func known(name string) string { return cmp.Or(name, "(unknown)") }

func minute(t time.Time) string { return t.Format("2006-01-02 15:04") }
