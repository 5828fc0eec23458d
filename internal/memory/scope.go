package memory

import (
	"net/url"
	"strings"
)

// The kinds of scope.
const (
	Session = "session"
	Project = "project"
	User    = "user"

	// Calls holds the engine's notes on which events of a session are one call.
	Calls = "calls"
)

// Kinds returns the kinds of scope that a policy can name.
func Kinds() []string { return []string{Session, Project, User} }

// A Scope is a set of marks that is apart from all others.
type Scope struct {
	Kind   string `json:"scope"`
	Owner  string `json:"owner"`           // a session's id, a project's path or a user's home
	Layer  string `json:"layer,omitzero"`  // empty for a policy that was named
	Shadow bool   `json:"shadow,omitzero"` // it holds the marks of shadow hooks
}

// maxPart bounds an owner or a layer in a scope's name, since stores bound their keys.
const maxPart = 512

// Shorten returns an owner or a layer as a scope's name holds it.
func Shorten(part string) string {
	if len(part) > maxPart {
		return "sha256:" + HashKey(part)
	}
	return part
}

// String returns the name under which stores keep the scope. It is stored data: never change it.
func (s Scope) String() string {
	name := s.Kind + "/" + url.PathEscape(Shorten(s.Owner)) + "/" + url.PathEscape(Shorten(s.Layer))
	if s.Shadow {
		name += "/shadow"
	}
	return name
}

// ParseScope undoes [Scope.String]. A name in another form is all kind.
func ParseScope(name string) Scope {
	parts := strings.Split(name, "/")
	if len(parts) < 3 {
		return Scope{Kind: name}
	}
	owner, _ := url.PathUnescape(parts[1])
	layer, _ := url.PathUnescape(parts[2])
	return Scope{Kind: parts[0], Owner: owner, Layer: layer, Shadow: len(parts) > 3}
}
