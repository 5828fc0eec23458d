package eval_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// A watchedStore is a local store that counts its use, and fails where it is told to.
type watchedStore struct {
	eval.Store
	begun, open atomic.Int64
	failing     string // a method
	onCount     func()
	onClose     func()
}

var errStore = errors.New("out of order")

func (s *watchedStore) Begin(ctx context.Context, now time.Time, scopes []string) (eval.Transaction, error) {
	if s.begun.Add(1); s.failing == "Begin" {
		return nil, errStore
	}
	tx, err := s.Store.Begin(ctx, now, scopes)
	if err != nil {
		return nil, err
	}
	s.open.Add(1)
	return watchedTransaction{tx, s}, nil
}

type watchedTransaction struct {
	eval.Transaction
	store *watchedStore
}

func (t watchedTransaction) Count(like eval.Mark) (int64, error) {
	switch {
	case t.store.failing == "Count":
		return 0, errStore
	case t.store.failing == "panic":
		panic(errStore)
	case t.store.onCount != nil:
		t.store.onCount()
	}
	return t.Transaction.Count(like)
}

func (t watchedTransaction) Commit(erase, add []eval.Mark) error {
	if t.store.failing == "Commit" {
		return errStore
	}
	return t.Transaction.Commit(erase, add)
}

func (t watchedTransaction) Close() {
	t.Transaction.Close()
	if t.store.open.Add(-1); t.store.onClose != nil {
		t.store.onClose()
	}
}

func TestAStoreThatFailsFailsTheHook(t *testing.T) {
	hooks := preToolHooks(
		`name: guard, if: 'input.command == "read" && memory.has("n")', ask: sure`, "name: note, "+on("write", "remember: n"),
		"name: drop, "+on("drop", "forget: n"), on("lax", "remember: n, on_error: continue"), on("shadow", "remember: n, mode: shadow"))
	const failed = `deny: hook %q failed: memory: out of order`
	writes := []turn{
		{"write", "", fmt.Sprintf(failed, "note")}, {"drop", "", fmt.Sprintf(failed, "drop")},
		{"lax", "", "error: memory: out of order"}, {"shadow", "", "error: memory: out of order"}, {"other", "", ""},
	}
	read := turn{"read", "", fmt.Sprintf(failed, "guard")}
	for method, turns := range map[string][]turn{"Begin": append(writes, read), "Commit": writes, "Count": {read}} {
		store := &watchedStore{Store: eval.NewStore(), failing: method}
		if play(t, engineOn(t, hooks, eval.WithStore(store)), turns...); store.open.Load() != 0 {
			t.Errorf("after %s failed, a transaction is still open", method)
		}
	}
	store := &watchedStore{Store: eval.NewStore(), failing: "panic"}
	if r := engineOn(t, hooks, eval.WithStore(store)).Fire(t.Context(), sessionCall(t, "read", "")); r.Decision != policy.Deny || store.open.Load() != 0 {
		t.Errorf("after a panic: %s, with %d transactions open", told(r), store.open.Load())
	}
}

func TestAnEventThatUsesNoMemoryCostsNothing(t *testing.T) {
	store := &watchedStore{Store: eval.NewStore()}
	engine := engineOn(t, preToolHooks(on("r", "remember: n"), `if: 'memory.has("n") && input.command == "g"', deny: no`), eval.WithStore(store))
	event := sessionCall(t, "ls", `"tool_use_id":"1"`)
	if allocs := testing.AllocsPerRun(100, func() { engine.Fire(t.Context(), event) }); allocs > 0 && !raceDetector || store.begun.Load() > 0 {
		t.Errorf("%v allocations and %d transactions", allocs, store.begun.Load())
	}
}

func TestExactlyTheLimitPasses(t *testing.T) {
	const calls = 200
	for _, limit := range []int{20, calls} { // under the second, every call that stores a mark makes the others' readings stale
		var asked, queued atomic.Int64
		var arrived sync.WaitGroup
		arrived.Add(calls)
		store := &watchedStore{Store: eval.NewStore()}
		engine := engineOn(t, preToolHooks(
			fmt.Sprintf("if: memory.count('n') >= %d, deny: enough", limit), "callback: later, async: true", "callback: meet", "remember: n"),
			eval.WithStore(store),
			eval.WithCallback("later", func(context.Context, policy.Event) (actions.Answer, error) {
				queued.Add(1)
				return actions.Answer{}, nil
			}),
			// All calls meet here, which they could not if one of them had the scope.
			eval.WithCallback("meet", func(context.Context, policy.Event) (actions.Answer, error) {
				asked.Add(1)
				arrived.Done()
				arrived.Wait()
				return actions.Answer{Context: "met"}, nil
			}))
		var results []<-chan eval.Result
		for i := range calls {
			results = append(results, engine.FireAsync(t.Context(), sessionCall(t, "a", fmt.Sprintf(`"tool_use_id":"%d"`, i))))
		}
		got := map[string]int{}
		for _, result := range results {
			got[told(<-result)]++
		}
		if err := engine.Close(); err != nil || got["met"] != limit || got["deny: enough"] != calls-limit || asked.Load() != calls || queued.Load() != calls {
			t.Errorf("limit %d: %v, with %d and %d runs of the external hooks; %v", limit, got, asked.Load(), queued.Load(), err)
		}
	}
}

