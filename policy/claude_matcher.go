package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/encoding/configtree"
)

// claudeMatcher narrows a hook as the matcher of its group does in Claude Code.
func (w *lowering) claudeMatcher(h *draft, at *configtree.Node, event string, hasTool bool) {
	text := w.matcher(at)
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed == "*" {
		return
	}
	var names []string
	if isName(text, "- ,|") || event == "FileChanged" {
		names = strings.FieldsFunc(text, func(r rune) bool { return r == '|' || r == ',' || r == ' ' })
	}
	switch subjects := claudeSubjects(event); {
	case len(subjects) > 0:
		h.addCondition(anySubjectMatches(subjects, names, text), at)
	case !hasTool:
		w.warn(at, "remove it, or write a CEL condition in if", "a matcher has no effect on %s", event)
	case len(names) > 0:
		h.Matcher = strings.Join(withCurrentToolNames(names), "|")
		h.setDerivedOrigin("matcher", at)
	default:
		h.Matcher = text
		h.setOrigin("matcher", at)
	}
}

// claudeSubjects returns, as CEL, what a matcher tests on an event, unless that is the tool's name alone.
//
// Where an event has two fields that could be meant, both are tested. Their
// values do not overlap, so a matcher that was written for one does not meet the other.
func claudeSubjects(event string) []string {
	field := func(name string) string { return "payload.?" + name + `.orValue("")` }
	switch event {
	case "SessionStart", "ConfigChange", "DirectoryAdded":
		return []string{field("source")}
	case "SessionEnd":
		return []string{field("reason")}
	case "PreCompact", "PostCompact", "Setup":
		return []string{field("trigger")}
	case "Notification":
		return []string{field("notification_type")}
	case "SubagentStart", "SubagentStop":
		return []string{"agent.type"}
	case "FileChanged":
		return []string{`regex.replace(` + field("path") + `, r"^.*[/\\]", "")`}
	case "UserPromptExpansion":
		return []string{field("command_name")}
	case "StopFailure":
		return []string{field("error")}
	case "InstructionsLoaded":
		return []string{field("load_reason")}
	case "Elicitation", "ElicitationResult":
		return []string{field("mcp_server_name")}
	case "PreModelSwitch", "PostModelSwitch":
		// An id with a date or a tag such as [1m] names the same model as the plain id.
		return []string{field("to_model"), `regex.replace(` + field("to_model") + `, r"(-\d{8})?(\[\w+\])?$", "")`}
	case "Interrupt":
		return []string{field("source"), field("reason")}
	case claudeSkillShellEvent:
		return []string{"tool", field("command_name")}
	}
	return nil
}

// anySubjectMatches returns the condition that some subject is one of the names or, without names, matches the regex.
func anySubjectMatches(subjects, names []string, regex string) string {
	tests := make([]string, len(subjects))
	for i, subject := range subjects {
		if len(names) > 0 {
			tests[i] = subject + " in " + celList(names)
		} else {
			tests[i] = fmt.Sprintf("%s.matches(%q)", subject, regex)
		}
	}
	if len(tests) == 1 {
		return tests[0]
	}
	return "(" + strings.Join(tests, " || ") + ")"
}

// withCurrentToolNames adds today's name of each tool that is listed under a former one, which Claude Code still accepts.
func withCurrentToolNames(names []string) []string {
	renamed := map[string]string{
		"Task": "Agent", "KillShell": "TaskStop", "KillBash": "TaskStop", "ListPeers": "ListAgents", "Brief": "SendUserMessage",
		"ListMcpResources": "ListMcpResourcesTool", "ReadMcpResource": "ReadMcpResourceTool",
		"ReadMcpResourceDir": "ReadMcpResourceDirTool", "ProposeGoal": "SetGoal",
	}
	all := slices.Clone(names)
	for _, name := range names {
		if current, ok := renamed[name]; ok && !slices.Contains(all, current) {
			all = append(all, current)
		}
	}
	return all
}
