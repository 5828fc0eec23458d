package eval

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// A decisionLog writes to every log that the policy or the embedder names, so
// that none of them can redirect another's. A nil decisionLog keeps nothing.
type decisionLog struct {
	files  []*audit.Log
	digest func() string
}

func newDecisionLog(p *compiled.Policy, paths []string) *decisionLog {
	for _, file := range p.Files {
		paths = append(paths, file.Log.Path)
	}
	for i, path := range paths {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			paths[i] = absolute
		}
	}
	slices.Sort(paths)
	var files []*audit.Log
	for _, path := range slices.Compact(paths) {
		if path != "" {
			files = append(files, audit.Open(path))
		}
	}
	if files == nil {
		return nil
	}
	return &decisionLog{files: files, digest: sync.OnceValue(p.Digest)}
}

func (l *decisionLog) append(ctx context.Context, event *policy.Event, result *Result, start time.Time) error {
	if l == nil {
		return nil
	}
	entry := audit.Entry{Time: start, Duration: time.Since(start), Digest: l.digest(), Event: *event, Result: *result}
	if span := trace.SpanContextFromContext(ctx); span.HasTraceID() {
		entry.TraceID = span.TraceID().String()
	}
	var errs []error
	for _, file := range l.files {
		errs = append(errs, file.Append(entry))
	}
	return errors.Join(errs...)
}

func (l *decisionLog) close() error {
	if l == nil {
		return nil
	}
	var errs []error
	for _, file := range l.files {
		errs = append(errs, file.Close())
	}
	return errors.Join(errs...)
}
