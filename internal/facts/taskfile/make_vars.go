package taskfile

import (
	"maps"
	"slices"
	"strings"
)

// An origin says where a variable was set. A later origin wins over an earlier one.
type origin int

const (
	fromDefault origin = iota
	fromEnv
	fromFile
	fromArgs
	fromOverride
)

// A variable is one state of a make variable. It never changes.
type variable struct {
	text   string
	simple bool // text is expanded already
	origin origin
	base   *variable   // what text is appended to
	sides  []*variable // if set, the variable is one of these two, and nil is empty
}

type assignment struct {
	name, op, value                             string
	export, override, private, define, undefine bool
}

var operator = lazyRegexp(`^\s*(:{0,3}|[+?!])=[ \t]*`)

func parseAssignment(line string) (a assignment, ok bool) {
	for {
		word, rest := firstWord(line)
		flag := map[string]*bool{"export": &a.export, "unexport": &a.export, "override": &a.override,
			"private": &a.private, "define": &a.define, "undefine": &a.undefine}[word]
		if flag == nil || rest == "" || a.define || operator().MatchString(rest) {
			break
		}
		*flag, line = true, rest
	}
	i := indexOutside(line, ":=")
	if i < 0 {
		a.name, a.op = strings.TrimSpace(line), "="
		return a, a.define || a.undefine
	}
	if i > 0 && line[i] == '=' && strings.IndexByte("+?!", line[i-1]) >= 0 {
		i--
	}
	op := operator().FindString(line[i:])
	a.name, a.op, a.value = strings.TrimSpace(line[:i]), strings.TrimSpace(op), line[i+len(op):]
	return a, op != "" && (a.define || indexOutside(a.name, " \t") < 0)
}

// prepare does the expansion that make does on reading an assignment.
func (m *maker) prepare(a assignment) assignment {
	if a.name = strings.TrimSpace(m.expand(a.name)); hasHole(a.name) {
		m.unknown()
	}
	switch a.op {
	case ":=", "::=", ":::=":
		a.op, a.value = ":=", m.expand(a.value)
	case "!=":
		a.op, a.value = ":=", m.shell(m.expand(a.value))
	}
	if a.export {
		m.exported[a.name] = true
	}
	return a
}

// assigned returns what an assignment makes of the variable old.
func (m *maker) assigned(old *variable, a assignment, from origin) *variable {
	if a.override {
		from = fromOverride
	}
	if !m.enter(0) {
		return old
	}
	defer m.leave()
	switch {
	case old != nil && old.sides != nil && (a.op == "?=" || old.origin > from):
		return oneOf(m.assigned(old.sides[0], a, from), m.assigned(old.sides[1], a, from))
	case old != nil && (a.op == "?=" || old.origin > from):
		return old
	case a.undefine:
		return nil
	case a.op != "+=" || old == nil:
		return &variable{text: a.value, simple: a.op == ":=", origin: from}
	case old.simple:
		return &variable{text: m.expand(a.value), simple: true, origin: from, base: old}
	}
	return &variable{text: a.value, origin: from, base: old}
}

func oneOf(a, b *variable) *variable {
	if a == b {
		return a
	}
	v := &variable{sides: []*variable{a, b}, simple: true}
	for _, side := range v.sides {
		v.simple = v.simple && side != nil && side.simple
		if side != nil {
			v.origin = max(v.origin, side.origin)
		}
	}
	return v
}

func (m *maker) assign(a assignment, from origin) {
	a = m.prepare(a)
	if _, inherited := m.Env[a.name]; inherited || from == fromArgs {
		m.exported[a.name] = true
	}
	m.set(a.name, m.assigned(m.vars[a.name], a, from))
}

// A targetVariable is an assignment for some targets and their prerequisites.
type targetVariable struct {
	assignment
	target   string
	doubtful bool // it may not apply
}

func (m *maker) assignFor(targets []string, a assignment) {
	for _, target := range targets {
		// The value can refer to the target's earlier variables.
		outer := m.scope
		if strings.Contains(a.value, "$") && a.op != "=" && a.op != "+=" {
			m.enterScope(target, false)
		}
		m.targetVars = append(m.targetVars, targetVariable{m.prepare(a), target, len(m.forks) > 0 || a.private})
		m.scope = outer
	}
}

// enterScope adds the variables of a target, which win over those of patterns.
func (m *maker) enterScope(target string, withPatterns bool) {
	if !m.spend(4 * len(m.targetVars)) {
		return
	}
	outer, name := m.scope, m.pattern(target)
	for _, patterns := range []bool{true, false} {
		matched := map[string]bool{}
		for _, t := range m.targetVars {
			if strings.Contains(t.target, "%") != patterns || patterns && !withPatterns || !m.mayMatch(t.target, name) {
				continue
			}
			if m.scope == outer && m.spend(callCost*len(outer.vars)) {
				m.scope = &scope{maps.Clone(outer.vars)}
			}
			if m.stopped {
				return
			}
			old := m.find(t.name)
			v := m.assigned(old, t.assignment, fromFile)
			if _, sure := stemOf(t.target, target); t.doubtful || matched[t.name] || !sure {
				v = oneOf(old, v)
			}
			m.scope.vars[t.name], matched[t.name] = v, patterns && t.op != "+="
		}
	}
}

