package gate

import (
	"errors"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// An Engine is an [eval.Engine] with what it was made from, and the MCP client that it calls.
type Engine struct {
	*eval.Engine
	Set *compile.Set
	mcp *mcp.Client
}

// NewEngine starts an engine on a compiled policy.
func NewEngine(set *compile.Set, opts ...eval.Option) (*Engine, error) {
	client, err := mcp.New(compiled.Open(set).Source)
	if err != nil {
		return nil, err
	}
	engine, err := eval.New(set, append([]eval.Option{eval.WithMCP(client)}, opts...)...)
	if err != nil {
		return nil, err
	}
	return &Engine{Engine: engine, Set: set, mcp: client}, nil
}

// Close waits for background hooks, and leaves no process behind.
func (e *Engine) Close() error { return errors.Join(e.Engine.Close(), e.mcp.Close()) }

// Verify compiles p, and fails wherever a gate would fail to enforce it. It starts nothing.
func Verify(p *policy.Policy) (*compile.Set, error) {
	set, err := compile.Policy(p)
	if err != nil {
		return nil, err
	}
	engine, err := NewEngine(set)
	if err != nil {
		return nil, err
	}
	return set, engine.Close()
}
