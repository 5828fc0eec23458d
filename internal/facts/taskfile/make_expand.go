package taskfile

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// referenceEnd returns the index of the last byte of the reference that
// follows a dollar sign at s[i-1], or -1 if the reference is not closed.
func referenceEnd(s string, i int) int {
	if s[i] != '(' && s[i] != '{' {
		return i
	}
	for j, depth := i, 0; j < len(s); j++ {
		if depth += nesting(s[j], s[i]); depth == 0 {
			return j
		}
	}
	return -1
}

// nesting counts only brackets of the kind that opened the reference, as make does.
func nesting(c, open byte) int {
	switch {
	case c == open:
		return 1
	case c == ')' && open == '(', c == '}' && open == '{':
		return -1
	}
	return 0
}

func splitArgs(s string, open byte, limit int) (args []string) {
	start, depth := 0, 0
	for i := 0; i < len(s) && len(args)+1 != limit; i++ {
		if depth += nesting(s[i], open); depth == 0 && s[i] == ',' {
			args, start = append(args, s[start:i]), i+1
		}
	}
	return append(args, s[start:])
}

func (m *maker) expand(s string) string {
	if !m.enter(len(s)) {
		return ""
	}
	defer m.leave()
	var b strings.Builder
	for {
		i := strings.IndexByte(s, '$')
		if i < 0 || i+1 == len(s) {
			return b.String() + s
		}
		end, value := referenceEnd(s, i+1), "$"
		switch {
		case end < 0 || s[i+1] == holeByte[0]:
			m.unknown()
			return b.String() + s
		case end > i+1:
			value = m.reference(unfold(s[i+2:end]), s[i+1])
		case s[end] != '$':
			value = m.lookup(s[end : end+1])
		}
		if !m.spend(len(value)) {
			return ""
		}
		b.WriteString(s[:i] + value)
		s = s[end+1:]
	}
}

// arity gives the number of arguments of each function, negated if it takes
// fewer too. Later commas belong to the last argument.
var arity = map[string]int{
	"subst": 3, "patsubst": 3, "strip": 1, "findstring": 2, "filter": 2, "filter-out": 2, "sort": 1,
	"word": 2, "wordlist": 3, "words": 1, "firstword": 1, "lastword": 1, "dir": 1, "notdir": 1,
	"suffix": 1, "basename": 1, "addsuffix": 2, "addprefix": 2, "join": 2, "wildcard": 1,
	"abspath": 1, "realpath": 1, "if": -3, "or": -maxInput, "and": -maxInput, "call": -maxInput,
	"foreach": 3, "value": 1, "eval": 1, "origin": 1, "flavor": 1, "shell": 1, "error": 1,
	"warning": 1, "info": 1, "file": -2, "guile": 1, "let": 3, "intcmp": -5,
}

func (m *maker) reference(body string, open byte) string {
	if i := strings.IndexAny(body, " \t\n"); i > 0 && arity[body[:i]] != 0 {
		n := arity[body[:i]]
		return m.function(body[:i], splitArgs(strings.TrimLeft(body[i:], " \t\n"), open, max(n, -n)))
	}
	return m.apply([]string{m.expand(body)}, func(a []string) string {
		name, change, _ := strings.Cut(a[0], ":")
		from, to, ok := strings.Cut(change, "=")
		if !ok {
			return m.lookup(a[0])
		}
		if !strings.Contains(from, "%") {
			from, to = "%"+from, "%"+to
		}
		return m.textFunction("patsubst", []string{from, to, m.lookup(name)})
	})
}

// choose expands the sides that the verdict leaves possible.
func (m *maker) choose(v verdict, then, otherwise func() string) string {
	if !m.enter(0) {
		return ""
	}
	defer m.leave()
	switch v {
	case yes:
		return then()
	case no:
		return otherwise()
	}
	f := m.fork("")
	defer m.join(f)
	first := then()
	m.otherSide(f)
	return m.either(first, otherwise())
}

// function calls a function on its unexpanded arguments.
func (m *maker) function(name string, args []string) string {
	if len(args) < arity[name] {
		m.unknown()
		return ""
	}
	switch name {
	case "if", "or", "and":
		first := m.expand(strings.TrimSpace(args[0]))
		then, otherwise := func() string { return m.function(name, args[1:]) }, func() string { return "" }
		switch {
		case name == "if":
			args = append(args, "", "")
			then, otherwise = func() string { return m.expand(args[1]) }, func() string { return m.expand(args[2]) }
		case len(args) == 1:
			return first
		case name == "or":
			then, otherwise = func() string { return first }, then
		}
		return m.choose(m.equal(first, "").not(), then, otherwise)
	case "foreach":
		name := strings.TrimSpace(m.expand(args[0]))
		return m.apply([]string{m.expand(args[1])}, func(list []string) string {
			var results []string
			for _, word := range strings.Fields(list[0]) {
				m.with(map[string]string{name: word}, func() { results = append(results, m.expand(args[2])) })
			}
			return strings.Join(results, " ")
		})
	}
	for i := range args {
		args[i] = m.expand(args[i])
	}
	switch name {
	case "call":
		return m.call(args)
	case "shell":
		return m.shell(args[0])
	case "eval":
		return m.eval(m.variants(args[0]))
	case "error", "warning", "info":
		return ""
	case "value", "origin", "flavor":
		return m.describe(name, m.find(args[0]))
	case "file", "guile", "let", "intcmp":
		if name != "file" || !strings.HasPrefix(args[0], "<") {
			m.unknown()
		}
		return m.blur()
	}
	return m.textFunction(name, args)
}

