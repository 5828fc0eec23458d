// Package stack lets a short-lived process grow a goroutine's stack in one step.
//
// A stack starts small, and doubles whenever it runs out. Each time, the runtime looks up every
// frame on it in the program's tables, and so pages in megabytes that nothing else would read.
package stack

// Package initialisation runs deep too. This package imports nothing, so its turn comes early.
func init() { Reserve() }

// Reserve grows the stack to what deciding a call needs. Call it while the goroutine has few frames.
// Pages of the stack that stay unused cost nothing, but a later collection may shrink it again.
func Reserve() { largeFrame(false) }

//go:noinline
func largeFrame(touch bool) {
	if touch {
		var frame [60 << 10]byte
		keep(frame[:])
	}
}

//go:noinline
func keep([]byte) {}
