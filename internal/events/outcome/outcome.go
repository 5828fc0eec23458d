// Package outcome says whether a tool call worked, as far as its host tells.
package outcome

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// The outcomes.
const (
	OK      = "ok"
	Failed  = "failed"
	Unknown = "unknown"
)

// Of returns the outcome of an event. Shell says whether its tool runs commands.
func Of(event *policy.Event, shell bool) string {
	output, _ := event.Payload["output"].(map[string]any)
	switch {
	case event.Name == policy.PostToolUseFailure:
		return Failed
	case event.Name != policy.PostToolUse:
		return Unknown
	case output["isError"] == true || isSet(output["error"]) && event.Agent.Host == "gemini":
		return Failed
	}
	if read := readerOf(event.Agent.Host, shell); read != nil {
		return read(event.Payload)
	}
	return Unknown
}

// IsGiven reports whether a host tells a call that worked from one that failed.
func IsGiven(host string, shell bool) bool { return readerOf(host, shell) != nil }

// readerOf returns how to read the payload of a post_tool_use, or nil if it does not say.
func readerOf(host string, shell bool) func(payload map[string]any) string {
	switch {
	case host == "", !shell && slices.Contains([]string{"claude", "gemini", "cursor", "qwen", "kimi", "opencode", "pi"}, host):
		return func(map[string]any) string { return OK } // a failure would have been reported as one
	case host == "claude":
		return claudeShell
	case host == "gemini":
		return geminiShell
	case host == "cursor":
		return cursorShell
	case host == "copilot" && shell:
		return copilotShell
	case host == "copilot":
		return copilotTool
	case host == "codex" && !shell:
		return codexTool
	}
	return nil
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

func claudeShell(payload map[string]any) string {
	switch {
	case isSet(member(payload, "output", "interrupted")):
		return Failed
	case isSet(member(payload, "input", "run_in_background")), isSet(member(payload, "output", "backgroundTaskId")):
		return Unknown // it is still running
	case isSet(member(payload, "output", "returnCodeInterpretation")):
		return Failed // a status other than 0 that Claude Code excuses, as for grep without a match
	}
	return OK
}

// geminiShell reads the lines that follow a finished command's output. The last is always
// Gemini's own, so a command can make itself look failed, and never the other way round.
func geminiShell(payload map[string]any) string {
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

func cursorShell(payload map[string]any) string {
	return byExitCode(jsonval.Text(member(payload, "output", "exitCode")))
}

// copilotField reads a part of the result, which has its second name in a message worded as Claude Code's.
func copilotField(payload map[string]any, own, borrowed string) string {
	text, ok := member(payload, "output", own).(string)
	if !ok {
		text, _ = member(payload, "output", borrowed).(string)
	}
	return text
}

func copilotTool(payload map[string]any) string {
	switch copilotField(payload, "resultType", "result_type") {
	case "success":
		return OK
	case "failure", "denied", "rejected", "timeout":
		return Failed
	}
	return Unknown
}

// copilotShell reads the last line, which is Copilot's own. Its result is a success whatever the status.
func copilotShell(payload map[string]any) string {
	if result := copilotTool(payload); result != OK {
		return result
	}
	text := copilotField(payload, "textResultForLlm", "text_result_for_llm")
	_, last := cutLastLine(text)
	_, code, _ := strings.Cut(last, " completed with exit code ")
	if !strings.HasPrefix(last, "<shellId: ") {
		return Unknown
	}
	return byExitCode(strings.TrimSuffix(code, ">"))
}

// codexTool reads an MCP result, or the first line of a patch's.
func codexTool(payload map[string]any) string {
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