// A scope holds the target-specific variables in force.
type scope struct{ vars map[string]*variable }

// A fork records the variables set under an undecided condition.
type fork struct {
	condition string
	before    map[string]*variable
	other     map[string]*variable // as the side that was read first left them
}

func (m *maker) fork(condition string) *fork {
	f := &fork{condition: condition, before: map[string]*variable{}}
	m.forks = append(m.forks, f)
	return f
}

func (m *maker) set(name string, v *variable) {
	if len(m.forks) > 0 {
		f := m.forks[len(m.forks)-1]
		if _, ok := f.before[name]; !ok {
			f.before[name] = m.vars[name]
		}
	}
	m.vars[name] = v
}

func (m *maker) otherSide(f *fork) {
	if f.other != nil {
		m.stop() // a second else
		return
	}
	f.other = map[string]*variable{}
	for name, old := range f.before {
		f.other[name], m.vars[name] = m.vars[name], old
	}
}

func (m *maker) join(f *fork) {
	m.forks = m.forks[:len(m.forks)-1]
	if !m.spend(len(f.before) * (4*callCost + len(f.condition))) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(f.before)) {
		this := m.vars[name]
		other, ok := f.other[name]
		if !ok {
			other = f.before[name]
		}
		if other == nil && f.condition == "ifndef "+name && f.other == nil {
			other = this // the long way to write ?=
		} else if other == nil && strings.Contains(f.condition, "("+name+")") {
			other = &variable{text: m.unset(name), simple: true}
		}
		m.vars[name] = f.before[name]
		m.set(name, oneOf(other, this))
	}
}

func (m *maker) find(name string) *variable {
	if v := m.locals[name]; v != nil {
		return v
	}
	if v, ok := m.scope.vars[name]; ok {
		return v
	}
	return m.vars[name]
}

// optional matches the variables that are empty when nothing sets them: flags
// by convention, and make's automatic variables and arguments.
var optional = lazyRegexp(`^(\w*(FLAGS|_OPTS)|(LD)?LIBS|LOADLIBES|TARGET_(ARCH|MACH)|DESTDIR|EXEEXT|VPATH|MAKEFILES|\.[A-Z_]+|\d+|[@<^+?*|%][DF]?|\s*)$`)

func (m *maker) lookup(name string) string {
	v := m.find(name)
	switch {
	case v != nil:
		m.customised = m.customised || v.origin != fromDefault
		return m.valueOf(v, map[*variable]string{})
	case name == ".RECIPEPREFIX" || optional().MatchString(name):
		return ""
	case hasHole(name):
		return m.computed(name)
	}
	return m.unset(name)
}

// computed returns the value of any variable that a name with holes can be.
func (m *maker) computed(name string) string {
	pattern := m.mapHoles(name, func(hole, string) string { return "*" })
	value := m.unset(name)
	if m.spend(callCost * len(m.vars)) {
		for _, known := range slices.Concat(slices.Sorted(maps.Keys(m.vars)), slices.Sorted(maps.Keys(m.scope.vars))) {
			if !hasHole(known) && overlap(pattern, known) {
				value = m.either(value, m.lookup(known))
			}
		}
	}
	return value
}

// valueOf expands a variable. The sides of a fork share their past, so done
// keeps the work linear.
func (m *maker) valueOf(v *variable, done map[*variable]string) string {
	if value, ok := done[v]; ok || v == nil || !m.enter(0) {
		return value
	}
	defer m.leave()
	var chain []*variable
	for link := v; link != nil && m.spend(len(link.text)); link = link.base {
		chain = append(chain, link)
	}
	var parts []string
	for _, link := range slices.Backward(chain) {
		text := link.text
		if link.sides != nil {
			text = m.either(m.valueOf(link.sides[0], done), m.valueOf(link.sides[1], done))
		} else if !link.simple {
			text = m.expand(text)
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	done[v] = strings.Join(parts, " ")
	return done[v]
}

// with returns what f does while the given local variables are set.
func (m *maker) with(locals map[string]string, f func()) {
	saved := map[string]*variable{}
	m.spend(callCost * len(locals))
	for name, value := range locals {
		saved[name], m.locals[name] = m.locals[name], &variable{text: value, simple: true}
	}
	f()
	maps.Copy(m.locals, saved)
}
