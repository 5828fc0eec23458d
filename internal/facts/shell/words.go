package shell

import (
	"slices"
	"strings"
)

// HasWords reports whether, for any of the forms, the command's name and arguments have its words in that order.
// The first word is a program or a script, and may be written with a directory or a version.
func (c *Command) HasWords(forms ...string) bool { return slices.ContainsFunc(forms, c.hasWords) }

func (c *Command) hasWords(form string) bool {
	program, rest, several := strings.Cut(strings.TrimSpace(form), " ")
	if !several {
		return slices.Contains(c.Args, program)
	}
	args := c.Args
	if c.Name != program {
		i := slices.IndexFunc(args, func(arg string) bool {
			name, _, _ := strings.Cut(lastPart(arg), "@")
			return name == program
		})
		if i < 0 {
			return false
		}
		args = args[i+1:]
	}
	for word := range strings.FieldsSeq(rest) {
		i := slices.Index(args, word)
		if i < 0 {
			return false
		}
		args = args[i+1:]
	}
	return true
}
