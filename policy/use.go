package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/internal/text/suggest"
)

// A use is one entry of a file's use list.
type use struct {
	settings
	from      string
	entry, at *configtree.Node // the whole entry, and the source that it names
	unit      *unit
}

// settings are what a use entry changes in a file and in all that the file uses.
type settings struct {
	params  map[string]any
	disable map[string]*configtree.Node // hook names, and where each was written
	mode    string
	onError OnError
}

// A variant is a unit under certain settings.
type variant struct {
	unit     *unit
	settings string
}

// An emission is one copy of a unit in the policy, and what was changed in it.
type emission struct {
	file int
	settings
}

func (d *decoder) use(n *configtree.Node) use {
	if n.Kind != configtree.Map {
		return use{from: d.filled(n, "an entry of use"), entry: n, at: n}
	}
	d.object(n, "an entry of use", useKeys...)
	u := use{entry: n, at: d.need(n, "an entry of use", "from")}
	u.from = d.filled(u.at, "from")
	u.settings = settings{
		params:  mapOf(d, n.Get("params"), "params", d.param),
		disable: map[string]*configtree.Node{},
		mode:    d.mode(n.Get("mode")),
		onError: OnError(d.choice(n.Get("on_error"), "on_error", string(OnErrorDeny), string(OnErrorContinue), string(OnErrorStop))),
	}
	for _, name := range oneOrMore(n.Get("disable")) {
		u.disable[d.filled(name, "a hook name")] = name
	}
	return u
}

// reach calls visit once for u and for each unit that it uses, however indirectly.
func (u *unit) reach(seen map[*unit]bool, visit func(*unit)) {
	if !seen[u] {
		seen[u] = true
		visit(u)
		for _, next := range u.uses {
			next.unit.reach(seen, visit)
		}
	}
}

// checkSettings refuses a param or a hook name that would change nothing.
func (l *loader) checkSettings(entry *use) {
	if len(entry.params)+len(entry.disable) == 0 {
		return
	}
	params, hooks, faulty := map[string]any{}, map[string]bool{}, false
	entry.unit.reach(map[*unit]bool{}, func(u *unit) {
		faulty = faulty || u.faulty
		if u.file != nil {
			maps.Copy(params, u.file.Params)
			for i := range u.file.Hooks {
				hooks[u.file.Hooks[i].Name] = true
			}
		}
	})
	if faulty {
		return // the name may be in the part that could not be read
	}
	for key, value := range l.entries(entry.entry.Get("params"), "params") {
		standard, ok := params[key.Text]
		if !ok {
			l.fail(key, suggest.Hint(key.Text, slices.Sorted(maps.Keys(params))), "%s has no param %q", entry.from, key.Text)
		} else if want := kindOf(standard); want != configtree.Null && want != value.Kind {
			l.mistyped(value, "param "+key.Text, want.String(), "")
		}
	}
	for name, at := range entry.disable {
		if !hooks[name] {
			l.fail(at, hookHint(name, slices.Sorted(maps.Keys(hooks))), "%s has no hook named %q", entry.from, name)
		}
	}
}

// hookHint also finds a hook whose pack prefix was left out.
func hookHint(name string, names []string) string {
	for _, known := range names {
		if len(known) > len(name) && known[len(known)-len(name)-1:] == "/"+name {
			return fmt.Sprintf("did you mean %q?", known)
		}
	}
	return suggest.Hint(name, names)
}

func kindOf(value any) configtree.Kind {
	switch value.(type) {
	case bool:
		return configtree.Bool
	case jsonval.Number:
		return configtree.Number
	case string:
		return configtree.String
	case []any:
		return configtree.List
	case map[string]any:
		return configtree.Map
	}
	return configtree.Null
}

// over returns the settings of an outer entry laid over those of an inner one.
func (s settings) over(inner settings) settings {
	return settings{
		params: union(inner.params, s.params), disable: union(inner.disable, s.disable),
		mode: cmp.Or(s.mode, inner.mode), onError: cmp.Or(s.onError, inner.onError),
	}
}

func union[V any](under, over map[string]V) map[string]V {
	if len(over) == 0 {
		return under
	}
	if len(under) == 0 {
		return over
	}
	m := maps.Clone(under)
	maps.Copy(m, over)
	return m
}

