package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// An outcome is what one hook came to, before it has any effect.
type outcome struct {
	actions.Answer
	payload map[string]any // nil unless the hook changes it
	err     error
	kind    FailureKind // of err
}

// consider runs a hook if it matches, and lets the outcome take effect.
func (f *firing) consider(link *compiled.Link) {
	if len(f.stopped) > 0 && link.Action.External() && slices.Contains(f.stopped, link.File) {
		return
	}
	if f.chain.Scopes != nil {
		f.attend(link)
	}
	matched, err := f.matches(link)
	if !matched && err == nil {
		return
	}
	ctx, span := f.startHookSpan(link)
	out := outcome{err: err, kind: kindOf(ctx, err, FailureCondition)}
	if matched {
		if link.Hook.Async {
			if out.err = f.dispatchOnce(ctx, link, span); out.err == nil {
				f.settle(link, &out)
				return // the span ends with the job
			}
		} else if out.Answer, out.err = f.act(ctx, link); out.err == nil {
			out.payload, out.err = rewrite(f.scope.Payload(), &out.Answer)
			if out.err == nil && !link.Hook.Shadow && rewrites(&out.Answer) {
				f.keepClaimedKeys(link, &out)
				f.claimKeys(link, &out.Answer)
			}
		}
		out.kind = kindOf(ctx, out.err, FailureAction)
	}
	endHookSpan(span, f.settle(link, &out), out.kind)
}

// act runs a hook's action. With an error it returns only what still stands.
func (f *firing) act(ctx context.Context, link *compiled.Link) (actions.Answer, error) {
	switch link.Action {
	case policy.ActionDeny, policy.ActionAsk:
		place := f.scope.Blame(link.If, link.File.Unit.View)
		reason, err := link.Text.Text(&f.scope)
		if err != nil {
			// The guard matched: a fault in its wording must not let the call through.
			reason = link.Hook.Deny + link.Hook.Ask
		}
		if place != "" && reason != "" {
			reason = strings.TrimRight(reason, " \n") + " (" + place + ")"
		}
		return actions.Answer{Decision: policy.Decision(link.Action), Reason: reason}, err
	case policy.ActionAllow:
		reason, err := link.Text.Text(&f.scope)
		if err != nil {
			return actions.Answer{}, err
		}
		return actions.Answer{Decision: policy.Allow, Reason: reason}, nil
	case policy.ActionContext:
		text, err := link.Text.Text(&f.scope)
		return actions.Answer{Context: text}, err
	case policy.ActionModify:
		delta, err := celenv.Render(&f.scope, link.Tree, true)
		return actions.Answer{Delta: delta}, err
	case policy.ActionRemember, policy.ActionForget:
		return actions.Answer{}, f.propose(link)
	}
	answer, err := f.callOnce(ctx, link)
	if err == nil {
		// A callback may answer with any Go values.
		for _, m := range []*map[string]any{&answer.Input, &answer.Replace, &answer.Delta} {
			var bad error
			*m, bad = jsonval.Normal(*m)
			err = cmp.Or(err, bad)
		}
	}
	if err != nil {
		return actions.Answer{Code: answer.Code}, err
	}
	return answer, nil
}

// call runs an external action within what is left of its deadline. Each layer
// has its own clock, so that one cannot use up another's time.
func (f *firing) call(ctx context.Context, link *compiled.Link) (actions.Answer, error) {
	args, err := f.arguments(link)
	if err != nil {
		return actions.Answer{}, err
	}
	f.memory.release() // no other call waits for this one's external hook
	if f.spent == nil {
		f.spent = make([]time.Duration, f.engine.policy.Layers)
	}
	spent, start := &f.spent[link.File.Layer], time.Now()
	runner := f.engine.runners[link.ID]
	if link.Deadline > 0 && !runner.isStandIn {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, link.Deadline-*spent, errDeadline)
		defer cancel()
	}
	answer, err := runner.Run(ctx, f.scope.Event(), args)
	*spent += time.Since(start)
	if err != nil && errors.Is(context.Cause(ctx), errDeadline) {
		err = fmt.Errorf("%w (%s)", errDeadline, link.Deadline)
	}
	return answer, err
}

var errDeadline = errors.New("the event's deadline is spent")

func (f *firing) arguments(link *compiled.Link) (map[string]any, error) {
	if link.Action != policy.ActionMCPTool {
		return f.factsFor(link), nil
	}
	return celenv.Render(&f.scope, link.Tree, false)
}

