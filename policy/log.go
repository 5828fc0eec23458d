package policy

import (
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/events"
)

func (d *decoder) log(n *configtree.Node) Log {
	d.object(n, "log", logKeys...)
	var filter LogFilter
	for _, item := range d.list(n.Get("omit"), "omit") {
		filter.Omit = append(filter.Omit, d.choice(item, "an item of omit", events.Contents()...))
	}
	decisions := n.Get("decisions")
	for _, item := range d.list(decisions, "decisions") {
		word := d.choice(item, "an item of decisions", string(Continue), string(Allow), string(Ask), string(Deny))
		filter.Decisions = append(filter.Decisions, Decision(word))
	}
	if decisions.Is(configtree.List) && filter.Decisions == nil {
		d.fail(decisions, "leave the key out to keep them all", "decisions names none")
	}
	log := Log{Path: d.line(n.Get("path"), "path")}
	if filter.Omit != nil || filter.Decisions != nil {
		log.Filter = &filter
	}
	return log
}
