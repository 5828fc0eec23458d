//go:build unix

package policy_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/eval"
)

// A memoryHook is a script, and the keys of its entry that differ from the usual.
type memoryHook struct {
	script string
	keys   keys
}

type keys map[string]string

func memoryEntry(event, command string, own keys) string {
	all := keys{"event": quote(event), "command": quote(command), "priority": "0", "timeout_ms": "30000", "enabled": "true", "namespace": `"*"`}
	maps.Copy(all, own)
	text := "[[hook]]\n"
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if all[key] != "" {
			text += key + " = " + all[key] + "\n"
		}
	}
	return text
}

func startMemory(t *testing.T, event string, hooks ...memoryHook) *running {
	t.Helper()
	files := map[string]string{}
	for i, h := range hooks {
		name := fmt.Sprintf("hook %d.sh", i) // no shell splits it
		files[name] = "#!/bin/sh\n" + h.script + "\n"
		files["hooks.toml"] += memoryEntry(event, "@DIR/"+name, h.keys)
	}
	return start(t, "hooks.toml", files)
}

func TestAIMemoryOrder(t *testing.T) {
	r := startMemory(t, "pre_store",
		memoryHook{mark("low"), keys{"priority": "-1"}}, memoryHook{mark("tie1"), nil}, memoryHook{mark("off"), keys{"enabled": "false"}},
		memoryHook{mark("other"), keys{"event": `"pre_delete"`}}, memoryHook{mark("tie2"), nil}, memoryHook{mark("high"), keys{"priority": "9"}})
	r.want(r.fire("pre_store", "", `{}`), "continue")
	r.wantTrail("high tie1 tie2 low")
	var listed []string
	for _, h := range r.Chain("pre_store") {
		listed = append(listed, h.Name)
	}
	if got := strings.Join(listed, " "); got != "pre_store-5 pre_store-2 pre_store-4 pre_store-1" {
		t.Errorf("the chain is %s", got)
	}
}

func TestAIMemoryChain(t *testing.T) {
	answer := func(text string) memoryHook { return memoryHook{script: say(text)} }
	modify := func(delta string) memoryHook { return answer(`{"action":"modify","delta":` + delta + `}`) }
	ask, closed := answer(`{"action":"ask_user","prompt":"Keep?","options":["y"]}`), keys{"fail_mode": `"closed"`}
	for name, tt := range map[string]struct {
		hooks       []memoryHook
		want, trail string
	}{
		"allow is no approval": {hooks: []memoryHook{answer(`{"action":"allow"}`), answer("{}"), answer("")}, want: "continue"},
		"deltas are threaded, shallow and merged": {
			[]memoryHook{modify(`{"title":"one","metadata":{"b":2}}`), {script: "cat >>@DIR/trail"}, modify(`{"title":"two","metadata":null,"id":7}`)},
			`continue payload={"metadata":{"b":2},"title":"two"}`, `{"event":"pre_store","payload":{"metadata":{"b":2},"title":"one"}}`,
		},
		"the first deny ends it": {
			hooks: []memoryHook{modify(`{"title":"x"}`), ask, answer(`{"action":"deny","reason":"no","code":422}`), {script: mark("late")}}, want: "deny 422: no",
		},
		"the default code":          {hooks: []memoryHook{answer(`{"action":"deny","reason":"no"}`)}, want: "deny 403: no"},
		"nothing erases an ask":     {hooks: []memoryHook{ask, answer(`{"action":"allow"}`), {script: "exit 1"}}, want: "ask: Keep? failed=pre_store-3"},
		"open by default":           {hooks: []memoryHook{{script: "echo text"}, {script: mark("next")}}, want: "continue failed=pre_store-1", trail: "next"},
		"closed on an exit status":  {hooks: []memoryHook{{"exit 1", closed}}, want: `deny 503: hook "pre_store-1" failed=pre_store-1`},
		"closed on another dialect": {hooks: []memoryHook{{say(`{"action":"block"}`), closed}}, want: `deny 503: hook "pre_store-1" failed=pre_store-1`},
		"closed on a timeout": {
			hooks: []memoryHook{{"sleep 600", keys{"fail_mode": `"closed"`, "timeout_ms": "50"}}}, want: `deny 503: hook "pre_store-1" failed=pre_store-1`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := startMemory(t, "pre_store", tt.hooks...)
			r.want(r.fire("pre_store", "", `{"metadata":{"a":1}}`), tt.want)
			r.wantTrail(tt.trail)
		})
	}
	r := startMemory(t, "post_store", modify(`{"title":"late"}`))
	r.want(r.fire("post_store", "", `{}`), "continue")
}

