package host

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/internal/host/wording"
)

// Claude Code checks a replacement against its schema for the tool's output, and
// if that fails it silently shows the model the original. A block alone does too.

// replaceOutput answers PostToolUse for an output that is withheld or redacted.
func replaceOutput(c *Call, v *verdict) *answer {
	a := &answer{Specific: &specific{Event: c.name, AdditionalContext: v.context}}
	original, text := c.Event.Payload["output"], withheld
	switch {
	case c.err != nil: // the message broke off, so the shape is not known
		return endTurnAtCheckpoint(v.reason)
	case v.denies():
		a.Decision, a.Reason = "block", v.reason
	case sameShape(original, v.output):
		a.Specific.UpdatedToolOutput = v.output
		return a
	default:
		replacement, _ := v.output.(string)
		if text = cmp.Or(replacement, withheld); replacement == "" {
			a.Specific.AdditionalContext = "" // the output is withheld after all
		}
	}
	var sure bool
	if a.Specific.UpdatedToolOutput, sure = emptyOutput(c.Event.Tool, original, text); !sure {
		a.withhold = cmp.Or(wording.Clip(a.Reason), "A policy changes this output in a way that Claude Code may not accept.")
	}
	return a
}

// sameShape reports whether now fits any schema that was fits. A key that holds a
// secret is data and no part of a schema, so it may have another name by now.
func sameShape(was, now any) bool {
	switch was := was.(type) {
	case map[string]any:
		now, ok := now.(map[string]any)
		renamed := 0
		for key, value := range was {
			switch _, kept := now[key]; {
			case !kept && len(secrets.Find(key)) > 0:
				renamed++
			case !kept, !sameShape(value, now[key]), selectsShape(key, value) && now[key] != value:
				return false
			}
		}
		return ok && len(now) <= len(was) && len(now) >= len(was)-renamed
	case []any:
		now, ok := now.([]any)
		return ok && slices.EqualFunc(was, now, sameShape)
	}
	return reflect.TypeOf(was) == reflect.TypeOf(now)
}

// selectsShape reports whether a value says which of its forms an output has.
func selectsShape(key string, value any) bool {
	_, isText := value.(string)
	return isText && (key == "type" || key == "mode" || key == "status")
}

// emptyOutput returns an output that says only text, and has nothing of the
// original: no key, string or number. It reports whether Claude Code is sure to accept it.
func emptyOutput(tool string, original any, text string) (output any, sure bool) {
	if form, known := emptyOutputs()[tool]; known {
		var empty any
		quoted, _ := jsonval.Marshal(text) // text always encodes
		err := jsonval.Unmarshal([]byte(strings.ReplaceAll(form, "TEXT", string(quoted))), &empty)
		return empty, err == nil
	}
	if _, isText := original.(string); isText {
		return text, true
	}
	// Any MCP tool may answer with a list of content blocks.
	return []any{map[string]any{"type": "text", "text": text}}, strings.HasPrefix(tool, "mcp__")
}

// emptyOutputs has the least that the schema of each of Claude Code's tools accepts.
// TEXT is where the model reads it.
func emptyOutputs() map[string]string {
	const (
		shell = `{"stdout":TEXT,"stderr":"","interrupted":false,"isImage":false}`
		agent = `{"status":"completed","agentId":"","prompt":"","content":[{"type":"text","text":TEXT}],` +
			`"totalToolUseCount":0,"totalDurationMs":0,"totalTokens":0,"usage":{"input_tokens":0,"output_tokens":0,` +
			`"cache_creation_input_tokens":null,"cache_read_input_tokens":null,"server_tool_use":null,"service_tier":null,"cache_creation":null}}`
	)
	return map[string]string{
		"Bash": shell, "PowerShell": shell, "Agent": agent, "Task": agent,
		"Read":  `{"type":"text","file":{"filePath":"","content":TEXT,"numLines":1,"startLine":1,"totalLines":1}}`,
		"Write": `{"type":"create","filePath":TEXT,"content":"","structuredPatch":[],"originalFile":null}`,
		"Edit":  `{"filePath":TEXT,"oldString":"","newString":"","originalFile":null,"structuredPatch":[],"userModified":false,"replaceAll":false}`,
		"NotebookEdit": `{"new_source":TEXT,"cell_type":"code","language":"","edit_mode":"replace",` +
			`"notebook_path":"","original_file":"","updated_file":""}`,
		"Glob":                 `{"filenames":[TEXT],"durationMs":0,"numFiles":0,"truncated":false}`,
		"Grep":                 `{"mode":"content","content":TEXT,"numFiles":0,"filenames":[]}`,
		"WebFetch":             `{"result":TEXT,"bytes":0,"code":0,"codeText":"","durationMs":0,"url":""}`,
		"WebSearch":            `{"results":[TEXT],"query":"","durationSeconds":0}`,
		"ListMcpResourcesTool": `[]`,
		"ReadMcpResourceTool":  `{"contents":[{"uri":"","text":TEXT}]}`,
	}
}
