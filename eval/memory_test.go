package eval_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

var noon = time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)

// sessionCall is a shell call at noon in session s. The fields, in JSON, replace its own.
func sessionCall(t testing.TB, command, fields string) policy.Event {
	t.Helper()
	event := toolCall(t, fmt.Sprintf(`{"command":%q}`, command))
	event.SessionID, event.Time = "s", noon
	if err := jsonval.Unmarshal([]byte("{"+fields+"}"), &event); err != nil {
		t.Fatal(err)
	}
	return event
}

// told sums up a result: a deny with its reason, or the context, and then what shadow hooks said and what failed.
func told(r eval.Result) string {
	words := slices.Clone(r.Context)
	if r.Decision != policy.Continue {
		words = []string{string(r.Decision) + ": " + r.Reason}
	}
	for _, step := range r.Shadow {
		if step.Context != "" {
			words = append(words, "shadow "+step.Context)
		}
	}
	if len(r.Errors) > 0 && r.Decision != policy.Deny {
		words = append(words, "error: "+r.Errors[0].Error)
	}
	return strings.Join(words, " ")
}

// A turn is a command, more fields of its event, and what the result must tell.
type turn struct{ command, fields, want string }

func play(t *testing.T, engine *eval.Engine, turns ...turn) {
	t.Helper()
	for i, turn := range turns {
		if got := told(engine.Fire(t.Context(), sessionCall(t, turn.command, turn.fields))); got != turn.want {
			t.Errorf("turn %d (%s %s): got %q, want %q", i+1, turn.command, turn.fields, got, turn.want)
		}
	}
}

const (
	showCount = `context: "${{ memory.count('n') }}"`
	noSession = "memory: the event has no session_id, which a mark with the scope session needs"
)

func on(command, action string) string {
	return fmt.Sprintf(`if: 'input.command == "%s"', %s`, command, action)
}

func at(later time.Duration) string {
	return `"time":"` + noon.Add(later).Format(time.RFC3339Nano) + `"`
}