// within returns the part of the settings that changes something in f.
func (s settings) within(f *File) settings {
	own := settings{params: map[string]any{}, disable: map[string]*configtree.Node{}, onError: s.onError}
	for name, value := range s.params {
		if standard, ok := f.Params[name]; ok && jsonval.Text(standard) != jsonval.Text(value) {
			own.params[name] = value
		}
	}
	for i := range f.Hooks {
		h := &f.Hooks[i]
		if at := s.disable[h.Name]; at != nil && !h.Disabled {
			own.disable[h.Name] = at
		}
		if h.Shadow != (s.mode == modeShadow) {
			own.mode = s.mode
		}
	}
	if len(f.Exceptions) > 0 && s.mode == modeShadow {
		own.mode = s.mode
	}
	return own
}

// key is equal for equal settings, and empty for none.
func (s settings) key() string {
	if len(s.params)+len(s.disable) == 0 && s.mode == "" && s.onError == "" {
		return ""
	}
	return fmt.Sprintf("%s %q %s %s", jsonval.Text(s.params), slices.Sorted(maps.Keys(s.disable)), s.mode, s.onError)
}

func (s settings) apply(u *unit) File {
	f := *u.file
	f.Params, f.Hooks = union(f.Params, s.params), slices.Clone(f.Hooks)
	for i := range f.Hooks {
		h := &f.Hooks[i]
		h.Disabled = h.Disabled || s.disable[h.Name] != nil
		if s.mode != "" {
			h.Shadow = s.mode == modeShadow
		}
		if s.onError != "" && (s.onError != OnErrorDeny || u.mayFailClosed(h)) {
			h.OnError = s.onError
		}
	}
	if s.mode == modeShadow {
		f.Exceptions = shadowed(f.Exceptions)
	}
	return f
}

// mayFailClosed reports whether `on_error: deny` on a use entry reaches a hook.
// Nothing waits for a background hook, and where a deny means "keep working", a
// broken hook would never let the agent stop.
func (u *unit) mayFailClosed(h *Hook) bool {
	if u.dialect == zeph {
		return blocksInLaterZeph(h)
	}
	return !h.Async && !slices.ContainsFunc(h.Events, func(name string) bool {
		event, _ := events.Lookup(name)
		return event.Stop
	})
}

// emit adds to the policy what u uses, and then u, unless they are there already.
func (l *loader) emit(u *unit, s settings) {
	// Entries with settings can multiply a few small files without end, so each visit has a price.
	const price = 64
	visit := variant{u, s.key()}
	if visit.settings != "" && !l.charge(u.name, price+len(visit.settings), 0) || l.full || l.visited[visit] {
		return
	}
	l.visited[visit] = true
	for _, next := range u.uses {
		if l.infra.named && u.name == recommendedPack && next.from == infraPack {
			l.infra.inherit(s)
		} else {
			l.emit(next.unit, s.over(next.settings))
		}
	}
	if u.file == nil {
		return
	}
	s = s.within(u.file)
	own := variant{u, s.key()}
	if l.emitted[own] || len(l.copies[u]) > 0 && !l.charge(u.name, u.size, len(u.file.Hooks)) {
		return
	}
	l.emitted[own], l.copies[u] = true, append(l.copies[u], emission{len(l.files), s})
	if own.settings == "" {
		l.files = append(l.files, *u.file)
	} else {
		l.files = append(l.files, s.apply(u))
	}
	if u.dialect == zeph {
		l.warnOfFailClosed(u, s.onError)
	}
}

// warnOfDefeatedDisables finds hooks that are off in one copy of a file and on in another.
func (l *loader) warnOfDefeatedDisables() {
	for u, copies := range l.copies {
		if len(copies) == 1 {
			continue
		}
		running := map[string]bool{}
		for _, c := range copies {
			for _, h := range l.files[c.file].Hooks {
				running[h.Name] = running[h.Name] || !h.Disabled
			}
		}
		for _, c := range copies {
			for name, at := range c.disable {
				if running[name] {
					l.warn(at, "load it in one place only", "hook %q still runs: %s is also loaded without this disable", name, u.name)
				}
			}
		}
	}
}
