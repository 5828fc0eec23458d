package eval

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// An externalRun is kept because a chain that uses memory may run again, and an external hook never does.
type externalRun struct {
	payload map[string]any // that the hook was given
	answer  actions.Answer
	err     error
}

// callOnce is call, unless an earlier run of the chain has the answer.
func (f *firing) callOnce(ctx context.Context, link *compiled.Link) (actions.Answer, error) {
	if f.chain.Scopes == nil {
		return f.call(ctx, link)
	}
	run, first := f.runOf(link)
	if first {
		run.answer, run.err = f.call(ctx, link)
	} else if !jsonval.Equal(run.payload, f.scope.Payload()) {
		return actions.Answer{}, errors.New("another call's marks changed how this one is rewritten, after the hook had answered")
	}
	return run.answer, run.err
}

// dispatchOnce is dispatch, unless an earlier run of the chain has done it.
func (f *firing) dispatchOnce(ctx context.Context, link *compiled.Link, span trace.Span) error {
	if f.chain.Scopes == nil {
		return f.dispatch(ctx, link, span)
	}
	run, first := f.runOf(link)
	if first {
		run.err = f.dispatch(ctx, link, span)
	} else if run.err == nil {
		endHookSpan(span, policy.Continue, "")
	}
	return run.err
}

func (f *firing) runOf(link *compiled.Link) (run *externalRun, first bool) {
	m := &f.memory
	if run = m.ran[link]; run != nil {
		return run, false
	}
	if m.ran == nil {
		m.ran = map[*compiled.Link]*externalRun{}
	}
	m.ran[link] = &externalRun{payload: f.scope.Payload()}
	return m.ran[link], true
}
