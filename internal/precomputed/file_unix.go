//go:build unix

package precomputed

import (
	"os"
	"syscall"
)

// openRootsFile checks the file that it has opened, so that no swap can come in between.
func openRootsFile(name string) (f *os.File, size int64, err error) {
	f, err = os.OpenFile(name, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0) // a pipe must not keep it waiting
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Mode().Perm()&0o022 != 0 || info.Sys().(*syscall.Stat_t).Uid != 0 {
		_ = f.Close()
		return nil, 0, errNotRoots
	}
	return f, info.Size(), nil
}
