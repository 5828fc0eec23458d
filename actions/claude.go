package actions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// claude is Claude Code's protocol. Its answers may also use celgate's own
// words, so that a native hook can say anything on any event.
type claude struct{ noCodes }

func (claude) request(event *policy.Event) map[string]any {
	request := copyOfPayload(event)
	traits, builtin := events.Lookup(event.Name)
	if builtin || event.Tool != "" {
		rename(request, "input", "tool_input")
		rename(request, "output", "tool_response")
	}
	request["hook_event_name"], request["session_id"] = traits.Pascal, event.SessionID
	request["cwd"] = cmp.Or(event.Cwd, event.Project)
	put(request, "tool_name", event.Tool)
	put(request, "tool_use_id", event.ToolUseID)
	put(request, "permission_mode", event.Agent.Mode)
	put(request, "agent_id", event.Agent.ID)
	put(request, "agent_type", event.Agent.Type)
	return request
}

func (claude) launch(event *policy.Event) launch {
	l := launch{dir: event.Project}
	l.setIfKnown("CLAUDE_PROJECT_DIR", event.Project)
	return l
}

// A claudeAnswer is every form of answer that Claude Code reads, and ours.
type claudeAnswer struct {
	Decision   string `json:"decision"`
	Reason     string `json:"reason"`
	Continue   *bool  `json:"continue"`
	StopReason string `json:"stopReason"`
	Specific   struct {
		PermissionDecision       string         `json:"permissionDecision"`
		PermissionDecisionReason string         `json:"permissionDecisionReason"`
		UpdatedInput             map[string]any `json:"updatedInput"`
		UpdatedToolOutput        any            `json:"updatedToolOutput"`
		UpdatedMCPToolOutput     any            `json:"updatedMCPToolOutput"`
		AdditionalContext        string         `json:"additionalContext"`
		Decision                 struct {
			Behavior     string         `json:"behavior"`
			Message      string         `json:"message"`
			UpdatedInput map[string]any `json:"updatedInput"`
		} `json:"decision"`
	} `json:"hookSpecificOutput"`

	// Claude Code ignores these out of their place, and the call runs as it was.
	PermissionDecision       string         `json:"permissionDecision"`
	PermissionDecisionReason string         `json:"permissionDecisionReason"`
	UpdatedInput             map[string]any `json:"updatedInput"`
	Action                   any            `json:"action"`

	// A script written for another system may mean something else by these
	// two, so a value of another type is ignored.
	Code    any `json:"code"`
	Context any `json:"context"`

	Delta map[string]any `json:"delta"`
}

func (claude) answer(event string, exit proc.Exit) (Answer, error) {
	answer, err := readClaude(event, trim(exit.Stdout))
	switch {
	case exit.Code == 0, err == nil && answer.Decision == policy.Deny:
		answer.Reason = cmp.Or(answer.Reason, reasonIn(exit))
		return answer, err
	case exit.Code == 2:
		return Answer{Decision: policy.Deny, Reason: reasonIn(exit)}, nil
	}
	return Answer{}, exitError(exit)
}

// reasonIn returns what a process that failed said on standard error.
func reasonIn(exit proc.Exit) string {
	if exit.Code == 0 {
		return ""
	}
	return string(trim(exit.Stderr))
}

func readClaude(event string, stdout []byte) (Answer, error) {
	if isObject(stdout) {
		reply, err := decode[claudeAnswer](stdout, json.MatchCaseInsensitiveNames(true))
		if err != nil {
			return Answer{}, err
		}
		return reply.answer(event)
	}
	packed := bytes.ReplaceAll(stdout, []byte(" "), nil)
	for _, key := range []string{`"hookSpecificOutput":`, `"decision":`, `"permissionDecision":`, `"continue":false`, `"delta":{`} {
		if bytes.Contains(packed, []byte(key)) {
			return Answer{}, errors.New("bad answer: there is other text before the JSON; write logs to standard error")
		}
	}
	if event == policy.UserPromptSubmit || event == policy.SessionStart {
		return Answer{Context: string(stdout)}, nil
	}
	return Answer{}, nil
}

func (c *claudeAnswer) answer(event string) (Answer, error) {
	s := &c.Specific
	code, _ := int32Of(c.Code)
	context, _ := c.Context.(string)
	answer := Answer{
		Reason:  cmp.Or(s.PermissionDecisionReason, s.Decision.Message, c.PermissionDecisionReason, c.Reason, c.StopReason),
		Context: cmp.Or(s.AdditionalContext, context),
		Code:    code, Delta: c.Delta,
	}
	for _, input := range []map[string]any{c.UpdatedInput, s.Decision.UpdatedInput, s.UpdatedInput} {
		if input != nil {
			answer.Input = input
		}
	}
	traits, builtin := events.Lookup(event)
	if builtin { // a delta may use the request's names
		rename(answer.Delta, "tool_input", "input")
		rename(answer.Delta, "tool_response", "output")
	}
	for _, output := range []any{s.UpdatedMCPToolOutput, s.UpdatedToolOutput} {
		if output != nil {
			answer.Replace = map[string]any{"output": output}
		}
	}
	// Out of its place, a word can refuse but not approve.
	words := []string{s.PermissionDecision, c.Decision, unlessApproval(c.PermissionDecision), unlessApproval(s.Decision.Behavior)}
	if event == policy.PermissionRequest {
		words = append(words, s.Decision.Behavior)
	}
	if c.Action == "block" || c.Action == "deny" {
		words = append(words, "deny")
	}
	// continue: false halts the agent. On a stop event, a deny would do the opposite.
	if c.Continue != nil && !*c.Continue {
		if words = append(words, "deny"); traits.Stop {
			words = nil
		}
	}
	var err error
	answer.Decision, err = strongest(words)
	return answer, err
}

func unlessApproval(word string) string {
	if word == "allow" || word == "approve" {
		return ""
	}
	return word
}

// strongest returns the strictest of the decisions that an answer spells out.
func strongest(words []string) (policy.Decision, error) {
	decision := policy.Continue
	var unknown error
	for _, word := range words {
		switch word {
		case "deny", "block":
			return policy.Deny, nil
		case "ask", "defer":
			decision = policy.Ask
		case "allow", "approve":
			if decision != policy.Ask {
				decision = policy.Allow
			}
		case "", "continue":
		default:
			unknown = fmt.Errorf("bad answer: unknown decision %q", word)
		}
	}
	return decision, unknown
}
