package host

import (
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/wording"
	"github.com/celgate/celgate/policy"
)

// An answer has the top-level keys of every host's answers. Each adapter sets
// only its own host's, and what is not set is not written: an extra key voids
// an answer on Codex, and a null does on Claude Code.
type answer struct {
	Decision      string    `json:"decision,omitzero"`
	Reason        string    `json:"reason,omitzero"`
	Continue      *bool     `json:"continue,omitzero"`
	StopReason    string    `json:"stopReason,omitzero"`
	SystemMessage string    `json:"systemMessage,omitzero"`
	Specific      *specific `json:"hookSpecificOutput,omitzero"`

	cursorKeys
	copilotKeys

	withhold string
}

func (a *answer) reply() (Reply, error) {
	if a == nil {
		return Reply{}, nil
	}
	data, err := jsonval.Marshal(a)
	return Reply{Stdout: append(data, '\n'), Withhold: a.withhold}, err
}

type specific struct {
	Event string `json:"hookEventName"`

	PermissionDecision       policy.Decision `json:"permissionDecision,omitzero"`
	PermissionDecisionReason string          `json:"permissionDecisionReason,omitzero"`
	Decision                 *approval       `json:"decision,omitzero"`
	UpdatedInput             map[string]any  `json:"updatedInput,omitzero"`
	ToolInput                map[string]any  `json:"tool_input,omitzero"`
	UpdatedToolOutput        any             `json:"updatedToolOutput,omitzero"`
	AdditionalContext        string          `json:"additionalContext,omitzero"`
	UpdatedPrompt            string          `json:"updatedPrompt,omitzero"`
	Message                  string          `json:"message,omitzero"`
}

// An approval answers the host's own permission prompt.
type approval struct {
	Behavior     policy.Decision `json:"behavior"`
	Message      string          `json:"message,omitzero"`
	UpdatedInput map[string]any  `json:"updatedInput,omitzero"`
}

// approve answers a permission request. An ask is silence, since the host is about to ask.
func approve(c *Call, v *verdict) *answer {
	a := &approval{Behavior: v.decision, UpdatedInput: v.input}
	switch v.decision {
	case policy.Deny:
		a.Message = v.reason
	case policy.Ask, policy.Continue:
		return nil
	}
	return &answer{Specific: &specific{Event: c.name, Decision: a}}
}

// blockOrAdd is the answer to most events of Claude Code, Codex and Gemini.
// word is the host's word for a deny; where the event cannot be refused it is
// empty, and the user is told instead.
func blockOrAdd(c *Call, v *verdict, word string) *answer {
	if !v.denies() && v.context == "" && v.note == "" {
		return nil
	}
	a := &answer{SystemMessage: v.note}
	if v.denies() && word != "" {
		a.Decision, a.Reason = word, v.reason
	} else if v.denies() {
		a.SystemMessage = v.reason
	}
	if v.context != "" {
		a.Specific = &specific{Event: c.name, AdditionalContext: v.context}
	}
	return a
}

// redactByBlocking is for hosts on which only a block's reason can replace an output.
func redactByBlocking(v *verdict, output any) {
	if v.redacted {
		v.deny("The tool ran, and a policy changed its output to this:\n%s", outputText(output))
	}
}

func outputText(output any) string {
	if output == nil {
		return ""
	}
	return jsonval.Text(output)
}

// member returns one key of an object, and any other value as it is.
func member(value any, keys ...string) any {
	object, _ := value.(map[string]any)
	for _, key := range keys {
		if inner, ok := object[key]; ok {
			return inner
		}
	}
	return value
}

const withheld = wording.Withheld

// warnOfOutput returns the context for an output that is to be withheld or redacted, and that no answer can replace.
func warnOfOutput(v *verdict) string {
	warning := "A policy withholds this output. Do not use or repeat it."
	if v.denies() {
		warning += " " + v.reason
	}
	return strings.TrimSpace(warning + "\n\n" + v.context)
}
