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
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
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
	if !traces.requested() && !metrics.requested() {
		return nil
	}
	// Each process counts from zero, so only deltas add up.
	return start(&Telemetry{flush: hookFlush}, version, report,
		otlpmetrichttp.WithTemporalitySelector(sdkmetric.DeltaTemporalitySelector),
		otlpmetrichttp.WithRetry(otlpmetrichttp.RetryConfig{Enabled: false}))
}

// ForServer is like [ForHook] for a long-lived process. It is never nil, since
// it always keeps metrics for [Telemetry.WritePrometheus].
func ForServer(version string, report func(error)) *Telemetry {
	return start(&Telemetry{flush: serverFlush, scraper: sdkmetric.NewManualReader()}, version, report)
}

func start(t *Telemetry, version string, report func(error), push ...otlpmetrichttp.Option) *Telemetry {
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

	if traces.requested() {
		if client, err := newSpanClient(); err != nil {
			report(fmt.Errorf("spans are not exported: %w", err))
		} else {
			t.spans = sdktrace.NewTracerProvider(sdktrace.WithResource(origin), sdktrace.WithBatcher(otlptrace.NewUnstarted(client)))
		}
	}

	options := []sdkmetric.Option{sdkmetric.WithResource(origin)}
	if t.scraper != nil {
		options = append(options, sdkmetric.WithReader(t.scraper))
	}
	if metrics.requested() {
		if exporter, err := newMetricExporter(ctx, push); err != nil {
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

func newMetricExporter(ctx context.Context, options []otlpmetrichttp.Option) (sdkmetric.Exporter, error) {
	endpoint, err := metrics.endpoint()
	if err != nil {
		return nil, err
	}
	return otlpmetrichttp.New(ctx, append(options, otlpmetrichttp.WithEndpointURL(endpoint))...)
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

// A signal is a kind of telemetry, as the OTEL_* variables spell it.
type signal string

const (
	traces  signal = "TRACES"
	metrics signal = "METRICS"
)

// setting returns the signal's own OTLP variable, or else the shared one.
func (s signal) setting(name string) string {
	return cmp.Or(getenv("OTEL_EXPORTER_OTLP_"+string(s)+"_"+name), getenv("OTEL_EXPORTER_OTLP_"+name))
}

// requested reports whether the environment asks for the signal over OTLP.
func (s signal) requested() bool {
	if strings.EqualFold(getenv("OTEL_SDK_DISABLED"), "true") {
		return false
	}
	if exporters := getenv("OTEL_" + string(s) + "_EXPORTER"); exporters != "" {
		return slices.Contains(strings.Fields(strings.ReplaceAll(strings.ToLower(exporters), ",", " ")), "otlp")
	}
	return s.setting("ENDPOINT") != ""
}

// endpoint returns the URL to post the signal to.
func (s signal) endpoint() (string, error) {
	if strings.EqualFold(s.setting("PROTOCOL"), "grpc") {
		return "", errors.New("OTLP over gRPC is not supported: set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf and use the collector's HTTP port")
	}
	u, err := url.Parse(cmp.Or(s.setting("ENDPOINT"), "http://localhost:4318"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("the OTLP endpoint is not an http:// or https:// URL")
	}
	if getenv("OTEL_EXPORTER_OTLP_"+string(s)+"_ENDPOINT") == "" {
		u = u.JoinPath("v1", strings.ToLower(string(s)))
	}
	u.Path = cmp.Or(u.Path, "/")
	return u.String(), nil
}

func getenv(name string) string { return strings.TrimSpace(os.Getenv(name)) }
