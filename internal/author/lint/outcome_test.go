package lint

import "testing"

func TestOutcome(t *testing.T) {
	for hook, want := range map[string]string{
		`event: post_tool_use, if: 'outcome == "ok"'`:                           "unknown-outcome",
		`event: post_tool_use, matcher: Bash, if: 'outcome != "failed"'`:        "unknown-outcome",
		`event: post_tool_use, matcher: Write, if: 'outcome == "ok"'`:           "",
		`event: post_tool_use, if: 'kind == "mcp" && outcome == "ok"'`:          "",
		`event: post_tool_use, if: 'outcome in ["ok", "unknown"]'`:              "",
		`event: post_tool_use, if: 'agent.host == "claude" && outcome == "ok"'`: "",
		`event: post_tool_use_failure, if: 'outcome == "failed"'`:               "",
		`event: post_tool_use, if: 'outcome == "error"'`:                        "never-fires",
		`event: pre_tool_use, if: 'files.exists(f, f.state == "untracked")'`:    "never-fires",
	} {
		expect(t, "hooks:\n  - {"+hook+", context: x}\n", want)
	}
}
