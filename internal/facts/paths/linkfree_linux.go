package paths

import (
	"strings"

	"golang.org/x/sys/unix"
)

// LinkFree reports whether the kernel vouches that name leads through no link,
// which takes one system call where a walk takes one for each directory.
func LinkFree(name string) bool {
	// Asking for a directory makes the call fail on a file, after the walk, which leaves nothing to close.
	fd, err := unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	if err == nil {
		return unix.Close(fd) == nil
	}
	// After a missing directory, ".." may lead back to a link.
	return (err == unix.ENOENT || err == unix.ENOTDIR) && !strings.Contains(name, "/..")
}
