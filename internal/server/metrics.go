package server

import (
	"context"
	"errors"
	"sync/atomic"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
)

// instruments are the server's own metrics. Those of decisions are package telemetry's.
type instruments struct {
	refusals metric.Int64Counter
	inFlight atomic.Int64
}

func (s *Server) instrument() error {
	meter := s.config.Telemetry.Meter()
	var errs [4]error
	s.refusals, errs[0] = meter.Int64Counter("celgate.requests.refused",
		metric.WithDescription("Requests that were refused without being decided."))
	_, errs[1] = meter.Int64ObservableGauge("celgate.requests.active",
		metric.WithDescription("Requests that are being decided."),
		observe(func(o metric.Int64Observer) { o.Observe(s.inFlight.Load()) }))
	_, errs[2] = meter.Int64ObservableCounter("celgate.policy.reloads",
		metric.WithDescription("Reloads of the policy, by outcome."),
		observe(func(o metric.Int64Observer) {
			o.Observe(s.policies.succeeded.Load(), metric.WithAttributes(attribute.String("celgate.outcome", "ok")))
			o.Observe(s.policies.failed.Load(), metric.WithAttributes(attribute.String("celgate.outcome", "failed")))
		}))
	_, errs[3] = meter.Int64ObservableGauge("celgate.policy.stale",
		metric.WithDescription("1 while the last reload has failed and an older policy is in force."),
		observe(func(o metric.Int64Observer) {
			if s.policies.state().Status == statusStale {
				o.Observe(1)
			} else {
				o.Observe(0)
			}
		}))
	return errors.Join(errs[:]...)
}

func observe(read func(metric.Int64Observer)) metric.Int64ObservableOption {
	return metric.WithInt64Callback(func(_ context.Context, o metric.Int64Observer) error {
		read(o)
		return nil
	})
}

func (s *Server) countRefusal(ctx context.Context, kind string) {
	s.refusals.Add(ctx, 1, metric.WithAttributes(attribute.String("error.type", kind)))
}
