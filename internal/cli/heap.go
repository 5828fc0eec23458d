package cli

import (
	"runtime"
	"runtime/debug"
)

// collectOnlyPast puts off garbage collection until the process holds this many
// bytes. From then on, for a large event or policy, it runs as it would have.
func collectOnlyPast(bytes int64) {
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(bytes, limit))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}

// collectOnlyEvery lets at least this many bytes be allocated between two collections, until release is called.
// A policy is a small heap, which a busy server would otherwise mark again every few hundred requests.
// The collector paces itself by what is live, and a block that is never touched counts without taking memory.
func collectOnlyEvery(bytes int) (release func()) {
	ballast := make([]byte, bytes)
	return func() { runtime.KeepAlive(ballast) }
}
