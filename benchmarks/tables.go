package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/policy"
)

// compare prints and returns the timings of celgate, celgate traced and the others, in that order.
func (r *run) compare(ctx context.Context, w workload, hooks int, others ...engine) ([]timing, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rules := w.rules(hooks)
	calls := w.calls(rules)
	engines := append([]engine{untraced, traced}, others...)
	deciders := make([]decider, len(engines))
	for i, e := range engines {
		var err error
		if deciders[i], err = e.ready(ctx, rules, calls); err != nil {
			return nil, err
		}
	}
	runtime.GC()
	timings := measure(deciders, len(calls), r.budget)
	for i, t := range timings {
		r.timingRow(t, strconv.Itoa(hooks), engines[i].name)
	}
	return timings, nil
}

// againstPeers judges celgate against the fastest peer at 10, 100 and 1,000 hooks.
func (r *run) againstPeers(ctx context.Context, w workload) (map[int][]timing, error) {
	bySize := map[int][]timing{}
	for _, step := range []struct {
		hooks  int
		target float64
	}{{10, 1}, {100, 10}, {1000, 50}} {
		timings, err := r.compare(ctx, w, step.hooks, peers...)
		if err != nil {
			return nil, err
		}
		bySize[step.hooks] = timings
		theirs, fastest := timings[2:], 0
		for i := range theirs {
			if theirs[i].mean < theirs[fastest].mean {
				fastest = i
			}
		}
		r.atLeast(fmt.Sprintf("%s, %d hooks: speed against %s", w.name, step.hooks, peers[fastest].name),
			theirs[fastest].mean/timings[0].mean, step.target, "×")
	}
	return bySize, nil
}

func (r *run) substringTable(ctx context.Context) error {
	r.timingTable("The tool is X and its command contains Y; no event matches", "Hooks", "Engine")
	bySize, err := r.againstPeers(ctx, substrings)
	if err != nil {
		return err
	}
	r.atMost("substrings, 1000 hooks: allocations when no hook is a candidate", bySize[1000][0].allocs, 0, "")
	return nil
}

func (r *run) mixedTable(ctx context.Context) error {
	r.timingTable("Equality, sets, prefixes, substrings and regular expressions; 5% of events match", "Hooks", "Engine")
	bySize, err := r.againstPeers(ctx, mixed)
	if err != nil {
		return err
	}
	if bySize[10000], err = r.compare(ctx, mixed, 10000, peers...); err != nil {
		return err
	}
	r.note("Cedar has no regular expressions: for those rules it runs the nearest `like` pattern.")
	r.atMost("mixed: cost at 10000 hooks against 100", bySize[10000][0].mean/bySize[100][0].mean, 3, "×")
	if r.plot == "" {
		return nil
	}
	return drawScaling(r.plot, append([]engine{untraced, traced}, peers...), bySize)
}

func (r *run) unindexedTable(ctx context.Context) error {
	for _, w := range []workload{opaque, looping} {
		r.timingTable(fmt.Sprintf("Rules that no index can help: `%s`", w.rule(0).cel()), "Hooks", "Engine")
		timings, err := r.compare(ctx, w, 100, celLoop)
		if err != nil {
			return err
		}
		r.atMost(w.name+": cost against the cel-go loop", timings[0].mean/timings[2].mean, 1.2, "×")
	}
	return nil
}

func everydayCalls() []call {
	var calls []call
	for _, command := range everydayCommands() {
		calls = append(calls, shell(command))
	}
	return calls
}

// recommended returns builtin/recommended without and with tracing, and the
// bare parse. All three must pass every call.
func recommended(ctx context.Context, at site, calls []call) ([]decider, error) {
	p, err := policy.Load("builtin/recommended")
	if err != nil {
		return nil, err
	}
	plain, err := newGate(p)
	if err != nil {
		return nil, err
	}
	withSpans, err := newGate(p, tracing(ctx))
	if err != nil {
		return nil, err
	}
	events := eventsOf(calls, at)
	deciders := []decider{enforce(ctx, plain, events), enforce(ctx, withSpans, events), bareParse()}
	for _, decide := range deciders {
		if err := agrees(decide, calls); err != nil {
			return nil, err
		}
	}
	return deciders, nil
}

// bareParse parses the everyday commands on a reused parser, for one goroutine.
func bareParse() decider {
	parser, commands := syntax.NewParser(), everydayCommands()
	return func(i int) (bool, error) {
		_, err := parser.Parse(strings.NewReader(commands[i]), "")
		return false, err
	}
}

