//go:build !unix

package audit

import (
	"io/fs"
	"os"
)

const plainFileOnly = 0

// On Windows a file takes its access list from its directory.
func makePrivate(*os.File, fs.FileInfo) error { return nil }
