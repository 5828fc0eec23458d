package taskfile

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A hole is a part of a value that only a run would tell. Values are strings in
// which one private-use rune stands for each hole, so that splitting a value
// into words or rewriting it never cuts a hole's shell text apart.
type hole struct {
	text    string   // the shell text that stands for it
	choices []string // if set, the hole is one of these values
	unset   bool     // a variable that nothing defines, so it adds nothing to a file name
	risky   bool     // it hides shell syntax, so a step that holds it is Unknown
}

const (
	// perhaps follows a word that may be absent, as the result of a wildcard may.
	perhaps   = "\U00100000"
	firstHole = 0x100001
	holeByte  = "\xf4" // starts the UTF-8 of every hole, and of no assigned character
	blurText  = "${unknown}"
)

func hasHole(s string) bool { return strings.Contains(s, holeByte) }

// literal admits text from outside, which must not be able to forge a hole.
func (r *run) literal(s string) string {
	if hasHole(s) || strings.Contains(s, "\x00") {
		r.unknown()
	}
	return strings.ReplaceAll(s, holeByte, "?")
}

func (r *run) newHole(h hole) string {
	key := h.text + "\x00" + strings.Join(h.choices, "\x00")
	if h.risky {
		key += "\x01"
	}
	if firstHole+len(r.holes) > utf8.MaxRune {
		r.stop()
	}
	if r.spend(len(key)) && r.holeByText[key] == "" {
		r.holeByText[key] = string(rune(firstHole + len(r.holes)))
		r.holes = append(r.holes, h)
	}
	return r.holeByText[key]
}

func (r *run) holeOf(c rune) hole {
	if i := int(c) - firstHole; i >= 0 && i < len(r.holes) {
		return r.holes[i]
	}
	return hole{}
}

var (
	notInName = lazyRegexp(`^[0-9]|^$|\W`)
	// ambient matches the variables that most environments have.
	ambient = lazyRegexp(`^(HOME|USER|LOGNAME|(OLD)?PWD|PATH|TERM|LANG|SHLVL|HOSTNAME|TMPDIR|EDITOR|OS|CI|_|(XDG|LC)_\w+)$`)
)

// unset stands for an undefined variable. The name is made safe, because the
// shell would read ${a-b} as a variable with a default.
func (r *run) unset(name string) string {
	return r.newHole(hole{text: "${" + notInName().ReplaceAllString(name, "_") + "}", unset: !ambient().MatchString(name)})
}

// output stands for what a command prints.
func (r *run) output(command string) string {
	text, risky := r.render(command)
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "(") {
		text = " " + text
	}
	if strings.Contains(text, "#") || strings.Contains(text, "<<") {
		text += "\n" // or a comment would swallow the closing parenthesis
	}
	return r.newHole(hole{text: "$(" + text + ")", risky: risky})
}

// blur stands for a value computed from the given ones in a way that was not followed.
func (r *run) blur(from ...string) string {
	return r.newHole(hole{text: blurText, risky: slices.ContainsFunc(from, r.hasSyntax)})
}

func (r *run) hasSyntax(s string) bool {
	r.spend(len(s))
	return strings.ContainsAny(s, ";&|<>`\n") || strings.Contains(s, "$(") ||
		strings.ContainsFunc(s, func(c rune) bool { return r.holeOf(c).risky })
}

// either stands for one of two values. Their common start stays outside the
// choice, so that a series of conditional appends does not nest.
func (r *run) either(a, b string) string {
	if !r.spend(len(a)+len(b)) || a == b {
		return a
	}
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if n < len(a) && n < len(b) {
		n = strings.LastIndexByte(a[:n], ' ') + 1
	}
	a, b, start := a[n:], b[n:], a[:n]
	return start + r.newHole(hole{text: blurText, choices: []string{a, b}, risky: r.hasSyntax(a) || r.hasSyntax(b)})
}

