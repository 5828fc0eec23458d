// Package handoff lets a process that must exit at once take async hooks away
// from the engine, to run them elsewhere.
package handoff

import (
	"context"

	"github.com/celgate/celgate/policy"
)

// A Job is one run of an async hook.
type Job struct {
	Hook  *policy.Hook      `json:"hook"`
	Event policy.Event      `json:"event"`
	Args  map[string]any    `json:"args,omitzero"`  // of an MCP call
	Trace map[string]string `json:"trace,omitzero"` // W3C trace context
}

// A Taker takes over a job. The context holds the hook's span.
type Taker func(context.Context, Job)

type key struct{}

// To returns a context under which a fire gives its async hooks to take.
func To(ctx context.Context, take Taker) context.Context { return context.WithValue(ctx, key{}, take) }

// From returns the context's Taker, or nil.
func From(ctx context.Context) Taker {
	take, _ := ctx.Value(key{}).(Taker)
	return take
}
