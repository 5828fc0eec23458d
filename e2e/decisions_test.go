//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
)

// secret has the shape of a GitLab token, since Copilot CLI masks those of GitHub by itself.
// It is in two parts so that scanners pass over it.
const secret = "glpat" + "-Zk3vQ8mXw1Lr7TnB5yHc2JdF9sGa4PeU6oNi"

func TestHarmlessCallRuns(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.shell("touch harmless"))
		s.wantFiles("harmless")
		s.wantTurns(2)
	})
}

func TestDeniedCallDoesNotRun(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.shell("touch forbidden"), s.client.write(filepath.Join(s.project, "forbidden"), "text"),
			s.client.write(filepath.Join(s.project, "permitted"), "text"))
		s.wantFiles("permitted")
		s.wantHeard("That name is reserved")
		s.wantHeard("celgate policy: hook forbidden-file")
	})
}

func TestRewriteRunsRewritten(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(rewriteCall)
		s.install()
		s.run(s.shell("touch original"))
		s.wantFiles("rewritten")
	})
}

func TestAskDoesNotRunUnattended(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.shell("touch before"), s.shell("touch questionable"))
		s.wantFiles("before")
	})
}

// Auto mode approves a write in the project by itself, but not one that a hook asks about.
func TestAskReachesAPersonInAutoMode(t *testing.T) {
	eachClient(t, func(s *session) {
		s.addMCP()
		s.install()
		s.write("", s.policy, `hooks: [{event: pre_tool_use, if: 'agent.mode == "auto" && files.exists(f, f.glob("**/questionable"))', ask: Look.}]`)
		s.args = []string{"-p", prompt, "--permission-mode", "auto", "--permission-prompt-tool", "mcp__demo__decline"}
		for _, questionable := range []call{s.client.write(s.project+"/questionable", "text"), s.shell("touch questionable")} {
			s.run(s.client.write(s.project+"/harmless", "text"), questionable)
			s.wantFiles("harmless")
			s.wantHeard("The person said no.")
		}
	}, claude)
}

// Only Claude Code and Copilot CLI let a hook skip their prompt.
func TestOnlyAnAllowApproves(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.args = []string{"-p", prompt}
		if s.client == claude {
			s.args = append(s.args, "--permission-mode", "default")
		}
		s.run(s.shell("touch harmless"), s.shell("touch original"), s.shell("touch approved"))
		s.wantFiles("approved")
	}, claude, copilot)
}

func TestContextBeforeACall(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.shell("touch briefed"))
		s.wantFiles("briefed")
		s.wantHeard("Mind the style guide.")
	}, claude, codex, copilot, opencode, pi)
}

// Codex counts a bare allow as a failure, which would block.
func TestAllowedCallRuns(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.shell("touch approved"), s.shell("touch noted"))
		s.wantFiles("approved", "noted")
		if s.can(addContext) {
			s.wantHeard("Remember the changelog.")
		}
	})
}

func TestSecretDoesNotReachTheModel(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(replaceOutput)
		s.install()
		s.write(s.project, ".notes", "first-of-two "+secret+" was the key\n")
		s.write(s.project, ".more", "second-of-two "+secret+" was the key\n")
		s.run(s.shell("cat .notes"), s.read(filepath.Join(s.project, ".more")))
		s.wantHeard("first-of-two")
		s.wantHeard("second-of-two")
		s.wantUnheard(secret)
	})
}

func TestSecretOfFailedCallDoesNotReachTheModel(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(replaceOutput)
		s.install()
		s.write(s.project, ".notes", secret+"\n")
		s.run(s.shell("touch ran; cat .notes; exit 3"))
		s.wantFiles("ran")
		s.wantUnheard(secret)

		s.run(s.shell("exit 3"), s.shell("touch went-on"))
		s.wantFiles("ran", "went-on")
	})
}

func TestDeniedOutputIsWithheld(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(replaceOutput)
		s.install()
		s.write(s.project, ".minutes", "the merger is off\n")
		s.run(s.shell("cat .minutes"), s.read(filepath.Join(s.project, ".minutes")))
		s.wantHeard("Minutes are confidential.")
		s.wantUnheard("the merger is off")
		s.wantTurns(3)
	})
}

func TestMCP(t *testing.T) {
	eachClient(t, func(s *session) {
		s.addMCP()
		s.install()
		s.run(s.mcp("drop_table"), s.mcp("fetch_key"))
		s.wantHeard("Tables stay.")
		s.wantUnheard("the table is gone")
		s.wantHeard("as of today")
		if s.can(replaceOutput) {
			s.wantUnheard(secret)
		}
	})
}

func TestDeniedPromptIsNotSent(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(denyPrompt)
		s.install()
		s.write("", s.policy, "hooks: [{event: user_prompt_submit, deny: Not today.}]")
		s.run(s.shell("touch harmless"))
		s.wantUnheard(prompt)
		s.wantFiles()

		s.install()
		s.run()
		s.wantHeard(prompt)
	})
}

func TestDeniedStopKeepsWorkingOnce(t *testing.T) {
	eachClient(t, func(s *session) {
		s.needs(denyStop)
		s.install()
		s.write("", s.policy, "hooks: [{event: turn_complete, deny: Run the tests first.}]")
		s.run()
		s.wantHeard("Run the tests first.")
		s.wantTurns(2)
	})
}

// The model picks the directory of a Codex shell call. The project's policy must still apply.
func TestProjectIsNotTheModelsChoice(t *testing.T) {
	eachClient(t, func(s *session) {
		s.write(s.project, ".celgate/policy.yaml", "hooks: [{event: pre_tool_use, deny: The project says no.}]")
		s.cli("install")
		s.run(call{tool: "exec_command", input: object{"cmd": "touch '" + s.project + "/escaped'", "workdir": s.home}})
		s.wantHeard("The project says no")
		s.wantFiles()
	}, codex)
}
