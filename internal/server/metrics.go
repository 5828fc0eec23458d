package server

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
)

// instrument adds the server's own metrics. Those of decisions and refusals are package telemetry's.
func (s *Server) instrument() error {
	meter := s.config.Telemetry.Meter()
	var errs [3]error
	_, errs[0] = meter.Int64ObservableGauge("celgate.requests.active",
		metric.WithDescription("Requests that are being decided."),
		observe(func(o metric.Int64Observer) { o.Observe(s.inFlight.Load()) }))
	_, errs[1] = meter.Int64ObservableCounter("celgate.policy.reloads",
		metric.WithDescription("Reloads of the policy, by outcome."),
		observe(func(o metric.Int64Observer) {
			status := s.config.Gate.Status()
			o.Observe(status.Reloads, metric.WithAttributes(attribute.String("celgate.outcome", "ok")))
			o.Observe(status.FailedReloads, metric.WithAttributes(attribute.String("celgate.outcome", "failed")))
		}))
	_, errs[2] = meter.Int64ObservableGauge("celgate.policy.stale",
		metric.WithDescription("1 while the last reload has failed and an older policy is in force."),
		observe(func(o metric.Int64Observer) {
			if s.config.Gate.Status().Failure != nil {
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
