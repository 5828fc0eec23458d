// Package loadcode names the findings of loading a policy that other code acts
// on, so that none of it has to read a message.
package loadcode

import "errors"

// The codes, as in a policy.Diagnostic.
const (
	// Damaged is a bundle that is no longer as it was synced.
	Damaged = "damaged"

	// Empty is a file with nothing in it, or a directory of no policy files that the caller
	// named. That is a valid policy, but far more often a failed download or a full disk.
	Empty = "empty"

	// Outside is a source that lies outside the directory which a policy is confined to.
	Outside = "outside"

	// Untrusted is a part of a project's policy that is ignored until it is trusted.
	Untrusted = "untrusted"
)

// ErrOutside is the error with which a file system makes the loader report [Outside].
var ErrOutside = errors.New("it is outside the directory that this policy is confined to")
