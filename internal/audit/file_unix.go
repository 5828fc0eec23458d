//go:build unix

package audit

import (
	"io/fs"
	"os"
	"syscall"
)

// plainFileOnly keeps a link from redirecting an open, and a pipe from blocking it.
const plainFileOnly = syscall.O_NOFOLLOW | syscall.O_NONBLOCK

func makePrivate(file *os.File, info fs.FileInfo) error {
	if info.Mode().Perm()&0o077 == 0 {
		return nil
	}
	return file.Chmod(0o600)
}
