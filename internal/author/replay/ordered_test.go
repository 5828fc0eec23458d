package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/policy"
)

func TestEventsAreDecidedInTheOrderThatTheyHappened(t *testing.T) {
	// Each event carries its place in the session, and is denied if the marks say otherwise.
	p, _ := policy.Parse("p.yaml", []byte(`hooks:
  - {event: pre_tool_use, if: memory.count("n") != input.place, deny: Out of order.}
  - {event: pre_tool_use, remember: n}`))
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	const events, masked = 3000, 1500
	sources := map[string]string{}
	for place := range events {
		line := fmt.Sprintf(`{"event":"pre_tool_use","session_id":"s","time":%q,"payload":{"input":{"place":%d}}}`,
			time.Unix(1e9+int64(place), 0).UTC().Format(time.RFC3339), place)
		if place == masked { // it is not judged, and still counts
			line = `{"version":1,"event":` + line + `,"result":{"decision":"continue"},"redacted":["/event/payload/input/token"]}`
		}
		// A rotated log sorts after its successor, and a subagent's file and standard input run alongside both.
		source := []string{"log.jsonl.1", "log.jsonl"}[2*place/events]
		sources[[]string{source, source, "agent.jsonl", "-"}[place%4]] += line + "\n"
	}
	dir := t.TempDir()
	for _, name := range []string{"log.jsonl", "log.jsonl.1", "agent.jsonl"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(sources[name]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Run(t.Context(), Options{Policy: set, Paths: []string{dir, "-"}, Stdin: strings.NewReader(sources["-"])})
	if err != nil {
		t.Fatal(err)
	}
	if err := report.Close(); err != nil || report.Judged != events-1 || report.Changed != 0 {
		t.Errorf("%d judged, %d changed; %v", report.Judged, report.Changed, err)
	}
}
