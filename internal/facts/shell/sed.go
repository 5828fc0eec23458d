package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// sed follows its operands, and the commands of its script that reach beyond them.
func (a *Analyzer) sed(c *Command, sc scope) {
	first := c.subcommandCount
	if c.hasSeparateSuffix() {
		first++
	}
	a.applyRoles(c, first, len(c.operands), sc)
	text := c.sedScript(first)
	if !a.spend(len(text)) {
		return
	}
	script := parseSed(text)
	c.Unknown = c.Unknown || !script.valid
	for _, name := range script.reads {
		a.access(c, name, Access{Op: Read}, sc)
	}
	for _, name := range script.writes {
		a.access(c, name, Access{Op: Write}, sc)
	}
	for _, command := range script.runs {
		if command == "" { // it runs the line that it is editing
			a.unknownCommand(nil, sc.wrappedBy(c.Name))
		} else {
			a.subprocess(command, nil, sc.wrappedBy(c.Name))
		}
	}
}

// hasSeparateSuffix reports whether the first operand is the backup suffix that BSD's -i takes: it is no script.
func (c *Command) hasSeparateSuffix() bool {
	o, operands := c.effective(programs.InPlace), c.operandsAfterSubcommand()
	if o == nil || o.value != "" || len(operands) < 2 {
		return false
	}
	return operands[0] == "" || operands[0][0] == '.' && !c.hasOptionInRole(programs.Pattern, programs.PatternFile)
}

// sedScript returns the script in the options, or else in the operand at index first.
func (c *Command) sedScript(first int) string {
	var parts []string
	for _, o := range c.options {
		if o.role() == programs.Pattern {
			parts = append(parts, o.value)
		}
	}
	if parts != nil || c.hasOptionInRole(programs.PatternFile) {
		return strings.Join(parts, "\n")
	}
	for first < len(c.operands)-1 && c.doubtsBelow(first+1) > c.doubtsBelow(first) && !parseSed(c.operands[first]).valid {
		first++
	}
	if first >= len(c.operands) {
		return ""
	}
	return c.operands[first]
}

// A sedScript is what a script does besides editing its input.
type sedScript struct {
	reads, writes, runs []string
	valid               bool

	rest string // still to be parsed
}

func parseSed(text string) sedScript {
	s := sedScript{rest: text, valid: true}
	for s.skip(" \t\r\n;"); s.rest != "" && s.valid; s.skip(" \t\r\n;") {
		s.address()
		if s.skip(" \t"); strings.HasPrefix(s.rest, ",") {
			s.skip(", \t")
			s.address()
		}
		s.skip("! \t")
		s.command()
	}
	return s
}

func (s *sedScript) skip(set string) { s.rest = strings.TrimLeft(s.rest, set) }

// next takes one byte. A script that has none left is not valid.
func (s *sedScript) next() byte {
	if s.rest == "" {
		s.valid = false
		return 0
	}
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

// upTo takes the text before any of the bytes in set.
func (s *sedScript) upTo(set string) string {
	end := strings.IndexAny(s.rest, set)
	if end < 0 {
		end = len(s.rest)
	}
	text := s.rest[:end]
	s.rest = s.rest[end:]
	return strings.TrimLeft(text, " \t")
}

func (s *sedScript) address() {
	switch {
	case strings.HasPrefix(s.rest, `\`):
		s.next()
		fallthrough
	case strings.HasPrefix(s.rest, "/"):
		s.delimited(s.next(), true)
		s.skip("IM")
	default:
		s.skip("0123456789$~+")
	}
}

// delimited takes text up to an unescaped delimiter. In a regular expression, brackets may hold one.
func (s *sedScript) delimited(delimiter byte, regex bool) {
	for c := s.next(); c != delimiter && s.valid; c = s.next() {
		switch {
		case c == '\\':
			s.next()
		case c == '[' && regex:
			s.brackets()
		}
	}
}

func (s *sedScript) brackets() {
	s.rest = strings.TrimPrefix(strings.TrimPrefix(s.rest, "^"), "]")
	for c := s.next(); c != ']' && s.valid; c = s.next() {
		if c == '[' && s.rest != "" && strings.IndexByte(":.=", s.rest[0]) >= 0 { // [:alpha:]
			_, s.rest, s.valid = strings.Cut(s.rest[1:], s.rest[:1]+"]")
		}
	}
}

func (s *sedScript) command() {
	switch name := s.next(); name {
	case '{', '}', '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
	case 'l', 'q', 'Q':
		s.skip(" 0123456789")
	case ':', 'b', 't', 'T', 'v':
		s.skip(" \t")
		s.upTo(" \t;\n")
	case '#':
		s.upTo("\n")
	case 'a', 'i', 'c':
		for s.rest != "" && s.rest[0] != '\n' {
			if s.next() == '\\' && s.rest != "" {
				s.next()
			}
		}
	case 'r', 'R':
		s.reads = append(s.reads, s.upTo("\n"))
	case 'w', 'W':
		s.writes = append(s.writes, s.upTo("\n"))
	case 'e':
		s.runs = append(s.runs, s.upTo("\n"))
	case 's', 'y':
		delimiter := s.next()
		s.delimited(delimiter, name == 's')
		s.delimited(delimiter, false)
		s.substitutionFlags()
	default:
		s.valid = false
	}
}

// substitutionFlags stops before a w, which reads as the command of that name.
func (s *sedScript) substitutionFlags() {
	before := s.rest
	if s.skip("gpiImMe0123456789 \t"); strings.Contains(before[:len(before)-len(s.rest)], "e") {
		s.runs = append(s.runs, "")
	}
}
