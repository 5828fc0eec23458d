package main

import (
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestEnginesAgree(t *testing.T) {
	for _, tt := range []struct {
		workload
		others []engine
	}{{substrings, peers}, {mixed, peers}, {opaque, []engine{celLoop}}, {looping, []engine{celLoop}}} {
		rules := tt.rules(70)
		calls := tt.calls(rules)
		for _, r := range rules {
			calls = append(calls,
				call{r.tool, map[string]any{r.field: r.hit}, true},
				call{r.tool, map[string]any{r.field: r.nearMiss}, false},
				call{"Other", map[string]any{r.field: r.hit}, false})
		}
		for _, e := range append([]engine{untraced, traced}, tt.others...) {
			if _, err := e.ready(t.Context(), rules, calls); err != nil {
				t.Errorf("%s: %v", tt.name, err)
			}
		}
	}
}

func TestDisagreementStopsARun(t *testing.T) {
	rules := mixed.rules(10)
	if _, err := untraced.ready(t.Context(), rules[:1], mixed.calls(rules)); err == nil {
		t.Error("an engine that lacks rules was accepted")
	}
}

func TestOneCallInTwentyMatches(t *testing.T) {
	calls := mixed.calls(mixed.rules(100))
	all := len(calls)
	if denied := len(slices.DeleteFunc(calls, func(c call) bool { return !c.denied })); denied*20 != all {
		t.Errorf("%d of %d calls match", denied, all)
	}
}

func TestTablesArePrinted(t *testing.T) {
	tables, want := []string{"unindexed", "recommended", "parallel"}, 5
	if runtime.GOOS != "windows" {
		tables, want = append(tables, "replay"), want+2
		if _, err := exec.LookPath("ssh-keygen"); err == nil {
			tables, want = append(tables, "process"), want+3
		}
	}
	var out strings.Builder
	if err := (&run{progress: io.Discard, starts: 2, replayed: 400}).print(t.Context(), &out, tables); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(out.String(), " | at "); got != want {
		t.Errorf("%d targets, want %d in:\n%s", got, want, &out)
	}
}

func loop(b *testing.B, decide decider, calls int) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := decide(i % calls); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkFire(b *testing.B) { benchmarkWorkloads(b, untraced) }

func BenchmarkTraced(b *testing.B) { benchmarkWorkloads(b, traced) }

func benchmarkWorkloads(b *testing.B, e engine) {
	for _, tt := range []struct {
		name string
		workload
		sizes []int
	}{
		{"substrings", substrings, []int{10, 100, 1000}}, {"mixed", mixed, []int{10, 100, 1000, 10000}},
		{"unindexed", opaque, []int{100}}, {"looping", looping, []int{100}},
	} {
		for _, hooks := range tt.sizes {
			b.Run(fmt.Sprint(tt.name, "/", hooks), func(b *testing.B) {
				rules := tt.rules(hooks)
				calls := tt.calls(rules)
				decide, err := e.ready(b.Context(), rules, calls)
				if err != nil {
					b.Fatal(err)
				}
				loop(b, decide, len(calls))
			})
		}
	}
}

func BenchmarkRecommended(b *testing.B) {
	calls := everydayCalls()
	at, err := newSite(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	deciders, err := recommended(b.Context(), at, calls)
	if err != nil {
		b.Fatal(err)
	}
	for i, name := range []string{"fire", "traced", "parse"} {
		b.Run(name, func(b *testing.B) { loop(b, deciders[i], len(calls)) })
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, hooks := range []int{200, 1000, 10000} {
		b.Run(fmt.Sprint(hooks), func(b *testing.B) {
			file := policyFile(mixed.rules(hooks))
			b.ReportAllocs()
			for b.Loop() {
				gate, err := parseGate(file)
				if err == nil {
					err = gate.Close()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
