package scripts

import (
	"context"
	"path"

	"github.com/celgate/celgate/internal/facts/paths"
)

// Given is a Source that stands in for the disk, with files by their absolute paths. Any other is absent.
type Given map[string]File

// Script implements [Source].
func (g Given) Script(name string) File {
	if file, ok := g[name]; ok {
		return file
	}
	name = path.Clean(name)
	if file, ok := g[name]; ok {
		return file
	}
	return File{Path: name}
}

// Add adds a fresh file.
func (g Given) Add(name, text string) {
	name = path.Clean(name)
	g[name] = File{Path: name, State: Fresh, Text: textOf(name, text)}
}

type sourceKey struct{}

// WithSource returns a context under which calls take their scripts from source, and never from the disk.
func WithSource(ctx context.Context, source Source) context.Context {
	return context.WithValue(ctx, sourceKey{}, source)
}

// SourceFor returns the source of one call in a project: the context's, or else the disk.
func SourceFor(ctx context.Context, project, home string) Source {
	if source, ok := ctx.Value(sourceKey{}).(Source); ok {
		return source
	}
	m := paths.MachineOf(project, home, "")
	return newDisk(m, temporaryDirs(m))
}
