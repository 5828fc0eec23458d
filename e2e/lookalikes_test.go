//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Taken for Claude Code, Kimi Code would run the call that is asked about, and both would run the one that is rewritten.
func TestHookCopiedFromClaudeCode(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		file := map[*client]string{kimi: ".kimi-code/config.toml", qwen: ".qwen/settings.json"}[s.client]
		text, err := os.ReadFile(filepath.Join(s.home, file))
		s.must(err)
		s.write(s.home, file, strings.ReplaceAll(string(text), "--host "+s.name, "--host claude"))
		s.run(s.shell("touch questionable"), s.shell("touch original"), s.shell("touch harmless"))
		s.wantFiles("harmless")
		s.wantHeard("Call the tool with this input instead")
	}, kimi, qwen)
}

// Qwen Code also raises its prompt event when it sends the results of tools.
func TestOnlyAPersonsPromptIsOne(t *testing.T) {
	eachClient(t, func(s *session) {
		s.install()
		s.write("", s.policy, "hooks: [{event: user_prompt_submit, if: 'prompt != \""+prompt+"\"', deny: Not that.},"+
			"{event: user_prompt_submit, context: Today is a holiday.}, {event: session_start, context: The build is red.}]")
		s.run(s.shell("touch first"), s.shell("touch second"))
		s.wantFiles("first", "second")
		s.wantHeard("Today is a holiday.")
		if s.client != kimi {
			s.wantHeard("The build is red.")
		}
	}, kimi, qwen, opencode, pi)
}
