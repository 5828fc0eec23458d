//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// Copilot CLI calls these tools my-db-drop_table and so on, which does not say where the server's name ends.
func TestCopilotServerWithAHyphen(t *testing.T) {
	eachClient(t, func(s *session) {
		s.write(s.home, ".copilot/mcp-config.json", jsonText(object{"mcpServers": object{"my-db": object{"command": self, "args": []string{serveMCP}}}}))
		s.install()
		s.write("", s.policy, `hooks:
  - {event: pre_tool_use, if: 'mcp.server == "my-db" && mcp.tool == "drop_table"', deny: Tables stay.}
  - {event: pre_tool_use, if: 'kind == "mcp" && mcp.server != "my" && tool.endsWith("fail")', deny: Not approved.}`)
		s.run(call{tool: "my-db-drop_table", input: object{}}, call{tool: "my-db-fail", input: object{}}, call{tool: "my-db-fetch_key", input: object{}})
		s.wantHeard("Tables stay.")
		s.wantHeard("Not approved.")
		s.wantHeard("as of today")
	}, copilot)
}

func TestCopilotPermissionRequestAndPromptRewrite(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, `hooks:
  - {event: permission_request, if: 'files.exists(f, f.glob("**/forbidden"))', deny: That name is reserved.}
  - {event: user_prompt_submit, modify: {prompt: another-prompt}}
  - {event: user_prompt_submit, context: Be brief.}`)
		s.run(s.shell("touch forbidden"), s.client.write(s.project+"/forbidden", "text"), s.shell("touch harmless"))
		s.wantFiles("harmless")
		s.wantHeard("That name is reserved.")
		s.wantHeard("another-prompt")
		s.wantHeard("Be brief.")
		s.wantUnheard(prompt)
	}, copilot)
}

// No answer replaces a failure. Should that change, so must the adapter and the docs.
func TestCopilotShowsAFailedCallsOutput(t *testing.T) {
	eachClient(t, func(s *session) {
		s.addMCP()
		s.install()
		s.run(s.mcp("fail"))
		s.wantHeard(secret)
		s.wantHeard("Do not use or repeat it.")
		if report := s.cli("doctor", "--root", s.root); !strings.Contains(report, "cannot keep a failed call's output from the model") {
			s.t.Errorf("doctor does not admit it:\n%s", report)
		}
	}, copilot)
}

func TestCopilotTakesHooksAndSwitchesFromClaudeCodesSettings(t *testing.T) {
	eachClient(t, func(s *session) {
		s.client = &client{name: "claude"}
		s.install("--scope", "project")
		s.client = copilot
		s.run(s.shell("touch forbidden"), s.shell("touch original"))
		s.wantFiles("rewritten")

		s.write("", s.policy, "hooks: [{event: user_prompt_submit, deny: Not today.}]")
		s.run()
		s.wantUnheard(prompt)

		s.install()
		s.write(s.project, ".claude/settings.json", `{"disableAllHooks": true}`)
		s.run(s.shell("touch forbidden"))
		s.wantFiles("forbidden", "rewritten")
		if report, err := s.exec(s.celgate, "doctor", "--host", s.name, "--root", s.root); err == nil || !strings.Contains(report, "disableAllHooks") {
			s.t.Errorf("doctor finds no problem:\n%s", report)
		}
	}, copilot)
}