// overtaken fires "a", during whose callback "meet" another call leaves a mark.
func overtaken(t *testing.T, hooks ...string) (result eval.Result, callbacks []string) {
	var engine *eval.Engine
	callback := func(name string) eval.Option {
		return eval.WithCallback(name, func(ctx context.Context, _ policy.Event) (actions.Answer, error) {
			if callbacks = append(callbacks, name); name == "meet" {
				engine.Fire(ctx, sessionCall(t, "other", `"event":"post_tool_use"`))
			}
			return actions.Answer{}, nil
		})
	}
	engine = engineOn(t, preToolHooks(hooks...)+"  - {event: post_tool_use, remember: n}\n", callback("meet"), callback("second"))
	result = engine.Fire(t.Context(), sessionCall(t, "a", ""))
	return result, callbacks
}

func TestAChainThatRunsAgain(t *testing.T) {
	for name, tt := range map[string]struct {
		hooks           []string
		want, callbacks string
	}{
		"asks the external hooks that now match": {
			[]string{"if: memory.has('n'), callback: second", "callback: meet", "remember: n", showCount}, "1", "meet second",
		},
		"shows all hooks one moment": {
			[]string{showCount, "callback: meet", `context: "${{ memory.count('n', 1) + memory.count('n') }}"`}, "1 1", "meet",
		},
		"takes no answer for a payload that the hook did not see": {
			[]string{"if: memory.has('n'), modify: {input: {command: b}}", "name: x, callback: meet", "remember: n"},
			`deny: hook "x" failed: another call's marks changed how this one is rewritten, after the hook had answered`, "meet",
		},
	} {
		if r, callbacks := overtaken(t, tt.hooks...); told(r) != tt.want || strings.Join(callbacks, " ") != tt.callbacks {
			t.Errorf("%s: got %q after %q", name, told(r), callbacks)
		}
	}
}

func TestSlowHooksCannotJamTheStore(t *testing.T) {
	store := &watchedStore{Store: eval.NewStore()}
	// The untrusted layer's first reading lasts until the fire's time with the scopes is up.
	var counts, closes atomic.Int64
	store.onCount = func() {
		if counts.Add(1) == 2 {
			time.Sleep(300 * time.Millisecond)
		}
	}
	store.onClose = func() { closes.Add(1) }
	slow := `if: "memory.has('n') || lists.range(300000).exists(i, i < 0)", deny: x`
	engine := engineFor(t, layered(t, "user", preToolHooks(showCount, "remember: n"), "project", preToolHooks(slow, "if: 'false', remember: n")), eval.WithStore(store))
	if play(t, engine, turn{"a", "", "0"}); closes.Load() < 2 {
		t.Error("the scopes were not given up")
	}
	play(t, engine, turn{"a", "", "1"})
}

func TestTheWaitEndsWithTheContext(t *testing.T) {
	store := eval.NewStore()
	engine := engineOn(t, preToolHooks("name: note, remember: n", showCount+", on_error: deny"), eval.WithStore(store))
	ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, errors.New("time is up"))
	defer cancel()
	holder, err := store.Begin(t.Context(), noon, []string{"session/s/"})
	if err != nil {
		t.Fatal(err)
	}
	r := engine.Fire(ctx, sessionCall(t, "a", ""))
	if holder.Close(); r.Decision != policy.Deny || !slices.ContainsFunc([]string{"time is up", "took too long"}, func(cause string) bool { return strings.HasSuffix(r.Reason, cause) }) {
		t.Errorf("got %s", told(r))
	}
	// Like other declarative hooks, these still run once the context is done.
	if got := told(engine.Fire(ctx, sessionCall(t, "a", ""))) + told(engine.Fire(ctx, sessionCall(t, "a", ""))); got != "01" {
		t.Errorf("got %q", got)
	}
}
