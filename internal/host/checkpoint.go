package host

// Checkpoint is the event that Claude Code raises between a batch of tool calls
// and the next request to the model. An output that no answer can replace, such
// as a failed call's, can be kept from the model only by ending the turn here:
// on the call's own event the host ignores that. The message does not say which
// calls failed, so the caller has to remember [Reply.Withhold] until then.
const Checkpoint = "PostToolBatch"

// Thread names the conversation of the agent or subagent that the call belongs to.
func (c *Call) Thread() string {
	if c.err != nil {
		session, _ := c.message["session_id"].(string)
		agent, _ := c.message["agent_id"].(string)
		return c.Event.SessionID + session + "/" + c.Event.Agent.ID + agent
	}
	return c.Event.SessionID + "/" + c.Event.Agent.ID
}

// AtCheckpoint reports whether the call is a [Checkpoint].
func (c *Call) AtCheckpoint() bool { return c.Host == &claude && c.name == Checkpoint }

// EndTurn answers a [Checkpoint] that follows an output to withhold.
func (c *Call) EndTurn(reason string) Reply {
	reply, _ := endTurn(reason).reply() // text always encodes
	reply.Withhold = ""
	return reply
}

func endTurn(reason string) *answer {
	const advice = " The turn was ended to keep the output from the model: rewind or clear before going on."
	return &answer{Continue: new(false), StopReason: reason + advice, withhold: reason}
}
