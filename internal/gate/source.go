package gate

import (
	"errors"

	"github.com/celgate/celgate/actions/mcp"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/policy"
)

// A Source says which policy applies.
type Source struct {
	// Paths are exactly the files, directories and packs to enforce. Without any, the layers apply.
	Paths []string

	Places layers.Places
}

// Load reads the policy for a project, whose path is absolute. It also returns
// the layers, if it went by them. Whatever is wrong is in the policy's Faults,
// where compiling reports it along with its own.
func (s Source) Load(project string) (*policy.Policy, []layers.Layer) {
	if len(s.Paths) > 0 {
		p, _ := policy.Load(s.Paths...)
		return p, nil
	}
	stack := s.Places.Stack(project)
	return stack.Load(), stack.Layers
}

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
