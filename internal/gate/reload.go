package gate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// The policy is watched by reading it again and again. Only the loader knows
// what it depends on (used files and directories, files that are missing,
// layers, trust), and notifications miss swapped links and network file systems.
const (
	minPause    = 500 * time.Millisecond
	maxPause    = 30 * time.Second
	pauseFactor = 50 // a pause is this many times as long as the reading before it

	// settle is how long a change must stand before it counts: a save is often several steps.
	settle = 250 * time.Millisecond
)

// A reading is the outcome of loading the policy once.
type reading struct {
	policy *policy.Policy
	sum    [sha256.Size]byte
}

func (r *Running) read() reading {
	p, _ := r.config.Source.Load(r.project)
	return reading{p, sha256.Sum256(fmt.Append(nil, jsonval.Text(p), p.Faults, emptySources(p.Warnings)))}
}

// Watch reloads the policy when it changes and whenever forced receives, until stop is called.
// If the new policy does not load, the last good one stays.
func (r *Running) Watch(forced <-chan os.Signal, log *slog.Logger) (stop func()) {
	r.announce(log)
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() { r.watch(ctx, forced, log) })
	return func() {
		cancel()
		watcher.Wait()
	}
}

func (r *Running) watch(ctx context.Context, forced <-chan os.Signal, log *slog.Logger) {
	last := r.tried.sum
	for pause := minPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-forced:
			r.reload(r.read(), true, log)
			last = r.tried.sum
			continue
		case <-time.After(pause):
		}
		start, now := time.Now(), r.read()
		pause = min(max(pauseFactor*time.Since(start), minPause), maxPause)
		switch now.sum {
		case r.tried.sum:
		case last:
			r.reload(now, false, log)
		default:
			pause = settle
		}
		last = now.sum
	}
}

func (r *Running) announce(log *slog.Logger) {
	if failure := r.Status().Failure; failure != nil {
		log.Error("the policy does not load, so every call is refused", "error", failure)
		return
	}
	for _, warning := range r.Warnings() {
		log.Warn("policy warning", "warning", warning.Error())
	}
	log.Info("policy loaded", "digest", r.Status().Digest)
}

func (r *Running) reload(from reading, forced bool, log *slog.Logger) {
	r.tried = from
	old, status := r.current, r.status
	next := r.open(from.policy, r.project, compile.Policy)
	hasGood := old.faults == nil
	if status.Failure = next.faults; status.Failure == nil && hasGood && !forced {
		// What was opened counts, not what was read: a fault in an untrusted project does not stop the others.
		status.Failure = lostContent(compiled.Open(old.engine.Set).Source, compiled.Open(next.engine.Set).Source)
	}
	retired := old
	if status.Failure != nil {
		status.FailedReloads++
		if hasGood {
			next, retired = old, next
		}
	} else {
		status.Digest, status.Since = next.engine.Set.Digest(), time.Now().UTC()
		status.Reloads++
	}
	r.mu.Lock()
	r.current, r.status = next, status
	r.mu.Unlock()

	if status.Failure != nil && hasGood {
		log.Error("reload failed: the last good policy stays in force", "digest", status.Digest, "error", status.Failure)
	} else {
		r.announce(log)
	}
	r.retiring.Go(func() {
		if err := retired.close(); err != nil {
			log.Warn("a policy that is out of use did not close cleanly", "error", err)
		}
	})
}

// lostContent finds a file, a directory or a layer that has content in the policy in force, and none in the next.
func lostContent(inForce, next *policy.Policy) error {
	empty, remaining := emptySources(next.Warnings), filesWithContent(next)
	for _, had := range filesWithContent(inForce) {
		// An untrusted project that does not load has only a stand-in, which refuses.
		layerStays := slices.ContainsFunc(remaining, func(f policy.File) bool { return f.Layer == had.Layer }) ||
			slices.ContainsFunc(next.Files, func(f policy.File) bool { return f.Layer == had.Layer && f.Untrusted })
		inEmptyDir := slices.ContainsFunc(empty, func(dir string) bool {
			rest, err := filepath.Rel(dir, had.Name)
			return err == nil && filepath.IsLocal(rest)
		})
		switch {
		case slices.Contains(empty, had.Name):
			return fmt.Errorf("%s is now empty: if that is meant, write a comment in it or send SIGHUP", had.Name)
		case !layerStays || inEmptyDir:
			return fmt.Errorf("the policy's files are gone from %s: if that is meant, send SIGHUP", filepath.Dir(had.Name))
		}
	}
	return nil
}

// filesWithContent returns a policy's files that are neither packs nor empty.
func filesWithContent(p *policy.Policy) (files []policy.File) {
	empty := emptySources(p.Warnings)
	for _, file := range p.Files {
		// The default layer has nameless copies of declarations.
		if file.Name != "" && file.Origin.SHA256() != "" && !slices.Contains(empty, file.Name) {
			files = append(files, file)
		}
	}
	return files
}

func emptySources(warnings policy.Diagnostics) (names []string) {
	for _, d := range warnings {
		if d.Code == loadcode.Empty {
			names = append(names, d.File)
		}
	}
	return names
}
