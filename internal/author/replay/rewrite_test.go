package replay

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/text/excerpt"
	"github.com/celgate/celgate/policy"
)

const enriched = `
  - {name: enrich, event: pre_tool_use, priority: 1, callback: enrich}
  - {name: prod, event: pre_tool_use, if: 'payload.?world.orValue("") == "prod"', deny: No.}
  - {name: staging, event: pre_tool_use, if: 'payload.?world.orValue("") == "staging"', ask: "Sure?"}`

// logOfEnriched returns the records of a policy whose external hook adds the command as the key world.
func logOfEnriched(t *testing.T, commands ...string) string {
	path := filepath.Join(t.TempDir(), "log")
	engine, err := eval.New(parse(t, enriched), eval.WithLog(path), eval.WithCallback("enrich", func(_ context.Context, e policy.Event) (actions.Answer, error) {
		return actions.Answer{Delta: map[string]any{"world": excerpt.Subject(e.Payload)}}, nil
	}))
	must(t, err)
	for _, command := range commands {
		event, err := eventjson.Event([]byte(bash(command)))
		must(t, err)
		engine.Fire(t.Context(), event)
	}
	must(t, engine.Close())
	log, err := os.ReadFile(path)
	must(t, err)
	return string(log)
}

func TestRecordedRewritesAreReplayed(t *testing.T) {
	log := logOfEnriched(t, "prod", "staging", "dev")
	r := replay(t, enriched, log)
	check(t, []int{r.Judged, r.Changed}, []int{3, 0})

	r = replay(t, strings.Replace(enriched, `"prod"`, `"dev"`, 1), log)
	check(t, []int{r.Judged, r.Changed}, []int{3, 2})
}

func TestOlderRecordsWithoutRewritesAreNotJudged(t *testing.T) {
	log := regexp.MustCompile(`,"rewrites":\[.*?\]`).ReplaceAllString(logOfEnriched(t, "prod", "staging", "dev"), "")
	r := replay(t, enriched, log)
	check(t, []int{r.Judged, r.Changed, r.Unjudged.External}, []int{1, 0, 2})
}

func TestJSONReportCannotDriveATerminal(t *testing.T) {
	var out strings.Builder
	must(t, replay(t, ` [{event: pre_tool_use, deny: No.}]`, bash("echo \u009b2J \u202e")).WriteJSON(&out))
	if !strings.Contains(out.String(), `echo \u009b2J \u202e`) {
		t.Errorf("got %q", &out)
	}
}
