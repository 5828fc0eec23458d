package mcpproxy

import (
	"context"
	"slices"
	"strings"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/gate/approval"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/policy"
)

// An ask reaches the person in one of two ways. In a session, the proxy sends the client a request and
// waits. Since revision 2026-07-28 it ends the call with a question and a ticket, and the client calls
// again. Either way the hooks then run once more, so a yes lifts only the asks that the person saw.

const (
	questionKey  = "celgate_approval" // among a result's inputRequests
	approveField = "approve"

	// maxQuestionBytes keeps a question to what a person could read, and a client show whole.
	maxQuestionBytes = 64 << 10
)

// hasForms reports whether a client's capabilities include elicitation by a form, which an empty entry implies.
func hasForms(capabilities wire.Object) bool {
	modes := capabilities.Object("elicitation")
	return modes != nil && (modes.Has("form") || !modes.Has("url"))
}

// A clearance lets a call go to the server.
type clearance struct {
	request *wire.Message // without anything of the proxy's own question
	result  eval.Result
	consent *approval.Consent // nil if nobody was asked
}

// clear decides a call, and asks the person if it must. If it returns nil, the exchange is over.
func (x *exchange) clear(c *call) *clearance {
	in := gate.Inquiry{Event: x.event(policy.PreToolUse, c.tool, map[string]any{"input": c.input}), Asking: x.asking(c)}
	request := x.redeemTicket(&in)
	found := x.inquire(x.ctx, c, in, x.failOverdue)
	for found.Question != nil {
		switch {
		case len(found.Question.Text()) > maxQuestionBytes:
			in.Asking = gate.AskTerminal
		case c.stateless:
			x.answerWithQuestion(request, found.Question)
		case x.askAndWait(found.Question):
			in.Consent = found.Question.Consent()
		default:
			in.Asking = gate.AskDeclined
		}
		if x.over.Load() {
			return nil
		}
		found = x.inquire(x.ctx, c, in, x.failOverdue)
	}
	switch {
	case in.Asking == gate.AskDeclined:
		x.refuse(c, declined(&found))
	case !found.Result.Proceed():
		x.refuse(c, strings.TrimSpace(reasonFor(&found, false)+"\n\n"+wording.Context(&found.Result)))
	default:
		return &clearance{request, found.Result, in.Consent}
	}
	return nil
}

func (x *exchange) asking(c *call) gate.Asking {
	if c.stateless && hasForms(x.request.Meta().Object(wire.MetaCapabilities)) || !c.stateless && x.canAsk.Load() {
		return gate.AskClient
	}
	return gate.AskTerminal
}

func declined(found *gate.Finding) string {
	reason := "The user did not approve this call, so do not try to do the same in another way."
	if found.Result.Decision == policy.Ask {
		reason += " They were asked because: " + wording.Reason(&found.Result)
	}
	if found.Advice != "" {
		reason += "\nOnly if the user says that they were shown no question: " + found.Advice
	}
	return reason + wording.Signature(&found.Result)
}

// form has a required field without a default, because some clients accept an empty form by themselves.
func form(question *approval.Request) wire.Object {
	field := map[string]any{"type": "boolean", "title": "Approve this call once"}
	return wire.Object{}.
		With("message", "celgate needs your approval for this call.\n"+question.Text()).
		With("requestedSchema", map[string]any{"type": "object", "properties": map[string]any{approveField: field}, "required": []any{approveField}})
}

func saysYes(answer wire.Object) bool {
	return answer.Text("action") == "accept" && string(answer.Object("content").Raw(approveField)) == "true"
}

func (x *exchange) askAndWait(question *approval.Request) (yes bool) {
	ctx, cancel := context.WithTimeout(x.ctx, questionLifetime)
	defer cancel()
	id, answered := x.questions.open()
	defer x.questions.close(id)
	x.client.send(wire.NewRequest(id, wire.Elicit, form(question)))
	select {
	case answer := <-answered:
		return !answer.Failed && saysYes(answer.Body)
	case <-x.questions.withdrawn:
	case <-ctx.Done():
	}
	to := x.client
	if x.over.Load() {
		to = x.unprompted
	}
	to.send(wire.NewRequest("", wire.Cancelled, wire.Object{}.With("requestId", id).With("reason", "the call no longer waits")))
	return false
}

func (x *exchange) answerWithQuestion(request *wire.Message, question *approval.Request) {
	token := x.questions.issue(ticket{consent: question.Consent(), awaitsAnswer: true, serverState: serverStateIn(request.Body)})
	elicit := wire.Object{}.With("method", wire.Elicit).With("params", form(question).With("mode", "form"))
	x.answer(wire.NewResult(x.request.ID, wire.Object{}.
		With("resultType", "input_required").With("inputRequests", wire.Object{}.With(questionKey, elicit)).With("requestState", token)))
}

// serverStateIn returns the members of a request or a result that belong to the server's own questions.
func serverStateIn(body wire.Object) wire.Object { return body.Only("requestState", "inputResponses") }

// redeemTicket notes in the inquiry what the person has answered, if the request is a retry with
// one of the proxy's tickets. It returns the request as it would be had the proxy never asked.
func (x *exchange) redeemTicket(in *gate.Inquiry) *wire.Message {
	params := x.request.Body
	t, isOurs := x.questions.redeem(params.Text("requestState"))
	if !isOurs {
		return x.request
	}
	answers := params.Object("inputResponses")
	params = params.Without("requestState")
	if t.awaitsAnswer || answers.Has(questionKey) {
		params = params.Without("inputResponses")
	}
	in.Consent = t.consent
	if t.awaitsAnswer && !saysYes(answers.Object(questionKey)) {
		in.Asking = gate.AskDeclined
	}
	return x.request.WithBody(slices.Concat(params, t.serverState))
}

// keepConsent carries a consent over a server's own questions, after which the client makes the same call again.
func (x *exchange) keepConsent(consent *approval.Consent, response *wire.Message) *wire.Message {
	if consent == nil || response.Failed || !needsInput(response.Body) {
		return response
	}
	token := x.questions.issue(ticket{consent: consent, serverState: response.Body.Only("requestState")})
	return response.WithBody(response.Body.With("requestState", token))
}
