package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/term"
)

// maxPadding keeps one long name from widening every row of its table.
const maxPadding = 40

// WriteText writes the report for a terminal, with up to show rows of each table,
// or all of them if show is 0. A session's steps are always all there.
func (r *Report) WriteText(w io.Writer, show int) error {
	style, out := term.NewStyle(w), bufio.NewWriter(w)
	fmt.Fprintln(out, style.Bold(term.Safe(r.headline())))
	var totals []string
	for _, total := range r.totals() {
		totals = append(totals, count.Number(total.size)+" "+total.tone.paint(style, total.label))
	}
	fmt.Fprintln(out, strings.Join(totals, ", "))
	for _, s := range r.sections(show) {
		fmt.Fprintf(out, "\n%s\n", style.Bold(s.title))
		s.writeText(out, style)
	}
	if caveats := r.caveats(); len(caveats) > 0 {
		fmt.Fprintf(out, "\n%s\n", style.Bold("Gaps"))
		for _, caveat := range caveats {
			fmt.Fprintf(out, "  %s\n", term.Safe(caveat))
		}
	}
	return out.Flush()
}

func (s section) writeText(out io.Writer, style term.Style) {
	var titles []string
	widths := make([]int, len(s.columns))
	for i, c := range s.columns {
		titles, widths[i] = append(titles, c.title), len(c.title)
		for _, r := range s.rows {
			widths[i] = max(widths[i], min(maxPadding, utf8.RuneCountInString(term.Safe(r.cells[i]))))
		}
	}
	line := func(r row) string {
		var text strings.Builder
		for i, c := range s.columns {
			cell := term.Safe(r.cells[i])
			padding := strings.Repeat(" ", max(0, widths[i]-utf8.RuneCountInString(cell)))
			switch c.kind {
			case numberColumn:
				cell, padding = padding+cell, ""
			case stateColumn:
				cell = r.tone.paint(style, cell)
			}
			text.WriteString("  " + cell + padding)
		}
		return strings.TrimRight(text.String(), " ")
	}
	fmt.Fprintln(out, style.Dim(line(row{cells: titles})))
	for _, r := range s.rows {
		fmt.Fprintln(out, line(r))
		if r.note != "" {
			fmt.Fprintf(out, "  %*s  %s\n", widths[0], "", style.Dim(term.Safe(r.note)))
		}
	}
	if s.more > 0 {
		fmt.Fprintf(out, "  %s\n", style.Dim(s.rest()))
	}
}

func (t tone) paint(style term.Style, text string) string {
	switch t {
	case denyTone:
		return style.Red(text)
	case askTone:
		return style.Yellow(text)
	case allowTone:
		return style.Green(text)
	}
	return text
}
