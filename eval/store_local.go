package eval

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/celgate/celgate/internal/memory"
)

const (
	// maxLayerMarks bounds a layer's marks in all scopes of a local store together.
	maxLayerMarks = 10 * memory.MaxMarks

	sweepInterval = time.Minute
)

// NewStore returns a store in this process's memory. Give it to each new
// engine, through [WithStore], to keep marks when the policy changes.
func NewStore() Store { return &localStore{} }

type localStore struct {
	mu      sync.Mutex // never held while waiting; a scope that a transaction has may be read without it
	scopes  map[string]*localScope
	byLayer map[memory.Scope]int // numbers of marks
	swept   time.Time
}

type localScope struct {
	turn  chan struct{} // full while a transaction has the scope; a channel serves its waiters in order
	users int           // transactions that have it or wait for it

	layer     memory.Scope
	marks     []*Mark // by expiry
	sums      map[markGroup]int64
	keepUntil time.Time
}

// A markGroup is the marks of a name, or those of them with one key or from one call.
type markGroup struct{ name, key, call string }

func (g markGroup) has(m *Mark) bool {
	return m.Name == g.name && (g.key == "" || m.Key == g.key) && (g.call == "" || m.Call == g.call)
}

type localTransaction struct {
	store  *localStore
	now    time.Time
	scopes map[string]*localScope
	held   []*localScope
}

func (s *localStore) Begin(ctx context.Context, now time.Time, names []string) (Transaction, error) {
	t := &localTransaction{store: s, now: now, scopes: s.use(names)}
	for _, name := range names {
		select {
		case t.scopes[name].turn <- struct{}{}:
			t.held = append(t.held, t.scopes[name])
		case <-ctx.Done():
			t.Close()
			return nil, fmt.Errorf("waiting for other calls: %w", context.Cause(ctx))
		}
	}
	return t, nil
}

func (s *localStore) use(names []string) map[string]*localScope {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scopes == nil {
		s.scopes, s.byLayer = map[string]*localScope{}, map[memory.Scope]int{}
	}
	used := make(map[string]*localScope, len(names))
	for _, name := range names {
		if s.scopes[name] == nil {
			parsed := memory.ParseScope(name)
			s.scopes[name] = &localScope{turn: make(chan struct{}, 1), layer: memory.Scope{Layer: parsed.Layer, Shadow: parsed.Shadow}}
		}
		used[name] = s.scopes[name]
		used[name].users++
	}
	return used
}

func (t *localTransaction) Close() {
	for _, scope := range t.held {
		<-scope.turn
	}
	t.store.mu.Lock()
	defer t.store.mu.Unlock()
	for name, scope := range t.scopes {
		if scope.users--; scope.users == 0 && len(scope.marks) == 0 {
			delete(t.store.scopes, name)
		}
	}
}

func (t *localTransaction) Count(like Mark) (int64, error) {
	scope, group := t.scopes[like.Scope], markGroup{name: like.Name, key: like.Key}
	sum, expired := scope.sums[group], scope.expiredBy(t.now)
	for _, m := range scope.marks[:expired] {
		if group.has(m) {
			sum -= m.Amount
		}
	}
	if like.Call != "" && scope.sums[markGroup{name: like.Name, call: like.Call}] > 0 {
		group.call = like.Call
		for _, m := range scope.marks[expired:] {
			if group.has(m) {
				sum -= m.Amount
			}
		}
	}
	return sum, nil
}

func (t *localTransaction) Size(name string) (int, error) {
	s, scope := t.store, t.scopes[name]
	s.mu.Lock()
	defer s.mu.Unlock()
	expired := scope.expiredBy(t.now)
	full := func() bool { return s.byLayer[scope.layer]-expired >= maxLayerMarks }
	if full() {
		s.sweep(func(other *localScope) bool {
			return other.layer == scope.layer && other.expiredBy(t.now) == len(other.marks)
		})
	}
	if full() {
		return 0, fmt.Errorf("this process holds its limit of %d marks for the layer; keep them in Redis, or for less long", maxLayerMarks)
	}
	return len(scope.marks) - expired, nil
}

func (t *localTransaction) Commit(erase, add []Mark) error {
	s, clock := t.store, time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, like := range erase {
		s.erase(t.scopes[like.Scope], markGroup{like.Name, like.Key, like.Call})
	}
	for _, m := range add {
		scope := t.scopes[m.Scope]
		s.dropFirst(scope, scope.expiredBy(t.now))
		scope.marks = slices.Insert(scope.marks, scope.expiredBy(m.Expires), &m)
		s.tally(scope, &m, +1)
		if until := clock.Add(memory.Retention(t.now, m.Expires)); until.After(scope.keepUntil) {
			scope.keepUntil = until
		}
	}
	if clock.Sub(s.swept) > sweepInterval {
		s.swept = clock
		s.sweep(func(scope *localScope) bool { return clock.After(scope.keepUntil) })
	}
	return nil
}

// expiredBy returns how many of the first marks have expired at a time.
func (scope *localScope) expiredBy(at time.Time) int {
	return sort.Search(len(scope.marks), func(i int) bool { return scope.marks[i].Expires.After(at) })
}

func (s *localStore) erase(scope *localScope, group markGroup) {
	if scope.sums[group] == 0 {
		return
	}
	scope.marks = slices.DeleteFunc(scope.marks, func(m *Mark) bool {
		if group.has(m) {
			s.tally(scope, m, -1)
		}
		return group.has(m)
	})
}

func (s *localStore) dropFirst(scope *localScope, n int) {
	for _, m := range scope.marks[:n] {
		s.tally(scope, m, -1)
	}
	clear(scope.marks[:n])
	scope.marks = scope.marks[n:]
}

// tally counts a mark in or out.
func (s *localStore) tally(scope *localScope, m *Mark, sign int) {
	s.byLayer[scope.layer] += sign
	if scope.sums == nil {
		scope.sums = map[markGroup]int64{}
	}
	all := markGroup{name: m.Name}
	for i, group := range []markGroup{all, {name: m.Name, key: m.Key}, {name: m.Name, call: m.Call}} {
		if i > 0 && group == all {
			continue
		}
		if scope.sums[group] += int64(sign) * m.Amount; scope.sums[group] == 0 {
			delete(scope.sums, group)
		}
	}
}

// sweep removes the scopes that are over and that no transaction uses.
func (s *localStore) sweep(isOver func(*localScope) bool) {
	for name, scope := range s.scopes {
		if scope.users == 0 && isOver(scope) {
			s.byLayer[scope.layer] -= len(scope.marks)
			delete(s.scopes, name)
		}
	}
}
