package memory_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/memory/boltstore"
	"github.com/celgate/celgate/internal/memory/redisstore"
	"github.com/celgate/celgate/internal/memory/redistest"
)

var start = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// An opener returns a handle on one and the same store, as another process would have it.
type opener func() eval.Store

func TestConformance(t *testing.T) {
	for name, create := range map[string]func(*testing.T) opener{
		"local": func(*testing.T) opener {
			store := eval.NewStore()
			return func() eval.Store { return store }
		},
		"bbolt": func(t *testing.T) opener {
			path := filepath.Join(t.TempDir(), "state", "memory.db")
			return func() eval.Store { return boltstore.New(path) }
		},
		"redis": func(t *testing.T) opener {
			server := redistest.Start(t)
			return func() eval.Store {
				store, err := redisstore.New(server.URL(), "")
				must(t, err)
				t.Cleanup(func() { must(t, store.Close()) })
				return store
			}
		},
	} {
		for rule, check := range map[string]func(*testing.T, opener){
			"agrees with a plain list":         agreesWithAList,
			"admits exactly the limit":         admitsExactlyTheLimit,
			"stops waiting with its context":   stopsWaitingWithItsContext,
			"sums the largest amounts exactly": sumsExactly,
		} {
			t.Run(name+"/"+rule, func(t *testing.T) { check(t, create(t)) })
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// agreesWithAList runs random transactions on the store and on a list, which is the specification.
func agreesWithAList(t *testing.T, open opener) {
	random, now := rand.New(rand.NewPCG(1, 2)), start
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	scopes := []string{"session/a/", "session/a/user"}
	// Some of these are the start of others, and none may be taken for a pattern.
	some := func() eval.Mark {
		return eval.Mark{Scope: pick(scopes...), Name: pick("n", "n1", "é *%.-"), Key: pick("", "k", "k1"), Call: pick("", "c", "c1")}
	}
	selects := func(like, m eval.Mark) bool {
		return m.Scope == like.Scope && m.Name == like.Name && (like.Key == "" || m.Key == like.Key)
	}
	var list []eval.Mark
	stores, nonZero := []eval.Store{open(), open()}, 0
	for step := range 600 {
		now = now.Add(time.Duration(random.IntN(3)) * time.Second)
		list = slices.DeleteFunc(list, func(m eval.Mark) bool { return !m.Expires.After(now) })
		tx, err := stores[step%2].Begin(t.Context(), now, scopes)
		must(t, err)
		for range 4 {
			like, wantSum, wantSize := some(), int64(0), 0
			for _, m := range list {
				if m.Scope == like.Scope {
					wantSize++
				}
				if selects(like, m) && (like.Call == "" || m.Call != like.Call) {
					wantSum += m.Amount
				}
			}
			sum, err := tx.Count(like)
			must(t, err)
			size, err := tx.Size(like.Scope)
			must(t, err)
			if sum != wantSum || size != wantSize {
				t.Fatalf("step %d, %+v: count %d and size %d, want %d and %d", step, like, sum, size, wantSum, wantSize)
			}
			if sum > 0 {
				nonZero++
			}
		}
		var erase, add []eval.Mark
		if like := some(); random.IntN(4) == 0 && (like.Key == "" || like.Call == "") {
			erase = append(erase, like)
		}
		for range random.IntN(3) {
			m := some()
			m.Amount, m.Expires = 1+random.Int64N(5), now.Add(time.Duration(1+random.IntN(60))*time.Second)
			add = append(add, slices.Repeat([]eval.Mark{m}, 1+random.IntN(2))...)
		}
		if random.IntN(5) > 0 { // the others only read
			must(t, tx.Commit(erase, add))
			for _, like := range erase {
				list = slices.DeleteFunc(list, func(m eval.Mark) bool { return selects(like, m) && (like.Call == "" || m.Call == like.Call) })
			}
			list = append(list, add...)
		}
		tx.Close()
	}
	if nonZero < 1000 {
		t.Errorf("only %d counts found a mark", nonZero)
	}
}

func admitsExactlyTheLimit(t *testing.T, open opener) {
	mark := eval.Mark{Scope: "b", Name: "calls", Amount: 1, Expires: start.Add(time.Hour)}
	var admitted atomic.Int64
	var calls sync.WaitGroup
	stores := []eval.Store{open(), open(), open(), open(), open(), open(), open()}
	for i := range 200 {
		calls.Go(func() {
			// Transactions that have only some scopes in common must not deadlock.
			scopes := [][]string{{"b"}, {"a", "b"}, {"b", "c"}, {"a", "b", "c"}}[i%4]
			tx, err := stores[i%len(stores)].Begin(t.Context(), start, scopes)
			if err != nil {
				t.Error(err)
				return
			}
			defer tx.Close()
			n, err := tx.Count(mark)
			if err == nil && n < 20 {
				admitted.Add(1)
				time.Sleep(time.Millisecond) // others would read the same count now
				err = tx.Commit(nil, []eval.Mark{mark})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	if calls.Wait(); admitted.Load() != 20 {
		t.Errorf("%d calls were admitted, want 20", admitted.Load())
	}
}

func stopsWaitingWithItsContext(t *testing.T, open opener) {
	holder, err := open().Begin(t.Context(), start, []string{"b"})
	must(t, err)
	other, spent := open(), errors.New("spent")
	for range 2 {
		ctx, cancel := context.WithTimeoutCause(t.Context(), 100*time.Millisecond, spent)
		_, err = other.Begin(ctx, start, []string{"a", "b"})
		if cancel(); !errors.Is(err, spent) {
			t.Errorf("the wait ended with %v, want the context's cause", err)
		}
	}
	holder.Close()
	next, err := other.Begin(t.Context(), start, []string{"a", "b"})
	must(t, err)
	next.Close()
}

func sumsExactly(t *testing.T, open opener) {
	const marks = 9_100 // past 2^53 in all
	mark := eval.Mark{Scope: "a", Name: "n", Amount: memory.MaxAmount - 1, Expires: start.Add(memory.MaxWindow)}
	store := open()
	for n := 0; ; n += 700 {
		tx, err := store.Begin(t.Context(), start, []string{"a"})
		must(t, err)
		sum, err := tx.Count(mark)
		if err == nil && sum != int64(n)*mark.Amount {
			err = fmt.Errorf("the sum of %d marks is %d", n, sum)
		}
		if err == nil && n < marks {
			err = tx.Commit(nil, slices.Repeat([]eval.Mark{mark}, 700))
		}
		tx.Close()
		if must(t, err); n >= marks {
			return
		}
	}
}
