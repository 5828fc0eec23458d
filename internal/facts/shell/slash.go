package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// Windows' own programs take switches such as /MIR, /LOG:file and /s/q, in any case. From
// Git Bash they are written //MIR, since it takes a word with one slash for a path.

// isSwitchCluster reports whether text, which follows a slash, is switches of one letter, as in s/q.
func isSwitchCluster(text string) bool {
	for part := range strings.SplitSeq(text, "/") {
		if name, _, _ := strings.Cut(part, ":"); len(name) != 1 {
			return false
		}
	}
	return true
}

// slashOption reads arg if it is a switch or several, and reports whether it is.
func (p *argumentParser) slashOption(arg string, doubtful bool) bool {
	text, ok := strings.CutPrefix(arg, "/")
	if !ok {
		return false
	}
	text, doubled := strings.CutPrefix(text, "/")
	if strings.Contains(text, "/") && isSwitchCluster(text) {
		for part := range strings.SplitSeq(text, "/") {
			p.slashOption("//"+part, doubtful)
		}
		return true
	}
	end := strings.IndexAny(text+":", ":=")
	name := strings.ToLower(display(text[:end]))
	switch {
	case name == "?":
		name = "help"
	case hasHole(text[:end]) && !strings.ContainsAny(name, `/\`):
		p.ambiguous = true
		return false
	case !plainName(strings.TrimSuffix(name, "+")):
		return false
	}
	o := option{name: name, spec: p.spec(name), value: text[min(end+1, len(text)):], doubtful: doubtful}
	switch {
	case o.spec == nil && !doubled && p.style == paths.Bash && end == len(text) && display(text) != "?": // it may as well be a path, such as /tmp
		p.add(o)
		p.operand(arg, true)
		return true
	case o.spec == nil || end < len(text):
	case o.spec.Arity == programs.OneValue:
		o.value = p.take()
	case o.spec.Arity == programs.ManyValues:
		for len(p.args) > 0 && !strings.HasPrefix(p.args[0], "/") && !strings.HasPrefix(p.args[0], "-") {
			o.value = p.take()
		}
	}
	p.add(o)
	return true
}

// markWindowsWildcards marks * and ? as active, which to Windows they are even in quotes. Its *.* also matches a name without a dot.
func markWindowsWildcards(text string) string {
	if !strings.ContainsAny(text, "*?") {
		return text
	}
	if start, rest, ok := strings.Cut(text, wildcard); ok && len(start) == 2 && paths.DevicePrefix(start+rest) > 0 {
		text = start + rest
	}
	prefix := text[:paths.DevicePrefix(text)]
	text = strings.ReplaceAll(text[len(prefix):], wildcard+"*", "*")
	if start, ok := strings.CutSuffix(text, "*.*"); ok {
		text = start + "*"
	}
	return prefix + strings.NewReplacer(wildcard+"?", wildcard+"?", "*", anyName, "?", wildcard+"?").Replace(text)
}
