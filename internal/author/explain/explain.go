// Package explain says why an event got its decision.
package explain

import (
	"cmp"
	"context"
	"slices"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/policy"
)

// A Report is the account of one event.
type Report struct {
	Result eval.Result `json:"result"`

	// Facts has the lists commands, files, urls, packages and pushes as conditions see them, before any rewrite.
	// Each element also has its line, and each command its declaration. Of the facts about the machine, it has those that Machine makes known.
	Facts      map[string][]map[string]any `json:"facts"`
	FactsError string                      `json:"facts_error,omitzero"`

	// Withheld names the credential files that were judged, but of which Facts shows nothing.
	Withheld []string `json:"withheld,omitzero"`

	// Machine lists what was read about repositories, files, tools' settings and the user.
	Machine []machine.Read `json:"machine,omitzero"`

	// Memory lists the counts of marks that the decision read.
	Memory []memory.Reading `json:"memory,omitzero"`

	Hooks []Hook `json:"hooks"` // the event's chain, in order
}

// An Outcome is what became of a hook.
type Outcome string

// The outcomes.
const (
	Matched    Outcome = "matched"
	Failed     Outcome = "failed"
	NotRun     Outcome = "not_run" // it matched, but its action is external
	NoMatch    Outcome = "no_match"
	NotReached Outcome = "not_reached"
)

// A Hook is one hook's part in the decision.
type Hook struct {
	Name string `json:"name"`
	policy.Position
	Action  policy.Action `json:"action"`
	Shadow  bool          `json:"shadow,omitzero"`
	Outcome Outcome       `json:"outcome"`

	// Why is a cause that the clauses do not show.
	Why     string           `json:"why,omitzero"`
	Clauses []inspect.Clause `json:"clauses,omitzero"` // those evaluated, its variables' last

	own bool
}

// Event decides an event, which must have its project and home, and accounts for it.
func Event(ctx context.Context, in *inspect.Inspector, event policy.Event, x inspect.Externals) (*Report, error) {
	// The decision and the listed facts share one reading of each script, and of the machine.
	source := scripts.SourceFor(ctx, event.Project, event.Home)
	found := machine.NewReader(ctx, &event)
	ctx = machine.WithSource(scripts.WithSource(ctx, source), &found)
	var used memory.Use
	result, err := in.Fire(memory.WithObserver(ctx, &used), event, x)
	if err != nil {
		return nil, err
	}
	report := &Report{Result: result, Memory: used.Read, Hooks: []Hook{}}
	var scope celenv.Scope
	scope.Reset(&event)
	scope.ReadScripts(scripts.WithSource(ctx, withoutCredentials{source, report}))
	scope.ReadMachine(ctx)
	view := report.addFacts(in.Policy, &scope)
	report.Machine = found.Reads()
	report.addMachineFacts(ctx, &scope, view)
	scope.Reset(&event)
	scope.ReadScripts(ctx)
	scope.ReadMachine(ctx)
	c := in.Policy.Chains[event.Name]
	if c == nil {
		return report, nil
	}

	steps := slices.Concat(result.Steps, result.Shadow)
	// A guard that judged a rewrite can deny after later hooks have run.
	ended, rewritten := false, slices.ContainsFunc(result.Steps, func(s eval.Step) bool { return s.Modified })
	for _, link := range c.Links {
		hook := describe(in, link.Rule)
		i := slices.IndexFunc(steps, func(s eval.Step) bool { return s.Hook == hook.Name && s.Source == link.File.Name })
		switch {
		case i >= 0 && steps[i].Error != "":
			hook.Outcome, hook.Why = Failed, steps[i].Error+" (on_error: "+string(link.OnError)+")"
		case i >= 0 && !x.Runs(link.Rule):
			hook.Outcome = NotRun
		case i >= 0:
			hook.Outcome, hook.Why = Matched, exceptionNote(link.Rule, steps)
		case ended:
			hook.Outcome, hook.Clauses = NotReached, nil
		default:
			hook.Outcome, hook.Why = NoMatch, whyNot(&link, c, &scope)
		}
		if len(in.Hooks[link.ID]) == 0 && link.If != nil && hook.Why == "" && hook.Outcome != NotReached {
			whole := inspect.Clause{Position: link.Hook.Origin.Field("if").Diagnostic(-1).Position, Text: link.Condition}
			whole.True, whole.False = i >= 0, i < 0
			hook.Clauses = slices.Insert(hook.Clauses, 0, whole)
		}
		ended = ended || !rewritten && result.Decision == policy.Deny && result.Hook == hook.Name && result.Source == link.File.Name
		report.Hooks = append(report.Hooks, hook)
	}
	return report, nil
}