// variants spells out the choices in s. Those beyond maxVariants stay holes.
func (r *run) variants(s string) []string {
	var done []string
	queue := []string{s}
	for len(queue) > 0 && r.spend(len(queue[0])) {
		s, queue = queue[0], queue[1:]
		i := strings.IndexFunc(s, func(c rune) bool { return r.holeOf(c).choices != nil })
		if i < 0 || len(done)+len(queue)+1 >= maxVariants {
			done = append(done, s)
			continue
		}
		c, size := utf8.DecodeRuneInString(s[i:])
		h := r.holeOf(c)
		for _, choice := range h.choices {
			queue = append(queue, s[:i]+choice+s[i+size:])
		}
	}
	return done
}

// apply calls f on each variant of args and returns the choice of the results.
func (r *run) apply(args []string, f func(args []string) string) string {
	var results []string
	for _, variant := range r.variants(strings.Join(args, "\x00")) {
		if result := f(strings.Split(variant, "\x00")); r.spend(len(result)) && !slices.Contains(results, result) {
			results = append(results, result)
		}
	}
	if len(results) == 0 {
		return ""
	}
	all := results[0]
	for _, result := range results[1:] {
		all = r.either(all, result)
	}
	return all
}

// mapHoles replaces each hole of s by what f returns for it.
func (r *run) mapHoles(s string, f func(h hole, mark string) string) string {
	var b strings.Builder
	for {
		i := strings.Index(s, holeByte)
		if i < 0 {
			return b.String() + s
		}
		c, size := utf8.DecodeRuneInString(s[i:])
		h := r.holeOf(c)
		text := f(h, s[i:i+size])
		if !r.spend(i + len(text)) {
			return ""
		}
		b.WriteString(s[:i] + text)
		s = s[i+size:]
	}
}

// render turns a value into shell text.
func (r *run) render(s string) (text string, risky bool) {
	text = r.mapHoles(s, func(h hole, _ string) string {
		risky = risky || h.risky
		return h.text
	})
	return text, risky
}

var shellAssignment = lazyRegexp(`(\w+)=([^\s;&|]*)|\bfor\s+(\w+)`)

// captures reports whether a step gives a value to a shell variable that stands
// for a hole. In "X=echo; ${X} rm f", the runner would leave only "rm f".
func (r *run) captures(s Step) (captured bool) {
	if !hasHole(s.Text) || !r.spend(8*len(s.Text)) {
		return false
	}
	set := map[string]bool{}
	for _, found := range shellAssignment().FindAllStringSubmatch(s.Text, -1) {
		if !hasHole(found[2]) {
			set["${"+found[1]+found[3]+"}"] = true
		}
	}
	if _, ok := s.Env["unknown"]; ok {
		set[blurText] = true
	}
	r.mapHoles(s.Text, func(h hole, _ string) string {
		captured = captured || set[h.text]
		return ""
	})
	return captured
}

// replace is strings.ReplaceAll for values. It does not see into holes.
func (r *run) replace(s, from, to string) string {
	if hasHole(from) {
		return r.blur(s, to)
	}
	if !r.spend(strings.Count(s, from) * len(to)) {
		return ""
	}
	s = r.mapHoles(s, func(h hole, mark string) string {
		if h.unset || mark == perhaps {
			return mark
		}
		return r.blur(mark, to)
	})
	return strings.ReplaceAll(s, from, to)
}

// A verdict is the set of outcomes that a condition can have.
type verdict int

const (
	yes verdict = 1 << iota
	no
	undecided = yes | no
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

func (v verdict) not() verdict { return v&yes<<1 | v&no>>1 }

func (r *run) equal(a, b string) verdict {
	var v verdict
	for _, variant := range r.variants(a + "\x00" + b) {
		a, b, _ := strings.Cut(variant, "\x00")
		if hasHole(variant) {
			return undecided
		}
		v |= verdictOf(a == b)
	}
	return v
}
