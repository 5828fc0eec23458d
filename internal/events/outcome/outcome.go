// Package outcome says whether a tool call worked, as far as its host tells.
package outcome

import (
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// The outcomes.
const (
	OK      = "ok"
	Failed  = "failed"
	Unknown = "unknown"
)

// Conventions say how a host reports the outcome of its tools that run commands, and of its others.
type Conventions struct{ Shell, Others Convention }

// A Convention is a way to tell from a post_tool_use whether the call worked. The empty one means that nothing tells.
type Convention string

// The conventions.
const (
	FailureEvent          Convention = "failure-event"             // a failure is reported as post_tool_use_failure instead
	ErrorField            Convention = "error-field"               // the output of a failure has an error
	InterruptionFlags     Convention = "interruption-flags"        // as FailureEvent, but fields mark an interrupted, excused or running command
	TrailingStatusLines   Convention = "trailing-status-lines"     // as ErrorField, and lines after the output give a status other than 0
	ExitCodeField         Convention = "exit-code-field"           // the output has an exitCode
	ResultType            Convention = "result-type"               // the output has a resultType
	ResultTypeAndExitLine Convention = "result-type-and-exit-line" // the same, and the last line gives the status
	ContentOrExitLine     Convention = "content-or-exit-line"      // the output is an MCP result, or its first line gives the status
)

// Of returns the outcome of an event. Shell says whether its tool runs commands.
func Of(event *policy.Event, shell bool) string {
	switch {
	case event.Name == policy.PostToolUseFailure:
		return Failed
	case event.Name != policy.PostToolUse:
		return Unknown
	case member(event.Payload, "output", "isError") == true:
		return Failed
	}
	return conventionOf(event.Agent.Host, shell).read(event.Payload)
}

// IsGiven reports whether a host tells a call that worked from one that failed.
func IsGiven(host string, shell bool) bool { return conventionOf(host, shell) != "" }

func conventionOf(host string, shell bool) Convention {
	switch {
	case host == "", host == events.ProxyHost: // the event is in celgate's own words
		return FailureEvent
	case shell:
		return conventionsOf(host).Shell
	}
	return conventionsOf(host).Others
}

func (c Convention) read(payload map[string]any) string {
	if (c == ErrorField || c == TrailingStatusLines) && isSet(member(payload, "output", "error")) {
		return Failed
	}
	switch c {
	case FailureEvent, ErrorField:
		return OK
	case InterruptionFlags:
		return byInterruptionFlags(payload)
	case TrailingStatusLines:
		return byTrailingStatusLines(payload)
	case ExitCodeField:
		return byExitCode(jsonval.Text(member(payload, "output", "exitCode")))
	case ResultType:
		return byResultType(payload)
	case ResultTypeAndExitLine:
		return byResultTypeAndExitLine(payload)
	case ContentOrExitLine:
		return byContentOrExitLine(payload)
	}
	return Unknown
}

func isSet(value any) bool { return value != nil && value != false && value != "" }

func member(payload map[string]any, parent, key string) any {
	object, _ := payload[parent].(map[string]any)
	return object[key]
}

func byExitCode(code string) string {
	switch {
	case code == "0":
		return OK
	case code != "" && strings.Trim(code, "-0123456789") == "":
		return Failed
	}
	return Unknown
}

func byInterruptionFlags(payload map[string]any) string {
	switch {
	case isSet(member(payload, "output", "interrupted")):
		return Failed
	case isSet(member(payload, "input", "run_in_background")), isSet(member(payload, "output", "backgroundTaskId")):
		return Unknown // it is still running
	case isSet(member(payload, "output", "returnCodeInterpretation")):
		return Failed // a status other than 0 that the host excuses, as for grep without a match
	}
	return OK
}

// byTrailingStatusLines reads the lines that follow a finished command's output. The last is always
// the host's own, so a command can make itself look failed, and never the other way round.
func byTrailingStatusLines(payload map[string]any) string {
	text, _ := member(payload, "output", "llmContent").(string)
	rest, last := cutLastLine(strings.TrimSuffix(text, "\n</untrusted_context>"))
	if !strings.HasPrefix(last, "Process Group PGID: ") || isSet(member(payload, "input", "is_background")) ||
		!strings.HasPrefix(strings.TrimPrefix(text, "<untrusted_context>\n"), "Output: ") {
		return Unknown
	}
	if rest, last = cutLastLine(rest); strings.HasPrefix(last, "Background PIDs: ") {
		_, last = cutLastLine(rest)
	}
	if strings.HasPrefix(last, "Exit Code: ") || strings.HasPrefix(last, "Signal: ") {
		return Failed
	}
	return OK
}

func cutLastLine(text string) (rest, last string) {
	at := strings.LastIndexByte(text, '\n')
	return text[:max(at, 0)], text[at+1:]
}

// resultField reads a part of the result, which has its second name in a message worded as Claude Code's.
func resultField(payload map[string]any, own, borrowed string) string {
	text, ok := member(payload, "output", own).(string)
	if !ok {
		text, _ = member(payload, "output", borrowed).(string)
	}
	return text
}

func byResultType(payload map[string]any) string {
	switch resultField(payload, "resultType", "result_type") {
	case "success":
		return OK
	case "failure", "denied", "rejected", "timeout":
		return Failed
	}
	return Unknown
}

// byResultTypeAndExitLine reads the last line, which is the host's own. Its result is a success whatever the status.
func byResultTypeAndExitLine(payload map[string]any) string {
	if result := byResultType(payload); result != OK {
		return result
	}
	text := resultField(payload, "textResultForLlm", "text_result_for_llm")
	_, last := cutLastLine(text)
	_, code, _ := strings.Cut(last, " completed with exit code ")
	if !strings.HasPrefix(last, "<shellId: ") {
		return Unknown
	}
	return byExitCode(strings.TrimSuffix(code, ">"))
}

// byContentOrExitLine reads an MCP result, or the first line of a patch's.
func byContentOrExitLine(payload map[string]any) string {
	if member(payload, "output", "content") != nil {
		return OK
	}
	text, _ := payload["output"].(string)
	first, _, _ := strings.Cut(text, "\n")
	if code, ok := strings.CutPrefix(first, "Exit code: "); ok {
		return byExitCode(code)
	}
	return Unknown
}
