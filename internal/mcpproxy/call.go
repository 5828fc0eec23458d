package mcpproxy

import (
	"context"
	"strconv"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

var proxyAgent = policy.Agent{Host: events.ProxyHost}

// A call is a use of a tool, or the reading of a resource or a prompt, as its events describe it.
type call struct {
	tool  string // the server's name for it
	useID string
	input map[string]any

	isTool    bool
	stateless bool   // its results say which type they are
	context   string // from the hooks that ran before it, to add to its result

	traceParent, traceState string
}

func (x *exchange) newCall(tool string, input map[string]any) *call {
	meta := x.request.Meta()
	c := &call{
		tool: tool, useID: "mcp-" + strconv.FormatUint(x.calls.Add(1), 10), input: input,
		isTool: x.request.Method == wire.CallTool, stateless: meta.Has(wire.MetaRevision),
		traceParent: meta.Text("traceparent"), traceState: meta.Text("tracestate"),
	}
	if c.traceParent == "" {
		c.traceParent, c.traceState = x.request.Header.Get("Traceparent"), x.request.Header.Get("Tracestate")
	}
	return c
}

func (s *session) event(name, tool string, payload map[string]any) policy.Event {
	return policy.Event{
		Name: name, Tool: "mcp__" + s.Name + "__" + tool, MCP: policy.MCP{Server: s.Name, Tool: tool},
		SessionID: s.id, Cwd: s.Dir, Agent: proxyAgent, Payload: payload,
	}
}

// inquire has the gate decide one of a call's events.
func (s *session) inquire(ctx context.Context, c *call, in gate.Inquiry, overdue func(*gate.Refusal)) gate.Finding {
	in.Event.ToolUseID = c.useID
	found := s.Gate.Inquire(telemetry.Join(ctx, c.traceParent, c.traceState), in, overdue)
	for _, failure := range found.Result.Errors {
		s.Log.Warn("a decision met a failure", "tool", c.tool, "hook", failure.Hook, "error", wording.Clip(wording.Masked(failure.Error)))
	}
	return found
}

func (x *exchange) callTool() {
	c, schema, err := x.readCall()
	if err != nil {
		x.recordFault(x.ctx, x.id, err)
		x.fail(err)
		return
	}
	if reason := x.whyUnavailable(c); reason != "" {
		x.refuse(c, reason)
		return
	}
	if cleared := x.clear(c); cleared != nil {
		x.run(c, cleared, schema)
	}
}

// run sends the server a call that the hooks have cleared, with their changes.
func (x *exchange) run(c *call, cleared *clearance, schema map[string]any) {
	request := cleared.request
	if _, rewritten := cleared.result.Delta["input"]; rewritten {
		input, isObject := cleared.result.Payload["input"].(map[string]any)
		if !isObject {
			x.refuse(c, wording.InputIsNoObject)
			return
		}
		c.input, request = input, request.WithBody(request.Body.With("arguments", input))
	}
	c.context = wording.Context(&cleared.result)
	if x.IsRemote && c.stateless {
		request = request.WithMirror(wire.ArgumentMirror(schema, c.input))
	}
	x.forward(request, func(response *wire.Message) *wire.Message {
		return x.keepConsent(cleared.consent, x.checkToolResult(c, response))
	})
}

// readCall refuses a call that the server could read otherwise than the policy does. The tool's input schema may be nil.
func (x *exchange) readCall() (_ *call, schema map[string]any, _ error) {
	name := x.request.Body.Text("name")
	if name == "" {
		return nil, nil, wire.Errorf(wire.InvalidParams, `a call needs the "name" of a tool`)
	}
	input, err := wire.DecodeObject(x.request.Body.Raw("arguments"))
	if err != nil {
		return nil, nil, wire.Errorf(wire.InvalidParams, "the arguments are %w", err)
	}
	c := x.newCall(name, input)
	overHTTP := x.request.Header != nil
	if c.stateless && (overHTTP || x.IsRemote) && x.tools.find(name) == nil {
		_, _ = x.fetchTools() // for the headers; without a schema, none is checked or sent
	}
	if schema, err = x.tools.inputSchema(name); err == nil {
		err = wire.CheckArguments(input, schema)
	}
	if err == nil && overHTTP {
		if err = wire.ArgumentMirror(schema, input).Check(x.request.Header, c.stateless); err != nil {
			x.tools.clear() // in case it is the proxy that has an old schema
		}
	}
	return c, schema, err
}

// refuse answers a call with a result, which the model reads, and not with an error, which it may never see.
func (x *exchange) refuse(c *call, reason string) {
	x.answer(wire.NewResult(x.request.ID, c.failedResult(reason)))
}

func (c *call) failedResult(text string) wire.Object {
	return c.result([]any{textBlock(text)}).With("isError", true)
}

func (c *call) result(content []any) wire.Object {
	return c.complete(wire.Object{}.With("content", content))
}

// complete marks a result as a final one, where the revision wants that.
func (c *call) complete(result wire.Object) wire.Object {
	if c.stateless && !result.Has("resultType") {
		return result.With("resultType", "complete")
	}
	return result
}

func textBlock(text string) map[string]any { return map[string]any{"type": "text", "text": text} }

// reasonFor words a finding that stops something. Of an output, it gives nothing away.
func reasonFor(found *gate.Finding, ofOutput bool) string {
	if found.Refusal != nil {
		return wording.Unchecked(found.Refusal.Cause.Error())
	}
	r := &found.Result
	reason := wording.Reason(r)
	if ofOutput {
		reason = wording.WithoutOutput(reason, r)
	}
	if r.Decision == policy.Ask {
		reason += "\nThis needs a person's approval, and celgate cannot ask for it through this client. " + wording.Advice(found.Advice)
	}
	return reason + wording.Signature(r)
}
