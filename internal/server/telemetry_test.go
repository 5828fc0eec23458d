//go:build unix

package server_test

import (
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	metricspb "go.opentelemetry.io/proto/otlp/metrics/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
)

const (
	traceID     = "0af7651916cd43dd8448eb211c80319c"
	traceparent = "00-" + traceID + "-b7ad6b7169203331-01"
)

// A receiver takes OTLP over HTTP.
type receiver struct {
	mu      sync.Mutex
	traces  tracepb.TracesData
	metrics metricspb.MetricsData
}

func (r *receiver) env(t *testing.T) []string {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		body, _ := io.ReadAll(req.Body)
		into := map[string]proto.Message{"/v1/traces": &r.traces, "/v1/metrics": &r.metrics}[req.URL.Path]
		if into == nil || req.Header.Get("Api-Key") != "a b" || (proto.UnmarshalOptions{Merge: true}).Unmarshal(body, into) != nil {
			t.Errorf("a bad request for %s, with the headers %v", req.URL.Path, req.Header)
		}
	}))
	t.Cleanup(server.Close)
	return []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL, "OTEL_EXPORTER_OTLP_HEADERS=api-key=a%20b", "OTEL_SERVICE_NAME=fleet"}
}

func (r *receiver) wantOneDenial(t *testing.T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var names []string
	for _, resource := range r.traces.ResourceSpans {
		for _, span := range resource.ScopeSpans[0].Spans {
			if names = append(names, span.Name); hex.EncodeToString(span.TraceId) != traceID {
				t.Errorf("%s is not in the caller's trace", span.Name)
			}
		}
	}
	if got := strings.Join(names, " "); got != "celgate.hook celgate.fire" {
		t.Errorf("got the spans %q", got)
	}
	metrics := prototext.Format(&r.metrics)
	for _, want := range []string{`"celgate.decisions"`, `"celgate.decision.duration"`, `"deny"`, `"force"`, `"fleet"`} {
		if !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s:\n%s", want, metrics)
		}
	}
	if all := metrics + prototext.Format(&r.traces); strings.Contains(all, "private") {
		t.Errorf("the payload was exported:\n%s", all)
	}
}

// hook runs `celgate hook` on a call that the policy denies, and returns its standard error.
func hook(t *testing.T, env ...string) string {
	p := prepare(t, "policy.yaml", guard)
	p.env = env
	cmd := p.command()
	var stderr strings.Builder
	cmd.Args = []string{"celgate", "hook", "--host", "claude", "--policy", "policy.yaml"}
	cmd.Stdin, cmd.Stderr = strings.NewReader(claudeEvent("PreToolUse", "private --force")), &stderr
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), `"permissionDecisionReason":"No forcing.`) {
		t.Errorf("got %s, %v\n%s", out, err, &stderr)
	}
	return stderr.String()
}

func TestServerExports(t *testing.T) {
	var r receiver
	p := prepare(t, "policy.yaml", guard)
	p.env = r.env(t)
	p.start("--policy", "policy.yaml").post("/v1/eval", shellEvent("private --force"), "Traceparent", traceparent)
	p.stop()
	r.wantOneDenial(t)
}

func TestHookExports(t *testing.T) {
	// On a busy machine a hook may give up on its collector, as it should.
	for range 20 {
		if r := new(receiver); hook(t, append(r.env(t), "TRACEPARENT="+traceparent)...) == "" {
			r.wantOneDenial(t)
			return
		}
	}
	t.Error("no hook reached the collector")
}

func TestCollectorInTroubleChangesNothing(t *testing.T) {
	over := make(chan struct{})
	hanging := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-over }))
	defer hanging.Close()
	defer close(over)
	failing := httptest.NewServer(http.NotFoundHandler())
	defer failing.Close()
	for _, endpoint := range []string{hanging.URL, failing.URL, "no url"} {
		// A hook that honoured this timeout would never end.
		if stderr := hook(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint, "OTEL_EXPORTER_OTLP_TIMEOUT=86400000"); !strings.HasPrefix(stderr, "celgate: telemetry:") {
			t.Errorf("%s: the trouble was not reported: %q", endpoint, stderr)
		}
	}
	if stderr := hook(t, "OTEL_EXPORTER_OTLP_ENDPOINT="+hanging.URL, "OTEL_SDK_DISABLED=true"); stderr != "" {
		t.Errorf("though disabled: %s", stderr)
	}
}
