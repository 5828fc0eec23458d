//go:build unix

package access

import (
	"net"
	"syscall"
)

const errNobodyListens = syscall.ECONNREFUSED

// listenPrivately leaves no moment at which others could connect, as a chmod
// would. The umask is the whole process's, so nothing else may be running yet.
func listenPrivately(path string) (net.Listener, error) {
	defer syscall.Umask(syscall.Umask(0o177))
	return net.Listen("unix", path)
}
