package telemetry

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"
)

// A collector notes what it is sent, and what the exporters report.
type collector struct {
	// answer, if set, answers a signal's first request.
	answer func(w http.ResponseWriter, signal string)

	mu       sync.Mutex
	requests []string // the signal and its encoding
	reports  []string
}

func (c *collector) report(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reports = append(c.reports, err.Error())
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	signal, encoding := strings.TrimPrefix(r.URL.Path, "/v1/"), r.Header.Get("Content-Encoding")
	if err := decodeRequest(r, signal, encoding); err != nil {
		c.report(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	request := strings.TrimSpace(signal + " " + encoding)
	if c.answer != nil && !slices.Contains(c.requests, request) {
		c.answer(w, signal)
	}
	c.requests = append(c.requests, request)
}

func decodeRequest(r *http.Request, signal, encoding string) (err error) {
	body := r.Body
	if encoding == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return err
		}
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return proto.Unmarshal(data, map[string]proto.Message{"traces": &tracepb.TracesData{}, "metrics": &metricspb.MetricsData{}}[signal])
}

func setEnvironment(t *testing.T, variables ...string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "OTEL_") {
			t.Setenv(name, "")
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// expect exports one span and one count. It compares the requests, and looks for a text in the only report.
func (c *collector) expect(t *testing.T, variables []string, requests, report string) {
	t.Helper()
	site := httptest.NewServer(c)
	setEnvironment(t, append(variables, "OTEL_EXPORTER_OTLP_ENDPOINT="+site.URL)...)
	tel := ForServer("test", c.report)
	tel.flush = time.Hour // a slow machine must not matter
	if provider := tel.TracerProvider(); provider != nil {
		_, span := provider.Tracer("test").Start(t.Context(), "span")
		span.End()
	}
	tel.decisions.Add(t.Context(), 1)
	if err := tel.Close(); err != nil {
		c.report(err)
	}
	site.Close()

	slices.Sort(c.requests)
	if got := strings.Join(c.requests, ", "); got != requests {
		t.Errorf("got the requests %q, want %q", got, requests)
	}
	if len(c.reports) != min(len(report), 1) || !strings.Contains(strings.Join(c.reports, ""), report) {
		t.Errorf("got the reports %q, want %q", c.reports, report)
	}
}

func TestSettings(t *testing.T) {
	for _, tt := range []struct{ variable, requests, report string }{
		{"OTEL_EXPORTER_OTLP_PROTOCOL=HTTP/protobuf", "metrics, traces", ""},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=http/json", "metrics, traces", "OTEL_EXPORTER_OTLP_PROTOCOL=http/json is not supported, so http/protobuf is used"},
		{"OTEL_EXPORTER_OTLP_METRICS_PROTOCOL=thrift", "metrics, traces", "METRICS_PROTOCOL=thrift is not supported"},
		{"OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=grpc", "metrics", "set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf"},
		{"OTEL_EXPORTER_OTLP_COMPRESSION=GZIP", "metrics gzip, traces gzip", ""},
		{"OTEL_EXPORTER_OTLP_TRACES_COMPRESSION=gzip", "metrics, traces gzip", ""},
		{"OTEL_EXPORTER_OTLP_COMPRESSION=zstd", "metrics, traces", "COMPRESSION=zstd is not supported"},
		{"OTEL_EXPORTER_OTLP_TIMEOUT=5s", "metrics, traces", "not a number of milliseconds"},
		{"OTEL_EXPORTER_OTLP_TIMEOUT=0", "metrics, traces", ""},
		{"OTEL_EXPORTER_OTLP_METRICS_HEADERS=token", "traces", "not of the form name=value"},
		{"OTEL_TRACES_EXPORTER=none", "metrics", ""},
		{"OTEL_TRACES_EXPORTER=zipkin", "metrics", `"zipkin" is not supported`},
		{"OTEL_METRICS_EXPORTER=console,otlp", "metrics, traces", `"console" is not supported`},
	} {
		t.Run(tt.variable, func(t *testing.T) { new(collector).expect(t, []string{tt.variable}, tt.requests, tt.report) })
	}
}

func TestHookReportsAnUnsupportedExporter(t *testing.T) {
	var c collector
	setEnvironment(t, "OTEL_METRICS_EXPORTER=prometheus")
	if tel := ForHook("test", c.report); tel != nil || len(c.reports) != 1 {
		t.Errorf("got %v, with the reports %q", tel, c.reports)
	}
}

func TestAnswers(t *testing.T) {
	for _, tt := range []struct {
		name, signal     string
		status           int
		body             string // in protobuf
		requests, report string
	}{
		{"busy for spans", "traces", 503, "", "metrics, traces, traces", ""},
		{"busy for metrics", "metrics", 429, "", "metrics, metrics, traces", ""},
		{"bad request", "traces", 400, "\x08\x03\x12\x03bad", "metrics, traces", `answered 400: "bad"`},
		{"some spans", "traces", 200, "\x0a\x07\x08\x02\x12\x03old", "metrics, traces", `rejected 2 of the spans: "old"`},
		{"some points", "metrics", 200, "\x0a\x07\x08\x02\x12\x03old", "metrics, traces", "old"},
		{"a warning", "traces", 200, "\x0a\x05\x12\x03old", "metrics, traces", `with a warning: "old"`},
		{"an empty partial success", "traces", 200, "\x0a\x00", "metrics, traces", ""},
		{"a broken answer", "traces", 200, "\x0a\x7f", "metrics, traces", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := collector{answer: func(w http.ResponseWriter, signal string) {
				if signal == tt.signal {
					w.Header().Set("Content-Type", protobufType)
					w.WriteHeader(tt.status)
					_, _ = io.WriteString(w, tt.body)
				}
			}}
			c.expect(t, nil, tt.requests, tt.report)
		})
	}
}

func TestExampleCollectorTakesBothSignals(t *testing.T) {
	var config struct {
		Service struct {
			Pipelines map[string]struct{ Receivers []string }
		}
	}
	data, err := os.ReadFile("../../examples/collector/config.yaml")
	if err == nil {
		err = yaml.Unmarshal(data, &config)
	}
	for _, name := range []string{"traces", "metrics"} {
		if !slices.Contains(config.Service.Pipelines[name].Receivers, "otlp") {
			t.Errorf("no pipeline receives %s over OTLP (%v)", name, err)
		}
	}
}
