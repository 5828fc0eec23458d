package mcpproxy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/mcpproxy/pins"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/policy"
)

// readPins returns nil if there is no lock file. It reads the file each time, so that a new pin needs no restart.
func (p *Proxy) readPins() (*pins.Server, error) {
	if p.Lock == "" {
		return nil, nil
	}
	return pins.ReadServer(p.Lock, p.Name)
}

// hideTools takes out of a listing the tools that are not pinned, or that a hook denies.
func (x *exchange) hideTools(response *wire.Message) *wire.Message {
	if response.Failed {
		return response
	}
	listed, tools, err := wire.ToolsIn(response.Body)
	pinned, lockErr := x.readPins()
	if err := errors.Join(err, lockErr); err != nil {
		return wire.NewError(response.ID, err)
	}
	x.tools.add(tools)
	shown, changed := []wire.Object{}, false
	for i, tool := range tools {
		found := x.judgeTool(x.newCall(tool.Name(), nil), tool, pinned)
		switch why := found.Refusal; {
		case why != nil && why.Kind != gate.NotPinned:
			return wire.NewError(response.ID, why.Cause) // an empty list would not say why
		case !found.Result.Proceed():
			x.Log.Warn("a tool is hidden", "tool", tool.Name(), "reason", found.Result.Reason)
		case found.Result.Delta != nil:
			shown, changed = append(shown, rewrittenTool(tool, &found)), true
		default:
			shown = append(shown, listed[i])
		}
	}
	if !changed && len(shown) == len(listed) {
		return response
	}
	return response.WithBody(response.Body.With("tools", shown))
}

func (x *exchange) judgeTool(c *call, tool wire.Tool, pinned *pins.Server) gate.Finding {
	description, _ := tool["description"].(string)
	event := x.event(policy.MCPToolListed, c.tool, map[string]any{"description": description, "definition": map[string]any(tool)})
	if err := pinned.CheckTool(tool); err != nil {
		why := &gate.Refusal{Kind: gate.NotPinned, Cause: err}
		x.Gate.RecordRefusal(x.ctx, event, why)
		return gate.Finding{Result: why.Result(), Refusal: why}
	}
	return x.inquire(x.ctx, c, gate.Inquiry{Event: event}, x.failOverdue)
}

// rewrittenTool keeps the name, by which calls reach the tool.
func rewrittenTool(tool wire.Tool, found *gate.Finding) wire.Object {
	definition, _ := found.Result.Payload["definition"].(map[string]any)
	rewritten := wire.ObjectOf(definition).With("name", tool.Name())
	if _, changed := found.Result.Delta["description"]; changed {
		description, _ := found.Result.Payload["description"].(string)
		return rewritten.With("description", description)
	}
	return rewritten
}

// whyUnavailable says why a tool that would be hidden may not be called, or returns "". A client need not list before it calls.
func (x *exchange) whyUnavailable(c *call) string {
	if x.Lock == "" && !x.Gate.HasHooks(policy.MCPToolListed) {
		return ""
	}
	pinned, err := x.readPins()
	var definitions []wire.Tool
	if err == nil {
		definitions, err = x.definitionsOf(c.tool)
	}
	if err != nil {
		x.Gate.RecordRefusal(x.ctx, x.event(policy.PreToolUse, c.tool, map[string]any{"input": c.input}), &gate.Refusal{Kind: gate.NotPinned, Cause: err})
		return wording.Unchecked(err.Error())
	}
	for _, tool := range definitions {
		switch found := x.judgeTool(c, tool, pinned); {
		case found.Refusal != nil && found.Refusal.Kind == gate.NotPinned:
			return fmt.Sprintf("celgate refused this: %v. Tell the user, who can review the change with 'celgate mcp pin'.", found.Refusal.Cause)
		case !found.Result.Proceed():
			return reasonFor(&found, false)
		}
	}
	return ""
}

// definitionsOf returns all that the server lists under a name. With a lock file it
// always asks the server, which need not announce that a tool has changed.
func (x *exchange) definitionsOf(name string) ([]wire.Tool, error) {
	if tool := x.tools.find(name); tool != nil && x.Lock == "" {
		return []wire.Tool{tool}, nil
	}
	tools, err := x.fetchTools()
	if tools = slices.DeleteFunc(tools, func(tool wire.Tool) bool { return tool.Name() != name }); err == nil && len(tools) == 0 {
		err = fmt.Errorf("the server lists no tool named %q", name)
	}
	return tools, err
}

// checkInstructions takes out a server's instructions unless they are the pinned ones.
func (x *exchange) checkInstructions(response *wire.Message) *wire.Message {
	if response.Failed || x.Lock == "" || !response.Body.Has("instructions") {
		return response
	}
	instructions := response.Body.Text("instructions")
	pinned, err := x.readPins()
	if err == nil {
		err = pinned.CheckInstructions(instructions)
	}
	if err == nil {
		return response.WithBody(response.Body.With("instructions", instructions))
	}
	x.Log.Warn("the server's instructions are hidden", "reason", err)
	event := policy.Event{SessionID: x.id, Agent: proxyAgent, MCP: policy.MCP{Server: x.Name}, Payload: map[string]any{"description": instructions}}
	x.Gate.RecordRefusal(x.ctx, event, &gate.Refusal{Kind: gate.NotPinned, Cause: err})
	return response.WithBody(response.Body.Without("instructions"))
}