func rewrites(answer *actions.Answer) bool {
	return answer.Input != nil || len(answer.Replace) > 0 || len(answer.Delta) > 0
}

// rewrite returns the payload that an answer asks for, or nil if that is the one there is.
func rewrite(payload map[string]any, answer *actions.Answer) (map[string]any, error) {
	if !rewrites(answer) {
		return nil, nil
	}
	changed := make(map[string]any, len(payload))
	maps.Copy(changed, payload)
	maps.Copy(changed, answer.Replace)
	if answer.Input != nil {
		changed["input"] = answer.Input
	}
	changed, err := jsonval.Normal(jsonval.Merge(changed, answer.Delta))
	if err != nil {
		if answer.Decision == policy.Allow {
			answer.Decision = policy.Continue // it was given for the rewritten payload
		}
		return nil, fmt.Errorf("the rewritten payload is %w", err)
	}
	if jsonval.Equal(payload, changed) {
		return nil, nil
	}
	// What a rewrite brings in may belong to the policy, and the caller may change the result.
	return jsonval.Clone(changed), nil
}

// settle gives an outcome its effect on the result, and returns the hook's decision.
func (f *firing) settle(link *compiled.Link, out *outcome) policy.Decision {
	r := &f.result
	step := Step{
		Hook: link.Hook.Name, Source: link.File.Name, Action: link.Action,
		Decision: cmp.Or(out.Decision, policy.Continue), Reason: out.Reason,
		Context: out.Context, Modified: out.payload != nil,
	}
	if out.err != nil {
		step.Error, step.ErrorKind = out.err.Error(), out.kind
		r.Errors = appendNew(r.Errors, Failure{Hook: step.Hook, Source: step.Source, Error: step.Error, Kind: out.kind}, f.changes > 0)
		if link.OnError == policy.OnErrorDeny {
			step.Decision, step.Reason = policy.Deny, failureReason(step.Hook, out.err)
		}
	}
	if step.Reason == "" && (step.Decision == policy.Deny || step.Decision == policy.Ask) {
		step.Reason = fmt.Sprintf("hook %q answered %s", step.Hook, step.Decision)
	}
	if len(link.Exceptions) > 0 {
		f.waive(link, &step, out)
	}
	if link.Hook.Shadow {
		r.Shadow = appendNew(r.Shadow, step, f.changes > 0)
		return step.Decision
	}
	r.Steps = appendNew(r.Steps, step, f.changes > 0)

	if out.err != nil && link.OnError == policy.OnErrorStop {
		f.stopped = append(f.stopped, link.File)
	}
	if step.Context != "" {
		r.Context = append(r.Context, step.Context)
	}
	if out.payload != nil && step.Decision != policy.Deny {
		if f.engine.log != nil && link.Action.External() {
			delta := jsonval.Diff(f.scope.Payload(), out.payload)
			f.rewrites = append(f.rewrites, audit.Rewrite{Hook: step.Hook, Source: step.Source, Delta: delta})
		}
		f.scope.SetPayload(out.payload)
		f.changes++
	}
	f.enact(link, step, out)
	return step.Decision
}

// enact gives a step's decision its effect.
func (f *firing) enact(link *compiled.Link, step Step, out *outcome) {
	switch step.Decision {
	case policy.Deny:
		f.deny(step, cmp.Or(out.Code, link.Hook.Code))
	case policy.Ask:
		f.ask(link.Rule, Question{
			Hook: step.Hook, Source: step.Source, Reason: step.Reason,
			Options: out.Options, Default: out.Default, Untrusted: link.File.Untrusted, Layer: link.File.File.Layer,
		})
	case policy.Allow:
		f.grants = append(f.grants, grant{link, step.Reason, f.changes})
	}
}

// appendNew leaves out an item that is there already, which only a hook judged
// again after a rewrite can cause.
func appendNew[T Step | Failure](list []T, item T, mayRepeat bool) []T {
	if mayRepeat && slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// ask keeps one question for each hook, worded for the latest payload that it asked about.
func (f *firing) ask(rule *compiled.Rule, q Question) {
	if f.changes > 0 {
		if i := slices.Index(f.asked, rule); i >= 0 {
			f.result.Asks[i] = q
			return
		}
	}
	f.asked, f.result.Asks = append(f.asked, rule), append(f.result.Asks, q)
}
