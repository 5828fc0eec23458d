package main

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
)

// A run is one invocation: its settings, and what it has measured so far.
type run struct {
	budget   time.Duration // for one engine on one workload
	starts   int           // of each process
	replayed int           // events in the longer replay
	plot     string
	binary   string
	progress io.Writer
	site     site

	markdown
	targets markdown
}

func machine() string {
	return fmt.Sprintf("%s, %d cores, %s/%s, %s.",
		cpuid.CPU.BrandName, runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

type markdown struct{ strings.Builder }

func (m *markdown) table(title string, columns ...string) {
	fmt.Fprintf(m, "\n### %s\n\n", title)
	m.row(columns...)
	fmt.Fprintf(m, "%s|\n", strings.Repeat("|---", len(columns)))
}

func (m *markdown) row(cells ...string) { fmt.Fprintf(m, "| %s |\n", strings.Join(cells, " | ")) }

func (m *markdown) note(text string) { fmt.Fprintf(m, "\n%s\n", text) }

func (r *run) timingTable(title string, columns ...string) {
	r.table(title, append(columns, "Mean", "p50", "p99", "Allocations")...)
}

func (r *run) timingRow(t timing, cells ...string) {
	r.row(append(cells, duration(t.mean), duration(t.p50), duration(t.p99), fmt.Sprintf("%.1f", t.allocs))...)
}

func (r *run) atLeast(what string, got, target float64, unit string) {
	r.judge(what, got, fmt.Sprintf("at least %g%s", target, unit), unit, got >= target)
}

func (r *run) atMost(what string, got, target float64, unit string) {
	r.judge(what, got, fmt.Sprintf("at most %g%s", target, unit), unit, got <= target)
}

func (r *run) judge(what string, got float64, target, unit string, met bool) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	r.targets.row(what, fmt.Sprintf("%.2f%s", got, unit), target, verdict)
}

func duration(ns float64) string {
	switch {
	case ns < 1e3:
		return fmt.Sprintf("%.0f ns", ns)
	case ns < 1e6:
		return fmt.Sprintf("%.1f µs", ns/1e3)
	case ns < 1e9:
		return fmt.Sprintf("%.1f ms", ns/1e6)
	}
	return fmt.Sprintf("%.1f s", ns/1e9)
}
