package pins

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/mcpproxy/wire"
	"github.com/celgate/celgate/internal/text/term"
)

// reviewable returns JSON with sorted keys, one to a line, in which no character is invisible.
func reviewable[T *Lock | wire.Tool | string](value T) string {
	data, _ := jsonval.Marshal(value) // it was all read from JSON
	data, _ = jsontext.AppendFormat(nil, data, jsontext.WithIndent("  "))
	var text strings.Builder
	for _, r := range string(data) + "\n" {
		if r == '\n' || !term.IsInvisible(r) {
			text.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&text, `\u%04x`, unit)
		}
	}
	return text.String()
}

// Diff returns what has changed between two states of a server, or "" if nothing has. The old one may be nil.
func Diff(old, now *Server) string {
	if old == nil {
		old = &Server{}
	}
	var diff strings.Builder
	add := func(part, old, now string) {
		diff.WriteString(udiff.Unified("pinned "+part, "current "+part, old, now))
	}
	add("instructions", instructionsText(old), instructionsText(now))
	names := slices.Concat(slices.Collect(maps.Keys(old.Tools)), slices.Collect(maps.Keys(now.Tools)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		add("tool "+strings.TrimSpace(reviewable(name)), toolText(old.Tools[name]), toolText(now.Tools[name]))
	}
	return diff.String()
}

func instructionsText(s *Server) string {
	var text strings.Builder
	for line := range strings.Lines(s.Instructions) {
		text.WriteString(reviewable(line))
	}
	return text.String()
}

func toolText(tool wire.Tool) string {
	if tool == nil {
		return ""
	}
	return reviewable(tool)
}
