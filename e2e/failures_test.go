//go:build e2e

package e2e

import (
	"os"
	"strings"
	"testing"
)

// faults are ways for a working installation to break, as shell commands on $P
// (the policy) and $B (the binary). The link is replaced, never written through.
var faults = map[string]string{
	"broken policy":    `echo 'hooks: [{event: pre_tool_use, if: inptu.x, deny: x}]' >"$P"`,
	"missing policy":   `rm "$P"`,
	"missing binary":   `rm "$B"`,
	"killed binary":    `rm "$B"; printf '#!/bin/sh\nkill -KILL $$\n' >"$B"; chmod +x "$B"`,
	"failing binary":   `rm "$B"; printf '#!/bin/sh\nexit 1\n' >"$B"; chmod +x "$B"`,
	"panicking binary": `rm "$B"; printf '#!/bin/sh\necho panic: boom >&2; exit 2\n' >"$B"; chmod +x "$B"`,
}

// A fault that is there from the start already blocks the prompt.
func TestFaultBlocksThePrompt(t *testing.T) {
	for name, fault := range map[string]func(*session){
		"broken policy":  func(s *session) { s.write("", s.policy, "hooks: [") },
		"missing binary": func(s *session) { s.must(os.Remove(s.celgate)) },
	} {
		t.Run(name, func(t *testing.T) {
			eachClient(t, func(s *session) {
				s.needs(denyPrompt)
				if name == "missing binary" {
					s.needs(failClosedOnPrompt)
				} else {
					s.skipIfSlow()
				}
				s.install()
				s.run()
				s.wantHeard(prompt)

				fault(s)
				s.run(s.shell("touch harmless"))
				s.wantFiles()
				s.wantUnheard(prompt)
			})
		})
	}
}

// The first call brings the fault about, so that the tool events meet it. The
// second must not run, and the agent must then be able to stop.
func TestFaultBlocksCallsButNotStopping(t *testing.T) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			eachClient(t, func(s *session) {
				if name != "broken policy" && name != "missing binary" {
					s.skipIfSlow()
				}
				s.install()
				s.write(s.project, ".break", "touch before\n"+fault+"\n")
				s.env = append(s.env, "P="+s.policy, "B="+s.celgate)
				s.run(s.shell("sh .break"), s.shell("touch after"))
				s.wantFiles("before")
				s.wantTurns(s.turnsAfter(name, 3))
			})
		})
	}
}

// turnsAfter returns how many turns the model has when the first call brings a fault about. Without
// celgate, Claude Code cannot replace the call's output, and ends the turn instead. Qwen Code
// sends results by its prompt event, which a failure blocks.
func (s *session) turnsAfter(fault string, usual int) int {
	if (s.client == claude || s.client == qwen) && strings.HasSuffix(fault, "binary") {
		return 1
	}
	return usual
}

// The program goes missing once the prompt has passed, so a tool call is the first to meet that.
func TestMissingBinaryBlocksTheNextCall(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, "hooks: [{event: user_prompt_submit, command: "+jsonText([]string{"rm", s.celgate})+"}]")
		s.run(s.shell("touch harmless"))
		s.wantHeard(prompt)
		s.wantFiles()
	})
}

// Output that could not be checked is withheld.
func TestFaultWithholdsOutput(t *testing.T) {
	for _, name := range []string{"broken policy", "missing binary"} {
		t.Run(name, func(t *testing.T) {
			eachClient(t, func(s *session) {
				s.needs(replaceOutput)
				if name == "missing binary" {
					s.needs(failClosedOnOutput)
				} else {
					s.skipIfSlow()
				}
				s.install()
				s.write(s.project, ".break", "touch before\n"+faults[name]+"\necho "+secret+"\n")
				s.env = append(s.env, "P="+s.policy, "B="+s.celgate)
				s.run(s.shell("sh .break"))
				s.wantFiles("before")
				s.wantTurns(s.turnsAfter(name, 2))
				s.wantUnheard(secret)
			})
		})
	}
}
