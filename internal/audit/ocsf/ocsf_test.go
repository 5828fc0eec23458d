package ocsf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/ocsf/ocsf-toolkit/eventschema"

	"github.com/celgate/celgate/internal/audit/trail"
)

const everyOutcome = "../trail/testdata/outcomes.jsonl"

func export(t *testing.T, paths ...string) (events []map[string]any) {
	t.Helper()
	var out bytes.Buffer
	written, skipped, err := Export(t.Context(), &out, trail.Source{Paths: paths})
	if err != nil || skipped.Lines > 0 || written == 0 {
		t.Fatal(written, skipped, err)
	}
	for line := range bytes.Lines(out.Bytes()) {
		var event map[string]any
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		if err := decoder.Decode(&event); err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}

// The validator and the compiled schema are the OCSF project's own.
func TestEventsFollowTheSchema(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/ocsf/ocsf-toolkit").Output()
	if err != nil {
		t.Skip("cannot find the validator's module:", err)
	}
	schema, err := eventschema.New(filepath.Join(strings.TrimSpace(string(module)), "test", "schema_v"+schemaVersion+".json"))
	if err != nil {
		t.Fatal(err)
	}
	validator, err := schema.NewEventProcessorPipeline(eventschema.NewValidation())
	if err != nil {
		t.Fatal(err)
	}
	faults := func(event map[string]any) []eventschema.ProcessingIssue {
		result, err := validator.ProcessEvent(event)
		if err != nil {
			t.Fatal(err)
		}
		return append(result.Validation.Errors, result.Validation.Warnings...)
	}
	for i, event := range export(t, everyOutcome, "../testdata", "../../released/testdata/stored/v1/decisions.jsonl") {
		for _, fault := range faults(event) {
			t.Errorf("event %d: %s", i, fault.Message)
		}
		if delete(event, "src_endpoint"); len(faults(event)) == 0 {
			t.Fatal("the validator accepts an event that lacks a required attribute")
		}
	}
}

func TestOutcomes(t *testing.T) {
	var got []string
	uids := map[any]bool{}
	for _, event := range export(t, everyOutcome) {
		got = append(got, fmt.Sprint(at(event, "unmapped.outcome"), " ", event["action"], "/", event["disposition"]))
		uids[at(event, "metadata.uid")] = true
	}
	want := []string{
		"held Denied/Challenge", "approved Allowed/Approved", "approved Allowed/Approved", "passed Allowed/Allowed", "passed Observed/Logged",
		"asked Unknown/Challenge", "asked Unknown/Challenge", "unenforced Observed/Detected", "passed Observed/Logged",
		"denied Denied/Blocked", "allowed Allowed/Allowed", "passed Modified/Corrected", "passed Observed/Detected", "late Observed/No Action",
		"undecided Denied/Error", "undecided Observed/Error", "denied Denied/Blocked", "denied Denied/Blocked",
	}
	if diff := cmp.Diff(want, got); diff != "" || len(uids) != len(want) {
		t.Errorf("%d distinct uids; -want +got:\n%s", len(uids), diff)
	}
}

func TestAttributes(t *testing.T) {
	events := export(t, everyOutcome)
	const held, served, older = 0, 16, 17
	for _, tt := range []struct {
		event      int
		path, want string
	}{
		{held, "time", "1799053320000"}, {held, "message", "Deploy?"}, {held, "activity_name", "pre_tool_use"},
		{held, "actor.user.name", "ana"}, {held, "actor.app_name", "codex"}, {held, "actor.session.uid", "s1"}, {held, "src_endpoint.hostname", "a"},
		{held, "api.operation", "Bash"}, {held, "api.request.uid", "1"}, {held, "api.request.data.input.command", "deploy prod"},
		{held, "policy.name", "deploys, prod"}, {held, "policy.version", "corp/42"}, {held, "policy.uid", "sha256:all"},
		{held, "metadata.uid", "07"}, {held, "unmapped.chain.seq", "7"}, {held, "unmapped.event.payload", "<nil>"},
		{served, "actor.user.name", "di"}, {served, "src_endpoint.hostname", "d"}, {served, "unmapped.machine", "server"}, {served, "api.service.name", "git"},
		{older, "actor.user", "<nil>"}, {older, "src_endpoint.name", "unknown"},
	} {
		if got := fmt.Sprint(at(events[tt.event], tt.path)); got != tt.want {
			t.Errorf("event %d: %s is %s, want %s", tt.event, tt.path, got, tt.want)
		}
	}
}

func TestACopyOfAnOlderRecordKeepsItsUID(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	copies := `{"version":1,"time":"2027-01-04T09:00:00Z","event":{"event":"x"},"result":{"decision":"deny"}}
{"result": {"decision": "deny"}, "event": {"event": "\u0078"}, "time": "2027-01-04T10:00:00+01:00", "version": 1}`
	if err := os.WriteFile(path, []byte(copies), 0o600); err != nil {
		t.Fatal(err)
	}
	if events := export(t, path); !cmp.Equal(events[0], events[1]) {
		t.Error(cmp.Diff(events[0], events[1]))
	}
}

func at(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}
