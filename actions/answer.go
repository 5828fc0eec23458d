// Package actions is what a hook runs outside the policy: a process, a daemon,
// an HTTP endpoint, an MCP tool or a Go function.
//
// Embedders write a [Callback] or an [MCPCaller] and hand it to eval.New.
package actions

import (
	"context"

	"github.com/celgate/celgate/policy"
)

// An Answer is what an external action says about an event.
// The zero Answer is no opinion.
type Answer struct {
	Decision policy.Decision // empty is the same as Continue
	Reason   string
	Code     int // reported with a deny

	// Options and Default are the choices to offer with an ask.
	Options []string
	Default string

	// Context is added to what the model sees.
	Context string

	// Input, if not nil, replaces the tool's input whole.
	Input map[string]any

	// Replace sets payload keys, such as output, to these values whole.
	Replace map[string]any

	// Delta is a merge patch on the payload (RFC 7396), applied last.
	Delta map[string]any
}

// A Callback is a Go function that a hook names. It gets its own copy of the
// event and may block. It should return once ctx is done; if it does not, the
// hook still fails on time. An error or a panic is a failure of the hook.
type Callback func(ctx context.Context, event policy.Event) (Answer, error)

// An MCPCaller calls tools on MCP servers. It must be safe for concurrent use.
type MCPCaller interface {
	// HasServer reports whether CallTool can reach the named server.
	HasServer(name string) bool

	// CallTool returns the text of the tool's result. A result that the server
	// marks as an error is an error.
	CallTool(ctx context.Context, server, tool string, args map[string]any) (string, error)
}
