package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// A FileSystem settles what the text of a command cannot.
type FileSystem interface {
	// On returns the machine that the files are on.
	On() *paths.Machine
	// InProject reports whether every path, and all that a glob among them matches now, lies in the project.
	InProject(accesses []Access) bool
	// MayExpandToOption reports whether a glob could match an entry of dir whose name starts with a dash.
	MayExpandToOption(dir, glob string) bool
	// MayBeDirectory reports whether a path is a directory, or a glob that could match one.
	MayBeDirectory(path Access) bool
}

// ReadOnly reports whether the program, its subcommand and every option given are known to do
// nothing but read and print, and nothing else in the call can steer it. A command that it runs in
// turn, as xargs does, is judged by itself, and so are the shell's redirections.
func (c *Command) ReadOnly() bool {
	if c.entry == nil || !c.program.ReadOnly || c.Unknown || c.ambiguous || c.mayDoMore || c.Path != c.Name {
		return false
	}
	for name, value := range c.Env {
		if !isHarmlessVariable(name, value) {
			return false
		}
	}
	return c.hasHarmlessOptions() && c.hasHarmlessOperands() && c.behavesHarmlessly() && !c.mayGainOption()
}

func onlyReads(role programs.Role) bool {
	switch role {
	case programs.Text, programs.Path, programs.Read, programs.Pattern, programs.PatternFile,
		programs.FileFilter, programs.GitObject, programs.Directory:
		return true
	}
	return false
}

func (c *Command) hasHarmlessOptions() bool {
	if c.program.Behavior == programs.Echo { // it prints the options that it does not know
		return true
	}
	return !slices.ContainsFunc(c.options, func(o option) bool {
		// A value that looks like an option is one to a program that does not take the value after all.
		optionLike := len(o.value) > 1 && o.value[0] == '-' && !isNumber(o.value[1:2])
		return o.spec == nil || optionLike || o.spec.NotReadOnly || o.spec.Role != "" && !onlyReads(o.spec.Role) ||
			o.spec.Effect == programs.InPlace || o.spec.Effect == programs.DeletesInput
	})
}

func (c *Command) hasHarmlessOperands() bool {
	lists := c.surelyHas(programs.OnlyLists)
	// Where a further operand would do harm, a glob may give one, and on BSD so does a late option.
	if roles := c.program.Operands; !onlyReads(roles.Repeated) && !lists && c.subcommandCount == 0 &&
		(c.optionAfterOperand || slices.ContainsFunc(c.operands[:c.ownOperands()], hasMarks)) {
		return false
	}
	for _, role := range c.operandRoles(c.subcommandCount, c.ownOperands()) {
		if !onlyReads(role) && (role != "" || !lists) {
			return false
		}
	}
	return true
}

// behavesHarmlessly checks what the roles of the arguments do not show.
func (c *Command) behavesHarmlessly() bool {
	operands := c.operandsAfterSubcommand()
	if c.program.Operands.Command { // without a command, env prints every secret that it has
		return slices.ContainsFunc(c.operands[c.ownOperands():], func(word string) bool { return !strings.Contains(word, "=") && word != "-" && word != "--" })
	}
	if c.entry.Program.Behavior == programs.Git { // these formats run gpg
		return !slices.ContainsFunc(c.words, func(word string) bool {
			return strings.Contains(word, "%G") || strings.Contains(word, "signature") && strings.Contains(word, "%(")
		})
	}
	if c.Name == "diff" { // in a directory it reads hidden files, and follows links
		return c.fileSystem != nil && !slices.ContainsFunc(operands, func(name string) bool { return c.fileSystem.MayBeDirectory(c.pathNamed(name)) })
	}
	switch c.program.Behavior {
	case programs.Jq:
		return !c.hasOptionInRole(programs.PatternFile) && (len(operands) == 0 || !jqLooksElsewhere().MatchString(operands[0]))
	case programs.Sed:
		script := parseSed(c.sedScript(c.subcommandCount))
		return script.valid && len(script.writes)+len(script.runs) == 0 && !c.hasOptionInRole(programs.PatternFile)
	case programs.Interpreter:
		return c.program.Language == programs.Awk && !c.hasOptionInRole(programs.PatternFile) && len(operands) > 0 &&
			awkOnlyPrints(operands[0]) && !slices.ContainsFunc(operands[1:], func(name string) bool { return strings.HasPrefix(name, "/inet") })
	case programs.Fd:
		return !slices.ContainsFunc(c.words, isFdExec)
	case programs.Date: // any other operand sets the clock
		return !slices.ContainsFunc(operands, func(word string) bool { return !strings.HasPrefix(word, "+") })
	case programs.Printf: // %n sets a variable, and zsh evaluates the argument of a number
		return len(operands) == 0 || !hasMarks(operands[0]) && onlyCopiesText(operands[0])
	}
	return true
}

// jqLooksElsewhere matches the words by which a filter reads the environment or another file.
var jqLooksElsewhere = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^.\w]|\.\.)(env|ENV|import|include|modulemeta)\b`)
})

// onlyCopiesText reports whether every conversion of a format for printf is %s, with any width.
func onlyCopiesText(format string) bool {
	conversions := strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:]
	return !slices.ContainsFunc(conversions, func(rest string) bool {
		return !strings.HasPrefix(strings.TrimLeft(rest, "-.0123456789"), "s")
	})
}

// mayGainOption reports whether a glob could add an option, as * does beside a file named --output=x.
func (c *Command) mayGainOption() bool {
	return slices.ContainsFunc(c.words, func(word string) bool {
		switch {
		case !hasMarks(word):
			return false
		case strings.Contains(word, anyPath): // a name that find prints may hold blanks, and then anything
			return true
		case strings.HasPrefix(word, "-"): // its value could be any file's name, but its own name is fixed
			name, _, _ := strings.Cut(word, "=")
			return hasMarks(name)
		case !strings.HasPrefix(word, wildcard):
			return false
		}
		first, _, _ := strings.Cut(word, "/")
		return c.fileSystem == nil || c.fileSystem.MayExpandToOption(c.Cwd, globPattern(first))
	})
}
