package main

import (
	"cmp"
	"runtime"
	"slices"
	"time"
)

// A timing is the cost of one decision.
type timing struct {
	mean     float64 // in nanoseconds: the median over the rounds, with no clock read between calls
	p50, p99 float64 // of calls timed one by one, so they include reading the clock
	allocs   float64
}

// measure gives each decider about budget.
func measure(deciders []decider, calls int, budget time.Duration) []timing {
	means, singles := make([][]float64, len(deciders)), make([][]float64, len(deciders))
	inTurns(len(deciders), budget, func(i int, turn time.Duration) {
		done, elapsed := repeat(deciders[i], calls, turn)
		means[i] = append(means[i], float64(elapsed)/float64(done))
		for call := range calls {
			start := time.Now()
			_, _ = deciders[i](call)
			singles[i] = append(singles[i], float64(time.Since(start)))
		}
	})
	timings := make([]timing, len(deciders))
	for i, decide := range deciders {
		timings[i] = timing{quantile(means[i], 0.5), quantile(singles[i], 0.5), quantile(singles[i], 0.99), allocations(decide, calls)}
	}
	return timings
}

// inTurns shares about budget to each of n contestants in many short turns, so that a
// change in the machine's load falls on all alike. Turns that overrun mean fewer rounds.
func inTurns(n int, budget time.Duration, take func(i int, turn time.Duration)) {
	const rounds, minRounds = 50, 5
	for start, round := time.Now(), 0; round < minRounds || time.Since(start) < time.Duration(n)*budget; round++ {
		for i := range n {
			take(i, budget/rounds)
		}
	}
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

// allocations counts the better of two passes: a collection empties the pools, and the next pass fills them.
func allocations(decide decider, calls int) float64 {
	pass := func() uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		repeat(decide, calls, 0)
		runtime.ReadMemStats(&after)
		return after.Mallocs - before.Mallocs
	}
	return float64(min(pass(), pass())) / float64(calls)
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
