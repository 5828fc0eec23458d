package telemetry

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// PrometheusType is the media type of what [Telemetry.WritePrometheus] writes.
const PrometheusType = "text/plain; version=0.0.4; charset=utf-8"

// WritePrometheus writes a server's metrics in Prometheus's text format, under
// the names that a collector would give them.
func (t *Telemetry) WritePrometheus(ctx context.Context, w io.Writer) error {
	var all metricdata.ResourceMetrics
	if err := t.scraper.Collect(ctx, &all); err != nil {
		return err
	}
	var out bytes.Buffer
	for _, scope := range all.ScopeMetrics {
		for _, m := range scope.Metrics {
			name := underscored(m.Name)
			if m.Unit == "s" {
				name += "_seconds"
			}
			var kind string
			var series []string
			switch data := m.Data.(type) {
			case metricdata.Sum[int64]:
				kind = "gauge"
				if data.IsMonotonic {
					kind, name = "counter", name+"_total"
				}
				series = numbers(name, data.DataPoints)
			case metricdata.Gauge[int64]:
				kind, series = "gauge", numbers(name, data.DataPoints)
			case metricdata.Histogram[float64]:
				kind, series = "histogram", histograms(name, data.DataPoints)
			default:
				return fmt.Errorf("metric %s: no Prometheus form for %T", m.Name, data)
			}
			slices.Sort(series)
			fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s %[3]s\n%s", name, m.Description, kind, strings.Join(series, ""))
		}
	}
	_, err := out.WriteTo(w)
	return err
}

func numbers(name string, points []metricdata.DataPoint[int64]) (series []string) {
	for _, p := range points {
		series = append(series, fmt.Sprintln(name+labelText(p.Attributes.ToSlice()), p.Value))
	}
	return series
}

func histograms(name string, points []metricdata.HistogramDataPoint[float64]) (series []string) {
	for _, p := range points {
		var lines strings.Builder
		var count uint64
		attrs := p.Attributes.ToSlice()
		for i, n := range p.BucketCounts {
			bound := "+Inf"
			if i < len(p.Bounds) {
				bound = fmt.Sprint(p.Bounds[i])
			}
			count += n
			fmt.Fprintln(&lines, name+"_bucket"+labelText(append(attrs, attribute.String("le", bound))), count)
		}
		fmt.Fprintln(&lines, name+"_sum"+labelText(attrs), p.Sum)
		fmt.Fprintln(&lines, name+"_count"+labelText(attrs), p.Count)
		series = append(series, lines.String())
	}
	return series
}

func labelText(attrs []attribute.KeyValue) string {
	if len(attrs) == 0 {
		return ""
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	pairs := make([]string, len(attrs))
	for i, a := range attrs {
		pairs[i] = underscored(string(a.Key)) + `="` + escape.Replace(strings.ToValidUTF8(a.Value.String(), "\ufffd")) + `"`
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

func underscored(name string) string { return strings.ReplaceAll(name, ".", "_") }
