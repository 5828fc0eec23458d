package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// A waivedAnswer is kept because an external hook does not run again on a rewritten payload, while its exception must hold there.
type waivedAnswer struct {
	link    *compiled.Link
	step    Step // as the hook answered
	out     outcome
	changes int // of the payload that the exception held on
}

// waive changes a step's deny or ask to what the hook's exceptions leave of it.
func (f *firing) waive(link *compiled.Link, step *Step, out *outcome) {
	var e *compiled.Exception
	if out.err == nil && (step.Decision == policy.Deny || step.Decision == policy.Ask) {
		e = f.exceptionFor(link, step.Decision)
	}
	if !link.Hook.Shadow {
		f.listWaiver(link, e)
	}
	if e == nil {
		return
	}
	if link.Action.External() && !link.Hook.Shadow {
		f.waivedAnswers = append(f.waivedAnswers, waivedAnswer{link, *step, *out, f.changes})
	}
	step.Decision, step.Waived = cmp.Or(e.To, policy.Continue), true
}

// exceptionFor returns the first exception that waives a decision, or else the first that softens it.
func (f *firing) exceptionFor(link *compiled.Link, decision policy.Decision) (softening *compiled.Exception) {
	now := f.scope.Event().Time
	for _, e := range link.Exceptions {
		softens := e.To == policy.Ask
		if softens && (decision == policy.Ask || softening != nil) || !now.Before(e.Expires) || !f.holds(e, link) {
			continue
		}
		if !softens {
			return e
		}
		softening = e
	}
	return softening
}

func (f *firing) holds(e *compiled.Exception, link *compiled.Link) bool {
	if _, unknown := f.scope.UnknownMCPServer(); unknown && e.Test.Reads&celenv.NameMCP != 0 && mayReadServer(e.Test.Condition) {
		return false
	}
	if f.chain.Scopes != nil {
		f.attend(&e.Test)
	}
	holds, err := e.Test.Matches(&f.scope)
	if err != nil {
		f.result.Errors = appendNew(f.result.Errors, Failure{
			Source: e.Test.File.Name, Kind: kindOf(f.ctx, err, FailureCondition),
			Error: fmt.Sprintf("the exception of %s for hook %q does not apply, since its condition failed: %s", e.Owner, link.Hook.Name, err),
		}, true)
	}
	return holds && err == nil
}

// listWaiver keeps one entry for each hook: that of the latest payload which it judged. With nil there is none.
func (f *firing) listWaiver(link *compiled.Link, e *compiled.Exception) {
	r := &f.result
	if i := slices.Index(f.waived, link.Rule); i >= 0 {
		f.waived, r.Waived = slices.Delete(f.waived, i, i+1), slices.Delete(r.Waived, i, i+1)
	}
	if e != nil {
		f.waived, r.Waived = append(f.waived, link.Rule), append(r.Waived, Waiver{Hook: link.Hook.Name, Owner: e.Owner, Reason: e.Reason})
	}
	if len(r.Waived) == 0 {
		r.Waived = nil
	}
}

// recheckWaivedAnswers lets an external hook's answer stand after all, if its exception held only on an older payload.
func (f *firing) recheckWaivedAnswers() {
	answers := f.waivedAnswers
	f.waivedAnswers = nil
	for _, w := range answers {
		if w.changes == f.changes || f.denied() {
			continue
		}
		f.waive(w.link, &w.step, &w.out)
		f.result.Steps = appendNew(f.result.Steps, w.step, true)
		f.enact(w.link, w.step, &w.out)
	}
}
