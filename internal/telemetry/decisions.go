package telemetry

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// Every value of these comes from the policy or from a fixed list, so a caller
// can neither put content into a metric nor multiply its series.
const (
	attrEvent    = attribute.Key("celgate.event")
	attrDecision = attribute.Key("celgate.decision")
	attrHook     = attribute.Key("celgate.hook")
	attrOwner    = attribute.Key("celgate.owner")
)

type instruments struct {
	decisions, shadow, failures, refusals, waivers metric.Int64Counter
	duration                                       metric.Float64Histogram
}

func newInstruments(meter metric.Meter) (in instruments, _ error) {
	var errs [6]error
	in.decisions, errs[0] = meter.Int64Counter("celgate.decisions",
		metric.WithDescription("Events decided, by the hook that decided."))
	in.shadow, errs[1] = meter.Int64Counter("celgate.shadow.decisions",
		metric.WithDescription("What hooks in shadow mode would have decided."))
	in.failures, errs[2] = meter.Int64Counter("celgate.failures",
		metric.WithDescription("Failures while deciding, by the hook that failed."))
	in.duration, errs[3] = meter.Float64Histogram("celgate.decision.duration", metric.WithUnit("s"),
		metric.WithDescription("The time that the engine took to decide an event."),
		metric.WithExplicitBucketBoundaries(1e-5, 5e-5, 1e-4, 5e-4, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 30))
	in.refusals, errs[4] = meter.Int64Counter("celgate.requests.refused",
		metric.WithDescription("Requests that were refused without being decided."))
	in.waivers, errs[5] = meter.Int64Counter("celgate.waivers",
		metric.WithDescription("Uses of exceptions, by the hook that was waived and the exception's owner."))
	return in, errors.Join(errs[:]...)
}

// Fire has engine decide event, and counts the result.
func (t *Telemetry) Fire(ctx context.Context, engine *eval.Engine, event policy.Event) eval.Result {
	if t == nil {
		return engine.Fire(ctx, event)
	}
	start := time.Now()
	result := engine.Fire(ctx, event)
	took := time.Since(start)

	name := "other"
	if traits, builtin := events.Lookup(event.Name); builtin || engine.Has(event.Name) {
		name = traits.Name
	}
	decided := t.seriesOf(outcome{name, result.Decision, result.Hook})
	t.duration.Record(ctx, took.Seconds(), decided.timed...)
	t.decisions.Add(ctx, 1, decided.counted...)
	for _, step := range result.Shadow {
		t.shadow.Add(ctx, 1, t.seriesOf(outcome{name, step.Decision, step.Hook}).counted...)
	}
	for _, waiver := range result.Waived {
		t.waivers.Add(ctx, 1, labels(attrEvent.String(name), attrHook.String(waiver.Hook), attrOwner.String(waiver.Owner)))
	}
	for _, failure := range result.Errors {
		t.failures.Add(ctx, 1, labels(attrEvent.String(name), attrHook.String(failure.Hook)))
	}
	return result
}

// CountRefusal counts a request that was refused before any hook could be asked.
func (t *Telemetry) CountRefusal(ctx context.Context, kind string) {
	if t != nil {
		t.refusals.Add(ctx, 1, labels(attribute.String("error.type", kind)))
	}
}

// CountUndecided counts what the caller of such a request was told, among the decisions of no hook.
func (t *Telemetry) CountUndecided(ctx context.Context, event string, decision policy.Decision) {
	if t == nil {
		return
	}
	name := "other"
	if traits, builtin := events.Lookup(event); builtin {
		name = traits.Name
	}
	t.decisions.Add(ctx, 1, t.seriesOf(outcome{event: name, decision: decision}).counted...)
}

type outcome struct {
	event    string
	decision policy.Decision
	hook     string
}

// A series is the attributes of an outcome, which cost more to build than to count with.
type series struct {
	counted []metric.AddOption
	timed   []metric.RecordOption
}

func (t *Telemetry) seriesOf(o outcome) *series {
	if known, ok := t.series.Load(o); ok {
		return known.(*series)
	}
	event := attrEvent.String(o.event)
	s := &series{
		counted: []metric.AddOption{labels(event, attrDecision.String(string(o.decision)), attrHook.String(o.hook))},
		timed:   []metric.RecordOption{labels(event)},
	}
	t.series.Store(o, s)
	return s
}

func labels(attrs ...attribute.KeyValue) metric.MeasurementOption {
	return metric.WithAttributeSet(attribute.NewSet(attrs...))
}
