package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/facts/programs"
)

// editor follows the commands that vim and its kin are given: by an option, after a plus sign, or as their input.
func (a *Analyzer) editor(c *Command, sc scope) {
	commands := []string{sc.stdin.text}
	for _, o := range c.options {
		if o.role() == programs.Code || o.named("c") || o.named("cmd") {
			commands = append(commands, o.value)
		}
	}
	for operand, role := range c.operandRoles(c.subcommandCount, len(c.operands)) {
		if command, ok := strings.CutPrefix(operand, "+"); ok {
			commands = append(commands, command)
		} else {
			a.applyRole(c, role, operand, false, sc)
		}
	}
	inner := sc.wrappedBy(c.Name)
	inner.stdin = stream{}
	for line := range strings.Lines(strings.Join(commands, "\n")) {
		if !a.spend(len(line)) {
			return
		}
		switch escape := shellEscape().FindStringIndex(line); {
		case escape != nil:
			a.subprocess(line[escape[1]:], nil, inner)
		case runsEditorCode().MatchString(line):
			a.unknownCommand(nil, inner)
		}
	}
}

// shellEscape matches up to the exclamation mark that hands the rest of an editor's command to a shell.
var shellEscape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\|)[\s:]*(sil\w*!?\s+)?[\d%.,$]*\s*(r\w*\s*|w\w*\s+)?!`)
})

// runsEditorCode matches the commands that run programs in ways that are not followed.
var runsEditorCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\|)[\s:]*(sil\w*!?\s+)?(sh|shell|ter\w*|exe\w*|py\w*|lua\w*|perl\w*|ruby\w*|mak\w*|so|source)\b|\b(system\w*|job_?start|libcall\w*)\(`)
})
