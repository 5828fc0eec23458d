//go:build !linux

package proc

import (
	"io/fs"
	"os"
)

// mayBeFiltered cannot tell here who holds a hook's output, so it may be a filter.
func mayBeFiltered(fs.FileInfo, *os.File) bool { return true }
