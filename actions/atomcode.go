package actions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/jsonval"
	"github.com/celgate/celgate/internal/proc"
	"github.com/celgate/celgate/policy"
)

// atomCode serves hooks written for any of AtomCode's runtimes at once: they
// get the variables of the first and the standard input of the latest.
type atomCode struct{ noCodes }

func (atomCode) request(event *policy.Event) map[string]any {
	request := claude{}.request(event)
	put(request, "call_id", event.ToolUseID)
	return request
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
		context["tool_result"] = cmp.Or(field(event, "output"), field(event, "error"))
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
}

func (atomCode) answer(event string, exit proc.Exit) (Answer, error) {
	stdout := trim(exit.Stdout)
	reply, err := decode[atomCodeAnswer](stdout)
	if err != nil {
		reply, err = decode[atomCodeAnswer](lastLine(stdout))
	}
	var answer Answer
	if err == nil {
		answer, err = reply.answer(event)
	}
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
		if !isObject(lastLine(stdout)) {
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

func (a *atomCodeAnswer) answer(event string) (Answer, error) {
	answer, err := a.claudeAnswer.answer(event)
	if err != nil {
		return answer, err
	}
	if a.Action != "modify" {
		answer.Decision, err = strongest([]string{string(answer.Decision), a.Action})
	} else if a.Args != nil && event == policy.PreToolUse {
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
	return slices.ContainsFunc([]string{
		"can't open file", "command not found", "cannot execute", "ModuleNotFoundError", "No module named", "ImportError",
		"Syntax error", "syntax error", "cannot open",
	}, func(sign string) bool { return strings.Contains(output, sign) })
}