func TestAIMemoryQueuesQuestions(t *testing.T) {
	r := startMemory(t, "pre_delete",
		memoryHook{script: say(`{"action":"ask_user","prompt":"One?","options":["y","n"],"default":"n"}`)},
		memoryHook{script: say(`{"action":"ask_user","prompt":"Two?","options":["ok"]}`)})
	source := r.dir + "/hooks.toml"
	if diff := cmp.Diff([]eval.Question{
		{Hook: "pre_delete-1", Source: source, Reason: "One?", Options: []string{"y", "n"}, Default: "n"},
		{Hook: "pre_delete-2", Source: source, Reason: "Two?", Options: []string{"ok"}},
	}, r.fire("pre_delete", "", `{"id":"m1"}`).Asks); diff != "" {
		t.Error(diff)
	}
}

func TestAIMemoryNamespaces(t *testing.T) {
	for _, tt := range []struct{ pattern, condition, namespace, want string }{
		{"*", "", "null", "ran"}, {"team", "", `"team"`, "ran"}, {" team ", "", `"team"`, "ran"}, {"team", "", `"team/a"`, ""},
		{"team/*", "", `"team"`, "ran"}, {"team/*", "", `"team/a/b"`, "ran"}, {"team/*", "", `"teams"`, ""}, {"team/*", "", "null", ""},
		{"t*", "", `"team"`, ""}, {`a"b`, "", `"a\"b"`, "ran"},
		{"team", "payload.n == 2 || payload.n == 1 // either", `"team"`, "ran"}, {"team", "payload.n == 1 || false", `"other"`, ""},
		{"team", "payload.n == 2", `"team"`, ""},
	} {
		t.Run(tt.pattern+" "+tt.namespace, func(t *testing.T) {
			own := keys{"namespace": quote(tt.pattern)}
			if tt.condition != "" {
				own["if"] = quote(tt.condition)
			}
			r := startMemory(t, "pre_store", memoryHook{mark("ran"), own})
			r.want(r.fire("pre_store", "", `{"n":1,"namespace":`+tt.namespace+`}`), "continue")
			r.wantTrail(tt.want)
		})
	}
}

func TestAIMemoryModes(t *testing.T) {
	const counter = `n=0; while read -r _; do n=$((n+1)); echo "{\"action\":\"deny\",\"reason\":\"call $n\"}"; done`
	for mode, second := range map[string]string{"": "call 1", `"exec"`: "call 1", `"daemon"`: "call 2"} {
		r := startMemory(t, "pre_store", memoryHook{counter, keys{"mode": mode}})
		r.want(r.fire("pre_store", "", `{}`), "deny 403: call 1")
		r.want(r.fire("pre_store", "", `{}`), "deny 403: "+second)
	}
}

func TestAIMemoryEvents(t *testing.T) {
	count := 0
	for deadline, events := range map[time.Duration]string{
		5 * time.Second: `pre_store post_store pre_delete post_delete pre_archive pre_promote post_promote pre_link post_link
			pre_consolidate post_consolidate pre_governance_decision post_governance_decision pre_reflect post_reflect
			pre_compaction on_compaction_rollback pre_transcript_store post_transcript_store`,
		2 * time.Second: "pre_recall post_recall pre_search post_search", time.Second: "on_index_eviction", 50 * time.Millisecond: "pre_recall_expand",
	} {
		for event := range strings.FieldsSeq(events) {
			count++
			file := parse(t, "hooks.toml", memoryEntry(event, "x", nil)).Files[0]
			if got := file.Events[event].Deadline; got != deadline || len(file.Events) != 25 {
				t.Errorf("%s has a deadline of %v among %d events, want %v", event, got, len(file.Events), deadline)
			}
			if daemon := event == "post_recall" || event == "post_search" || event == "pre_recall_expand"; daemon != (file.Hooks[0].Daemon != nil) {
				t.Errorf("%s has the wrong default mode", event)
			}
		}
	}
	if count != 25 {
		t.Errorf("tried %d events", count)
	}
}

func TestAIMemoryClassDeadline(t *testing.T) {
	r := startMemory(t, "pre_recall_expand",
		memoryHook{script: "sleep 600"}, memoryHook{script: mark("open")}, memoryHook{mark("closed"), keys{"fail_mode": `"closed"`}})
	r.want(r.fire("pre_recall_expand", "", `{"query":"q"}`),
		`deny 504: hook "pre_recall_expand-3" failed=pre_recall_expand-1 failed=pre_recall_expand-2 failed=pre_recall_expand-3`)
	r.wantTrail("")
}

func TestAIMemoryFaults(t *testing.T) {
	for want, own := range map[string]keys{
		`did you mean "pre_store"`: {"event": `"pre_stor"`}, `needs the key "priority"`: {"priority": ""},
		`needs the key "enabled"`: {"enabled": ""}, `needs the key "timeout_ms"`: {"timeout_ms": ""},
		"limit of 30000": {"timeout_ms": "30001", "enabled": "false"}, "namespace is empty": {"namespace": `" "`},
		"command is empty": {"command": `""`}, "open, closed": {"fail_mode": `"shut"`}, "32 bits": {"priority": "2147483648"},
		`5:7: unknown name "paylod"`: {"namespace": `"team"`, "if": `"paylod.n == 1"`},
	} {
		wantText(t, loadError("hooks.toml", memoryEntry("pre_store", "x", own)), want)
	}
}
