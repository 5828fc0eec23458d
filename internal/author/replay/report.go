package replay

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/text/excerpt"
	"github.com/celgate/celgate/policy"
)

const maxProblems = 10

// A Report is the result of a replay. Its JSON form is a public format.
type Report struct {
	Judged  int `json:"judged"`
	Changed int `json:"changed"`

	Before decisions `json:"before"`
	After  decisions `json:"after"`

	Unjudged unjudged  `json:"unjudged"`
	Problems []problem `json:"problems"` // the first unreadable lines

	// Selected counts the records of logs that kept only some decisions. The others cannot be replayed.
	Selected int `json:"selected"`

	// Externals counts the external hooks of both policies, and Assumed the
	// judged events that one of them, had it run, might have decided otherwise.
	Externals int `json:"external_hooks"`
	Assumed   int `json:"assumed"`

	Hooks   []*hookCount `json:"hooks"`   // most hits first
	Changes []*group     `json:"changes"` // largest first

	baseline string          // what Before stands for, in words
	shared   map[string]bool // names that more than one hook has
	spool    spool
}

type decisions struct {
	Continue int `json:"continue"`
	Allow    int `json:"allow"`
	Ask      int `json:"ask"`
	Deny     int `json:"deny"`
}

func (d *decisions) of(decision policy.Decision) *int {
	return [...]*int{&d.Continue, &d.Allow, &d.Ask, &d.Deny}[strength(decision)]
}

type unjudged struct {
	Redacted   int `json:"redacted"`
	Cut        int `json:"cut"`
	Omitted    int `json:"omitted"`
	Unreadable int `json:"unreadable"`
	External   int `json:"external"`
}

func (u unjudged) total() int { return u.Redacted + u.Cut + u.Omitted + u.Unreadable + u.External }

type problem struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Error string `json:"error"`
}

// A hookCount counts events, however often a hook ran on one.
type hookCount struct {
	Hook   string        `json:"hook"`
	Source string        `json:"source,omitzero"`
	Action policy.Action `json:"action"`
	Shadow bool          `json:"shadow,omitzero"`
	Hits   int           `json:"hits"`
	Errors int           `json:"errors"`

	lastEvent int
}

func (h *hookCount) fired() bool { return h.Hits+h.Errors > 0 }

// A group is the changes from one decision to another that one hook accounts for.
type group struct {
	Hook   string          `json:"hook"`
	Source string          `json:"source,omitzero"`
	From   policy.Decision `json:"from"`
	To     policy.Decision `json:"to"`
	Count  int             `json:"count"`
	Events *list           `json:"events"`
}

// Close frees the list of changes.
func (r *Report) Close() error { return r.spool.close() }

// WriteJSON writes the report with every change in it.
func (r *Report) WriteJSON(w io.Writer) error {
	events := json.MarshalToFunc(func(enc *jsontext.Encoder, l *list) error {
		if err := enc.WriteToken(jsontext.BeginArray); err != nil {
			return err
		}
		for line := range r.spool.lines(l) {
			if err := enc.WriteValue(line); err != nil {
				return err
			}
		}
		return errors.Join(r.spool.err, enc.WriteToken(jsontext.EndArray))
	})
	return json.MarshalEncode(jsonval.NewEncoder(w), r, json.WithMarshalers(events))
}

type groupKey struct {
	hook     hookID
	from, to policy.Decision
}

// A tally builds a report from outcomes.
type tally struct {
	report   *Report
	hooks    map[hookID]*hookCount
	groups   map[groupKey]*group
	compared bool // with a second policy
	seen     int  // outcomes
	recorded int  // events that came with a decision
}

func newTally(j *judge) *tally {
	t := &tally{report: &Report{}, hooks: map[hookID]*hookCount{}, groups: map[groupKey]*group{}, compared: j.former != nil}
	externals := map[string]bool{} // a hook that both policies have counts once
	for _, rule := range j.rules {
		if rule.Hook.Disabled {
			continue
		}
		t.hook(hookID{rule.File.Name, rule.Hook.Name}, rule.Action).Shadow = rule.Hook.Shadow
		if rule.Action.External() {
			t.report.Externals++
			externals[rule.Hook.Name] = true
		}
	}
	for _, rule := range j.formerRules {
		if !rule.Hook.Disabled && rule.Action.External() && !externals[rule.Hook.Name] {
			t.report.Externals++
		}
	}
	return t
}

func (t *tally) hook(id hookID, action policy.Action) *hookCount {
	h := t.hooks[id]
	if h == nil {
		h = &hookCount{Hook: id.name, Source: id.source, Action: action}
		t.hooks[id], t.report.Hooks = h, append(t.report.Hooks, h)
	}
	return h
}

func (t *tally) add(o *outcome) {
	t.seen++
	for _, step := range o.steps {
		h := t.hook(hookID{step.Source, step.Hook}, step.Action)
		switch {
		case h.lastEvent == t.seen: // judged again after a rewrite
		case step.Error != "":
			h.Errors++
		default:
			h.Hits++
		}
		h.lastEvent = t.seen
	}
	if o.selected {
		t.report.Selected++
	}
	switch r := t.report; o.obstacle {
	case none:
		t.addJudged(o)
	case redacted:
		r.Unjudged.Redacted++
	case cut:
		r.Unjudged.Cut++
	case omitted:
		r.Unjudged.Omitted++
	case external:
		r.Unjudged.External++
	case unreadable:
		if r.Unjudged.Unreadable++; len(r.Problems) < maxProblems {
			r.Problems = append(r.Problems, problem{o.file, o.line, excerpt.Of(o.err.Error())})
		}
	}
}

func (t *tally) addJudged(o *outcome) {
	r := t.report
	r.Judged++
	*r.Before.of(o.before.decision)++
	*r.After.of(o.after.decision)++
	if o.assumed {
		r.Assumed++
	}
	if o.recorded {
		t.recorded++
	}
	if o.change == nil {
		return
	}
	key := groupKey{o.cause().hook, o.before.decision, o.after.decision}
	g := t.groups[key]
	if g == nil {
		g = &group{Hook: key.hook.name, Source: key.hook.source, From: key.from, To: key.to, Events: &list{}}
		t.groups[key], r.Changes = g, append(r.Changes, g)
	}
	r.Changed++
	g.Count++
	r.spool.add(g.Events, o.change)
}

func (t *tally) finish() *Report {
	r := t.report
	slices.SortStableFunc(r.Hooks, func(a, b *hookCount) int { return cmp.Compare(b.Hits+b.Errors, a.Hits+a.Errors) })
	slices.SortStableFunc(r.Changes, func(a, b *group) int { return cmp.Compare(b.Count, a.Count) })
	r.shared = map[string]bool{}
	for _, h := range r.Hooks {
		_, seen := r.shared[h.Hook]
		r.shared[h.Hook] = seen
	}
	switch {
	case t.compared:
		r.baseline = "the old policy"
	case t.recorded == 0:
		r.baseline = "no policy"
	case t.recorded == r.Judged:
		r.baseline = "the recorded decisions"
	default:
		r.baseline = "the recorded decisions, or no policy where there were none"
	}
	return r
}
