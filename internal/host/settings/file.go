package settings

import (
	"fmt"
	"slices"
	"strings"
)

// A File is one file that a host takes hooks from.
type File struct {
	Path   string
	Scope  Scope
	Err    error // why it could not be read
	Values map[string]any

	Hooks []Hook // those that call celgate

	// Altered means that the file is celgate's plugin, and its code is not what this release writes.
	Altered bool
}

// A Hook is a celgate handler that was found in a host's settings.
type Hook struct {
	Handler
	Event string

	// Limits are the settings that keep it from deciding some of the event's calls.
	Limits []string
}

// Get returns the value under the keys, or nil.
func (f *File) Get(keys ...string) any { return Lookup(f.Values, keys...) }

// Lookup follows keys through decoded settings. It returns nil where they end.
func Lookup(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// Files are all of one host's settings on a machine.
type Files []*File

// In returns the files of one scope.
func (files Files) In(scope Scope) Files {
	return slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Scope != scope })
}

// CallOn reports whether any of the files has the host call celgate on an event.
func (files Files) CallOn(event string) bool {
	return slices.ContainsFunc(files, func(f *File) bool {
		return slices.ContainsFunc(f.Hooks, func(hook Hook) bool { return hook.Event == event })
	})
}

// Binding returns the files whose switches reach a hook in own, on a host where
// a managed hook answers to managed settings alone.
func (files Files) Binding(own *File) Files {
	if own.Scope == Managed {
		return files.In(Managed)
	}
	return files
}

// LockOut is [Files.Sets] for a managed switch that allows only managed hooks.
func (files Files) LockOut(own *File, key string) string {
	if own.Scope == Managed {
		return ""
	}
	return files.In(Managed).Sets(true, key)
}

// Sets says which file gives a setting this value, if that is the one in
// effect: managed settings beat a project's, which beat the user's.
func (files Files) Sets(value bool, keys ...string) string {
	for _, scope := range []Scope{Managed, Project, User} {
		for _, file := range slices.Backward(files.In(scope)) {
			switch file.Get(keys...) {
			case value:
				return fmt.Sprintf("%s sets %s to %t", file.Path, strings.Join(keys, "."), value)
			case !value:
				return ""
			}
		}
	}
	return ""
}
