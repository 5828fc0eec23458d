//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives path the owner of the file that it will replace. Only root can,
// and only root replaces other people's files.
func keepOwner(path string, was fs.FileInfo) error {
	if was == nil || os.Geteuid() != 0 {
		return nil
	}
	stat := was.Sys().(*syscall.Stat_t)
	return os.Chown(path, int(stat.Uid), int(stat.Gid))
}
