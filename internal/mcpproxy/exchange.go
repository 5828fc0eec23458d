package mcpproxy

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
)

// An exchange is one request of a client, until it is answered or cancelled.
type exchange struct {
	*session
	request *wire.Message
	client  stream

	ctx    context.Context // ends with the exchange
	cancel context.CancelCauseFunc
	over   atomic.Bool
}

func (x *exchange) serve() {
	switch x.request.Method {
	case wire.CallTool:
		x.callTool()
	case wire.ListTools:
		x.forward(x.request, x.hideTools)
	case wire.Initialize:
		if !x.shared {
			x.canAsk.Store(hasForms(x.request.Body.Object("capabilities")))
		}
		x.forward(x.request, x.checkInstructions)
	case wire.Discover:
		x.forward(x.request, x.checkInstructions)
	case wire.ReadResource, wire.GetPrompt:
		x.forward(x.request, x.checkContents)
	case wire.GetTask, wire.UpdateTask, wire.CancelTask, wire.ListTasks:
		x.forward(x.request, x.checkTasks)
	case wire.GetTaskResult:
		x.forward(x.request, x.checkTaskResult)
	default:
		x.forward(x.request, func(response *wire.Message) *wire.Message { return response })
	}
}

// forward sends a request to the server. The client gets what check makes of the response.
func (x *exchange) forward(request *wire.Message, check func(response *wire.Message) *wire.Message) {
	if x.ctx.Err() != nil {
		return
	}
	x.server.Request(x.ctx, request, func(m *wire.Message) {
		defer x.failOnPanic()
		if m.IsResponse() {
			x.answer(check(m))
		} else {
			x.relay(m, x.client)
		}
	})
}

// answer ends the exchange with a response, unless it has ended already.
func (x *exchange) answer(response *wire.Message) {
	if x.over.Swap(true) {
		return
	}
	x.forget(x) // first, since the client may use the id again at once
	x.client.send(response)
	x.client.end()
	x.cancel(nil)
}

func (x *exchange) fail(err error) { x.answer(wire.NewError(x.request.ID, err)) }

// abandon ends the exchange without a response.
func (x *exchange) abandon(why error) {
	if x.over.Swap(true) {
		return
	}
	x.forget(x)
	x.client.end()
	x.cancel(why)
}

// failOverdue answers for a decision that is stuck.
func (x *exchange) failOverdue(why *gate.Refusal) { x.fail(why.Cause) }

// failOnPanic must be deferred.
func (x *exchange) failOnPanic() {
	if cause := recover(); cause != nil {
		x.fail(fmt.Errorf("internal error: %v", cause))
	}
}
