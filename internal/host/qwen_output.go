package host

import (
	"cmp"

	"github.com/celgate/celgate/policy"
)

// replaceOnQwen "stops" the call, which makes the reason its result and lets the turn go on.
// Qwen Code ignores that for a call that failed, whose result can be replaced only at the checkpoint.
func replaceOnQwen(c *Call, v *verdict) *answer {
	output := member(v.output, "llmContent")
	if parts, ok := output.([]any); ok {
		output = textOfParts(parts)
	}
	redactByBlocking(v, output)
	if v.context != "" {
		v.reason += "\n\n" + v.context
	}
	if c.traits.Name == policy.PostToolUseFailure {
		return endTurnAtCheckpoint(v.reason)
	}
	return &answer{Continue: new(false), StopReason: v.reason}
}

// qwenWithhold replaces the last result of a batch, which is all that an answer can do.
// For any other result, the turn ends when the results are about to be sent.
//
// Batches can run side by side, so each failed call has a note of its own.
func qwenWithhold(c *Call, take noteTaker) (a *answer) {
	const reason = "A policy withholds the output of a call that failed."
	if c.name != c.Host.Checkpoint {
		if _, found := take(c.Thread()); found {
			return &answer{Decision: "block", Reason: reason + turnEnded}
		}
		return nil
	}
	calls, _ := c.message["tool_calls"].([]any)
	for i, call := range calls {
		replacement, found := take(c.Thread() + qwenThreadSuffix(call))
		if !found {
			continue
		}
		a = cmp.Or(a, &answer{})
		switch {
		case i == len(calls)-1:
			a.Continue, a.StopReason = new(false), replacement
		case c.Event.Agent.ID == "":
			a.withhold = reason
		default: // a subagent's results are sent without a further event
			a.SystemMessage = "celgate could not withhold the output of a subagent's failed call. Treat what it holds as exposed."
		}
	}
	return a
}

// qwenThreadSuffix goes by the model's identifier, the only one that a call has in both its events.
func qwenThreadSuffix(call any) string {
	if id, _ := member(call, "tool_call_id").(string); id != "" {
		return "/" + id
	}
	return ""
}
