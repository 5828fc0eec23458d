//go:build unix

package cli

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// wasClosed reports whether a standard stream was closed when the process started.
// Go's runtime then puts the null device in its place, so that writes seem to succeed.
// It opens that for reading too, which a shell's >/dev/null does not.
func wasClosed(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	null, _ := os.Stat(os.DevNull)
	if err != nil || !os.SameFile(info, null) {
		return false
	}
	flags, err := unix.FcntlInt(file.Fd(), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_ACCMODE == unix.O_RDWR
}