// Example accounts for one hook on the event that the inspector last tried it on.
func Example(in *inspect.Inspector, e inspect.Example) *Report {
	report := &Report{Hooks: []Hook{describe(in, e.Rule)}}
	var scope celenv.Scope
	scope.Reset(&e.Event)
	report.addFacts(in.Policy, &scope)
	hook := &report.Hooks[0]
	switch matched, err := in.Matches(e.Rule, e.Event); {
	case err != nil:
		hook.Outcome, hook.Why = Failed, err.Error()
	case matched:
		hook.Outcome = Matched
	default:
		hook.Outcome, hook.Why = NoMatch, whyNot(&compiled.Link{Rule: e.Rule}, in.Policy.Chains[e.Event.Name], &scope)
	}
	return report
}

func describe(in *inspect.Inspector, r *compiled.Rule) Hook {
	hook := Hook{
		Name: r.Hook.Name, Position: r.Hook.Origin.Diagnostic(-1).Position,
		Action: r.Action, Shadow: r.Hook.Shadow, own: !r.File.IsPack(),
	}
	hook.File = cmp.Or(hook.File, r.File.Name)
	clauses := in.Hooks[r.ID]
	for _, v := range in.VariablesOf(r) {
		clauses = slices.Concat(clauses, v.Clauses)
	}
	for _, c := range clauses {
		if c.Evaluated() {
			hook.Clauses = append(hook.Clauses, *c)
		}
	}
	return hook
}

// exceptionNote says what a hook's exceptions made of its last step.
func exceptionNote(rule *compiled.Rule, steps []eval.Step) (note string) {
	for _, step := range steps {
		switch {
		case len(rule.Exceptions) == 0 || step.Hook != rule.Hook.Name || step.Source != rule.File.Name:
		case step.Waived:
			note = "an exception makes this " + string(step.Decision)
		case step.Decision == policy.Deny || step.Decision == policy.Ask:
			note = "none of its exceptions applies: each has expired, or its condition does not hold on what is known"
		}
	}
	return note
}

func whyNot(link *compiled.Link, c *compiled.Chain, scope *celenv.Scope) string {
	if link.Dead(c.Event) {
		return "its filter is false on every " + c.Event.Name
	}
	if link.Matcher != nil {
		if selected, _ := link.Matcher.Holds(scope); !selected {
			return "matcher " + link.Hook.Matcher + " does not select this tool"
		}
	}
	if link.Action != policy.ActionAllow {
		return ""
	}
	if !scope.Vouches(link.File.Unit.View, link.Reads) {
		if scope.Facts(link.File.Unit.View).Presumed() {
			return "an allow does not fire on the facts of an MCP tool that the policy does not declare"
		}
		return "an allow does not fire on facts that are empty or hold an unknown"
	}
	if unknowns := scope.Unknowns(); link.If != nil {
		if holds, _ := link.If.Holds(scope); holds && scope.Unknowns() > unknowns {
			return "an allow does not fire when a fact about the machine that it read is unknown"
		}
	}
	return ""
}

// addFacts asks CEL for them, so the report cannot differ from what conditions see.
// Layers can only add facts, so it takes the view that knows most, and returns it.
func (r *Report) addFacts(p *compiled.Policy, scope *celenv.Scope) *celenv.View {
	view := &celenv.View{}
	for _, file := range p.Files {
		if file.Unit.View.Number > view.Number {
			view = file.Unit.View
		}
	}
	r.Facts = map[string][]map[string]any{}
	for _, name := range factNames {
		items, err := scope.FactJSON(view, celenv.NameOf(name))
		if r.Facts[name] = items; err != nil {
			r.FactsError = err.Error()
		}
	}
	r.addOrigins(scope.Facts(view))
	return view
}

var factNames = []string{"commands", "files", "urls", "packages", "pushes"}
