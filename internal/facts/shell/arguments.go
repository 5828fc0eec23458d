package shell

import (
	"math"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// Arguments is one way to read a command's arguments by the built-in table, for facts that
// other packages derive. In its text, a part that cannot be known reads ${NAME} or $(program).
type Arguments struct {
	Command  string // the name of the program's entry and of its listed subcommands, as in "uv pip install"
	Operands []Operand
	Options  []Option // in order, without those that are written --no-name

	BeforeDashes int // how many operands precede a "--" that ended the options; all, if none did

	HasSubcommands bool // the first operand, if any, is a subcommand that is not listed
	OptionsFirst   bool // the options all come before the first operand
	UnknownOption  bool // the name of some option cannot be known
	DryRun         bool // as for [Command]
}

// An Operand is an argument after the subcommands that is neither an option nor its value.
type Operand struct {
	Text     string
	Doubtful bool // it may be the value of an option that is not listed
}

// An Option is one use of a flag.
type Option struct {
	Name, Value string // the name is the usual one if the table lists it, and else as written
	Listed      bool
	Doubtful    bool // it may be the value of an option that is not listed
}

// Program returns the name of the command's built-in entry, such as "pip" for pip3.
// It is empty if the command was read by no such entry.
func (c *Command) Program() string {
	if c.entry == nil {
		return ""
	}
	if entries := programs.Builtin().Find(c.entry.Name); len(entries) == 0 || &entries[0] != c.entry {
		return ""
	}
	return c.entry.Program.Name
}

// Without returns the command less the arguments from index first up to end. Only its Args and [Command.Readings] change.
func (c *Command) Without(first, end int) *Command {
	less := *c
	less.words, less.Args = slices.Concat(c.words[:first], c.words[end:]), slices.Concat(c.Args[:first], c.Args[end:])
	return &less
}

// HasWholeEnv reports whether Env holds all that the script exports.
func (c *Command) HasWholeEnv() bool { return !c.lacksExports }

// Readings returns the ways to read the arguments, the likeliest first, and whether those are all of them.
func (c *Command) Readings() (all []Arguments, complete bool) {
	parse := func(r reading) (forks int) {
		root := c.entry.Program
		read := Command{entry: c.entry, arguments: arguments{program: root, operandsBeforeDashes: -1}}
		p := argumentParser{Command: &read, wordQueue: wordQueue{c.words}, root: root, maxOptions: math.MaxInt, reading: r}
		if len(c.words) > 0 {
			p.parse()
		}
		shown := read.shownArguments()
		shown.UnknownOption = read.ambiguous && slices.ContainsFunc(c.words, func(word string) bool { return hasMarks(word) && word[0] == '-' })
		all = append(all, shown)
		return p.forks
	}
	complete = tryOtherReadings(parse(0), parse)
	return all, complete
}

func (c *Command) shownArguments() Arguments {
	shown := Arguments{
		Command:        strings.Join(append([]string{c.entry.Program.Name}, c.operands[:c.subcommandCount]...), " "),
		HasSubcommands: c.program.Commands != nil,
		OptionsFirst:   c.program.Is(programs.OptionsFirst),
		DryRun:         c.surelyHas(programs.DryRun) || c.asksForHelp(),
	}
	for i := c.subcommandCount; i < len(c.operands); i++ {
		shown.Operands = append(shown.Operands, Operand{display(c.operands[i]), c.doubtsBelow(i+1) > c.doubtsBelow(i)})
	}
	if shown.BeforeDashes = len(shown.Operands); c.operandsBeforeDashes >= 0 {
		shown.BeforeDashes = c.operandsBeforeDashes - c.subcommandCount
	}
	for _, o := range c.options {
		if o.negated {
			continue
		}
		if o.spec != nil && len(o.spec.Names) > 0 {
			o.name = o.spec.Names[0]
		}
		shown.Options = append(shown.Options, Option{o.name, display(o.value), o.spec != nil, o.doubtful})
	}
	return shown
}
