package eval

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// Without a tracer, spans are nil and these functions do nothing.

const (
	attrEvent    = attribute.Key("celgate.event")
	attrTool     = attribute.Key("celgate.tool")
	attrHook     = attribute.Key("celgate.hook")
	attrAction   = attribute.Key("celgate.action")
	attrDecision = attribute.Key("celgate.decision")
	attrShadow   = attribute.Key("celgate.shadow")
	attrError    = attribute.Key("error.type")
)

func (f *firing) startFireSpan(event *policy.Event) (span trace.Span) {
	if f.engine.tracer != nil {
		f.ctx, span = f.engine.tracer.Start(f.ctx, "celgate.fire",
			trace.WithAttributes(attrEvent.String(event.Name), attrTool.String(event.Tool)))
	}
	return span
}

func endFireSpan(span trace.Span, r *Result) {
	if span == nil {
		return
	}
	span.SetAttributes(attrDecision.String(string(r.Decision)))
	if r.Hook != "" {
		span.SetAttributes(attrHook.String(r.Hook))
	}
	if len(r.Errors) > 0 {
		kind := "hook"
		if r.Errors[0].Hook == "" {
			kind = "event"
		}
		markFailed(span, kind)
	}
	span.End()
}

func (f *firing) startHookSpan(link *compiled.Link) (context.Context, trace.Span) {
	if f.engine.tracer == nil {
		return f.ctx, nil
	}
	return f.engine.tracer.Start(f.ctx, "celgate.hook", trace.WithAttributes(
		attrEvent.String(f.chain.Event.Name), attrTool.String(f.scope.Event().Tool),
		attrHook.String(link.Hook.Name), attrAction.String(string(link.Action)), attrShadow.Bool(link.Hook.Shadow)))
}

// endHookSpan names only the kind of a failure, since its message may quote the payload.
func endHookSpan(span trace.Span, decision policy.Decision, failure FailureKind) {
	if span == nil {
		return
	}
	span.SetAttributes(attrDecision.String(string(decision)))
	if failure == FailureInterrupted {
		failure = FailureTimeout // on spans, one word covers every way of running out of time
	}
	if failure != "" {
		markFailed(span, string(failure))
	}
	span.End()
}

func markFailed(span trace.Span, kind string) {
	span.SetAttributes(attrError.String(kind))
	span.SetStatus(codes.Error, kind)
}
