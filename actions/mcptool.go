package actions

import (
	"context"
	"fmt"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

type mcpTool struct {
	policy.MCPTool
	caller   MCPCaller // nil if the server cannot be reached
	protocol protocol
}

func newMCPTool(hook *policy.Hook, caller MCPCaller, p protocol) (*mcpTool, error) {
	t := &mcpTool{MCPTool: *hook.MCPTool, protocol: p}
	if caller != nil && caller.HasServer(t.Server) {
		t.caller = caller
	} else if !hook.Lenient {
		return nil, t.unreachable()
	}
	return t, nil
}

func (t *mcpTool) unreachable() error {
	return fmt.Errorf("MCP server %q cannot be called: declare it under mcp_servers, and in Go pass eval.WithMCP", t.Server)
}

func (t *mcpTool) call(ctx context.Context, event *policy.Event, args map[string]any) (Answer, error) {
	if t.caller == nil {
		return Answer{}, t.unreachable()
	}
	name, args := event.Name, jsonval.Clone(args)
	return guarded(ctx, func() (Answer, error) {
		text, err := t.caller.CallTool(ctx, t.Server, t.Tool, args)
		if _, discards := t.protocol.(zeph); err != nil || discards {
			return Answer{}, err
		}
		if len(text) > proc.MaxAnswer {
			return Answer{}, proc.ErrTooLarge
		}
		return t.protocol.answer(name, proc.Exit{Stdout: []byte(text)})
	})
}

func (*mcpTool) close() {}