func (m *maker) eval(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return m.choose(yes|verdictOf(len(texts) == 1),
		func() string { m.parse("", texts[0]); return "" },
		func() string { return m.eval(texts[1:]) })
}

func (m *maker) describe(function string, v *variable) string {
	switch {
	case function == "value" && v != nil && (v.base != nil || v.sides != nil):
		return m.newHole(hole{text: blurText, risky: true})
	case v == nil || v.sides != nil || function == "flavor":
		return m.blur()
	case function == "value":
		return v.text
	}
	return []string{"default", "environment", "file", "command line", "override"}[v.origin]
}

func (m *maker) call(args []string) string {
	locals := map[string]string{}
	// The arguments of an outer call are hidden.
	for i := 0; i < len(args) || m.locals[strconv.Itoa(i)] != nil; i++ {
		if locals[strconv.Itoa(i)] = ""; i < len(args) {
			locals[strconv.Itoa(i)] = args[i]
		}
	}
	m.spend(4 * callCost * len(locals))
	return m.apply(args[:1], func(a []string) (value string) {
		name := strings.TrimSpace(a[0])
		if arity[name] != 0 || hasHole(name) {
			m.unknown()
		}
		m.with(locals, func() { value = m.lookup(name) })
		return value
	})
}

func (m *maker) shell(command string) string {
	return m.apply([]string{command}, func(a []string) string {
		m.emit(Step{Text: a[0], AtParse: true})
		if text := strings.TrimSpace(a[0]); text == "pwd" {
			return m.Dir
		}
		return m.output(a[0])
	})
}

// stemOf matches a word against a pattern with at most one %.
func stemOf(pattern, word string) (stem string, ok bool) {
	prefix, suffix, found := strings.Cut(pattern, "%")
	if !found {
		return "", pattern == word
	}
	if stem, ok = strings.CutPrefix(word, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(stem, suffix)
}

func (m *maker) textFunction(name string, args []string) string {
	return m.apply(args, func(a []string) string {
		last, options := a[len(a)-1], strings.Join(a[:len(a)-1], " ")
		words := strings.Fields(last)
		if !m.spend(len(words) * (callCost + len(options))) {
			return ""
		}
		switch name {
		case "subst":
			if a[0] == "" {
				return last + a[1]
			}
			return m.replace(last, a[0], a[1])
		case "sort":
			slices.Sort(words)
			return strings.Join(slices.Compact(words), " ")
		case "findstring", "word", "wordlist", "words", "firstword", "lastword", "join":
			if hasHole(options + last) {
				return m.blur(a...)
			}
			return listFunction(name, a, words)
		}
		var results []string
		for _, word := range words {
			result := m.wordFunction(name, a, strings.ReplaceAll(word, perhaps, ""))
			if result != "" && (name == "wildcard" || name == "realpath" || strings.Contains(word, perhaps)) {
				result += perhaps
			}
			if result != "" && m.spend(len(result)) {
				results = append(results, result)
			}
		}
		return strings.Join(results, " ")
	})
}

func listFunction(name string, args, words []string) string {
	number := func(i int) int { n, _ := strconv.Atoi(strings.TrimSpace(args[i])); return n }
	from, to := 1, 1
	switch name {
	case "findstring":
		if strings.Contains(args[1], args[0]) {
			return args[0]
		}
		return ""
	case "words":
		return strconv.Itoa(len(words))
	case "join":
		heads := strings.Fields(args[0])
		heads = append(heads, make([]string, max(0, len(words)-len(heads)))...)
		for i, word := range words {
			heads[i] += word
		}
		return strings.Join(heads, " ")
	case "word":
		from, to = number(0), number(0)
	case "wordlist":
		from, to = number(0), number(1)
	case "lastword":
		from, to = len(words), len(words)
	}
	if to = min(to, len(words)); from < 1 || from > to {
		return ""
	}
	return strings.Join(words[from-1:to], " ")
}

// wordFunction applies a function to one word of its last argument.
func (m *maker) wordFunction(name string, args []string, word string) string {
	switch name {
	case "addprefix":
		return args[0] + word
	case "addsuffix":
		return word + args[0]
	case "strip", "wildcard":
		return word
	case "filter", "filter-out":
		if hasHole(word+args[0]) || strings.ContainsAny(word, "*?[") {
			return word + perhaps
		}
		matches := slices.ContainsFunc(strings.Fields(args[0]), func(p string) bool { _, ok := stemOf(p, word); return ok })
		if matches == (name == "filter") {
			return word
		}
		return ""
	case "patsubst":
		if strings.Contains(args[0]+args[1], `\%`) || hasHole(args[0]) {
			return m.blur(word, args[1])
		}
		if stem, ok := stemOf(args[0], word); ok {
			return strings.Replace(args[1], "%", stem, strings.Count(args[0], "%"))
		}
		if pattern := m.pattern(word); strings.Contains(pattern, "*") && m.mayMatch(args[0], pattern) {
			changed := strings.Replace(args[1], "%", m.blur(word), 1)
			if _, sure := stemOf(args[0], pattern); sure {
				return changed
			}
			return m.either(word, changed)
		}
		return word
	}
	dir, file := path.Split(word)
	switch {
	case hasHole(file) || hasHole(dir) && strings.HasSuffix(name, "path"):
		return m.blur(word)
	case name == "dir" && dir == "":
		return "./"
	}
	return map[string]string{"dir": dir, "notdir": file, "suffix": path.Ext(file), "basename": strings.TrimSuffix(word, path.Ext(file)),
		"abspath": resolve(m.Dir, word), "realpath": resolve(m.Dir, word)}[name]
}
