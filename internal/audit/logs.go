package audit

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/internal/facts/secrets"
	"github.com/celgate/celgate/policy"
)

// Logs writes each decision of one policy to every log that the policy or its
// user names, so that none of them can redirect another's. A nil Logs keeps nothing.
type Logs struct {
	files   []*Log
	digest  func() string
	scanner func() secrets.Scanner
	origin  func() origin
}

// OpenAll returns p's logs and those at the other paths that are not empty, or nil if there are none.
// Digest identifies the policy, and is called only once there is something to write.
// It returns "" for a policy that did not load.
func OpenAll(p *policy.Policy, paths []string, digest func() string) *Logs {
	for _, file := range p.Files {
		paths = append(paths, file.Log.Path)
	}
	var absolute []string
	for _, path := range paths {
		if path == "" {
			continue
		}
		if resolved, err := filepath.Abs(path); err == nil {
			path = resolved
		}
		absolute = append(absolute, path)
	}
	if absolute == nil {
		return nil
	}
	l := &Logs{digest: sync.OnceValue(digest), scanner: sync.OnceValue(func() secrets.Scanner { return scannerOf(p) })}
	l.origin = sync.OnceValue(func() origin { return originOf(p, l.digest() != "") })
	for _, path := range slices.Compact(slices.Sorted(slices.Values(absolute))) {
		l.files = append(l.files, Open(path))
	}
	return l
}

// Append fills in the entry's duration, digest, origin and trace, and writes it to each log.
func (l *Logs) Append(ctx context.Context, entry Entry) error {
	if l == nil {
		return nil
	}
	entry.Duration, entry.Digest, entry.scanner = time.Since(entry.Time), l.digest(), l.scanner()
	entry.origin = l.origin()
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		entry.TraceID = span.TraceID().String()
	}
	var errs []error
	for _, file := range l.files {
		errs = append(errs, file.Append(entry))
	}
	return errors.Join(errs...)
}

// Close waits for the records that are being written.
func (l *Logs) Close() error {
	if l == nil {
		return nil
	}
	var errs []error
	for _, file := range l.files {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}
