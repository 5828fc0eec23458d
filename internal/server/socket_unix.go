//go:build unix

package server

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

// connectionLimit leaves half of the files that the process may open to hooks and logs.
func connectionLimit() int {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil {
		return maxConnections
	}
	return int(min(files.Cur/2, maxConnections))
}
