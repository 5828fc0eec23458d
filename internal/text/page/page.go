// Package page writes reports as HTML pages that load nothing and run no script.
//
// It stands in for html/template, which would keep the linker from dropping
// unused methods and so slow the start of every hook.
package page

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"

	"github.com/celgate/celgate/internal/text/term"
)

//go:embed page.css
var style string

// A Page is one page that is being written.
type Page struct{ out *bufio.Writer }

// markup is HTML from the program's source. Other packages can supply it only as a constant.
type markup string

// Start writes the top of a page, with the name of the command that made it and a headline.
func Start(w io.Writer, command, headline string) Page {
	p := Page{bufio.NewWriter(w)}
	p.Add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>`, command)
	fmt.Fprintf(p.out, "<style>\n%s</style>\n", style)
	p.Add(`<main><p class="brand">%s</p><h1>%s</h1>`, command, headline)
	return p
}

// Add fills each %s, which must be in text or a quoted attribute, with an escaped value.
func (p Page) Add(format markup, values ...any) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = html.EscapeString(term.Safe(fmt.Sprint(value)))
	}
	fmt.Fprintf(p.out, string(format)+"\n", escaped...)
}

// AddCaveats lists what the report leaves out, if there is anything.
func (p Page) AddCaveats(heading string, caveats []string) {
	if len(caveats) == 0 {
		return
	}
	p.Add(`<h2>%s</h2><ul class="caveats">`, heading)
	for _, caveat := range caveats {
		p.Add(`<li>%s</li>`, caveat)
	}
	p.Add(`</ul>`)
}

// End completes the page, and returns the first error in writing it.
func (p Page) End() error {
	p.Add(`</main></html>`)
	return p.out.Flush()
}

// Percent returns part's share of whole as a CSS length.
func Percent(part, whole int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}
