package outcome

import (
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func TestOf(t *testing.T) {
	gemini := func(lines string) string {
		return `{"output": {"llmContent": "<untrusted_context>\n` + lines + `\n</untrusted_context>"}}`
	}
	copilot := func(text string) string {
		return `{"output": {"resultType": "success", "textResultForLlm": "` + text + `"}}`
	}
	const shell, other = true, false
	for _, tt := range []struct {
		host          string
		shell         bool
		payload, want string
	}{
		{"", shell, `{}`, OK},
		{"", other, `{"output": {"isError": true}}`, Failed},
		{"pi", other, `{"output": "done"}`, OK},
		{"pi", shell, `{"output": "done"}`, Unknown},
		{"newcomer", other, `{"output": "done"}`, Unknown},

		{"claude", shell, `{"output": {"stdout": "Exit code 1", "interrupted": false}}`, OK},
		{"claude", shell, `{"output": {"interrupted": true}}`, Failed},
		{"claude", shell, `{"output": {"returnCodeInterpretation": "No matches found"}}`, Failed},
		{"claude", shell, `{"input": {"run_in_background": true}, "output": {}}`, Unknown},
		{"claude", shell, `{"output": {"backgroundTaskId": "b1"}}`, Unknown},
		{"claude", other, `{"output": [{"type": "text", "text": "hi"}]}`, OK},

		{"codex", shell, `{"output": "Exit code: 0\n"}`, Unknown},
		{"codex", other, `{"output": "Exit code: 0\nWall time: 0 seconds\n"}`, OK},
		{"codex", other, `{"output": "Exit code: 1\nExit code: 0\n"}`, Failed},
		{"codex", other, `{"output": "no such file"}`, Unknown},
		{"codex", other, `{"output": {"content": []}}`, OK},
		{"codex", other, `{"output": {"content": [], "isError": true}}`, Failed},

		{"gemini", shell, gemini(`Output: hello\nProcess Group PGID: 30`), OK},
		{"gemini", shell, gemini(`Output: Exit Code: 1\nfine\nProcess Group PGID: 30`), OK},
		{"gemini", shell, gemini(`Output: x\nExit Code: 3\nBackground PIDs: 4\nProcess Group PGID: 30`), Failed},
		{"gemini", shell, gemini(`Output: x\nSignal: 9\nProcess Group PGID: 30`), Failed},
		{"gemini", shell, gemini(`Command was cancelled by user. Below is the output:\nProcess Group PGID: 30`), Unknown},
		{"gemini", other, `{"output": {"llmContent": "hello"}}`, OK},
		{"gemini", other, `{"output": {"error": {"message": "no such file"}}}`, Failed},

		{"copilot", shell, copilot(`\n<shellId: 0 completed with exit code 0>`), OK},
		{"copilot", shell, copilot(`<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 2>`), Failed},
		{"copilot", shell, copilot(`<shellId: 0 completed with exit code 0>\n<command is still running>`), Unknown},
		{"copilot", shell, `{"output": {"result_type": "success", "text_result_for_llm": "<shellId: 1 completed with exit code 1>"}}`, Failed},
		{"copilot", other, copilot(`exit code 1`), OK},
		{"copilot", other, `{"output": {"resultType": "failure"}}`, Failed},

		{"cursor", shell, `{"output": {"exitCode": 0}}`, OK},
		{"cursor", shell, `{"output": {"exitCode": 1}}`, Failed},
		{"cursor", shell, `{"output": "text"}`, Unknown},
	} {
		event := policy.Event{Name: policy.PostToolUse, Agent: policy.Agent{Host: tt.host}}
		if err := jsonval.Unmarshal([]byte(tt.payload), &event.Payload); err != nil {
			t.Fatal(err)
		}
		if got := Of(&event, tt.shell); got != tt.want {
			t.Errorf("%s, %s: got %s, want %s", tt.host, tt.payload, got, tt.want)
		}
		if event.Name = policy.PostToolUseFailure; Of(&event, tt.shell) != Failed {
			t.Errorf("%s, %s: a failure's event has not failed", tt.host, tt.payload)
		}
	}
}