func (r *run) recommendedTable(ctx context.Context) error {
	calls := everydayCalls()
	deciders, err := recommended(ctx, r.site, calls)
	if err != nil {
		return err
	}
	timings := measure(deciders, len(calls), r.budget)
	r.timingTable(fmt.Sprintf("`builtin/recommended` on %d everyday commands", len(calls)), "Engine")
	for i, name := range []string{untraced.name, traced.name, "bare shell parse"} {
		r.timingRow(timings[i], name)
	}
	r.atMost("builtin/recommended: cost against the bare shell parse", timings[0].mean/timings[2].mean, 5, "×")
	return nil
}

func (r *run) parallelTable(ctx context.Context) error {
	rules := mixed.rules(1000)
	mixedCalls, shellCalls := mixed.calls(rules), everydayCalls()
	onMixed, err := untraced.ready(ctx, rules, mixedCalls)
	if err != nil {
		return err
	}
	onShell, err := recommended(ctx, r.site, shellCalls)
	if err != nil {
		return err
	}
	r.table("Decisions a second", "Policy", "One goroutine", "Two goroutines", "Ratio")
	const twoAgainstOne = ": two goroutines against one"
	r.atLeast("mixed, 1000 hooks"+twoAgainstOne, r.scaling("mixed, 1000 hooks", len(mixedCalls), onMixed, onMixed), 1.8, "×")
	r.atLeast("builtin/recommended"+twoAgainstOne, r.scaling("builtin/recommended", len(shellCalls), onShell[0], onShell[0]), 1.8, "×")
	apart, err := untraced.ready(ctx, rules, mixedCalls)
	if err != nil {
		return err
	}
	r.scaling("mixed, an engine each", len(mixedCalls), onMixed, apart)
	r.scaling("bare shell parse, a parser each", len(shellCalls), bareParse(), bareParse())
	return nil
}

// scaling prints and returns the throughput of both deciders at once against that of the first.
func (r *run) scaling(name string, calls int, first, second decider) float64 {
	var rates [2][]float64
	runtime.GC()
	inTurns(len(rates), 4*r.budget, func(i int, turn time.Duration) {
		rates[i] = append(rates[i], throughput(calls, turn, []decider{first, second}[:i+1]...))
	})
	one, two := quantile(rates[0], 0.5), quantile(rates[1], 0.5)
	r.row(name, fmt.Sprintf("%.0f", one), fmt.Sprintf("%.0f", two), fmt.Sprintf("%.2f×", two/one))
	return two / one
}

func throughput(calls int, budget time.Duration, deciders ...decider) float64 {
	var (
		wg    sync.WaitGroup
		total atomic.Int64
	)
	start := time.Now()
	for _, decide := range deciders {
		wg.Go(func() {
			done, _ := repeat(decide, calls, budget)
			total.Add(int64(done))
		})
	}
	wg.Wait()
	return float64(total.Load()) / time.Since(start).Seconds()
}

func (r *run) loadTable(ctx context.Context) error {
	r.table("From the text of a mixed policy to a ready engine", "Hooks", "Time", "Time a hook", "Memory a hook")
	var (
		sizes    = [...]int{1000, 10000}
		times    [len(sizes)][]float64
		retained [len(sizes)]float64
		failure  error
	)
	inTurns(len(sizes), 4*r.budget, func(i int, _ time.Duration) {
		elapsed, bytes, err := loadOnce(ctx, mixed.rules(sizes[i]))
		times[i], retained[i], failure = append(times[i], float64(elapsed)), bytes, cmp.Or(failure, err)
	})
	if failure != nil {
		return failure
	}
	var perHook []float64
	for i, hooks := range sizes {
		elapsed, retained := quantile(times[i], 0.5), retained[i]/float64(hooks)/1000
		perHook = append(perHook, elapsed/float64(hooks))
		r.row(strconv.Itoa(hooks), duration(elapsed), duration(elapsed/float64(hooks)), fmt.Sprintf("%.1f KB", retained))
		r.atMost(fmt.Sprintf("load, %d hooks: memory a hook", hooks), retained, 10, " KB")
	}
	// Linear, with room for a heap that outgrows the processor's caches.
	r.atMost("load: time a hook at 10000 hooks against 1000", perHook[1]/perHook[0], 1.5, "×")
	return nil
}

// loadOnce weighs the engine after every hook has fired, so that nothing built lazily is left out.
func loadOnce(ctx context.Context, rules []rule) (elapsed time.Duration, retained float64, err error) {
	file := policyFile(rules)
	calls := make([]call, len(rules))
	for i, r := range rules {
		calls[i] = call{r.tool, map[string]any{r.field: r.hit}, true}
	}
	events := eventsOf(calls, site{})
	before, start := liveHeap(), time.Now()
	gate, err := parseGate(file)
	if err != nil {
		return 0, 0, err
	}
	elapsed = time.Since(start)
	decide := firing(ctx, gate, events)
	err = agrees(decide, calls)
	retained = liveHeap() - before
	runtime.KeepAlive([]any{file, calls, events})
	return elapsed, retained, errors.Join(err, gate.Close())
}
