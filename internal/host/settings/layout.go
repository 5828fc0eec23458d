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
	// The variable DirVar, if it is set, replaces all of it, HomeVar the home, and ParentVar all but its last element.
	Dir, DirVar, HomeVar, ParentVar string

	// The files that celgate writes: in Dir, in the project, and for the whole machine.
	// A host without project or managed settings has none there.
	User, Project string
	Managed       ByOS

	// ManagedVar names the variable that makes the host read another managed file.
	ManagedVar string

	// Others are the further files that the host takes hooks or switches from.
	Others []Other

	// Flat means that an event lists handlers, not groups of them, and that the file has a version.
	Flat bool

	// HookTables means that the file is TOML, with a [[hooks]] table that names the event for each handler.
	HookTables bool

	// Plugin is set for a host that runs no commands as hooks. The file that celgate writes is then a plugin.
	Plugin Plugin

	// Pin is written in managed scope, if the host has one.
	Pin Pin

	// Notes say what stands between a written file and a hook that fires.
	Notes []Note

	// Handler returns the entry that makes the host run a command.
	Handler func(Command) Handler

	// Earlier returns the entry that earlier releases wrote. It is nil if that has not changed.
	Earlier func(Command) Handler

	// Start returns the arguments with which the host starts a handler's command
	// line, which comes last. It is nil for a plugin, which uses no shell.
	Start func(h Handler, windows bool) []string

	// FailsOpen reports whether a tool call goes ahead when the handler crashes or is missing.
	FailsOpen func(Handler) bool

	// SwitchedOff says why the host skips a hook that is in the file own, or returns "".
	// It is nil for a host that has no switches.
	SwitchedOff func(all Files, own *File, hook Hook) string

	// Bypassed is SwitchedOff for causes outside the host's settings. It may be nil.
	Bypassed func(around Surroundings, own *File) string

	// HTTP means that the host runs handlers of type http.
	HTTP bool
}

// Has reports whether the host takes hooks from a scope.
func (l *Layout) Has(scope Scope) bool {
	return scope == User || scope == Project && l.Project != "" || scope == Managed && l.Managed != ByOS{}
}

// IsPlugin reports whether the host calls celgate from a plugin.
func (l *Layout) IsPlugin() bool { return l.Plugin.Source != "" }

// A Plugin is a JavaScript module that the host loads, and that runs one handler on every event.
type Plugin struct {
	// Source is the host's part of the module. It follows the part that all hosts share, and may call its functions.
	Source string

	// ManagedList is where a managed plugin has to be named, if the host does not find it by itself.
	ManagedList List
}

// A List is a key of a JSON file in the plugin's directory.
type List struct{ File, Key string }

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
