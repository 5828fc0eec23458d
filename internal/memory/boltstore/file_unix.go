//go:build unix

package boltstore

import (
	"os"

	"golang.org/x/sys/unix"
)

// abandon closes a file that bbolt could not. Its mapping stays, and would keep bbolt's lock.
func abandon(file *os.File) {
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
	_ = file.Close()
}
