//go:build !unix

package install

import "io/fs"

// keepOwner has nothing to do: a new file inherits its directory's access rules.
func keepOwner(string, fs.FileInfo) error { return nil }
