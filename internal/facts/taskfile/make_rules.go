package taskfile

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

type rule struct {
	static             string // the target pattern of a static pattern rule
	prereqs, orderOnly string
	recipe             []recipeLine
	doubleColon        bool
	doubtful           bool // it was read under an undecided condition
	inUse              bool // a pattern rule occurs once in a chain
}

type recipeLine struct {
	at   position
	text string
}

// A match is a rule as it applies to one target.
type match struct {
	*rule
	target             string
	dir, stem          string
	prereqs, orderOnly []string
	others             []string // the prerequisites from all explicit rules for the target
	implicit           bool     // it is a pattern rule or a suffix rule
	catchAll           bool     // its target is %
	narrow             bool     // its target is another pattern, which surely matches
}

var (
	suffixRule    = lazyRegexp(`^(\.[\w+-]+)(\.[\w+-]+)?$`)
	specialTarget = lazyRegexp(`^\.(PHONY|SUFFIXES|DEFAULT|PRECIOUS|(NOT)?INTERMEDIATE|SECONDARY|IGNORE|SILENT|NOTPARALLEL|POSIX|WAIT|ONESHELL|SECONDEXPANSION|DELETE_ON_ERROR|EXPORT_ALL_VARIABLES)$`)
)

func (m *maker) addRule(targets, rest string) *rule {
	r := &rule{doubtful: len(m.forks) > 0}
	rest, r.doubleColon = strings.CutPrefix(rest, ":")
	if static, prereqs, ok := strings.Cut(rest, ":"); ok && strings.Contains(static, "%") {
		r.static, rest = strings.TrimPrefix(strings.TrimSpace(static), "./"), prereqs
	}
	r.prereqs, r.orderOnly, _ = strings.Cut(rest, "|")
	if strings.Contains(targets+rest, `\`) || strings.Contains(targets, "(") {
		m.unknown() // escaped names and archive members
	}
	for _, target := range m.names(targets) {
		name := m.pattern(target)
		switch name {
		case ".PHONY":
			for _, phony := range m.names(rest) {
				m.phony[phony] = m.phony[phony] || len(m.forks) == 0 && !hasHole(phony)
			}
		case ".SUFFIXES":
			for _, suffix := range m.names(rest) {
				m.suffixes[m.pattern(suffix)] = true
			}
		case ".ONESHELL":
			m.oneShell = yes | verdictOf(len(m.forks) == 0)
		case ".EXPORT_ALL_VARIABLES":
			m.exportAll = true
		}
		switch {
		case strings.Contains(name, "%"):
			m.implicit = append(m.implicit, match{rule: r, target: target})
			continue
		case strings.Contains(name, "*"):
			m.vague = append(m.vague, match{rule: r, target: target})
		default:
			if m.explicit[name] == nil {
				m.targets = append(m.targets, name)
			}
			m.explicit[name] = append(m.explicit[name], match{rule: r, target: target})
		}
		if s := suffixRule().FindStringSubmatch(name); s != nil && !specialTarget().MatchString(name) {
			m.suffixRules = append(m.suffixRules, match{rule: r, target: "%" + s[2], prereqs: []string{"%" + s[1]}})
		}
		if name[0] != '.' || strings.Contains(name, "/") {
			m.offerGoal(target)
		}
	}
	return r
}

var defaultSuffix = lazyRegexp(`^\.(out|a|ln|o|c|cc|C|cpp|p|f|F|m|r|y|l|ym|yl|s|S|mod|sym|def|h|info|dvi|tex|texinfo|texi|txinfo|w|ch|web|sh|elc|el)$`)

func (m *maker) isSuffix(s string) bool {
	return m.spend(len(s)) && (m.suffixes[s] || m.suffixes["*"] || defaultSuffix().MatchString(s))
}

// offerGoal makes target the default goal if there may be none yet.
func (m *maker) offerGoal(target string) {
	goal := m.lookup(".DEFAULT_GOAL")
	if slices.Contains(m.variants(goal), "") || strings.HasSuffix(goal, perhaps) {
		m.set(".DEFAULT_GOAL", &variable{text: strings.Join(append(m.names(goal), target), " "), simple: true, origin: fromFile})
	}
}

// bind fills in the stem and the prerequisites for a target.
func (m *maker) bind(x match, target, pattern string) match {
	if pattern != "" {
		name := strings.ReplaceAll(target, perhaps, "")
		if x.static == "" && !strings.Contains(pattern, "/") {
			x.dir, name = path.Split(name)
		}
		var ok bool
		if x.stem, ok = stemOf(pattern, name); !ok {
			x.stem = m.blur(name)
		}
	} else {
		x.stem = withoutSuffix(target)
	}
	fill := func(text string) []string {
		if strings.Contains(text, "$") { // .SECONDEXPANSION
			m.with(automatic(target, x), func() { text = m.expand(text) })
		}
		names := m.names(text)
		for i, name := range names {
			if pattern != "" && strings.Contains(name, "%") && m.spend(len(target)) {
				names[i] = x.dir + strings.Replace(name, "%", x.stem, 1)
			}
		}
		return names
	}
	x.prereqs, x.orderOnly = fill(strings.Join(x.prereqs, " ")+" "+x.rule.prereqs), fill(x.rule.orderOnly)
	x.target = target
	return x
}

// matches returns the rules that may apply to a target. Which files exist is
// not known, so every pattern rule that fits counts.
func (m *maker) matches(target string, inChain bool) (found []match, hasRecipe bool) {
	name := m.pattern(target)
	for _, x := range m.explicit[name] {
		found = append(found, m.bind(x, target, x.static))
		hasRecipe = hasRecipe || x.recipe != nil && !x.doubtful
	}
	for _, x := range m.vague {
		if m.mayMatch(x.target, name) {
			found = append(found, m.bind(x, target, x.static))
		}
	}
	if hasRecipe || m.phony[name] {
		return found, true
	}
	for _, x := range slices.Concat(m.implicit, m.suffixRules) {
		if x.prereqs != nil && !m.isSuffix(x.prereqs[0][1:]) {
			continue
		}
		if !m.spend(0) || x.inUse || inChain && x.target == "%" && len(x.prereqs)+len(strings.TrimSpace(x.rule.prereqs)) > 0 {
			continue
		}
		if m.mayMatch(x.target, name) || !strings.Contains(x.target, "/") && m.mayMatch(x.target, path.Base(name)) {
			x.implicit, x.catchAll = true, x.target == "%"
			_, sure := stemOf(x.target, target)
			x.narrow = sure && !x.catchAll && !x.doubtful && x.recipe != nil
			found = append(found, m.bind(x, target, x.target))
		}
	}
	return found, false
}

// A visit is a target with the variables that it inherits.
type visit struct {
	target string
	scope  *scope
	early  bool
}

// build adds the steps that bring a target up to date, and reports whether the
// makefile has a recipe for it.
func (m *maker) build(target string, inChain bool) (made bool) {
	key := visit{target, m.scope, m.remaking}
	if made, ok := m.visited[key]; ok || m.building[target] || !m.enter(len(target)) {
		return made
	}
	defer m.leave()
	m.building[target] = true
	defer func() { m.building[target], m.visited[key], m.scope = false, made, key.scope }()

	name := m.pattern(target)
	if strings.Contains(name, "*") {
		for _, known := range m.targets {
			if m.stopped {
				return false
			}
			if m.mayMatch(known, name) && !specialTarget().MatchString(known) {
				m.build(known, inChain)
			}
		}
	}
	for _, dir := range m.searchDirs {
		if found := path.Join(dir, name); m.spend(len(found)) && m.explicit[found] != nil {
			m.build(found, inChain)
		}
	}
	m.enterScope(target, true)
	found, settled := m.matches(target, inChain)
	var all, orderOnly []string
	for _, x := range found {
		if !x.implicit {
			all, orderOnly = append(all, x.prereqs...), append(orderOnly, x.orderOnly...)
		}
		wasInUse := x.inUse
		x.inUse = x.implicit
		for _, prereq := range slices.Concat(x.prereqs, x.orderOnly, m.names(m.lookup(".EXTRA_PREREQS"))) {
			m.build(prereq, x.implicit)
		}
		x.inUse = wasInUse
	}
	for _, x := range found {
		if x.recipe != nil && !m.stopped {
			made = true
			if x.implicit || !x.doubleColon {
				x.others, x.orderOnly = all, unique(slices.Concat(x.orderOnly, orderOnly))
			}
			m.runRecipe(x)
		}
	}
	if settled || m.remaking {
		return made
	}
	// Make tries no catch-all rule on a name that a narrower pattern matches.
	if ext := path.Ext(name); ext == ".o" || ext == ".c" || !slices.ContainsFunc(found, func(x match) bool { return x.narrow }) {
		m.runBuiltins(match{target: target, stem: withoutSuffix(target), others: all})
	}
	for _, x := range m.explicit[".DEFAULT"] {
		if m.explicit[name] == nil && !m.stopped {
			m.runRecipe(match{rule: x.rule, target: target, prereqs: []string{target}})
		}
	}
	return made
}

func withoutSuffix(name string) string {
	name = strings.ReplaceAll(name, perhaps, "")
	return strings.TrimSuffix(name, path.Ext(name))
}

func unique(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func automatic(target string, x match) map[string]string {
	repeated := x.others
	if x.implicit || len(x.others) == 0 {
		repeated = slices.Concat(x.prereqs, x.others)
	}
	all := unique(slices.Concat(x.prereqs, x.others))
	vars := map[string]string{"|": strings.Join(x.orderOnly, " ")}
	for name, words := range map[string][]string{"@": {target}, "*": {x.dir + x.stem}, "<": all[:min(1, len(all))], "^": all, "?": all, "+": repeated} {
		var dirs, files []string
		for _, word := range words {
			dir, file := path.Split(word)
			dirs, files = append(dirs, cmp.Or(strings.TrimSuffix(dir, "/"), dir, ".")), append(files, file)
		}
		vars[name], vars[name+"D"], vars[name+"F"] = strings.Join(words, " "), strings.Join(dirs, " "), strings.Join(files, " ")
	}
	return vars
}
