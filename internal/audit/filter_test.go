package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/policy"
)

func TestNoLowerLayerTakesFromALog(t *testing.T) {
	file := func(layer, path, omit string, keep policy.Decision) policy.File {
		return policy.File{Layer: layer, Log: policy.Log{Path: path, Filter: &policy.LogFilter{Omit: []string{omit}, Decisions: []policy.Decision{keep}}}}
	}
	untrusted := file("project:/b", "", "input", policy.Allow)
	untrusted.Untrusted = true
	system, user, project := file("system", "s", "prompt", policy.Deny), file("user", "u", "output", policy.Ask), file("project:/a", "s", "input", policy.Allow)
	all := []string{"input", "output", "prompt"}
	for _, tt := range []struct {
		name, path string
		files      []policy.File
		want       Filter
	}{
		{"the system's, which a project names too", "s", []policy.File{system, user, project}, Filter{[]string{"prompt"}, []policy.Decision{"deny"}}},
		{"the user's", "u", []policy.File{system, user, project}, Filter{all[1:], []policy.Decision{"ask"}}},
		{"the flag's", "f", []policy.File{system, user, project}, Filter{Omit: all}},
		{"the flag's, and the user chooses", "f", []policy.File{file("user", "", "prompt", policy.Ask), untrusted}, Filter{Omit: all[2:]}},
		{"two named files", "f", []policy.File{file("", "", "prompt", policy.Deny), file("", "f", "output", policy.Ask)}, Filter{all[1:], []policy.Decision{"ask", "deny"}}},
	} {
		if diff := cmp.Diff(tt.want, filterOf(&policy.Policy{Files: tt.files}, absolute(tt.path))); diff != "" {
			t.Errorf("%s: %s", tt.name, diff)
		}
	}
	if got := filterOf(&policy.Policy{Faults: policy.Diagnostics{{}}}, absolute("f")); !cmp.Equal(got.Omit, all) {
		t.Errorf("a policy that could not be read omits %v", got.Omit)
	}
}

func TestALinkToALogTakesNothingFromIt(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("system", filepath.Join(dir, "link")); err != nil {
		t.Skip(err)
	}
	direct := filepath.Join(dir, "system", "log")
	logs := Of(&policy.Policy{Files: []policy.File{
		{Layer: "user", Log: policy.Log{Path: filepath.Join(dir, "link", "log"), Filter: &policy.LogFilter{Omit: []string{"input"}}}},
		{Layer: "system", Log: policy.Log{Path: direct}},
	}}, []string{filepath.Join(dir, "unrelated", "log")})
	if len(logs) != 2 || logs[0].Path() != direct || logs[0].Filter().Omit != nil {
		t.Errorf("got %d logs, and the first is %s with %v", len(logs), logs[0].Path(), logs[0].Filter())
	}
}

func TestWhichDecisionsAreKept(t *testing.T) {
	denies := Filter{Decisions: []policy.Decision{policy.Deny}}
	for _, tt := range []struct {
		entry Entry
		want  bool
	}{
		{Entry{Decision: policy.Ask, Answer: Answer{Decision: policy.Ask}}, false},
		{Entry{Decision: policy.Ask, Answer: Answer{Decision: policy.Deny}}, true},
		{Entry{Decision: policy.Deny, Answer: Answer{Decision: policy.Continue}}, true},
		{Entry{Decision: policy.Continue, Notable: true}, true},
		{Entry{Refused: "timeout"}, true},
	} {
		if got := denies.keeps(tt.entry); got != tt.want {
			t.Errorf("keeps(%+v) = %t", tt.entry, got)
		}
	}
}

