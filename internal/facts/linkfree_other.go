//go:build !linux

package facts

// linkFree reports whether name is known, without a walk, to lead through no link.
func linkFree(string) bool { return false }
