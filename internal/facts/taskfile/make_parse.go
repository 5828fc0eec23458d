package taskfile

import (
	"slices"
	"strings"
)

// A source is makefile text that is being read.
type source struct {
	lines  []string
	next   int
	rules  []*rule // the rules that a recipe line would belong to
	blocks []block // the open conditionals
}

// A block is an open conditional.
type block struct {
	verdict   verdict // of the current side; zero inside a side that is skipped
	chained   bool    // opened by "else if", so it shares its parent's endif
	fork      *fork   // set if undecided
	elseRules []*rule // source.rules on the other side
}

func (s *source) skipping() bool {
	return len(s.blocks) > 0 && s.blocks[len(s.blocks)-1].verdict&yes == 0
}

// line returns the next line with its continuations, which are left in place.
func (s *source) line() string {
	start := s.next
	for s.next++; s.next < len(s.lines) && continues(s.lines[s.next-1]); {
		s.next++
	}
	return strings.Join(s.lines[start:s.next], "\n")
}

func continues(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

var continuation = lazyRegexp(`[ \t]*(\\\n[ \t]*)+`)

func unfold(s string) string {
	if !strings.Contains(s, "\\\n") {
		return s
	}
	return continuation().ReplaceAllString(s, " ")
}

// indexOutside finds the first of chars that is neither escaped nor in a reference.
func indexOutside(s, chars string) int {
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s) && strings.IndexByte(`\#:;`, s[i+1]) >= 0:
			i++
		case s[i] == '$' && i+1 < len(s):
			if i = referenceEnd(s, i+1); i < 0 {
				return -1
			}
		case strings.IndexByte(chars, s[i]) >= 0:
			return i
		}
	}
	return -1
}

func uncomment(s string) string {
	if i := indexOutside(s, "#"); i >= 0 {
		s = s[:i]
	}
	return strings.ReplaceAll(s, `\#`, "#")
}

func firstWord(s string) (word, rest string) {
	s = strings.TrimLeft(s, " \t")
	if i := strings.IndexAny(s, " \t"); i >= 0 {
		return s[:i], strings.TrimLeft(s[i:], " \t")
	}
	return s, ""
}

// parse reads makefile text. Text from $(eval) has no file of its own.
func (m *maker) parse(file, text string) {
	if !m.enter(len(text)) {
		return
	}
	defer m.leave()
	defer func(at position) { m.at = at }(m.at)
	s := &source{lines: strings.Split(text, "\n")}
	for s.next < len(s.lines) && m.spend(0) {
		if file != "" {
			m.at = position{file, s.next + 1}
		}
		raw, prefix := s.line(), m.recipePrefix()
		if len(s.rules) > 0 && strings.HasPrefix(raw, prefix) {
			if !s.skipping() {
				m.addRecipe(s.rules, strings.ReplaceAll(raw[1:], "\n"+prefix, "\n"))
			}
			continue
		}
		m.statement(s, raw)
	}
	for len(s.blocks) > 0 {
		m.unknown()
		m.endBlock(s)
	}
}

func (m *maker) recipePrefix() string {
	prefix := m.lookup(".RECIPEPREFIX") + "\t"
	if hasHole(prefix) {
		m.stop()
	}
	return prefix[:1]
}

func (m *maker) statement(s *source, raw string) {
	line := uncomment(unfold(raw))
	word, rest := firstWord(line)
	a, isAssignment := parseAssignment(line)
	switch {
	case word == "":
		return
	case a.define:
		a.value = m.defineBody(s)
	case !isAssignment && m.conditional(s, word, rest):
		return
	}
	if s.skipping() {
		return
	}
	s.rules = nil
	switch {
	case isAssignment:
		m.assign(a, fromFile)
	case word == "include" || word == "-include" || word == "sinclude":
		for _, name := range m.names(m.expand(rest)) {
			m.include(name, word != "include")
		}
	case word == "export":
		m.exportAll = m.exportAll || rest == ""
		for _, name := range m.names(m.expand(rest)) {
			m.exported[name] = true
		}
	case word == "unexport": // exporting too much hides nothing
		m.expand(rest)
	case word == "vpath":
		_, dirs := firstWord(m.expand(rest))
		m.searchDirs = append(m.searchDirs, m.names(strings.ReplaceAll(dirs, ":", " "))...)
	case word == "load" || word == "-load":
		m.unknown()
	default:
		s.rules = m.parseRule(raw)
	}
}

func (m *maker) defineBody(s *source) string {
	var body []string
	prefix := m.recipePrefix()
	for depth := 1; s.next < len(s.lines); {
		line := unfold(s.line())
		switch word, _ := firstWord(line); {
		case strings.HasPrefix(line, prefix):
		case word == "define":
			depth++
		case word == "endef":
			if depth--; depth == 0 {
				return strings.Join(body, "\n")
			}
		}
		body = append(body, line)
	}
	m.unknown()
	return ""
}

