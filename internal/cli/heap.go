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

// collectRarely suits a process that makes garbage fast and keeps little. A policy's heap is
// a few megabytes, which by default would be marked dozens of times a second.
func collectRarely() {
	ballast = make([]byte, 16<<20)
}

// ballast only raises the size at which a collection starts. It is never touched, so it takes no memory.
var ballast []byte
