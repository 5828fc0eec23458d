package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/text/excerpt"
	"github.com/celgate/celgate/policy"
)

// A judge decides events under the new policy, and under the old one if there is one.
type judge struct {
	rules, formerRules []*compiled.Rule
	engine, former     *eval.Engine
	digest             string // of the new policy
	async              map[hookID]bool
	usesMemory         bool // either policy does
	marksInDoubt       bool // see [judge.noteGap]
}

// An outcome is what became of one item.
type outcome struct {
	file     string
	line     int
	obstacle obstacle
	err      error

	before, after verdict
	steps         []eval.Step // shadow ones included
	recorded      bool        // before comes from a decision log
	selected      bool        // that log kept only some decisions
	assumed       bool        // an external hook, in either policy, could have decided otherwise
	change        []byte      // as JSON, if the decisions differ
}

// A change is one event whose decision differs.
type change struct {
	File    string    `json:"file"`
	Line    int       `json:"line"`
	Time    time.Time `json:"time,omitzero"`
	Event   string    `json:"event"`
	Tool    string    `json:"tool,omitzero"`
	Excerpt string    `json:"excerpt,omitzero"`
	Reason  string    `json:"reason,omitzero"`
}

func newJudge(set, against *compile.Set) (*judge, error) {
	engine, err := eval.New(set, eval.WithDryRun(standIn))
	if err != nil {
		return nil, err
	}
	j := &judge{rules: compiled.Open(set).Rules, engine: engine, digest: set.Digest(), async: map[hookID]bool{}}
	j.usesMemory = compiled.Open(set).UsesMemory() || against != nil && compiled.Open(against).UsesMemory()
	if against != nil {
		j.formerRules = compiled.Open(against).Rules
		if j.former, err = eval.New(against, eval.WithDryRun(standIn)); err != nil {
			return nil, errors.Join(err, engine.Close())
		}
	}
	for _, rule := range slices.Concat(j.formerRules, j.rules) {
		j.async[hookID{rule.File.Name, rule.Hook.Name}] = rule.Hook.Async
	}
	return j, nil
}

func (j *judge) close() error {
	if j.former == nil {
		return j.engine.Close()
	}
	return errors.Join(j.engine.Close(), j.former.Close())
}

// recordedRewrites is the context key under which the stand-ins find those of the record being judged.
type recordedRewrites struct{}

// standIn lets an external hook select events. It then has no opinion, and rewrites what it did at the time.
func standIn(hook policy.Hook, source string) actions.Callback {
	return func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
		recorded, _ := ctx.Value(recordedRewrites{}).([]audit.Rewrite)
		// The file may have moved since, or be named by another path.
		i := slices.IndexFunc(recorded, func(r audit.Rewrite) bool { return r.Hook == hook.Name && r.Source == source })
		if i < 0 {
			i = slices.IndexFunc(recorded, func(r audit.Rewrite) bool { return r.Hook == hook.Name })
		}
		if i < 0 {
			return actions.Answer{}, nil
		}
		return actions.Answer{Delta: recorded[i].Delta}, nil
	}
}

func (j *judge) decide(ctx context.Context, b *batch) *batch {
	items := b.items()
	b.outcomes = make([]outcome, len(items))
	for i := range items {
		b.outcomes[i] = j.decideItem(ctx, b.File, &items[i])
	}
	return b
}

func (j *judge) decideItem(ctx context.Context, file string, it *item) outcome {
	o := outcome{file: file, line: it.line, obstacle: it.obstacle, err: it.err, selected: it.selected}
	if j.usesMemory {
		j.noteGap(it)
	}
	switch {
	case it.obstacle == none:
		j.compare(ctx, it, &o)
	case it.obstacle != unreadable && j.usesMemory:
		j.compare(ctx, it, &outcome{}) // what is left of the event may still leave its marks
	}
	return o
}

