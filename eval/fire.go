package eval

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

// A firing is the state of one fire. Engines pool them, so that an event which
// no hook can match allocates nothing.
type firing struct {
	engine *Engine
	scope  celenv.Scope
	search index.Search
	memory recall
	progress
}

// progress is the part of a firing that starts from zero each time.
type progress struct {
	ctx    context.Context
	chain  *compiled.Chain
	result Result

	original   map[string]any // as the caller gave it
	judged     map[string]any // the same, as plain JSON values
	changes    int            // how often the payload has changed
	lastChange int32          // the place in the chain of the hook that last did so

	claims   []claim
	rewrites []audit.Rewrite // by external hooks, for the log
	scripts  []scripts.Read  // for the log
	machine  []machine.Read  // for the log

	asked   []*compiled.Rule // parallel to result.Asks
	grants  []grant
	stopped []*compiled.File // files whose remaining external hooks are skipped
	spent   []time.Duration  // in external actions, by layer

	waived        []*compiled.Rule // parallel to result.Waived
	waivedAnswers []waivedAnswer
}

// A grant is an allow that has been given.
type grant struct {
	link    *compiled.Link
	reason  string
	changes int // of the payload that it was given for
}

func (f *firing) release() {
	f.progress = progress{}
	if f.memory.firing != nil {
		f.memory = recall{}
	}
	f.scope.Release()
}

func (f *firing) fire(ctx context.Context, event *policy.Event) {
	e := f.engine
	f.ctx, f.chain = ctx, e.policy.Chains[event.Name]
	if ctx == nil {
		f.ctx = context.Background()
	}
	f.result.Decision, f.result.Payload, f.original = policy.Continue, event.Payload, event.Payload
	if f.chain != nil {
		event.Name = f.chain.Event.Name
	}
	if event.Project == "" {
		event.Project = e.project
	}
	if event.Home == "" {
		event.Home = e.home
	}
	if e.tracer == nil && e.log == nil {
		f.decideAndReview(event)
		return
	}

	start, span := time.Now(), f.startFireSpan(event)
	if event.Time.IsZero() {
		event.Time = start
	}
	f.decideAndReview(event)
	if e.log != nil {
		f.record(start, event)
	}
	endFireSpan(span, &f.result)
}

func (f *firing) record(start time.Time, event *policy.Event) {
	err := f.engine.log.Append(f.ctx, audit.Entry{
		Time: start, Event: *event, Result: f.result,
		Answer:   audit.AnswerTo(f.ctx, &f.result, audit.Answer{Decision: f.result.Decision, Rewrote: f.result.Delta != nil}),
		Decision: f.result.Decision,
		Notable:  f.result.Approved != nil || len(f.result.Waived)+len(f.result.Errors)+len(f.result.Shadow) > 0,
		Rewrites: f.rewrites, Scripts: f.scripts, Machine: f.machine, Memory: f.memory.used(),
	})
	if err != nil {
		f.result.Errors = append(f.result.Errors, Failure{Error: err.Error(), Kind: FailureEngine})
	}
}

func (f *firing) decideAndReview(event *policy.Event) {
	defer func() {
		if r := recover(); r != nil {
			f.refuse(FailureEngine, fmt.Sprintf("internal error: %v", r))
		}
		f.endMemory()
	}()
	f.decide(event)
	if f.engine.review != nil {
		f.engine.review(f.ctx, *event, &f.result)
	}
	f.storeMarks()
}

// decide leaves event with a payload that is safe to walk, or with none.
func (f *firing) decide(event *policy.Event) {
	var err error
	if event.Payload, err = jsonval.Normal(event.Payload); err != nil {
		event.Payload = nil
		f.refuse(FailureEvent, "the event's payload cannot be judged: "+err.Error())
		return
	}
	switch {
	case event.Name == "":
		f.refuse(FailureEvent, "the event has no name")
	case f.chain == nil:
		f.result.Errors = []Failure{{Kind: FailureEvent, Error: fmt.Sprintf("event %q is neither built in nor declared by the policy", event.Name)}}
	case len(f.chain.Links) > 0:
		f.scope.Reset(event)
		f.scope.ReadScripts(f.ctx)
		f.scope.ReadMachine(f.ctx)
		f.judged = event.Payload
		if f.chain.Scopes == nil {
			f.runChain()
		} else {
			f.runChainAtomically()
		}
		if f.engine.log != nil {
			f.scripts, f.machine = f.scope.ScriptsRead(f.changes > 0), f.scope.MachineRead()
		}
	}
}

// refuse denies an event for a fault that is no hook's.
func (f *firing) refuse(kind FailureKind, why string) {
	f.result.Errors = append(f.result.Errors, Failure{Error: why, Kind: kind})
	if f.chain == nil || !f.chain.Event.Stop {
		f.deny(Step{Reason: why}, 0)
	}
}

// AppendValues implements [index.Values].
func (f *firing) AppendValues(dst []string, field int) ([]string, bool) {
	return f.engine.policy.Fields[field].AppendValues(dst, &f.scope)
}

func (f *firing) candidates() []int32 { return f.search.Candidates(f.chain.Index, f) }

func (f *firing) denied() bool { return f.result.Decision == policy.Deny }

func (f *firing) runChain() {
	all := f.candidates()
	if len(all) == 0 {
		return
	}
	for rest := all; len(rest) > 0 && !f.denied(); {
		at, changes := rest[0], f.changes
		f.consider(&f.chain.Links[at])
		if rest = rest[1:]; f.changes != changes {
			f.lastChange, all = at, f.candidates()
			next, _ := slices.BinarySearch(all, at+1)
			rest = all[next:]
		}
	}
	if f.changes > 0 {
		f.recheck(all)
	}
	if !f.denied() {
		f.conclude()
	}
}

// recheck keeps a rewrite from smuggling: the guards that saw an older payload
// judge the final one, and so do the hooks that allowed, remembered or forgot for an older one.
func (f *firing) recheck(candidates []int32) {
	f.withdrawForgets()
	for _, at := range candidates {
		if at >= f.lastChange || f.denied() {
			break
		}
		if link := &f.chain.Links[at]; link.Action == policy.ActionDeny || link.Action == policy.ActionAsk || link.Mark != nil {
			f.consider(link)
		}
	}
	f.recheckWaivedAnswers()
	given := f.grants
	f.grants = nil
	for _, g := range given {
		switch {
		case g.changes == f.changes:
			f.grants = append(f.grants, g)
		case !g.link.Action.External() && !f.denied():
			f.consider(g.link)
		}
	}
}

func (f *firing) conclude() {
	r := &f.result
	switch {
	case len(r.Asks) > 0:
		r.Decision, r.Reason, r.Hook, r.Source = policy.Ask, r.Asks[0].Reason, r.Asks[0].Hook, r.Asks[0].Source
	case len(f.grants) > 0:
		g := f.grants[0]
		r.Decision, r.Reason, r.Hook, r.Source = policy.Allow, g.reason, g.link.Hook.Name, g.link.File.Name
	}
	if f.changes == 0 {
		return
	}
	if delta := jsonval.Diff(f.judged, f.scope.Payload()); len(delta) > 0 {
		r.Payload, r.Delta = f.scope.Payload(), delta
	}
}

// deny ends the chain, and discards its deltas and asks.
func (f *firing) deny(by Step, code int) {
	r := &f.result
	r.Decision, r.Reason, r.Hook, r.Source, r.Code = policy.Deny, by.Reason, by.Hook, by.Source, code
	r.Payload, r.Delta, r.Asks = f.original, nil, nil
}
