package policy

import (
	"fmt"
	"strings"
)

// A Position is a place in a policy file. Line and Col count from 1, Col in
// characters; both are 0 for a policy built from Go values.
type Position struct {
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
	Col  int    `json:"col,omitzero"`
}

// String returns file:line:col, or as much of it as is known.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// A Diagnostic is one fault in a policy, or one warning about it.
type Diagnostic struct {
	Position
	Code    string `json:"code,omitzero"` // a stable name for its kind, where it has one
	Message string `json:"message"`       // lower case, no full stop
	Hint    string `json:"hint,omitzero"` // the likely fix, if any
	Text    string `json:"-"`             // the source line, if known
}

// Error returns "file:line:col: message", followed by the source line and the hint.
func (d Diagnostic) Error() string {
	text := d.Message
	if at := d.String(); at != "" {
		text = at + ": " + text
	}
	if d.Hint != "" {
		text += "\n\thint: " + d.Hint
	}
	return text
}

// Diagnostics is every fault found in one run. It is the type of the errors
// that loading and compiling return.
type Diagnostics []Diagnostic

// Error returns the faults, one after another.
func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}
