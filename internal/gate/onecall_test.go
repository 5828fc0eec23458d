package gate

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

func TestPanicWhileLoadingIsALoggedRefusal(t *testing.T) {
	dir := t.TempDir()
	name, log := filepath.Join(dir, "policy.yaml"), filepath.Join(dir, "log.jsonl")
	if err := os.WriteFile(name, []byte("hooks: [{event: pre_tool_use, command: guard}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	panics := eval.WithDryRun(func(policy.Hook, string) actions.Callback { panic("no such luck") })
	g := NewOneCall(Config{Source: Source{Paths: []string{name}}, Project: dir, Log: log, Timeout: time.Minute, EngineOptions: []eval.Option{panics}}, Process{})
	call := `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}`
	reply := g.Answer(t.Context(), host.Fallback(), host.Options{}, strings.NewReader(call), nil)
	if err := g.Close(); err != nil {
		t.Error(err)
	}
	if !reply.Restricts || !strings.Contains(string(reply.Stdout)+reply.Stderr, "internal error: no such luck") {
		t.Errorf("the reply is %+v", reply)
	}
	if record, _ := os.ReadFile(log); !strings.Contains(string(record), "no such luck") {
		t.Errorf("the log holds %q", record)
	}
}

func TestInputThatNeverEndsIsInThePolicysLog(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	name := filepath.Join(dir, "policy.yaml")
	if err := os.WriteFile(name, []byte("log: {path: log.jsonl}"), 0o600); err != nil {
		t.Fatal(err)
	}
	input, _ := io.Pipe()
	g := NewOneCall(Config{Source: Source{Paths: []string{name}}, Project: dir, Timeout: time.Millisecond}, Process{})
	reply := g.Answer(t.Context(), host.Fallback(), host.Options{Event: "PreToolUse"}, input, nil)
	record, _ := os.ReadFile(filepath.Join(dir, "log.jsonl"))
	if !reply.Restricts || !strings.Contains(string(record), `"refused":"timeout"`) || !strings.Contains(string(record), `"answer":{"decision":"deny"}`) {
		t.Errorf("the reply is %+v, and the log holds %q", reply, record)
	}
}
