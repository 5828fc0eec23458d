package actions

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/external/proc"
	"github.com/celgate/celgate/policy"
)

// atomCode serves hooks written for any of AtomCode's runtimes at once: they
// get the variables of the first, and on standard input the keys of both the
// script runner and the latest.
type atomCode struct{ noCodes }

func (atomCode) request(event *policy.Event) map[string]any {
	request := claude{}.request(event)
	put(request, "call_id", event.ToolUseID)
	script := map[string]any{
		"session_id": event.SessionID, "working_dir": request["cwd"], "turn_number": count(event, "turn_number"),
		"tool_name": event.Tool, "tool_args": field(event, "input"),
	}
	switch {
	case event.Name == policy.PreToolUse:
		maps.Copy(request, script)
	case afterTool(event.Name):
		request["hook_context"], request["result_context"] = script, map[string]any{
			"tool_name": event.Tool, "tool_args": script["tool_args"], "result": toolResult(event),
			"success": event.Name == policy.PostToolUse, "duration_ms": count(event, "duration_ms"),
		}
	case event.Name == policy.TurnComplete:
		request["hook_context"], request["turn_result"] = script, field(event, "last_assistant_message")
	}
	return request
}

func toolResult(event *policy.Event) string {
	return cmp.Or(field(event, "output"), field(event, "error"))
}

func (atomCode) launch(event *policy.Event) launch {
	l := claude{}.launch(event)
	l.setIfKnown("ATOMCODE_PROJECT_DIR", event.Project)
	context := map[string]any{
		"event": event.Name, "session_id": event.SessionID, "working_dir": cmp.Or(event.Cwd, event.Project),
		"tool_name": nil, "tool_args": event.Payload["input"], "tool_result": nil, "tool_success": nil,
	}
	put(context, "tool_name", event.Tool)
	if afterTool(event.Name) {
		context["tool_result"] = toolResult(event)
		context["tool_success"] = event.Name == policy.PostToolUse
	}
	l.set("ATOMCODE_HOOK_EVENT", event.Name)
	l.setIfKnown("ATOMCODE_TOOL_NAME", event.Tool)
	l.set("ATOMCODE_HOOK_CONTEXT", jsonval.Text(context))
	return l
}

type atomCodeAnswer struct {
	claudeAnswer
	Action string `json:"action"`
	Args   any    `json:"args"`

	// The script runner's words.
	Result  any `json:"result"`
	Message any `json:"message"`
}

// readAtomCode finds the answer in the whole of stdout, or else in its last line.
func readAtomCode(event string, stdout []byte) (Answer, error) {
	reply, err := decode[atomCodeAnswer](stdout)
	if err != nil {
		reply, err = decode[atomCodeAnswer](lastLine(stdout))
	}
	if err == nil {
		return reply.answer(event)
	}
	if event != policy.PreToolUse {
		return Answer{}, err
	}
	// The script runner also takes text: "ok", or a result, a colon and a message.
	for _, result := range [...]string{"deny", "modify", "warning", "ok"} {
		for _, text := range [...][]byte{stdout, lastLine(stdout)} {
			if word, message, _ := bytes.Cut(text, []byte(":")); string(word) == result {
				return (&atomCodeAnswer{Result: result, Message: string(trim(message))}).answer(event)
			}
		}
	}
	return Answer{}, err
}

func (atomCode) answer(event string, exit proc.Exit) (Answer, error) {
	stdout := trim(exit.Stdout)
	answer, err := readAtomCode(event, stdout)
	said := cmp.Or(string(trim(exit.Stderr)), string(stdout))
	switch {
	case err == nil && (exit.Code == 0 || answer.Decision == policy.Deny):
		return answer, nil
	case exit.Code != 0 && event == policy.UserPromptSubmit:
		return Answer{Decision: policy.Deny, Reason: cmp.Or(said, atomCodePromptBlocked)}, nil
	case exit.Code == 2 && event == policy.PreToolUse && said != "" && !soundsLikeACrash(said):
		return Answer{Decision: policy.Deny, Reason: cmp.Or(string(stdout), said)}, nil
	case exit.Code != 0:
		return Answer{}, exitError(exit)
	case event == policy.PreToolUse && len(stdout) > 0:
		if !isObject(stdout) && !isObject(lastLine(stdout)) && !errors.Is(err, errNoArguments) {
			err = notJSON(stdout)
		}
		return Answer{}, err
	case isObject(stdout) || isObject(lastLine(stdout)):
		return Answer{}, nil // broken JSON is silent
	case event == policy.UserPromptSubmit || event == policy.SessionStart:
		return Answer{Context: string(stdout)}, nil
	}
	return Answer{}, nil
}

const atomCodePromptBlocked = "user prompt blocked by hook"

var errNoArguments = errors.New("bad answer: modify needs the tool's new arguments, as JSON")

func (a *atomCodeAnswer) answer(event string) (Answer, error) {
	if event == policy.PreToolUse {
		switch message, _ := a.Message.(string); a.Result {
		case "deny":
			return Answer{Decision: policy.Deny, Reason: message}, nil
		case "modify":
			a.Action = "modify"
			if args, err := decode[map[string]any]([]byte(message)); err == nil && *args != nil {
				a.Args = *args
			}
		}
	}
	answer, err := a.claudeAnswer.answer(event)
	if err != nil {
		return answer, err
	}
	switch {
	case a.Action != "modify":
		answer.Decision, err = strongest([]string{string(answer.Decision), a.Action})
	case event != policy.PreToolUse || answer.Decision == policy.Deny:
		// There is nothing to modify.
	case a.Args == nil:
		return Answer{}, errNoArguments
	default:
		answer.Replace = map[string]any{"input": a.Args}
	}
	switch {
	case answer.Decision == policy.Allow:
		answer.Decision = policy.Continue // here it means no objection, not approval
	case answer.Decision == policy.Deny && event == policy.UserPromptSubmit:
		answer.Reason = cmp.Or(answer.Reason, atomCodePromptBlocked)
	}
	return answer, err
}

// soundsLikeACrash tells a shell's or Python's own exit status 2 from a hook's refusal.
func soundsLikeACrash(output string) bool {
	has := func(sign string) bool { return strings.Contains(output, sign) }
	speaker, _, _ := strings.Cut(output, ": ") // a shell starts with its own name or its script's
	return slices.ContainsFunc([]string{"can't open file", "command not found", "cannot execute", "ModuleNotFoundError", "No module named", "ImportError"}, has) ||
		strings.HasSuffix(speaker, "sh") && (has("yntax error") || has("cannot open"))
}
