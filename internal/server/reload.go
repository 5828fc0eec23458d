package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// The policy is watched by reading it again and again. Only the loader knows
// what it depends on (used files and directories, files that are missing,
// layers, trust), and notifications miss swapped links and network file systems.
const (
	minPause = 500 * time.Millisecond
	maxPause = 30 * time.Second
	idleness = 50 // a pause is this many times as long as the reading before it

	// settle is how long a change must stand before it counts: a save is often several steps.
	settle = 250 * time.Millisecond
)

// An Opened is a policy that is ready to decide.
type Opened struct {
	Engine *eval.Engine
	Digest string    // of the policy, as in the decision log
	Closer io.Closer // ends the engine, and whatever was started for it
}

// A generation is one policy's time in force.
type generation struct {
	Opened
	since    time.Time
	filled   []string       // its files that were not empty
	external bool           // it has an action that takes time
	users    sync.WaitGroup // the decisions in progress
}

// A reloader holds the generation in force. Each decision is made by exactly
// one, which stays open until the last of its decisions is done.
type reloader struct {
	config            Config
	succeeded, failed atomic.Int64
	retiring          sync.WaitGroup
	tried             reading // the last that was put in force or failed; only watch uses it

	mu      sync.RWMutex
	current *generation
	failure error // of the last reload
}

// A reading is the outcome of loading the policy once.
type reading struct {
	policy *policy.Policy
	err    error
	sum    [sha256.Size]byte // of both
}

func newReloader(config Config) (*reloader, error) {
	r := &reloader{config: config}
	r.tried = r.read()
	var err error
	r.current, err = r.open(r.tried)
	return r, err
}

func (r *reloader) read() reading {
	p, err := r.config.Load()
	return reading{p, err, sha256.Sum256(fmt.Append(nil, jsonval.Text(p), err))}
}

func (r *reloader) open(from reading) (*generation, error) {
	opened, err := r.config.Open(from.policy, from.err)
	if err != nil {
		return nil, err
	}
	g := &generation{Opened: opened, since: time.Now().UTC()}
	for _, file := range from.policy.Files {
		g.external = g.external || slices.ContainsFunc(file.Hooks, func(h policy.Hook) bool { return h.Action().External() })
		if info, err := os.Stat(file.Name); err == nil && info.Size() > 0 {
			g.filled = append(g.filled, file.Name)
		}
	}
	for _, warning := range g.Engine.Warnings() {
		r.config.Log.Warn("policy warning", "warning", warning.Error())
	}
	r.config.Log.Info("policy loaded", "digest", g.Digest)
	return g, nil
}

// acquire returns the generation in force. The caller must call its users.Done.
func (r *reloader) acquire() *generation {
	r.mu.RLock()
	defer r.mu.RUnlock()
	r.current.users.Add(1)
	return r.current
}

// watch reloads when the policy changes, and whenever forced receives.
func (r *reloader) watch(ctx context.Context, forced <-chan os.Signal) {
	last := r.tried.sum
	for pause := minPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-forced:
			r.reload(r.read(), true)
			last = r.tried.sum
			continue
		case <-time.After(pause):
		}
		start, now := time.Now(), r.read()
		pause = min(max(idleness*time.Since(start), minPause), maxPause)
		switch now.sum {
		case r.tried.sum:
		case last:
			r.reload(now, false)
		default:
			pause = settle
		}
		last = now.sum
	}
}

func (r *reloader) reload(from reading, forced bool) {
	r.tried = from
	var next *generation
	err := r.truncated(from.policy)
	if err == nil || forced {
		next, err = r.open(from)
	}

	r.mu.Lock()
	old := r.current
	if r.failure = err; err == nil {
		r.current = next
	}
	r.mu.Unlock()

	if err != nil {
		r.failed.Add(1)
		r.config.Log.Error("reload failed: the last good policy stays in force", "digest", old.Digest, "error", err)
		return
	}
	r.succeeded.Add(1)
	r.retiring.Go(func() {
		if err := old.retire(); err != nil {
			r.config.Log.Warn("the old policy did not close cleanly", "error", err)
		}
	})
}

// truncated finds a file of the policy in force that is now empty, or that all its files are
// gone. That is a valid policy, but far more often a download that failed or a disk that is full.
func (r *reloader) truncated(next *policy.Policy) error {
	if len(r.current.filled) > 0 && next != nil && len(next.Faults) == 0 &&
		!slices.ContainsFunc(next.Files, func(f policy.File) bool { return f.Name != "" && !configtree.IsPack(f.Name) }) {
		return errors.New("the policy's files are gone: if that is meant, send SIGHUP")
	}
	i := slices.IndexFunc(r.current.filled, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && info.Size() == 0
	})
	if i < 0 {
		return nil
	}
	return fmt.Errorf("%s is now empty: if that is meant, write a comment in it or send SIGHUP", r.current.filled[i])
}

func (g *generation) retire() error {
	g.users.Wait()
	return g.Closer.Close()
}

// close must not be called while watch runs.
func (r *reloader) close() error {
	defer r.retiring.Wait()
	return r.current.retire()
}

const (
	statusOK    = "ok"
	statusStale = "stale"
)

// A status is the answer to a health check.
type status struct {
	Status   string    `json:"status"`
	Digest   string    `json:"digest,omitzero"`
	LoadedAt time.Time `json:"loaded_at,omitzero"`
	Error    string    `json:"error,omitzero"`
}

func (r *reloader) state() status {
	r.mu.RLock()
	defer r.mu.RUnlock()
	s := status{Status: statusOK, Digest: r.current.Digest, LoadedAt: r.current.since}
	if r.failure != nil {
		s.Status, s.Error = statusStale, r.failure.Error()
	}
	return s
}
