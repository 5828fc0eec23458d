package policy_test

import (
	"strings"
	"testing"

	"github.com/celgate/celgate/policy"
)

// group is an event's value in the shape that Claude Code and Gemini CLI share.
const group = `[{"hooks": [{"type": "command", "command": "x"}]}]`

func loadAt(name, text string) (*policy.Policy, error) {
	return policy.LoadFS(tree(map[string]string{name: text}), name)
}

func TestOtherHostsFilesAreNamed(t *testing.T) {
	const (
		sharedWithCopilot = `{"version": 1, "hooks": {"preToolUse": [{"command": "x"}]}}`
		sharedWithClaude  = `{"hooks": {"SessionStart": ` + group + `}}`
		codex             = "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = 'x'\n"
	)
	for _, tt := range []struct{ format, name, text string }{
		{"Cursor", "h.json", `{"version": 1, "hooks": {"beforeShellExecution": [{"command": "x"}]}}`},
		{"Cursor", "h.json", `{"hooks": {"preToolUse": [{"command": "x", "failClosed": true}]}}`},
		{"Cursor", ".cursor/hooks.json", sharedWithCopilot},
		{"Cursor or GitHub Copilot", "h.json", sharedWithCopilot},
		{"GitHub Copilot", ".github/hooks/a.json", sharedWithCopilot},
		{"GitHub Copilot", "h.json", `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "x"}]}}`},
		{"GitHub Copilot", "h.json", `{"version": 1, "hooks": {"PreToolUse": [{"type": "command", "command": "x"}]}}`},
		{"GitHub Copilot", "h.json", `{"hooks": {"agentStop": [{"type": "command", "command": "x"}]}}`},
		{"Gemini CLI", "s.json", `{"hooks": {"BeforeTool": ` + group + `}}`},
		{"Gemini CLI", "s.json", `{"hooks": {"AfterModel": ` + group + `}}`},
		{"Gemini CLI", "s.json", `{"hooks": {"BeforeAgent": ` + group + `, "SessionStart": ` + group + `}}`},
		{"Gemini CLI", ".gemini/settings.json", sharedWithClaude},
		{"Gemini CLI", ".gemini/extensions/a/hooks/hooks.json", sharedWithClaude},
		{"Gemini CLI", "etc/gemini-cli/settings.json", sharedWithClaude},
		{"Gemini CLI", ".gemini/settings.json", `{"model": {"name": "a"}}`},
		{"Gemini CLI", "s.json", `{"hooksConfig": {"enabled": true}, "hooks": {"SessionEnd": ` + group + `}}`},
		{"Gemini CLI", "s.json", strings.Replace(sharedWithClaude, `"x"`, `"$GEMINI_PROJECT_DIR/x"`, 1)},
		{"Gemini CLI", "s.json", strings.Replace(sharedWithClaude, `"x"`, `"x", "name": "a", "timeout": 5000`, 1)},
		{"Codex's config.toml", ".codex/config.toml", codex},
		{"Codex's config.toml", "c.toml", codex + "timeout = 10\n[mcp_servers.a]\ncommand = 'y'\n"},
	} {
		p, err := loadAt(tt.name, tt.text)
		if len(p.Faults) != 1 || !strings.Contains(err.Error(), "in the format of "+tt.format+", which celgate does not run") {
			t.Errorf("%s %s: got %v, want one fault that names %s", tt.name, tt.text, err, tt.format)
		}
	}
}

func TestLookalikesOfOtherHostsFilesLoad(t *testing.T) {
	const shared = `{"hooks": {"SessionStart": ` + group + `}}`
	for _, tt := range []struct{ name, text string }{
		{"s.json", shared},
		{".gemini/work/app/.claude/settings.json", shared},
		{"s.json", strings.Replace(shared, `"x"`, `"x", "timeout": 5000`, 1)},
		{"s.json", strings.Replace(shared, `"x"`, `"x", "name": "a"`, 1)},
		{"s.json", strings.Replace(shared, `"x"`, `"x $GEMINI_API_KEY"`, 1)},
		{"s.json", strings.Replace(shared, `"x"`, `"${GEMINI_PROJECT_DIR:-$CLAUDE_PROJECT_DIR}/x"`, 1)},
		{".claude/settings.json", strings.Replace(shared, `"x"`, `"x", "name": "a", "timeout": 5000`, 1)},
		{"s.json", `{"hooks": {"PreToolUse": ` + group + `, "BeforeAgent": ` + group + `}}`},
		{".gemini/s.json", `{"hooks": {"PreToolUse": ` + group + `}}`},
		{".github/hooks/a.json", `{"version": 1, "hooks": {"PreToolUse": ` + group + `}}`},
		{".codex/hooks.json", `{"hooks": {"PreToolUse": ` + group + `}}`},
		{".cursor/guard.json", `{"hooks": [{"event": "stop", "command": "x"}]}`},
		{".gemini/guard.json", `{"tools": {"a": {}}, "hooks": [{"event": "stop", "command": "x"}]}`},
		{".claude/settings.json", `{"hooks": [{"event": "stop", "command": "x"}]}`},
		{"h.json", `{"hooks": {"stop": {"event": "stop", "command": "x"}}}`},
		{"p.json", `{"$schema": "../.claude/policy.schema.json", "hooks": [{"event": "stop", "command": "x"}]}`},
	} {
		if p, err := loadAt(tt.name, tt.text); err != nil || len(p.Files[0].Hooks) != 1 {
			t.Errorf("%s %s: got %v and the hooks %q", tt.name, tt.text, err, names(p))
		}
	}
}

func TestMalformedClaudeSettings(t *testing.T) {
	for text, cause := range map[string]string{
		`{"env": {}, "hooks": ` + group + `}`:                                   "hooks must be a map from events to lists of matcher groups, not a list",
		`{"hooks": ` + group + `}`:                                              "not a list",
		`{"env": {}, "hooks": "guard.sh"}`:                                      "not a string",
		`{"env": {}, "hooks": {"PreToolUse": {"hooks": []}}}`:                   "PreToolUse must be a list, not a map",
		`{"hooks": {"Stop": "x"}}`:                                              "between [ and ]",
		`{"hooks": {"Stop": [{"type": "command", "command": "x"}]}}`:            "not directly under Stop",
		`{"hooks": {"Stop": ["x"]}}`:                                            "a matcher group must be a map",
		`{"hooks": {"Stop": [{"hooks": {"type": "command", "command": "x"}}]}}`: "hooks must be a list",
		`{"hooks": {"preToolUse": ` + group + `}}`:                              `did you mean "PreToolUse"`,
		`{"env": {}, "hooks": {"OnSave": []}}`:                                  `no event "OnSave"`,
		`{"env": {}, "hook": {"Stop": ` + group + `}}`:                          `did you mean "hooks"`,
		`{"Stop": ` + group + `}`:                                               "must be under the key hooks",
	} {
		p, err := loadAt("s.json", text)
		if wantText(t, err, "in the format of Claude Code", cause); len(p.Faults) != 1 {
			t.Errorf("%s: want one fault, got %v", text, err)
		}
	}

	// A stray key does not turn a native policy into someone else's.
	_, err := loadAt("s.json", `{"env": {}, "hooks": [{"event": "stop", "deny": "No."}]}`)
	wantText(t, err, `unknown key "env" in a policy`)
}
