//go:build !linux

package paths

// LinkFree reports whether name is known, without a walk, to lead through no link.
func LinkFree(string) bool { return false }