func TestMemory(t *testing.T) {
	const cursor, day = `"agent":{"host":"cursor"},"tool":"Shell"`, 24 * time.Hour
	for name, tt := range map[string]struct {
		hooks []string
		turns []turn
	}{
		"a hook sees memory as it was before the fire": {
			[]string{"remember: n", showCount, on("f", "forget: n"), showCount},
			[]turn{{"a", "", "0 0"}, {"a", "", "1 1"}, {"f", "", "2 2"}, {"a", "", "0 0"}},
		},
		"changes are made in chain order": {
			[]string{"forget: n", "remember: n", showCount},
			[]turn{{"a", "", "0"}, {"a", "", "1"}, {"a", "", "1"}},
		},
		"only a deny stores nothing": {
			[]string{"remember: n", on("d", "forget: n"), on("d", "deny: no"), on("q", "ask: sure"), on("y", "allow: yes sir"), showCount},
			[]turn{{"q", "", "ask: sure"}, {"y", "", "allow: yes sir"}, {"d", "", "deny: no"}, {"a", "", "2"}},
		},
		"keys": {
			[]string{
				`if: has(input.key), remember: {name: n, key: "${{ input.key }}"}`, on("plain", "remember: n"),
				on("f", "forget: {name: n, key: {b: [1.0], a: x}}"),
				`context: "${{ [memory.count('n'), memory.count('n', {'a': 'x', 'b': [1]}), memory.has('n', null), memory.has('n', '')] }}"`,
			},
			[]turn{
				{"plain", "", "[0,0,false,false]"},
				{"a", `"payload":{"input":{"command":"a","key":{"b":[1e0],"a":"x"}}}`, "[1,0,false,false]"},
				{"a", `"payload":{"input":{"command":"a","key":null}}`, "[2,1,false,false]"},
				{"f", "", "[3,1,true,false]"}, {"a", "", "[2,0,true,false]"},
			},
		},
		"amounts": {
			[]string{`remember: {name: n, amount: "${{ input.command == 'text' ? dyn('1') : dyn(double(input.command)) }}"}`, showCount, "name: z, if: 'false', deny: x"},
			[]turn{
				{"5", "", "0"}, {"0", "", "5"},
				{"-1", "", `deny: hook "hook-1" failed: an amount must be a whole number from 0 to 1000000000000`},
				{"1.5", "", `deny: hook "hook-1" failed: an amount must be a whole number from 0 to 1000000000000`},
				{"1e13", "", `deny: hook "hook-1" failed: an amount must be a whole number from 0 to 1000000000000`},
				{"text", "", `deny: hook "hook-1" failed: an amount must be a whole number from 0 to 1000000000000`},
				{"0", "", "5"},
			},
		},
		"the window slides by event time": {
			[]string{on("r", "remember: {name: n, for: 1m}"), showCount},
			[]turn{
				{"r", "", "0"}, {"r", at(40 * time.Second), "1"}, {"a", at(time.Minute - time.Millisecond), "2"},
				{"a", at(time.Minute), "1"}, {"a", at(100 * time.Second), "0"},
				{"a", at(30 * time.Second), "2"}, // a call that took its time before another stored its mark
			},
		},
		"the default window is 30 days": {
			[]string{on("r", "remember: n"), on("r", "remember: {name: n, for: 2d, amount: 10}"), showCount},
			[]turn{{"r", "", "0"}, {"a", at(day), "11"}, {"a", at(30*day - time.Second), "1"}, {"a", at(30 * day), "0"}},
		},
		"scopes": {
			[]string{
				"remember: s", "remember: {name: p, scope: project}", "remember: {name: u, scope: user}",
				`context: "${{ [memory.count('s'), memory.count('p'), memory.count('u')] }}"`,
			},
			[]turn{
				{"a", "", "[0,0,0]"}, {"a", `"agent":{"id":"sub"},"cwd":"/elsewhere"`, "[1,1,1]"},
				{"a", `"session_id":"t","project":"/w/app/"`, "[0,2,2]"}, {"a", `"project":"/w/other"`, "[2,0,3]"},
				{"a", `"home":"/home/other"`, "[3,3,0]"}, {"a", `"machine":{"user":"kim"}`, "[4,4,0]"},
				{"a", `"machine":{"user":"kim"},"home":"/Users/kim"`, "[5,5,1]"},
			},
		},
		"a missing session fails the hook that needs one": {
			[]string{
				on("r", "remember: n"), on("f", "forget: n"), on("c", "remember: n, on_error: continue"),
				`if: 'input.command == "g" && memory.has("n")', ask: sure`, "remember: {name: p, scope: project}", `context: "${{ memory.count('p') }}"`,
			},
			[]turn{
				{"r", `"session_id":""`, `deny: hook "hook-1" failed: ` + noSession}, {"f", `"session_id":""`, `deny: hook "hook-2" failed: ` + noSession},
				{"g", `"session_id":""`, `deny: hook "hook-4" failed: ` + noSession}, {"c", `"session_id":""`, "0 error: " + noSession},
				{"a", `"session_id":""`, "1"},
			},
		},
		"a call that is raised twice counts once, and does not see its own marks": {
			[]string{"remember: {name: n, key: k}", showCount, `context: "${{ memory.count('n', 'k') }}"`},
			[]turn{
				{"a", `"tool_use_id":"1"`, "0 0"}, {"a", `"tool_use_id":"1"`, "0 0"}, {"a", `"tool_use_id":"2"`, "1 1"}, {"a", `"tool_use_id":"1"`, "1 1"},
				{"b", `"tool_use_id":"1"`, "2 2"}, // the model has used an id again
				{"a", "", "3 3"}, {"a", "", "4 4"},
			},
		},
		"also the second time as rewritten": {
			[]string{"remember: n", on("a", "modify: {input: {command: b}}"), showCount},
			[]turn{{"a", `"tool_use_id":"1"`, "0"}, {"b", `"tool_use_id":"1"`, "0"}, {"c", "", "1"}},
		},
		"Cursor's second event has no id": {
			[]string{"remember: n", on("old", "modify: {input: {command: new}}"), showCount},
			[]turn{
				{"", cursor + `,"tool_use_id":"1","payload":{"input":{"command":"a","timeout":9}}`, "0"}, {"a", cursor, "0"},
				{"a", cursor + `,"tool_use_id":"2"`, "1"}, {"a", cursor, "1"},
				{"old", cursor + `,"tool_use_id":"3"`, "2"}, {"new", cursor, "2"},
				{"alone", cursor, "3"}, {"alone", cursor, "4"}, {"a", cursor, "5"},
				{"b", cursor + `,"tool_use_id":"4"`, "6"}, {"b", cursor + "," + at(time.Hour), "7"},
			},
		},
		"shadow marks are seen only by shadow hooks": {
			[]string{
				on("s", "remember: {name: n, amount: 10}, mode: shadow"), on("r", "remember: n"), on("f", "forget: n, mode: shadow"),
				`context: "${{ vars.n }}"`, `context: "${{ vars.n }}", mode: shadow`, `context: "${{ vars.n }}"`,
			},
			[]turn{{"s", "", "0 0 shadow 0"}, {"r", "", "0 0 shadow 10"}, {"f", "", "1 1 shadow 11"}, {"a", "", "1 1 shadow 1"}},
		},
		"a rewrite cannot smuggle a call past a mark": {
			[]string{
				on("b", "remember: n"), on("a", "remember: {name: n, amount: 10}"), on("a", "forget: n"),
				`remember: {name: k, key: "${{ input.command }}"}`, on("a", "modify: {input: {command: b}}"),
				`context: "${{ [memory.count('n'), memory.count('k', 'a'), memory.count('k', 'b')] }}"`,
			},
			[]turn{{"a", "", "[0,0,0]"}, {"c", "", "[11,0,1]"}},
		},
		"a forget that holds on the final payload stands": {
			[]string{on("r", "remember: n"), `if: input.command != "r", forget: n`, on("a", "modify: {input: {command: b}}"), showCount},
			[]turn{{"r", "", "0"}, {"a", "", "1"}, {"c", "", "0"}},
		},
		"reading is charged": {
			[]string{"if: 'false', remember: n", `if: "lists.range(30000).exists(i, memory.has('n'))", deny: x`},
			[]turn{{"a", "", `deny: hook "hook-2" failed: the expression spent its cost budget of 20000000 units; split the call into smaller ones, or simplify the expression`}},
		},
		"readings are bounded": {
			[]string{"if: 'false', remember: n", `if: "lists.range(10001).exists(i, memory.has('n', i))", deny: x`},
			[]turn{{"a", "", `deny: hook "hook-2" failed: memory: this layer has read its limit of 10000 different counts for one event`}},
		},
		"a loop's variable may be called memory": {
			[]string{`if: "['x'].exists(memory, memory.size() == 1)", context: yes`},
			[]turn{{"a", "", "yes"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := preToolHooks(tt.hooks...)
			if strings.Contains(text, "vars.n") {
				text += "variables: {n: memory.count('n')}"
			}
			play(t, engineOn(t, text), tt.turns...)
		})
	}
}

func TestALaterEventOfACallSeesItsMarks(t *testing.T) {
	engine := engineOn(t, "hooks: [{event: pre_tool_use, remember: n}, {event: post_tool_use, "+showCount+"}]")
	play(t, engine, turn{"a", `"tool_use_id":"1"`, ""}, turn{"a", `"tool_use_id":"1","event":"post_tool_use"`, "1"})
}

func TestAFailedMarkDoesNotKeepTheAgentWorking(t *testing.T) {
	play(t, engineOn(t, "hooks: [{event: turn_complete, remember: n}]"), turn{"", `"event":"stop","session_id":""`, "error: " + noSession})
}

func TestMarksSurviveAChangeOfPolicy(t *testing.T) {
	store := eval.WithStore(eval.NewStore())
	play(t, engineOn(t, preToolHooks("name: old, remember: n"), store), turn{"a", "", ""})
	play(t, engineOn(t, preToolHooks(showCount, "name: new, remember: {name: n, for: 1h}"), store), turn{"a", "", "1"})
}

func TestAReviewThatDeniesStoresNothing(t *testing.T) {
	engine := engineOn(t, preToolHooks("remember: n", showCount), eval.WithReview(func(_ context.Context, e policy.Event, r *eval.Result) {
		if e.Cwd == "/refused" {
			r.Decision = policy.Deny
		}
	}))
	play(t, engine, turn{"a", `"cwd":"/refused"`, "deny: "}, turn{"a", "", "0"})
}

// layered makes one policy of several, each in a layer of its name. The last is untrusted.
func layered(t *testing.T, namesAndTexts ...string) *policy.Policy {
	all := &policy.Policy{}
	for rest := namesAndTexts; len(rest) > 0; rest = rest[2:] {
		p, err := policy.Parse(rest[0]+".yaml", []byte(rest[1]))
		if err != nil {
			t.Fatal(err)
		}
		p.Files[0].Layer, p.Files[0].Untrusted = rest[0], len(rest) == 2
		all.Files = append(all.Files, p.Files...)
	}
	return all
}

func TestNamesBelongToTheirLayer(t *testing.T) {
	store := eval.WithStore(eval.NewStore())
	user := preToolHooks("remember: {name: n, scope: user}", showCount)
	project := preToolHooks("remember: {name: n, scope: user, amount: 10}", on("f", "forget: n"), showCount)
	first := engineFor(t, layered(t, "user", user, "project:/a", project), store)
	second := engineFor(t, layered(t, "user", user, "project:/b", project), store)
	play(t, first, turn{"a", "", "0 0"})
	play(t, second, turn{"a", "", "1 0"}, turn{"f", "", "2 10"}, turn{"a", "", "3 0"})
	play(t, first, turn{"a", "", "4 10"})
}

func TestAFullScopeFailsOnlyItsOwnHooks(t *testing.T) {
	hooks := slices.Repeat([]string{on("fill", "remember: {name: n, for: 1h}")}, 1000)
	const full = "memory: this session has its limit of %d marks: remember them for less long, or run 'celgate memory clear'"
	for layer, limit := range map[string]int{"user": 100_000, "untrusted": 1000} {
		texts := []string{"system", preToolHooks(on("a", "remember: n"), showCount), "user", "hooks: []", "untrusted", "hooks: []"}
		texts[slices.Index(texts, layer)+1] = preToolHooks(append(hooks, "name: one, "+on("a", "remember: n, on_error: continue"), "name: two, "+on("b", "remember: n"))...)
		engine := engineFor(t, layered(t, texts...))
		play(t, engine, slices.Repeat([]turn{{"fill", "", "0"}}, limit/1000)...)
		play(t, engine,
			turn{"a", "", "0 error: " + fmt.Sprintf(full, limit)}, turn{"b", "", `deny: hook "two" failed: ` + fmt.Sprintf(full, limit)},
			turn{"b", `"session_id":"other"`, "0"}, turn{"b", at(time.Hour), "1"})
	}
}
