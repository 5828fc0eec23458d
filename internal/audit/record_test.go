package audit

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

type object = map[string]any

// Built in pieces, so that no scanner takes this file for a leak.
var token = "ghp_" + strings.Repeat("aB3dE6gH9", 4)

func entry(input, result object) Entry {
	return Entry{
		Time:   time.Date(2026, 3, 2, 10, 30, 0, 0, time.FixedZone("", 3600)),
		Digest: "sha256:5d41402a",
		Event: policy.Event{
			Name: policy.PreToolUse, Tool: "Bash", Project: "/w/app", Home: "/home/dev",
			Payload: object{"input": input},
		},
		Result:   result,
		Duration: 4200 * time.Nanosecond,
		TraceID:  "4bf92f3577b34da6a3ce929d0e0e4736",
	}
}

func roundTrip(t *testing.T, e Entry) (Record, []byte) {
	t.Helper()
	line, err := encode(e)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Parse(line)
	if err != nil {
		t.Fatal(err)
	}
	return r, line
}

// The sample stands for logs that users already have: it never changes.
func TestVersion1Sample(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := bytes.SplitAfter(bytes.ReplaceAll(data, []byte("\r"), nil), []byte("\n"))
	_, written := roundTrip(t, entry(object{"command": "git push -f"}, object{"decision": "deny", "hook": "no-force-push"}))
	if diff := cmp.Diff(string(lines[0]), string(written)); diff != "" {
		t.Errorf("the format has changed (-sample +written):\n%s", diff)
	}
	for i, want := range []struct {
		decision      string
		redacted, cut bool
	}{{"deny", false, false}, {"ask", true, false}, {"continue", false, true}, {"deny", false, false}} {
		r, err := Parse(lines[i])
		if err != nil || r.Event.Project != "/w/app" || r.Result["decision"] != want.decision ||
			r.EventRedacted() != want.redacted || r.EventCut() != want.cut {
			t.Errorf("line %d = %+v, %v; want %+v", i+1, r, err, want)
		}
	}
}

func TestParseRefusesOtherVersions(t *testing.T) {
	for line, want := range map[string]string{
		`{"version":2,"event":[]}`: "version 2",
		`{"event":{"event":"x"}}`:  "no valid version",
	} {
		if _, err := Parse([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s) = %v, want %q", line, err, want)
		}
	}
}

func TestSecretsAreMaskedAndMarkedEverywhere(t *testing.T) {
	input := object{"a/b": []any{"plain", "x " + token}, token: "key"}
	e := entry(input, object{
		"decision": "deny", "reason": "saw " + token, "delta": object{"k": token},
		"errors": []any{object{"error": token}}, "shadow": []any{object{"reason": token}},
	})
	e.Event.Cwd = "/tmp/" + token
	r, line := roundTrip(t, e)
	if bytes.Contains(line, []byte(token[4:])) {
		t.Errorf("the secret is in %s", line)
	}
	key := sortedKeys(r.Event.Payload["input"].(object))[0]
	want := []string{
		"/event/cwd", "/event/payload/input/" + key, "/event/payload/input/a~1b/1",
		"/result/delta/k", "/result/errors/0/error", "/result/reason", "/result/shadow/0/reason",
	}
	if diff := cmp.Diff(want, r.Redacted); diff != "" {
		t.Error(diff)
	}
	if input[token] != "key" || input["a/b"].([]any)[1] != "x "+token {
		t.Error("the caller's payload was changed")
	}
}

func TestASecretAcrossTheCutDoesNotLeak(t *testing.T) {
	_, line := roundTrip(t, entry(object{"content": strings.Repeat(" ", maxString-20) + token + strings.Repeat(" ", 99)}, object{}))
	if bytes.Contains(line, []byte(token[:12])) {
		t.Error("the start of the secret is in the record")
	}
}

func TestLargeValuesAreCutAndMarked(t *testing.T) {
	cycle := object{}
	cycle["self"] = cycle
	var deep any = "end"
	for range 190 {
		deep = []any{deep}
	}
	for _, tt := range []struct {
		name  string
		value any
		want  []Cut
	}{
		{"at the limit", strings.Repeat("x", maxString), nil},
		{"Go types", []string{"a"}, nil},
		{"string", strings.Repeat("日", 1<<20), []Cut{{Path: "/event/payload/input/v", Size: 3 << 20}}},
		{"list", make([]any, 1<<20), []Cut{{Path: "/event/payload/input/v", Size: 1 << 20}}},
		{"key", object{strings.Repeat("k", 1<<20): 1}, []Cut{{Path: "/event/payload/input/v", Size: 1}}},
		{"depth", deep, []Cut{{Path: "/event/payload/input/v" + strings.Repeat("/0", maxDepth-2), Size: 1}}},
		{"not a number", math.NaN(), []Cut{{Path: "/event/payload/input/v"}}},
		{"cycle", cycle, []Cut{{Path: "/event/payload"}}},
		{"past the event limit", strings.Repeat("x", jsonval.MaxBytes), []Cut{{Path: "/event/payload"}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r, line := roundTrip(t, entry(object{"v": tt.value}, object{"decision": "deny"}))
			if diff := cmp.Diff(tt.want, r.Cut); diff != "" {
				t.Error(diff)
			}
			if len(line) > 2*maxField || r.Result["decision"] != "deny" || bytes.ContainsRune(line, '\ufffd') {
				t.Errorf("%d bytes, result %v", len(line), r.Result)
			}
		})
	}
}

func TestNumbersStayExact(t *testing.T) {
	const big = "12345678901234567890123"
	_, line := roundTrip(t, entry(object{"n": jsonval.Number(big)}, object{"delta": object{"n": jsonval.Number(big)}}))
	if bytes.Count(line, []byte(big)) != 2 {
		t.Errorf("got %s", line)
	}
}
