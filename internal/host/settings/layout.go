// Package settings is the vocabulary for an agent's own settings: where its files
// are, how a hook is written in them, and what switches a hook off.
//
// Each host's descriptor fills in a [Layout]. Packages install and doctor work
// from that alone.
package settings

import "strings"

// A Scope says whose settings hold the hook.
type Scope string

// The scopes.
const (
	User    Scope = "user"    // one person's, in every project
	Project Scope = "project" // one repository's
	Managed Scope = "managed" // the whole machine's, written by an administrator
)

// A Layout is where one host keeps its settings, and how they are written.
type Layout struct {
	// Dir is the directory of a person's own settings, under their home.
	// The variable DirVar, if it is set, replaces all of it, and HomeVar the home.
	Dir, DirVar, HomeVar string

	// The files that celgate writes: in Dir, in the project, and for the whole machine.
	User, Project string
	Managed       ByOS

	// ManagedVar names the variable that makes the host read another managed file.
	ManagedVar string

	// Others are the further files that the host takes hooks or switches from.
	Others []Other

	// Flat means that an event lists handlers, not groups of them, and that the file has a version.
	Flat bool

	// Pin is written in managed scope, if the host has one.
	Pin Pin

	// Notes say what stands between a written file and a hook that fires.
	Notes []Note

	// Handler returns the entry that makes the host run a command.
	Handler func(Command) Handler

	// Earlier returns the entry that earlier releases wrote. It is nil if that has not changed.
	Earlier func(Command) Handler

	// Start returns the arguments with which the host starts a handler's command
	// line, which comes last.
	Start func(h Handler, windows bool) []string

	// FailsOpen reports whether a tool call goes ahead when the handler crashes or is missing.
	FailsOpen func(Handler) bool

	// SwitchedOff says why the host skips a hook that is in the file own, or returns "".
	// It is nil for a host that has no switches.
	SwitchedOff func(all Files, own *File, hook Hook) string

	// HTTP means that the host runs handlers of type http.
	HTTP bool
}

// ByOS is a path on each operating system, with forward slashes.
type ByOS struct{ Linux, Darwin, Windows string }

// On returns the path for a system, named as in GOOS.
func (p ByOS) On(goos string) string {
	switch goos {
	case "darwin":
		return p.Darwin
	case "windows":
		return p.Windows
	}
	return p.Linux
}

// An Other is a path from the directory of the file that celgate writes in a scope.
// A last element of *.json stands for all such files.
type Other struct {
	Scope Scope
	Path  string
}

// A Pin is the setting that keeps a person from switching managed hooks off.
type Pin struct {
	Path  []string
	Value bool
}

func (p Pin) String() string { return strings.Join(p.Path, ".") }

// A Note is for the person who installs in one of its scopes.
type Note struct {
	Scopes []Scope
	Text   string
}