// conditional handles the line if it is a conditional directive.
func (m *maker) conditional(s *source, word, rest string) bool {
	switch {
	case word == "ifdef" || word == "ifndef" || word == "ifeq" || word == "ifneq":
		b := block{elseRules: s.rules}
		if !s.skipping() {
			b.verdict = m.test(word, strings.TrimSpace(rest))
		}
		if b.verdict == undecided {
			b.fork = m.fork(word + " " + strings.TrimSpace(rest))
		}
		s.blocks = append(s.blocks, b)
	case len(s.blocks) == 0:
		return false
	case word == "else":
		b := &s.blocks[len(s.blocks)-1]
		if b.verdict = b.verdict.not(); b.fork != nil {
			m.otherSide(b.fork)
			s.rules, b.elseRules = b.elseRules, s.rules
		}
		if word, rest = firstWord(rest); strings.HasPrefix(word, "if") && m.conditional(s, word, rest) {
			s.blocks[len(s.blocks)-1].chained = true
		}
	case word == "endif":
		for chained := true; chained; {
			chained = m.endBlock(s)
		}
	default:
		return false
	}
	return true
}

func (m *maker) endBlock(s *source) (chained bool) {
	b := s.blocks[len(s.blocks)-1]
	s.blocks = s.blocks[:len(s.blocks)-1]
	if b.fork != nil {
		m.join(b.fork)
		for _, r := range b.elseRules {
			if m.spend(len(s.rules)) && !slices.Contains(s.rules, r) {
				s.rules = append(slices.Clip(s.rules), r)
			}
		}
	}
	return b.chained
}

var quotedPair = lazyRegexp(`^(?:"([^"]*)"|'([^']*)')\s*(?:"([^"]*)"|'([^']*)')$`)

func (m *maker) test(word, rest string) verdict {
	v := undecided
	if strings.HasSuffix(word, "def") {
		// Make tests the unexpanded text. An unknown name may be in the environment.
		if x := m.find(strings.TrimSpace(m.expand(rest))); x != nil && x.sides == nil && x.base == nil {
			v = m.equal(x.text, "").not()
		}
	} else if q := quotedPair().FindStringSubmatch(rest); q != nil {
		v = m.equal(m.expand(q[1]+q[2]), m.expand(q[3]+q[4]))
	} else if args := splitArgs(strings.TrimPrefix(rest, "("), '(', 2); len(args) == 2 && strings.HasSuffix(rest, ")") {
		v = m.equal(m.expand(strings.TrimRight(args[0], " \t")), m.expand(strings.TrimLeft(args[1][:len(args[1])-1], " \t")))
	} else {
		m.unknown()
	}
	if word[2] == 'n' {
		return v.not()
	}
	return v
}

// A makefile is a file that was read or looked for. Make first tries to remake it.
type makefile struct {
	name    string
	at      position
	missing bool
}

func (m *maker) include(name string, optional bool) {
	pattern := m.pattern(name)
	if pattern != strings.ReplaceAll(name, perhaps, "") || strings.Contains(pattern, "*") || strings.HasPrefix(pattern, "~") {
		if !optional || !strings.HasSuffix(pattern, ".d") { // a compiler's lists of prerequisites have no recipes
			m.unknown()
		}
		return
	}
	file := resolve(m.Dir, pattern)
	text, missing := m.read(file)
	m.makefiles = append(m.makefiles, makefile{pattern, m.at, missing})
	switch {
	case !missing:
		m.set("MAKEFILE_LIST", &variable{text: pattern, simple: true, base: m.vars["MAKEFILE_LIST"]})
		m.parse(file, text)
	case !optional && !strings.Contains(name, perhaps):
		m.unknown()
	}
}

// silentCommand matches the uses of $(shell) on a line of their own that print no rule.
var silentCommand = lazyRegexp(`^\$\(((mkdir( -p)?|touch|rm -r?f)( [^-;&|\n ][^;&|\n ]*)+|[^;&|\n#]* >+ ?[\w./-]+( 2>&1)?)\)$`)

// parseRule reads a rule or a target-specific variable, and returns the rules
// that following recipe lines belong to.
func (m *maker) parseRule(raw string) (rules []*rule) {
	head, recipe, hasRecipe := raw, "", false
	if i := indexOutside(raw, "#;"); i >= 0 && raw[i] == ';' {
		head, recipe, hasRecipe = raw[:i], raw[i+1:], true
	}
	head = uncomment(unfold(head))
	if i := indexOutside(head, ":"); i >= 0 {
		if a, ok := parseAssignment(strings.TrimPrefix(head[i+1:], ":")); ok {
			if hasRecipe {
				a.value += ";" + unfold(recipe)
			}
			m.assignFor(m.names(m.expand(head[:i])), a)
			return nil
		}
	}
	for _, line := range m.variants(m.expand(head)) {
		line, inline, hasInline := strings.Cut(line, ";")
		targets, rest, ok := strings.Cut(line, ":")
		if !ok || strings.Contains(rest, "=") {
			left := m.mapHoles(line, func(h hole, _ string) string {
				if h.unset || silentCommand().MatchString(h.text) {
					return ""
				}
				return h.text
			})
			if strings.TrimSpace(left) != "" {
				m.unknown()
			}
			continue
		}
		r := m.addRule(strings.TrimSuffix(targets, "&"), rest)
		if rules = append(rules, r); hasInline {
			m.addRecipe([]*rule{r}, inline)
		}
	}
	if hasRecipe {
		m.addRecipe(rules, strings.ReplaceAll(recipe, "\n\t", "\n"))
	}
	return rules
}

func (m *maker) addRecipe(rules []*rule, text string) {
	for _, r := range rules {
		if m.spend(0) {
			r.recipe = append(r.recipe, recipeLine{m.at, text})
		}
	}
}
