package audit

import (
	"context"
	"errors"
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
	scanner func() secrets.Scanner
	origin  func() origin
}

// OpenAll returns p's logs and those at the other paths that are not empty, or nil if there are none.
// Digest identifies the policy, and is called only once there is something to write.
// It returns "" for a policy that did not load.
func OpenAll(p *policy.Policy, paths []string, digest func() string) *Logs {
	l := &Logs{files: Of(p, paths)}
	if l.files == nil {
		return nil
	}
	l.scanner = sync.OnceValue(func() secrets.Scanner { return scannerOf(p) })
	l.origin = sync.OnceValue(func() origin { return originOf(p, digest) })
	return l
}

// Of returns p's logs and those at the other paths that are not empty, each with the filter that p gives it.
//
// A log that has several names is written by that of the highest layer, since a lower one could redirect its own link.
func Of(p *policy.Policy, others []string) (logs []*Log) {
	var paths []string
	add := func(path string) {
		path = absolute(path)
		if path != "" && !slices.ContainsFunc(paths, func(known string) bool { return sameLog(known, path) }) {
			paths = append(paths, path)
		}
	}
	addLayer := func(layer rank) {
		for _, file := range p.Files {
			if rankOf(file) == layer {
				add(file.Log.Path)
			}
		}
	}
	addLayer(systemRank)
	for _, path := range others { // the flag may be an administrator's
		add(path)
	}
	addLayer(userRank)
	addLayer(projectRank)
	slices.Sort(paths)
	for _, path := range paths {
		log := Open(path)
		log.filter = filterOf(p, path)
		logs = append(logs, log)
	}
	return logs
}

// Append fills in the entry's duration, digest, origin and trace, and writes it to each log that keeps it.
func (l *Logs) Append(ctx context.Context, entry Entry) error {
	if l == nil || !slices.ContainsFunc(l.files, func(file *Log) bool { return file.filter.keeps(entry) }) {
		return nil
	}
	entry.Duration = time.Since(entry.Time)
	entry.origin, entry.scanner = l.origin(), l.scanner()
	entry.Digest = entry.origin.digest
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
