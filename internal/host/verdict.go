package host

import (
	"fmt"
	"slices"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/policy"
)

// An ability is a set of things that an answer can carry.
type ability uint8

const (
	canAsk     ability = 1 << iota // a person will see a question
	canRewrite                     // a tool's input, or a prompt
	canContext
)

// A verdict is a result, reduced to what one call can carry.
type verdict struct {
	decision policy.Decision
	reason   string // never empty with a deny or an ask
	context  string
	note     string // for the user

	input  map[string]any // the tool's new input, or nil
	prompt string         // the new prompt, if any

	output   any // the tool's new output, if redacted
	redacted bool
}

func (v *verdict) denies() bool { return v.decision == policy.Deny }

// deny makes the verdict a refusal for something that the host cannot do.
func (v *verdict) deny(format string, args ...any) {
	*v = verdict{decision: policy.Deny, reason: fmt.Sprintf(format, args...), context: v.context}
}

// Answer gives a result the host's shape. Where the host cannot carry it, the answer is
// the stricter one. A note goes to standard error, and to the user when a session starts.
func (c *Call) Answer(r *eval.Result, note string) Reply {
	v := c.verdict(r)
	if c.traits.Output && c.builtin {
		v.hideOutput(r)
	}
	if v.denies() {
		v.reason += wording.Signature(r)
	}
	if c.traits.Name == policy.SessionStart {
		v.note = note
	}
	reply, err := c.reply(v)
	if err != nil {
		return c.Refuse(err)
	}
	if note != "" {
		reply.Stderr = notice(note)
	}
	if c.builtin {
		for _, f := range r.Errors {
			if f.Hook != "" {
				f.Error = fmt.Sprintf("hook %q failed: %s", f.Hook, f.Error)
			}
			reply.Stderr += notice(f.Error)
		}
	}
	if b := c.Host.borrows; v.denies() && b != nil && b.uncertain && c.Host != c.configured && c.blocksByExit() {
		reply.Stderr, reply.Exit = notice(v.reason), 2
	}
	return reply
}

func (c *Call) verdict(r *eval.Result) *verdict {
	v := &verdict{decision: r.Decision, reason: wording.Reason(r)}
	can := c.abilities()
	if can&canContext != 0 {
		v.context = wording.Context(r)
	}

	switch advice := wording.Advice(c.advice); {
	case c.traits.Stop:
		// A deny keeps the agent working, and must not do so for ever.
		if !v.denies() || c.message["stop_hook_active"] == true {
			v.decision = policy.Continue
		}
	case v.decision == policy.Ask && can&canAsk == 0:
		v.deny("%s\nThis needs a person's approval, and %s cannot ask for it %s. %s",
			v.reason, c.Host.Title, c.circumstance(), advice)
	case v.decision == policy.Ask && c.mustNotAsk(r):
		v.deny("%s\nA project that is not trusted cannot ask on %s: see 'celgate trust'. %s", v.reason, c.Host.Title, advice)
	case !v.denies():
		c.carryChanges(v, r, can)
	}
	return v
}

func isTrusted(q eval.Question) bool { return !q.Untrusted }

func (c *Call) unattended() bool { return slices.Contains(c.Host.unattendedModes, c.Event.Agent.Mode) }

func (c *Call) circumstance() string {
	if c.unattended() && c.traits.Tool && c.traits.Gate {
		return "in " + c.Event.Agent.Mode + " mode"
	}
	return "on " + c.name
}

// carryChanges adds the change to whatever the event is about. Other changes are
// only for later hooks to see.
func (c *Call) carryChanges(v *verdict, r *eval.Result, can ability) {
	changed := func(key string) bool { _, ok := r.Delta[key]; return ok }
	switch c.traits.Name {
	case policy.PreToolUse, policy.PermissionRequest:
		if !changed("input") {
			return
		}
		input, isObject := r.Payload["input"].(map[string]any)
		// An answer to a permission request can rewrite only what it approves.
		needsApproval := c.traits.Name == policy.PermissionRequest && v.decision != policy.Allow
		if v.input = input; !isObject {
			v.deny(wording.InputIsNoObject)
		} else if can&canRewrite == 0 || needsApproval || c.Host.applies != nil && !c.Host.applies(c, input) {
			v.deny("A policy rewrites this call, which %s cannot do on %s. Call the tool with this input instead: %s",
				c.Host.Title, c.name, jsonval.Text(input))
		}
	case policy.PostToolUse, policy.PostToolUseFailure:
		if changed("error") {
			v.output, v.redacted = r.Payload["error"], true
		}
		if changed("output") {
			v.output, v.redacted = r.Payload["output"], true
		}
	case policy.UserPromptSubmit:
		if !changed("prompt") {
			return
		}
		if prompt, _ := r.Payload["prompt"].(string); prompt != "" && can&canRewrite != 0 {
			v.prompt = prompt
		} else {
			v.deny("A policy rewrites this prompt, which %s cannot do. Send this instead: %s", c.Host.Title, jsonval.Text(r.Payload["prompt"]))
		}
	}
}

func (c *Call) reply(v *verdict) (Reply, error) {
	wanted := v.decision
	a := c.Host.write(c, v)
	reply, err := a.reply()
	reply.Decision, reply.Rewrites = a.told(wanted)
	reply.Restricts = c.CanBeRefused() && (v.denies() || v.decision == policy.Ask || v.input != nil || v.prompt != "" || v.redacted)
	return reply, err
}
