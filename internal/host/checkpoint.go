package host

// Thread names the conversation of the agent or subagent that the call belongs to.
func (c *Call) Thread() string {
	if c.err != nil {
		session, _ := c.message["session_id"].(string)
		agent, _ := c.message["agent_id"].(string)
		return c.Event.SessionID + session + "/" + c.Event.Agent.ID + agent
	}
	return c.Event.SessionID + "/" + c.Event.Agent.ID
}

// AtCheckpoint reports whether the call is a [Host.Checkpoint].
func (c *Call) AtCheckpoint() bool { return c.name == c.Host.Checkpoint }

// EndTurn answers a [Host.Checkpoint] that follows an output to withhold.
func (c *Call) EndTurn(reason string) Reply {
	reply, _ := endTurn(reason).reply() // text always encodes
	reply.Withhold = ""
	return reply
}

func endTurn(reason string) *answer {
	const advice = " The turn was ended to keep the output from the model: rewind or clear before going on."
	return &answer{Continue: new(false), StopReason: reason + advice, withhold: reason}
}
