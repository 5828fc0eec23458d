// Package term prepares text for a person's terminal.
package term

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// Safe returns s as one line that cannot drive a terminal or disguise itself.
// Control characters (tabs and newlines too), invisible formatting such as
// bidirectional overrides, and invalid UTF-8 are written as Go escapes.
func Safe(s string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if r == utf8.RuneError && size == 1 || hidden(r) {
			quoted := strconv.QuoteToASCII(s[i : i+size])
			out.WriteString(s[done:i])
			out.WriteString(quoted[1 : len(quoted)-1])
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return out.String() + s[done:]
}

// SafeLines is [Safe] for a message of several lines, each of which may start with a tab.
func SafeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		rest := strings.TrimPrefix(line, "\t")
		lines[i] = line[:len(line)-len(rest)] + Safe(rest)
	}
	return strings.Join(lines, "\n")
}

func hidden(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A Style colours text, or leaves it alone. The zero Style leaves it alone.
// Its methods do not escape: pass untrusted text through [Safe] first.
type Style struct{ colour bool }

// NewStyle returns the style for text written to w: coloured only if w is a
// terminal and NO_COLOR is unset or empty.
func NewStyle(w io.Writer) Style {
	return Style{colour: os.Getenv("NO_COLOR") == "" && IsTerminal(w)}
}

// Bold marks a heading or a name.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim marks a detail.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Red marks a deny or a failure.
func (s Style) Red(text string) string { return s.paint("31", text) }

// Green marks an allow or a success.
func (s Style) Green(text string) string { return s.paint("32", text) }

// Yellow marks an ask or a warning.
func (s Style) Yellow(text string) string { return s.paint("33", text) }

func (s Style) paint(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
