package proc

import (
	"io/fs"
	"os"
	"path/filepath"
)

// mayBeFiltered reports whether a hook's output is still held by a filter: a
// process that reads a pipe, and not the one that we fed the hook through.
// A job that a shell has left in the background reads the null device instead.
func mayBeFiltered(fed fs.FileInfo, output *os.File) bool {
	ours, err := output.Stat()
	streams, _ := filepath.Glob("/proc/[0-9]*/fd/1") // the pattern is valid
	if err != nil || len(streams) == 0 {
		return true
	}
	for _, stream := range streams {
		if theirs, err := os.Stat(stream); err != nil || !os.SameFile(ours, theirs) {
			continue
		}
		input, err := os.Stat(filepath.Join(filepath.Dir(stream), "0"))
		if err == nil && input.Mode().Type() == fs.ModeNamedPipe && !os.SameFile(input, fed) {
			return true
		}
	}
	return false
}
