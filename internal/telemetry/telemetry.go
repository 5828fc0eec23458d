// Package telemetry exports spans and decision metrics over OTLP, as the
// standard OTEL_* variables direct, and serves the same metrics to Prometheus.
//
// Whatever is linked here is paid for by every start of `celgate hook`, so the
// libraries were chosen by GODEBUG=inittrace=1 and the size of the binary:
//
//   - The SDK and the OTLP/HTTP metric exporter add half a megabyte and no
//     measurable initialisation. They are used.
//   - Both stock trace exporters link gRPC, even the one for HTTP: a third more
//     binary and a sixth more initialisation. A [spanClient] sends the stock
//     encoding instead.
//   - client_golang and VictoriaMetrics/metrics each add a seventh to the
//     initialisation. [Telemetry.WritePrometheus] prints the SDK's own numbers.
package telemetry

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlpmetric/otlpmetrichttp"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// How long [Telemetry.Close] waits for a collector. A hook's wait holds up a
// tool call, so no variable can lengthen it.
const (
	hookFlush   = 250 * time.Millisecond
	serverFlush = 2 * time.Second
)

// serverRetryWindow is the SDK's own limit on one export.
const serverRetryWindow = 30 * time.Second

// A Telemetry is the process's exporters. It may be shared by goroutines.
type Telemetry struct {
	spans   *sdktrace.TracerProvider // nil unless spans are exported
	metrics *sdkmetric.MeterProvider
	scraper *sdkmetric.ManualReader // nil in a hook
	flush   time.Duration
	series  sync.Map // of outcome to *series
	instruments
}

// ForHook returns the telemetry of a process that decides one event. Unless the
// environment asks for some, that is nil, on which [Telemetry.TracerProvider],
// [Telemetry.Fire] and [Telemetry.Close] work and cost nothing.
//
// No fault of telemetry may stop a decision, so they all go to report.
func ForHook(version string, report func(error)) *Telemetry {
	env := &environment{report: report}
	if wantsSpans, wantsMetrics := env.requests(traces), env.requests(metrics); !wantsSpans && !wantsMetrics {
		return nil
	}
	// A collector that is not running would otherwise delay every tool call by the whole wait.
	retries := retryPolicy{window: hookFlush, unreachable: false}
	// Each process counts from zero, so only deltas add up.
	return start(&Telemetry{flush: hookFlush}, version, env, retries, otlpmetrichttp.WithTemporalitySelector(sdkmetric.DeltaTemporalitySelector))
}

// ForServer is like [ForHook] for a long-lived process. It is never nil, since
// it always keeps metrics for [Telemetry.WritePrometheus].
func ForServer(version string, report func(error)) *Telemetry {
	t := &Telemetry{flush: serverFlush, scraper: sdkmetric.NewManualReader()}
	return start(t, version, &environment{report: report}, retryPolicy{window: serverRetryWindow, unreachable: true})
}

func start(t *Telemetry, version string, env *environment, retries retryPolicy, push ...otlpmetrichttp.Option) *Telemetry {
	report := env.report
	// The SDK would print to standard error, which some hosts read as a hook's answer.
	otel.SetErrorHandler(otel.ErrorHandlerFunc(report))
	otel.SetLogger(logr.Discard())

	ctx := context.Background()
	// The providers lay OTEL_RESOURCE_ATTRIBUTES under this, so it has to be laid over it too.
	origin, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "celgate"), attribute.String("service.version", version)),
		resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		report(err)
	}

	if env.requests(traces) {
		if to, err := env.destination(traces); err != nil {
			report(fmt.Errorf("spans are not exported: %w", err))
		} else {
			client := &spanClient{to: to, http: to.httpClient(retries)}
			t.spans = sdktrace.NewTracerProvider(sdktrace.WithResource(origin), sdktrace.WithBatcher(otlptrace.NewUnstarted(client)))
		}
	}

	options := []sdkmetric.Option{sdkmetric.WithResource(origin)}
	if t.scraper != nil {
		options = append(options, sdkmetric.WithReader(t.scraper))
	}
	if env.requests(metrics) {
		if exporter, err := newMetricExporter(ctx, env, retries, push); err != nil {
			report(fmt.Errorf("metrics are not exported: %w", err))
		} else {
			options = append(options, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(exporter)))
		}
	}
	t.metrics = sdkmetric.NewMeterProvider(options...)
	if t.instruments, err = newInstruments(t.Meter()); err != nil {
		report(err)
	}
	return t
}

func newMetricExporter(ctx context.Context, env *environment, retries retryPolicy, options []otlpmetrichttp.Option) (sdkmetric.Exporter, error) {
	to, err := env.destination(metrics)
	if err != nil {
		return nil, err
	}
	compression := otlpmetrichttp.NoCompression
	if to.gzip {
		compression = otlpmetrichttp.GzipCompression
	}
	return otlpmetrichttp.New(ctx, append(options,
		otlpmetrichttp.WithEndpointURL(to.url), otlpmetrichttp.WithHeaders(to.headers), otlpmetrichttp.WithCompression(compression),
		// The client retries, so that both signals follow one policy.
		otlpmetrichttp.WithHTTPClient(to.httpClient(retries)), otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{Enabled: false}))...)
}

// TracerProvider returns the provider to give an engine: nil unless spans are exported.
func (t *Telemetry) TracerProvider() trace.TracerProvider {
	if t == nil || t.spans == nil {
		return nil
	}
	return t.spans
}

// Meter makes instruments that are exported along with the decision metrics.
func (t *Telemetry) Meter() metric.Meter { return t.metrics.Meter("github.com/celgate/celgate") }

// Close sends what is left, and gives up on a collector that is slow to take it.
func (t *Telemetry) Close() error {
	if t == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), t.flush)
	defer cancel()
	stops := []func(context.Context) error{t.metrics.Shutdown}
	if t.spans != nil {
		stops = append(stops, t.spans.Shutdown)
	}
	done := make(chan error, len(stops))
	for _, stop := range stops {
		go func() { done <- stop(ctx) }()
	}
	var errs []error
	for range stops {
		select {
		case err := <-done:
			errs = append(errs, err)
		case <-ctx.Done():
			return fmt.Errorf("the collector did not answer within %v", t.flush)
		}
	}
	return errors.Join(errs...)
}

// Join makes the spans under ctx part of a caller's trace, given its W3C trace
// context. One that is empty or malformed changes nothing.
func Join(ctx context.Context, traceparent, tracestate string) context.Context {
	if traceparent == "" {
		return ctx
	}
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": traceparent, "tracestate": tracestate})
}
