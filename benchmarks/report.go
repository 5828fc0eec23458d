package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A run is one invocation: its settings, and the targets judged so far.
type run struct {
	out     io.Writer
	budget  time.Duration // for one engine on one workload
	starts  int           // of each process
	plot    string
	binary  string
	targets [][]string
}

func (r *run) table(title string, columns ...string) {
	fmt.Fprintf(r.out, "\n### %s\n\n", title)
	r.row(columns...)
	fmt.Fprintf(r.out, "%s|\n", strings.Repeat("|---", len(columns)))
}

func (r *run) row(cells ...string) { fmt.Fprintf(r.out, "| %s |\n", strings.Join(cells, " | ")) }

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
	r.targets = append(r.targets, []string{what, fmt.Sprintf("%.2f%s", got, unit), target, verdict})
}

func duration(ns float64) string {
	switch {
	case ns < 1e3:
		return fmt.Sprintf("%.0f ns", ns)
	case ns < 1e6:
		return fmt.Sprintf("%.1f µs", ns/1e3)
	}
	return fmt.Sprintf("%.1f ms", ns/1e6)
}
