package compile

import (
	"cmp"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/compiled/index"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// link orders the rules into a chain for each event, and indexes it.
func (c *compiler) link(needs []index.Needs, newIndex func([]index.Needs, int) *index.Index) map[string]*compiled.Chain {
	chains := map[string]*compiled.Chain{}
	for _, event := range events.Builtin {
		chains[event.Name] = &compiled.Chain{Event: event}
	}
	for name := range c.declared {
		event, _ := events.Lookup(name)
		chains[name] = &compiled.Chain{Event: event}
	}

	deadlines := c.deadlines()
	for _, rule := range c.out.Rules {
		if rule.Hook.Disabled {
			continue
		}
		for _, name := range rule.Hook.Events {
			ch := chains[events.Canonical(name)]
			if last := len(ch.Links) - 1; last >= 0 && ch.Links[last].Rule == rule {
				continue // two spellings of one event
			}
			ch.Links = append(ch.Links, compiled.Link{
				Rule:     rule,
				OnError:  cmp.Or(rule.Hook.OnError, defaultOnError(rule, ch.Event)),
				Deadline: deadlines.of(rule.File, ch.Event.Name),
			})
		}
	}

	byTool := c.fields.id(celenv.Field{Root: celenv.NameTool})
	for _, ch := range chains {
		slices.SortStableFunc(ch.Links, func(a, b compiled.Link) int { return cmp.Compare(b.Hook.Priority, a.Hook.Priority) })
		ordered := make([]index.Needs, len(ch.Links))
		for i, link := range ch.Links {
			if ordered[i] = needs[link.ID]; link.Dead(ch.Event) {
				ordered[i] = index.Never()
			}
		}
		ch.Index = newIndex(ordered, byTool)
		ch.Scopes = scopesOf(ch.Links)
	}
	for _, spelling := range events.Spellings() {
		chains[spelling] = chains[events.Canonical(spelling)]
	}
	return chains
}

func defaultOnError(rule *compiled.Rule, event events.Traits) policy.OnError {
	guards := rule.Action == policy.ActionDeny || rule.Action == policy.ActionAsk || rule.Action == policy.ActionModify || rule.Mark != nil
	if !event.Stop && (guards || rule.Action.External() && !rule.Hook.Async && event.Gate) {
		return policy.OnErrorDeny
	}
	return policy.OnErrorContinue
}

// deadlines holds what each file declares for an event, and the shortest in each layer.
type deadlines map[deadlineKey]time.Duration

type deadlineKey struct {
	file  *compiled.File // nil for the layer as a whole
	layer int
	event string
}

func (c *compiler) deadlines() deadlines {
	all := deadlines{}
	for i := range c.out.Files {
		file := &c.out.Files[i]
		for name, spec := range file.Events {
			for _, owner := range []*compiled.File{file, nil} {
				key := deadlineKey{owner, file.Layer, events.Canonical(name)}
				if had := all[key]; had == 0 || spec.Deadline > 0 && spec.Deadline < had {
					all[key] = spec.Deadline
				}
			}
		}
	}
	return all
}

// of prefers the file's own declaration, so that another file cannot cut its hooks short.
func (d deadlines) of(file *compiled.File, event string) time.Duration {
	if own, ok := d[deadlineKey{file, file.Layer, event}]; ok {
		return own
	}
	return d[deadlineKey{nil, file.Layer, event}]
}
