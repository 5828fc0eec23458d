//go:build e2e

package e2e

import "testing"

const rememberingPolicy = `
hooks:
  - event: post_tool_use
    if: files.exists(f, f.op == "read" && f.glob("**/.customers"))
    remember: sensitive
  - event: pre_tool_use
    if: files.exists(f, f.op == "write")
    remember: written
  - event: pre_tool_use
    if: files.exists(f, f.op == "write") && memory.has("sensitive")
    deny: >-
      Customer data was read. Refused after ${{ memory.count("written") }} writes, to ${{ agent.id == "" ? "the agent" : "a subagent" }}.
`

func (s *session) installRemembering() {
	s.install()
	s.write("", s.policy, rememberingPolicy)
	s.write(s.project, ".customers", "Kim\n")
}

func TestACallIsJudgedByEarlierOnes(t *testing.T) {
	eachClient(t, func(s *session) {
		s.installRemembering()
		s.run(s.shell("touch first"), s.shell("touch second"), s.shell("cat .customers"), s.shell("touch refused"))
		s.wantFiles("first", "second")
		s.wantHeard("after 2 writes")

		s.run(s.shell("touch next-session"))
		s.wantFiles("first", "next-session", "second")
	}, claude, codex)
}

// The model answers the agent and its subagent from one script, in the order that they ask.
func TestASubagentSharesItsSessionsMarks(t *testing.T) {
	eachClient(t, func(s *session) {
		s.installRemembering()
		delegate := call{tool: "Agent", input: object{"description": "Look", "prompt": "look", "subagent_type": "general-purpose", "run_in_background": false}}
		s.run(s.shell("touch by-agent"), delegate, s.shell("touch by-subagent"), s.shell("cat .customers"), s.shell("touch refused"),
			call{}, s.shell("touch refused"))
		s.wantFiles("by-agent", "by-subagent")
		s.wantHeard("after 2 writes, to a subagent")
		s.wantHeard("after 2 writes, to the agent")
	}, claude)
}
