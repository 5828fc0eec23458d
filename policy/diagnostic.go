package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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
// Characters that a terminal would act on are escaped.
func (d Diagnostic) Error() string {
	text := d.Message
	if at := d.String(); at != "" {
		text = at + ": " + text
	}
	text = printable(text)
	if strings.TrimSpace(d.Text) != "" && d.Col > 0 {
		text += excerpt(d.Text, d.Col)
	}
	if d.Hint != "" {
		text += "\n\thint: " + printable(d.Hint)
	}
	return text
}

// excerpt returns the part of a line around a column, and a caret under that.
func excerpt(line string, col int) string {
	const reach = 80
	runes := []rune(line)
	at := min(col-1, len(runes))
	before, after := string(runes[max(at-reach, 0):at]), string(runes[at:min(at+reach, len(runes))])
	if at > reach {
		before = "..." + before
	}
	if at+reach < len(runes) {
		after += "..."
	}
	before = printable(strings.TrimLeft(before, " \t"))
	return "\n\t" + before + printable(after) + "\n\t" + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}

func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteByte(' ')
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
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

// sorted orders the diagnostics by position and drops repeats, which aliases cause.
func (ds Diagnostics) sorted() Diagnostics {
	slices.SortFunc(ds, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(ds)
}
