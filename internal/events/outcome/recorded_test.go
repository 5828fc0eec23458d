package outcome_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/events/outcome"
	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

// TestRecordedMessages reads what the real hosts sent after their tools, all of which worked unless the event is a failure.
func TestRecordedMessages(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		h, err := host.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob("../../host/testdata/" + name + "/*Tool*-*.json")
		read := 0
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			event := h.Read(data, host.Options{}).Event
			if !strings.HasPrefix(event.Name, policy.PostToolUse) {
				continue
			}
			shell, want := (*facts.Config)(nil).Kind(event.Tool) == facts.Shell, outcome.OK
			if read++; event.Name == policy.PostToolUseFailure {
				want = outcome.Failed
			} else if name == "codex" && shell {
				want = outcome.Unknown
			}
			if got := outcome.Of(&event, shell); got != want {
				t.Errorf("%s: got %s, want %s", file, got, want)
			}
		}
		if read == 0 {
			t.Errorf("no message of %s was read", name)
		}
	}
}
