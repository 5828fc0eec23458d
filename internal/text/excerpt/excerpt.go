// Package excerpt shortens event text for a report.
package excerpt

import (
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/secrets"
)

const maxCharacters = 300

// Of returns the start of a JSON value's text. It masks secrets too, because
// transcripts hold them in the clear and reports get passed around.
func Of(value any) string { return Start(jsonval.Text(secrets.Redact(value))) }

// Start returns a text, or a copy of its start if it is long.
func Start(text string) string {
	if len(text) <= maxCharacters {
		return text
	}
	characters := 0
	for i := range text {
		if characters++; characters > maxCharacters {
			return text[:i] + "…"
		}
	}
	return text
}

// Subject picks the part of a payload by which a person would recognise the event.
func Subject(payload map[string]any) any {
	input, _ := payload["input"].(map[string]any)
	for _, value := range []any{input["command"], input["file_path"], input["url"], payload["prompt"], payload["input"]} {
		if value != nil {
			return value
		}
	}
	if len(payload) == 0 {
		return ""
	}
	return payload
}
