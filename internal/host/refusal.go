package host

import (
	"errors"

	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/policy"
)

// Refuse answers a call that could not be decided. Where nothing waits for a
// decision, or a refusal would mean "keep working", it only reports the cause.
func (c *Call) Refuse(cause error) Reply {
	v := &verdict{decision: policy.Continue}
	if c.CanBeRefused() {
		why := cause.Error()
		if c.traits.Output && c.err != nil && errors.Is(cause, c.err) {
			why = "its message is malformed, too large or incomplete" // the details may quote the output
		}
		v.deny("%s", wording.Unchecked(why))
	}
	reply, _ := c.reply(v) // text always encodes
	if reply.Stderr = notice(cause.Error()); v.denies() && c.blocksByExit() {
		reply.Exit = 2
	}
	return reply
}

// CanBeRefused reports whether [Call.Refuse] stops anything.
func (c *Call) CanBeRefused() bool { return c.builtin && (c.traits.Gate || c.traits.Output) }

// blocksByExit reports whether exit status 2 adds to a refusal. Elsewhere it can
// make the host ignore the JSON, which alone withholds an output or an approval.
func (c *Call) blocksByExit() bool {
	if c.traits.Name == policy.UserPromptSubmit {
		return !c.Host.exitBlocksOnlyCalls || c.Host != c.configured
	}
	return c.traits.Name == policy.PreToolUse
}
