//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const withheld = "[output withheld by policy]"

// Claude Code shows the model the original if it does not accept a replacement's shape.
func TestClaudeCodeAcceptsEachEmptyOutput(t *testing.T) {
	eachClient(t, func(s *session) {
		s.addMCP()
		s.install()
		s.write(s.project, "notes", "the merger is off\n")
		s.write(s.project, "book.ipynb", `{"nbformat":4,"nbformat_minor":5,"metadata":{},"cells":[{"id":"a","cell_type":"code","source":"1","metadata":{}}]}`)
		s.args = []string{"-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,NotebookEdit,Glob,Grep,Agent,mcp__demo"}
		notes, book := filepath.Join(s.project, "notes"), filepath.Join(s.project, "book.ipynb")
		for _, script := range [][]call{
			{s.shell("cat notes")},
			{s.read(notes)},
			{s.client.write(filepath.Join(s.project, "new"), "text")},
			{s.read(notes), {tool: "Edit", input: object{"file_path": notes, "old_string": "off", "new_string": "on"}}},
			{s.read(book), {tool: "NotebookEdit", input: object{"notebook_path": book, "cell_id": "a", "new_source": "2"}}},
			{{tool: "Glob", input: object{"pattern": "*"}}},
			{{tool: "Grep", input: object{"pattern": "merger"}}},
			{{tool: "Agent", input: object{"description": "look", "prompt": "look around", "run_in_background": false}}},
			{s.mcp("drop_table")},
		} {
			tool := script[len(script)-1].tool
			s.write("", s.policy, "hooks: [{event: post_tool_use, matcher: "+tool+", deny: Not for the model.}]")
			s.run(script...)
			if heard, _ := s.model.transcript(); !strings.Contains(heard, withheld) {
				s.failf("the output of %s was not replaced", tool)
			}
		}
	}, claude)
}

// For any other tool, only ending the turn is sure to keep its output from the model.
func TestOutputOfAnotherToolEndsTheTurn(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, "hooks: [{event: post_tool_use, deny: Not for the model.}]")
		s.run(call{tool: "CronList", input: object{}})
		s.wantTurns(1)
	}, claude)
}

func TestServerWithholdsAFailedCallsSecret(t *testing.T) {
	eachClient(t, func(s *session) {
		handlers := []object{{"hooks": []object{{"type": "http", "url": serve(s.t) + "/v1/hook/claude", "onFailure": "block"}}}}
		s.write(s.home, ".claude/settings.json", jsonText(object{"hooks": object{
			"PreToolUse": handlers, "PostToolUse": handlers, "PostToolUseFailure": handlers, "PostToolBatch": handlers,
		}}))
		s.cli("doctor", "--root", s.root)
		s.write(s.project, ".notes", secret+"\n")
		s.run(s.shell("touch ran; cat .notes; exit 3"))
		s.wantFiles("ran")
		s.wantUnheard(secret)
	}, claude)
}
