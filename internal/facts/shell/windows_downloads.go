package shell

import (
	"slices"
	"strings"
)

// certutil follows the verbs with which it downloads, encodes or decodes a file.
func (a *Analyzer) certutil(c *Command, sc scope) {
	switch operands := c.operands; {
	case c.Flag("urlcache") || c.Flag("verifyctl"):
		a.fetchToFile(c, sc)
	case len(operands) > 1 && slices.ContainsFunc([]string{"decode", "decodehex", "encode", "encodehex"}, c.Flag):
		a.access(c, operands[0], Access{Op: Read}, sc)
		a.access(c, operands[1], Access{Op: Write}, sc)
		a.recordContent(operands[1], stream{opaque: true, producers: []string{c.Name}}, false)
	}
}

// bitsadmin follows a transfer, and the command that a job is told to run at its end.
func (a *Analyzer) bitsadmin(c *Command, sc scope) {
	if c.Flag("setnotifycmdline") {
		a.unknownCommand(nil, sc.wrappedBy(c.Name))
	}
	a.fetchToFile(c, sc)
}

// fetchToFile follows operands in which each URL comes before its local file.
func (a *Analyzer) fetchToFile(c *Command, sc scope) {
	for i, operand := range c.operands {
		if !strings.Contains(operand, "://") && !startsWithHole(operand) {
			continue
		}
		if a.target(operand); i+1 == len(c.operands) {
			return
		}
		if file := c.operands[i+1]; c.Flag("upload") {
			a.access(c, file, Access{Op: Read}, sc)
		} else {
			a.access(c, file, Access{Op: Write}, sc)
			a.recordContent(file, stream{opaque: true, producers: []string{c.Name}}, false)
		}
	}
}

// msiexec follows a package that it fetches itself, or that the call has downloaded. Installing one runs its code.
func (a *Analyzer) msiexec(c *Command, args []string, sc scope) {
	for _, arg := range args {
		name, _, isProperty := strings.Cut(arg, "=")
		switch content := a.fileContent(arg, sc); {
		case isProperty && plainName(name):
		case strings.Contains(arg, "://"):
			a.target(arg)
			a.unknownCommand(nil, sc.wrappedBy(c.Name))
		case content.present && isForeign(content):
			a.runStream(content, []string{arg}, sc.wrappedBy(c.Name))
		}
	}
}
