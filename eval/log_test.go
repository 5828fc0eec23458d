package eval_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/policy"
)

func TestAnEmbeddersRecord(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	set, err := compile.Policy(&policy.Policy{Files: []policy.File{{
		Name:  "embedded",
		Log:   policy.Log{Path: path, Filter: &policy.LogFilter{Omit: []string{"prompt"}, Decisions: []policy.Decision{policy.Ask}}},
		Hooks: []policy.Hook{{Events: []string{policy.UserPromptSubmit}, Ask: "Sure?"}},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set)
	if err != nil {
		t.Fatal(err)
	}
	engine.Fire(t.Context(), policy.Event{Name: policy.SessionStart})
	engine.Fire(t.Context(), policy.Event{Name: policy.UserPromptSubmit, Payload: map[string]any{"prompt": "hello"}})
	if err := engine.Close(); err != nil {
		t.Fatal(err)
	}
	line, _ := os.ReadFile(path)
	r, err := audit.Parse(line)
	if err != nil || r.User == "" || r.Machine == "" || len(r.Layers) != 1 || r.Digest != set.Digest() ||
		r.Answer.Decision != policy.Ask || r.Chain == nil || r.Chain.Seq != 1 || len(r.Event.Payload) > 0 {
		t.Errorf("the log holds %s, %v", line, err)
	}
}

func TestAnEmbeddersMisspeltFilterIsRefused(t *testing.T) {
	filter := &policy.LogFilter{Omit: []string{"prompts"}, Decisions: []policy.Decision{"block"}}
	_, err := compile.Policy(&policy.Policy{Files: []policy.File{{Log: policy.Log{Filter: filter}}}})
	if err == nil || !strings.Contains(err.Error(), `"prompts"`) || !strings.Contains(err.Error(), `"block"`) {
		t.Errorf("the error is %v", err)
	}
}
