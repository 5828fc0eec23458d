package main

import (
	"cmp"
	"runtime"
	"slices"
	"time"
)

const rounds = 5

// A timing is the cost of one decision.
type timing struct {
	mean     float64 // in nanoseconds: the median over the rounds, with no clock read between calls
	p50, p99 float64 // of calls timed one by one, so they include reading the clock
	allocs   float64
}

// measure gives each decider about budget, in turns, so that a change in the
// machine's load falls on all alike.
func measure(deciders []decider, calls int, budget time.Duration) []timing {
	means := make([][]float64, len(deciders))
	for range rounds {
		for i, decide := range deciders {
			done, elapsed := repeat(decide, calls, budget/(rounds+2))
			means[i] = append(means[i], float64(elapsed)/float64(done))
		}
	}
	timings := make([]timing, len(deciders))
	for i, decide := range deciders {
		var singles []float64
		repeat(func(call int) (bool, error) {
			start := time.Now()
			denied, err := decide(call)
			singles = append(singles, float64(time.Since(start)))
			return denied, err
		}, calls, budget/(rounds+2))
		timings[i] = timing{quantile(means[i], 0.5), quantile(singles, 0.5), quantile(singles, 0.99), allocations(decide, calls)}
	}
	return timings
}

// repeat makes whole passes over the calls until budget is spent.
func repeat(decide decider, calls int, budget time.Duration) (done int, elapsed time.Duration) {
	for start := time.Now(); done == 0 || elapsed < budget; elapsed = time.Since(start) {
		for i := range calls {
			_, _ = decide(i) // checked beforehand
		}
		done += calls
	}
	return done, elapsed
}

func allocations(decide decider, calls int) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	repeat(decide, calls, 0)
	runtime.ReadMemStats(&after)
	return float64(after.Mallocs-before.Mallocs) / float64(calls)
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties sync.Pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func quantile[T cmp.Ordered](samples []T, q float64) T {
	slices.Sort(samples)
	return samples[int(q*float64(len(samples)))]
}