func (j *judge) compare(ctx context.Context, it *item, o *outcome) {
	if name := it.event.Name; !j.engine.Has(name) && (j.former == nil || !j.former.Has(name)) && it.recorded.decision == "" {
		if _, builtin := events.Lookup(name); !builtin {
			o.obstacle, o.err = unreadable, fmt.Errorf("no hook listens to the unknown event %q", excerpt.Of(name))
			return
		}
	}
	if len(it.rewrites) > 0 {
		ctx = context.WithValue(ctx, recordedRewrites{}, it.rewrites)
	}
	ctx = machine.WithSource(scripts.WithSource(ctx, it.scripts), it.machine)
	if j.usesMemory && j.former == nil && it.digest == j.digest {
		// A log may start in the middle of a session, and parallel calls reach it in any order.
		ctx = memory.WithRecorded(ctx, it.memory)
	}
	result := j.fire(ctx, j.engine, it, o)
	o.after, o.assumed = verdictOf(result), j.restsOnExternal(result)
	o.steps = slices.Concat(result.Steps, result.Shadow)
	switch {
	case j.former != nil:
		former := j.fire(ctx, j.former, it, o)
		o.before, o.assumed = verdictOf(former), o.assumed || j.restsOnExternal(former)
	case it.recorded.decision == "":
		o.before.decision = policy.Continue
	default:
		o.before, o.recorded = it.recorded, true
		if o.obstacle == none && j.changedByExternal(it, o, result) {
			o.obstacle = external
			return
		}
	}
	if o.obstacle == omitted {
		o.steps = nil
		return
	}
	if o.before.decision == o.after.decision {
		return
	}
	o.change, o.err = jsonval.Marshal(change{
		File: o.file, Line: o.line, Time: it.event.Time, Event: excerpt.Of(it.event.Name), Tool: excerpt.Of(it.event.Tool),
		Excerpt: excerpt.Of(excerpt.Subject(it.event.Payload)), Reason: excerpt.Of(o.cause().reason),
	})
	if o.err != nil {
		o.obstacle = unreadable
	}
}

// fire decides an item, and notes in o if that decision rests on marks that are in doubt.
func (j *judge) fire(ctx context.Context, engine *eval.Engine, it *item, o *outcome) eval.Result {
	if !j.marksInDoubt {
		return engine.Fire(ctx, it.event)
	}
	var used memory.Use
	result := engine.Fire(memory.WithObserver(ctx, &used), it.event)
	if readsBeyond(used, memory.Recorded(ctx)) {
		o.obstacle = omitted
	}
	return result
}

// changedByExternal reports whether a decision differs from the recorded one
// for want of an external hook's answer, and not because the policy has changed.
func (j *judge) changedByExternal(it *item, o *outcome, result eval.Result) bool {
	if o.before.decision == o.after.decision || !slices.ContainsFunc(result.Steps, j.hasSay) {
		return false
	}
	decidedThen := o.weakened() && slices.ContainsFunc(result.Steps, func(s eval.Step) bool { return j.hasSay(s) && s.Hook == it.recorded.hook.name })
	rewriteUnexplained := it.rewritten && len(it.rewrites) == 0 && result.Delta == nil // an older record does not say who made it
	return decidedThen || rewriteUnexplained || it.digest == j.digest
}

func (o *outcome) weakened() bool { return strength(o.after.decision) < strength(o.before.decision) }

// cause returns the stronger verdict: its hook is the one that started, or stopped, deciding.
func (o *outcome) cause() verdict {
	if o.weakened() {
		return o.before
	}
	return o.after
}

func verdictOf(r eval.Result) verdict { return verdict{r.Decision, hookID{r.Source, r.Hook}, r.Reason} }

// hasSay reports whether a step is an external hook's that could have shaped the decision.
func (j *judge) hasSay(s eval.Step) bool {
	return s.Action.External() && !j.async[hookID{s.Source, s.Hook}]
}

func (j *judge) restsOnExternal(r eval.Result) bool {
	return r.Decision != policy.Deny && slices.ContainsFunc(r.Steps, j.hasSay)
}
