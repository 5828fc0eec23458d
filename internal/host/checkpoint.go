package host

import (
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/policy"
)

// Thread names the conversation of the agent or subagent that the call belongs to.
// On a host that has a checkpoint for each call, it also names the call.
func (c *Call) Thread() string {
	return c.Event.SessionID + "/" + c.Event.Agent.ID + c.threadSuffix
}

// AtCheckpoint reports whether the call is a [Host.Checkpoint].
func (c *Call) AtCheckpoint() bool {
	return c.name == c.Host.Checkpoint || c.name == c.Host.lastCheckpoint
}

const (
	rewindAdvice = "rewind or clear before going on."
	turnEnded    = " The turn was ended to keep the output from the model: " + rewindAdvice
)

// A noteTaker removes and returns the [Reply.Withhold] that was noted for a thread.
type noteTaker = func(thread string) (reason string, found bool)

// AnswerCheckpoint answers a [Host.Checkpoint], if that follows an output to withhold.
func (c *Call) AnswerCheckpoint(take noteTaker) (reply Reply, withholds bool) {
	var a *answer
	if c.Host.withhold != nil {
		a = c.Host.withhold(c, take)
	} else if reason, found := take(c.Thread()); found {
		a = &answer{Continue: new(false), StopReason: reason + turnEnded}
	}
	reply, _ = a.reply() // text always encodes
	reply.Decision, reply.Rewrites = a.told(policy.Deny)
	reply.Restricts = a != nil
	return reply, a != nil
}

// endTurnAtCheckpoint answers the event of an output that no answer can replace.
func endTurnAtCheckpoint(reason string) *answer {
	return &answer{Continue: new(false), StopReason: reason, withhold: wording.Clip(reason)}
}

// AdmitLeak replaces a reply whose [Reply.Withhold] could not be kept with one that tells the person so.
func (c *Call) AdmitLeak(reply Reply, cause error) Reply {
	admission := "could not withhold this output, so the model may see it: " + cause.Error() + ". " + reply.Withhold +
		" Treat what it holds as exposed, and " + rewindAdvice
	warning := "celgate " + admission
	var a answer
	_ = jsonval.Unmarshal(reply.Stdout, &a) // we have just encoded it
	a.Continue, a.StopReason, a.SystemMessage = new(false), warning, warning
	admitted, _ := a.reply()
	admitted.Stderr, admitted.Restricts = reply.Stderr+notice(admission), true
	admitted.Decision = policy.Deny
	return admitted
}
