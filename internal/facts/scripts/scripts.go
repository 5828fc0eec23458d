// Package scripts reads the files that a call would run, and tells those that
// the agent could have just written from those that it could not.
package scripts

// A State says what is known of a file that a call would run.
type State uint8

// The states.
const (
	// Absent means that there is nothing to run: no such file, or a directory.
	Absent State = iota
	// Exempt is a file that is not read: installed software, one outside the project and the
	// temporary directories, a compiled program, or a committed one that is past a limit.
	Exempt
	// Committed is a file that is as the repository's last commit has it. It adds
	// no facts, and is read only for the scripts that it starts.
	Committed
	// Fresh is a file that the agent could have just written.
	Fresh
	// Unreadable is a file that would be fresh, but is past a limit, is no regular file, or could not be read.
	Unreadable
)

// A File is a file that a call would run.
type File struct {
	Path  string // absolute and clean, with links resolved
	State State
	Text  string // if it is committed or fresh
}

// A Source gives one call's scripts. Asked twice for a path, it answers the same.
type Source interface {
	// Script returns the file at an absolute path, which has forward slashes and may not be clean.
	Script(path string) File
}