func TestOmittedContentIsNowhereInARecord(t *testing.T) {
	const private = "Jane Roe"
	quoting := []any{object{"hook": "h", "reason": private, "error": private, "context": private, "options": []any{private}}}
	for key, kind := range map[string]string{"prompt": "prompt", "input": "input", "output": "output", "error": "output", "last_assistant_message": "prompt"} {
		changed := object{"elsewhere": private}
		e := entry(nil, object{
			"decision": "ask", "hook": "h", "reason": private, "context": []any{private}, "payload": changed, "delta": changed,
			"asks": quoting, "shadow": quoting, "errors": quoting, "waived": []any{object{"reason": "ticket 7"}},
		})
		e.Event.Payload = object{key: object{private: private + token}, "model": "m", "duration_ms": 3}
		e.Rewrites, e.filter = []Rewrite{{Hook: "h", Delta: changed}}, Filter{Omit: []string{kind}}
		if kind == "input" {
			e.Scripts = []scripts.Read{{Name: private, File: scripts.File{Path: private, Text: private}}}
			e.Machine = []machine.Read{{Answer: machine.Answer{private}}}
		}
		r, line := roundTrip(t, e)
		if strings.Contains(string(line), private) || !r.EventOmitted() || !r.EventCut() {
			t.Errorf("without %s, the record is %s", kind, line)
		}
		for _, kept := range []string{`"model":"m"`, `"duration_ms":3`, `"asks":[{"hook":"h"}]`, `"ticket 7"`, `"tool":"Bash"`} {
			if !strings.Contains(string(line), kept) {
				t.Errorf("%s is not in %s", kept, line)
			}
		}
	}
}

func TestWhichKeysOfAPayloadStay(t *testing.T) {
	const call = policy.PreToolUse
	for _, tt := range []struct {
		event, key              string
		value                   any
		withInput, withoutInput bool // whether it stays
	}{
		{call, "mcp_context", object{"url": "https://a.example/?key=1", "args": []any{"-p"}}, true, false},
		{call, "file_path", "/w/roe.csv", true, false},
		{"afterFileEdit", "file_path", "/w/roe.csv", true, false},
		{policy.FileChanged, "path", "/w/.env", true, true},
		{policy.FileChanged, "path", object{"a": "text"}, false, false},
		{call, "path", object{"a": "text"}, false, false},
		{call, "model", "m", true, true},
		{call, "model", []any{"text"}, false, false},
		{"ticket_opened", "source", "text", false, false},
		{call, "workspace_roots", []any{"/w"}, true, true},
		{call, "workspace_roots", []any{"/w", object{"a": "text"}}, false, false},
		{call, "effort", object{"level": "low"}, true, true},
		{call, "effort", object{"level": "low", "a": "text"}, false, false},
		{call, "context_window", object{"context_window_size": 9}, true, true},
		{call, "duration_ms", 3, true, true},
		{call, "duration_ms", "text", false, false},
		{call, "card", int64(4111111111111111), false, false},
		{call, "stop_hook_active", true, true, true},
	} {
		for omit, want := range map[string]bool{"prompt": tt.withInput, "input": tt.withoutInput} {
			e := entry(nil, object{"decision": "continue"})
			e.Event.Name, e.Event.Payload, e.filter = tt.event, object{tt.key: tt.value}, Filter{Omit: []string{omit}}
			if r, line := roundTrip(t, e); (r.Event.Payload[tt.key] != nil) != want || r.EventOmitted() == want {
				t.Errorf("without %s, want %s to stay: %t; the record is %s", omit, tt.key, want, line)
			}
		}
	}
}

func TestARecordWithoutSuchContentIsWhole(t *testing.T) {
	e := entry(object{"command": "ls"}, object{"decision": "deny", "reason": "No ls."})
	e.Event.Payload["transcript_path"], e.filter = "/t", Filter{Omit: []string{"output", "prompt"}}
	if r, line := roundTrip(t, e); r.Cut != nil || r.Result["reason"] != "No ls." {
		t.Errorf("the record is %s", line)
	}
	e.Refused = "bad_request"
	if r, line := roundTrip(t, e); r.Result["reason"] != nil {
		t.Errorf("a complaint about the input may quote it: %s", line)
	}
}
