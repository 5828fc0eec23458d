// Package memory is the vocabulary of marks that the engine, the stores and the
// tools share: whose a mark is, how its key is hashed, and what a decision read.
//
// Below it are the stores that need a database library, which package eval must not link.
package memory

import "time"

const (
	// MaxWindow is the default and the longest life of a mark.
	MaxWindow = 30 * 24 * time.Hour

	// MaxAmount keeps the sum of a full scope far inside 64 bits.
	MaxAmount = 1_000_000_000_000

	// MaxMarks bounds one scope. Each layer has scopes of its own, so none can fill another's.
	MaxMarks = 100_000

	// MaxReadings bounds the different counts that one layer reads in one fire.
	MaxReadings = 10_000

	// UntrustedShare divides both bounds for a project that nobody has vouched for.
	UntrustedShare = 100
)

// Retention returns how long, by its own clock, a store must keep a scope that was given a
// mark at an event's time. Events may carry any time, so only the difference means anything.
// The extra hour is for events whose times advance more slowly than the clock.
func Retention(now, expires time.Time) time.Duration { return expires.Sub(now) + time.Hour }
