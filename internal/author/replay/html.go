package replay

import (
	"errors"
	"io"

	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/page"
	"github.com/celgate/celgate/policy"
)

// WriteHTML writes the report as one page that loads nothing and runs no
// script. Show is as for [Report.WriteText].
func (r *Report) WriteHTML(w io.Writer, show int) error {
	p := page.Start(w, "celgate replay", r.headline())
	r.addTotals(p)
	r.addHits(p)
	r.addChanges(p, show)
	p.AddCaveats("Not judged", r.caveats())
	return errors.Join(r.spool.err, p.End())
}

func (r *Report) addTotals(p page.Page) {
	p.Add(`<dl class="totals">`)
	for _, d := range []policy.Decision{policy.Deny, policy.Ask, policy.Allow, policy.Continue} {
		p.Add(`<div class="%s"><dt>%s</dt><dd>%s <small>was %s</small></dd></div>`,
			d, d, count.Number(*r.After.of(d)), count.Number(*r.Before.of(d)))
	}
	p.Add(`<div><dt>not judged</dt><dd>%s</dd></div></dl>`, count.Number(r.Unjudged.total()))
}

func (r *Report) addHits(p page.Page) {
	fired, idle := r.split()
	if len(fired) > 0 {
		p.Add(`<h2>Hits</h2><table class="hits">`)
		share := func(n int) string { return page.Percent(n, fired[0].Hits+fired[0].Errors) }
		for _, h := range fired {
			p.Add(`<tr class="%s"><th scope="row" title="%s">%s</th><td class="kind">%s</td><td class="count">%s</td><td class="bar"><div>`,
				h.Action, h.Source, r.label(h.Hook, h.Source), h.kind(), count.Number(h.Hits))
			if h.Hits > 0 {
				p.Add(`<span data-shadow="%s" style="width:%s"></span>`, h.Shadow, share(h.Hits))
			}
			if h.Errors > 0 {
				p.Add(`<span class="failed" style="width:%s"></span><em>%s failed</em>`, share(h.Errors), count.Number(h.Errors))
			}
			p.Add(`</div></td></tr>`)
		}
		p.Add(`</table>`)
	}
	if len(idle) > 0 {
		p.Add(`<details class="idle"><summary>%s never fired</summary><ul>`, count.Of(len(idle), "hook"))
		for _, h := range idle {
			p.Add(`<li title="%s">%s</li>`, h.Source, r.label(h.Hook, h.Source))
		}
		p.Add(`</ul></details>`)
	}
}

func (r *Report) addChanges(p page.Page, show int) {
	if len(r.Changes) > 0 {
		p.Add(`<h2>Changes</h2>`)
	}
	for _, g := range r.Changes {
		p.Add(`<details class="group" open><summary><b title="%s">%s</b> <span class="tag %s">%s</span> → <span class="tag %s">%s</span>
<span class="count">%s</span></summary><table>`, g.Source, r.label(g.Hook, g.Source), g.From, g.From, g.To, g.To, count.Of(g.Count, "event"))
		reason := ""
		for c := range r.spool.first(g.Events, show) {
			if c.Reason != reason {
				reason = c.Reason
				p.Add(`<tr><td class="reason" colspan="3">%s</td></tr>`, reason)
			}
			p.Add(`<tr><td class="tool">%s</td><td><code>%s</code></td><td class="place" title="%s">%s</td></tr>`,
				c.what(), c.Excerpt, c.when(), c.place())
		}
		if note := g.rest(show); note != "" {
			p.Add(`<tr><td class="rest" colspan="3">%s</td></tr>`, note)
		}
		p.Add(`</table></details>`)
	}
}
