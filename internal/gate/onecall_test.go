package gate

import (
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
