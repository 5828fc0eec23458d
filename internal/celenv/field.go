package celenv

import "github.com/celgate/celgate/internal/facts"

// True is the value of a presence or flag field that holds.
const True = "true"

// A Field is a place in the event that the index reads without running CEL.
// It must resolve exactly as the evaluator would, or not at all.
type Field struct {
	View *View
	Root Names

	// Path is the keys below Root. Under a fact it is one field of the
	// elements, and the Field has that value of every element.
	// Under files it may also be a test and its arguments: see [Field.IsFileTest].
	Path []string

	// Presence makes the value True if the last key is there (under a fact: if
	// there is an element), and leaves the field without a value if not.
	Presence bool

	// Optional is how many of the last keys may be absent, giving Default.
	Optional int
	Default  string

	globs func() *facts.Globs // of a [GlobTest]
}

// AppendValues appends the field's values to dst, and reports whether it
// resolves to strings.
func (f *Field) AppendValues(dst []string, s *Scope) ([]string, bool) {
	switch f.Root {
	case NamePayload:
		return f.appendPayloadValue(dst, s.event.Payload)
	case NameCommands, NameFiles, NameURLs, NamePackages, NamePushes:
		return s.appendFactValues(dst, f)
	case NameAgent:
		return append(dst, agentType.field(f.Path[0]).text(&s.event.Agent)), true
	case NameMCP:
		if _, unknown := s.UnknownMCPServer(); unknown {
			return dst, false // hooks are tried on several readings of the name
		}
		if f.Path[0] == "server" {
			return append(dst, s.mcp().Server), true
		}
		return append(dst, s.mcp().Tool), true
	}
	text, ok := s.text(f.View, f.Root)
	return append(dst, text), ok
}

func (f *Field) appendPayloadValue(dst []string, payload map[string]any) ([]string, bool) {
	var value any = payload
	for i, key := range f.Path {
		parent, ok := value.(map[string]any)
		if !ok {
			return dst, false
		}
		if value, ok = parent[key]; ok {
			continue
		}
		left := len(f.Path) - i
		if left <= f.Optional {
			return append(dst, f.Default), true
		}
		return dst, f.Presence && left == 1
	}
	if f.Presence {
		return append(dst, True), true
	}
	text, ok := value.(string)
	if !ok {
		return dst, false
	}
	return append(dst, text), true
}
