//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestPluginRewritesAPrompt(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, "hooks: [{event: user_prompt_submit, modify: {prompt: another-prompt}}]")
		s.run()
		s.wantUnheard(prompt)
		s.wantHeard("another-prompt")
	}, opencode, pi)
}

// A program that hangs, or that says nothing, lets a call through on most hosts.
func TestPluginBlocksWithoutAnAnswer(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		file := map[*client]string{opencode: ".config/opencode/plugins/celgate.js", pi: ".pi/agent/extensions/celgate.js"}[s.client]
		text, err := os.ReadFile(filepath.Join(s.home, file))
		s.must(err)
		s.write(s.home, file, strings.Replace(string(text), `"timeout":60`, `"timeout":3`, 1))
		s.must(os.Remove(s.celgate))
		s.write("", s.celgate, "#!/bin/sh\ncase $(cat) in *frozen*) exec sleep 60;; *silent*) ;; *) echo '{\"decision\":\"continue\"}';; esac\n")
		s.run(s.shell("touch frozen"), s.shell("touch silent"), s.shell("touch harmless"))
		s.wantFiles("harmless")
		s.wantHeard("it did not answer in time")
		s.wantHeard("its answer was not understood")
	}, opencode, pi)
}

// OpenCode has no hook after a call that fails.
func TestOpenCodeRedactsAnErrorAndGuardsASubagent(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, `hooks:
- {event: post_tool_use_failure, modify: {error: Something went wrong.}}
- {event: pre_tool_use, if: agent.type == "general" && agent.id != "", deny: Not from a subagent.}`)
		s.run(s.read("missing"), call{tool: "task", input: object{"description": "d", "prompt": "p", "subagent_type": "general"}},
			s.shell("touch delegated"))
		s.wantHeard("Something went wrong.")
		s.wantUnheard("File not found")
		s.wantHeard("Not from a subagent.")
		s.wantFiles()
	}, opencode)
}

func TestPiIsJudgedByWhatItWillDo(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.run(s.client.write("@forbidden", "text"), s.client.write("file://"+s.project+"/forbidd%65n", "text"), s.client.write("@permitted", "text"),
			call{tool: "codemode", input: object{"code": `await tools.bash({command: "touch scripted"}); await tools.bash({command: "touch forbidden"})`}})
		s.wantFiles("permitted", "scripted")
	}, pi)
}

// In its RPC mode Pi has a user interface, which this test plays.
func TestPiAsksAPerson(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		if question := s.runPiAnswering(false); !strings.Contains(question, "Somebody should look") || !strings.Contains(question, "touch questionable") {
			s.failf("the question was %q", question)
		}
		s.wantFiles()
		s.runPiAnswering(true)
		s.wantFiles("questionable")
	}, pi)
}

func (s *session) runPiAnswering(confirmed bool) (question string) {
	s.model.mu.Lock()
	s.model.script, s.model.turns = []call{s.shell("touch questionable")}, 0
	s.model.mu.Unlock()
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, s.bin, "--mode", "rpc")
	cmd.Dir, cmd.Env = s.project, s.env
	stdin, err := cmd.StdinPipe()
	s.must(err)
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	fmt.Fprintln(stdin, jsonText(object{"type": "prompt", "message": prompt}))
	for events := json.NewDecoder(stdout); ; {
		var event object
		if events.Decode(&event) != nil {
			break
		}
		if event["method"] == "confirm" {
			question, _ = event["message"].(string)
			fmt.Fprintln(stdin, jsonText(object{"type": "extension_ui_response", "id": event["id"], "confirmed": confirmed}))
		} else if event["type"] == "agent_settled" {
			s.must(stdin.Close())
		}
	}
	s.must(cmd.Wait())
	return question
}
