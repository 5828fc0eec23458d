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
