//go:build !unix

package cli

import "io"

// wasClosed has nothing to find here: a write to a stream that is closed fails.
func wasClosed(io.Writer) bool { return false }
