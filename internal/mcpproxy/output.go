package mcpproxy

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/policy"
)

// An output is how a call ended: with a result, or with an error.
type output struct {
	body   wire.Object
	failed bool
}

// An outputCheck is the judging of what one call gave.
type outputCheck struct {
	*session
	call    *call
	overdue func(*gate.Refusal)
}

func (x *exchange) checkToolResult(c *call, response *wire.Message) *wire.Message {
	switch task := taskIn(response); {
	case task != nil:
		x.tasks.add(task.Text("taskId"), c, len(x.request.Bytes()))
		response = x.checkTasks(response)
		if !hasOutput(response.Body) {
			return response
		}
	case isInterim(response):
		return response
	}
	return x.checkResponse(c, response)
}

// checkContents treats a resource or a prompt as the output of a tool that has the method's name.
func (x *exchange) checkContents(response *wire.Message) *wire.Message {
	if isInterim(response) {
		return response
	}
	input, err := x.request.Body.Only("uri", "name", "arguments").Decode()
	if err != nil {
		return wire.NewError(response.ID, err)
	}
	return x.checkResponse(x.newCall(x.request.Method, input), response)
}

func needsInput(result wire.Object) bool { return result.Text("resultType") == "input_required" }

// isInterim reports whether a response only asks for more.
func isInterim(response *wire.Message) bool {
	return !response.Failed && needsInput(response.Body) && !hasOutput(response.Body)
}

// hasOutput reports whether a result that is a question or a task has anything more, which a client might show the model.
func hasOutput(result wire.Object) bool {
	rest := result.Without("_meta", "resultType", "isError", "inputRequests", "requestState", "cacheScope",
		"task", "taskId", "status", "statusMessage", "createdAt", "lastUpdatedAt", "result", "error")
	return rest.HasText() || result.Object("_meta").Has("io.modelcontextprotocol/model-immediate-response")
}

func (x *exchange) checkResponse(c *call, response *wire.Message) *wire.Message {
	switch out, changed := (outputCheck{x.session, c, x.failOverdue}).check(x.ctx, output{response.Body, response.Failed}); {
	case !changed:
		return response
	case out.failed == response.Failed:
		return response.WithBody(out.body)
	default:
		return wire.NewFailure(response.ID, out.body)
	}
}

// check raises the event that follows a call, and returns what the client may have.
func (o outputCheck) check(ctx context.Context, out output) (_ output, changed bool) {
	values, err := out.body.Decode()
	if err != nil {
		return o.withhold(out, wording.Unchecked("the output is "+err.Error())), true
	}
	name, key, value := policy.PostToolUse, "output", any(values)
	if out.failed {
		name, key, value = policy.PostToolUseFailure, "error", errorText(values)
	}
	event := o.event(name, o.call.tool, map[string]any{"input": o.call.input, key: value})
	found := o.inquire(ctx, o.call, gate.Inquiry{Event: event, Asking: gate.AskTerminal}, o.overdue)
	if !found.Result.Proceed() {
		return o.withhold(out, reasonFor(&found, true)), true
	}
	if _, changed = found.Result.Delta[key]; changed {
		out = o.replace(out, found.Result.Payload[key])
	}
	if added := o.contextOf(&found); added != "" {
		out, changed = o.addContext(out, added), true
	}
	return out, changed
}

func (o outputCheck) contextOf(found *gate.Finding) string {
	if len(found.Result.Context) == 0 {
		return o.call.context
	}
	// A hook that ran before a redaction saw the original, and may quote it.
	return strings.TrimSpace(o.call.context + "\n\n" + wording.Masked(wording.Context(&found.Result)))
}

// errorText is an error's message, and then each other key and value in it on a line, with no escapes to hide a secret.
func errorText(failure map[string]any) string {
	lines := []string{jsonval.Text(failure["message"])}
	var add func(key string, value any)
	add = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, inner := range slices.Sorted(maps.Keys(value)) {
				add(key+"."+inner, value[inner])
			}
		case []any:
			for _, item := range value {
				add(key, item)
			}
		default:
			lines = append(lines, key+": "+jsonval.Text(value))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(failure)) {
		if key != "code" && key != "message" {
			add(key, failure[key])
		}
	}
	return strings.Join(lines, "\n")
}

// replace puts a hook's value in place of an output, in a shape that the client can read.
func (o outputCheck) replace(out output, value any) output {
	if out.failed {
		return errorSaying(out, jsonval.Text(value))
	}
	object, isObject := value.(map[string]any)
	blocks, isList := value.([]any)
	switch result := wire.ObjectOf(object); {
	case isObject && (result.Has("content") || result.Has("structuredContent") || !o.call.isTool):
		return output{body: o.call.complete(result)}
	case !o.call.isTool:
		return o.withhold(out, "A policy replaced it with: "+jsonval.Text(value))
	case !isList || slices.ContainsFunc(blocks, isNoBlock):
		blocks = []any{textBlock(jsonval.Text(value))}
	}
	if out.body.Has("structuredContent") { // clients reject a success that lacks what the tool's schema promises
		return output{body: o.call.result(blocks).With("isError", true)}
	}
	return output{body: append(o.call.result(blocks), out.body.Only("isError")...)}
}

func isNoBlock(value any) bool {
	block, _ := value.(map[string]any)
	return block["type"] == nil
}

func (o outputCheck) withhold(out output, reason string) output {
	text := wording.Withheld + " " + reason
	switch {
	case out.failed:
		return errorSaying(out, text)
	case o.call.isTool:
		return output{body: o.call.failedResult(text)}
	}
	return output{body: wire.ErrorBody(errors.New(text)), failed: true}
}

// errorSaying keeps only an error's code.
func errorSaying(failure output, message string) output {
	body := wire.ErrorBody(errors.New(message)).With("message", message)
	if code := failure.body.Raw("code"); code.Kind() == '0' {
		body = body.With("code", code)
	}
	return output{body: body, failed: true}
}

// addContext leaves a resource or a prompt as it is: neither has a place for a remark.
func (o outputCheck) addContext(out output, text string) output {
	switch {
	case out.failed:
		out.body = out.body.With("message", out.body.Text("message")+"\n\n"+text)
	case o.call.isTool:
		blocks, _ := out.body.Objects("content") // what is no list of blocks, no client would show
		out.body = out.body.With("content", append(blocks, wire.ObjectOf(textBlock(text))))
	}
	return out
}
