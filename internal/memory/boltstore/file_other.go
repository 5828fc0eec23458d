//go:build !unix

package boltstore

import "os"

// abandon closes a file that bbolt could not.
func abandon(file *os.File) { _ = file.Close() }
