//go:build !unix

package precomputed

import "os"

// openRootsFile refuses every file: here a mode does not say who can write it.
func openRootsFile(string) (*os.File, int64, error) { return nil, 0, errNotRoots }
