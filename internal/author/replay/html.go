package replay

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"html"
	"io"

	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

//go:embed page.css
var pageStyle string

// A page writes HTML. It stands in for html/template, which would keep the
// linker from dropping unused methods and so slow the start of every hook.
type page struct{ *bufio.Writer }

// markup is HTML written in this file. No string variable converts to it unasked.
type markup string

// add fills each %s, which must be in text or a quoted attribute, with an escaped value.
func (p page) add(format markup, values ...any) {
	escaped := make([]any, len(values))
	for i, value := range values {
		escaped[i] = html.EscapeString(term.Safe(fmt.Sprint(value)))
	}
	fmt.Fprintf(p, string(format)+"\n", escaped...)
}

// WriteHTML writes the report as one page that loads nothing and runs no
// script. Show is as for [Report.WriteText].
func (r *Report) WriteHTML(w io.Writer, show int) error {
	p := page{bufio.NewWriter(w)}
	p.add(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>celgate replay</title>`)
	fmt.Fprintf(p, "<style>\n%s</style>\n", pageStyle)
	p.add(`<main><p class="brand">celgate replay</p><h1>%s</h1>`, r.headline())
	r.addTotals(p)
	r.addHits(p)
	r.addChanges(p, show)
	if caveats := r.caveats(); len(caveats) > 0 {
		p.add(`<h2>Not judged</h2><ul class="caveats">`)
		for _, caveat := range caveats {
			p.add(`<li>%s</li>`, caveat)
		}
		p.add(`</ul>`)
	}
	p.add(`</main></html>`)
	return errors.Join(r.spool.err, p.Flush())
}

func (r *Report) addTotals(p page) {
	p.add(`<dl class="totals">`)
	for _, d := range []policy.Decision{policy.Deny, policy.Ask, policy.Allow, policy.Continue} {
		p.add(`<div class="%s"><dt>%s</dt><dd>%s <small>was %s</small></dd></div>`,
			d, d, number(*r.After.of(d)), number(*r.Before.of(d)))
	}
	p.add(`<div><dt>not judged</dt><dd>%s</dd></div></dl>`, number(r.Unjudged.total()))
}

func (r *Report) addHits(p page) {
	fired, idle := r.split()
	if len(fired) > 0 {
		p.add(`<h2>Hits</h2><table class="hits">`)
		share := func(n int) string {
			return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(fired[0].Hits+fired[0].Errors))
		}
		for _, h := range fired {
			p.add(`<tr class="%s"><th scope="row" title="%s">%s</th><td class="kind">%s</td><td class="count">%s</td><td class="bar"><div>`,
				h.Action, h.Source, r.label(h.Hook, h.Source), h.kind(), number(h.Hits))
			if h.Hits > 0 {
				p.add(`<span data-shadow="%s" style="width:%s"></span>`, h.Shadow, share(h.Hits))
			}
			if h.Errors > 0 {
				p.add(`<span class="failed" style="width:%s"></span><em>%s failed</em>`, share(h.Errors), number(h.Errors))
			}
			p.add(`</div></td></tr>`)
		}
		p.add(`</table>`)
	}
	if len(idle) > 0 {
		p.add(`<details class="idle"><summary>%s never fired</summary><ul>`, plural(len(idle), "hook"))
		for _, h := range idle {
			p.add(`<li title="%s">%s</li>`, h.Source, r.label(h.Hook, h.Source))
		}
		p.add(`</ul></details>`)
	}
}

func (r *Report) addChanges(p page, show int) {
	if len(r.Changes) > 0 {
		p.add(`<h2>Changes</h2>`)
	}
	for _, g := range r.Changes {
		p.add(`<details class="group" open><summary><b title="%s">%s</b> <span class="tag %s">%s</span> → <span class="tag %s">%s</span>
<span class="count">%s</span></summary><table>`, g.Source, r.label(g.Hook, g.Source), g.From, g.From, g.To, g.To, plural(g.Count, "event"))
		reason := ""
		for c := range r.spool.first(g.Events, show) {
			if c.Reason != reason {
				reason = c.Reason
				p.add(`<tr><td class="reason" colspan="3">%s</td></tr>`, reason)
			}
			p.add(`<tr><td class="tool">%s</td><td><code>%s</code></td><td class="place" title="%s">%s</td></tr>`,
				c.what(), c.Excerpt, c.when(), c.place())
		}
		if note := g.rest(show); note != "" {
			p.add(`<tr><td class="rest" colspan="3">%s</td></tr>`, note)
		}
		p.add(`</table></details>`)
	}
}
