package report

import (
	"io"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/text/count"
	"github.com/celgate/celgate/internal/text/page"
)

const maxChartDays = 90

// WriteHTML writes the report as one page that loads nothing and runs no script. Show is as for [Report.WriteText].
func (r *Report) WriteHTML(w io.Writer, show int) error {
	p := page.Start(w, "celgate log report", r.headline())
	p.Add(`<dl class="totals">`)
	for _, total := range r.totals() {
		p.Add(`<div class="%s"><dt>%s</dt><dd>%s</dd></div>`, total.tone, total.label, count.Number(total.size))
	}
	p.Add(`</dl>`)
	addDays(p, chartDays(r.Days))
	for _, s := range r.sections(show) {
		s.addTo(p)
	}
	p.AddCaveats("Gaps", r.caveats())
	return p.End()
}

// chartDays returns the last days, with those that have no record filled in. A gap longer
// than a week is shortened to one, so that a machine with a wrong clock cannot empty the chart.
func chartDays(days []*day) (chart []*day) {
	for i, d := range days {
		chart = append(chart, d)
		date, _ := time.Parse(time.DateOnly, d.Day)
		for n := 1; n <= 7 && i+1 < len(days); n++ {
			next := date.AddDate(0, 0, n).Format(time.DateOnly)
			if next == days[i+1].Day {
				break
			}
			chart = append(chart, &day{Day: next})
		}
	}
	return chart[max(0, len(chart)-maxChartDays):]
}

func addDays(p page.Page, days []*day) {
	highest := 0
	for _, d := range days {
		highest = max(highest, d.total())
	}
	if len(days) < 2 || highest == 0 {
		return
	}
	addHeading(p, "Stops by day", stopped{1, 1}.bar())
	p.Add(`<figure class="days"><small>%s</small><div>`, count.Number(highest))
	for _, d := range days {
		p.Add(`<p title="%s: %s denied and %s asked, of %s">`, d.Day, count.Number(d.Denied), count.Number(d.Asked), count.Of(d.Records, "decision"))
		for _, part := range d.bar() {
			p.Add(`<span class="%s" style="height:%s"></span>`, part.tone, page.Percent(part.size, highest))
		}
		p.Add(`</p>`)
	}
	p.Add(`</div><figcaption><small>%s</small><small>%s</small></figcaption></figure>`, days[0].Day, days[len(days)-1].Day)
}

// addHeading has a legend with each kind of segment that can be seen.
func addHeading(p page.Page, title string, segments []segment) {
	p.Add(`<header><h2>%s</h2>`, title)
	var labels []string
	for _, part := range segments {
		isSeen := func(other segment) bool { return other.label == part.label && other.size > 0 }
		if slices.Contains(labels, part.label) {
			continue
		}
		if labels = append(labels, part.label); slices.ContainsFunc(segments, isSeen) {
			p.Add(`<small class="legend %s">%s</small>`, part.tone, part.label)
		}
	}
	p.Add(`</header>`)
}

func (s section) addTo(p page.Page) {
	var segments []segment
	longest := 0
	for _, r := range s.rows {
		length := 0
		for _, part := range r.bar {
			length += part.size
		}
		segments, longest = append(segments, r.bar...), max(longest, length)
	}
	addHeading(p, s.title, segments)
	p.Add(`<div class="sheet"><table><tr>`)
	for _, c := range s.columns {
		p.Add(`<th scope="col" class="%s">%s</th>`, c.kind, c.title)
	}
	if longest > 0 {
		p.Add(`<th></th>`)
	}
	p.Add(`</tr>`)
	for _, r := range s.rows {
		s.addRow(p, r, longest)
	}
	p.Add(`</table>`)
	if s.more > 0 {
		p.Add(`<p class="rest">%s</p>`, s.rest())
	}
	p.Add(`</div>`)
}

func (s section) addRow(p page.Page, r row, longest int) {
	p.Add(`<tr>`)
	for i, c := range s.columns {
		switch cell := r.cells[i]; {
		case c.kind == stateColumn && cell != "":
			p.Add(`<td class="state"><span class="tag %s">%s</span></td>`, r.tone, cell)
		case c.kind == callColumn:
			p.Add(`<td class="call"><code>%s</code></td>`, cell)
		default:
			p.Add(`<td class="%s">%s</td>`, c.kind, cell)
		}
	}
	if longest > 0 {
		p.Add(`<td class="bar"><div>`)
		for _, part := range r.bar {
			if part.size > 0 {
				p.Add(`<span class="%s" style="width:%s" title="%s: %s"></span>`, part.tone, page.Percent(part.size, longest), part.label, count.Number(part.size))
			}
		}
		p.Add(`</div></td>`)
	}
	p.Add(`</tr>`)
	if r.note != "" {
		p.Add(`<tr class="note"><td></td><td colspan="%s"><code>%s</code></td></tr>`, len(s.columns)-1, r.note)
	}
}
