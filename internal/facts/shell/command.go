package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// A Command is one program that a script would run. In its text, a part that
// cannot be known reads ${NAME} or $(program).
type Command struct {
	Name      string            // without its directory; empty if unknown
	Path      string            // the name as it is written, with any directory
	Args      []string          // everything after the name
	Operands  []string          // the arguments that are neither options nor their values
	Env       map[string]string // the variables that the script exports to it; commands may share the map
	Cwd       string
	Wrappers  []string // the programs that run it, outermost first
	PipedFrom []string // the programs whose output reaches it, through a pipe, a substitution or a file
	Stdin     string   // its input, as far as the script spells it out
	DryRun    bool     // it only prints help or what it would do
	Unknown   bool     // its name or an argument cannot be known

	// UnnamedBecause says why the command has no name, if that is one of the mild reasons in unnamed.go.
	UnnamedBecause string

	Origin
	Moment
	Context Context // set by whoever has the whole call

	arguments
	outlet
	words        []string // Args, with their marks
	entry        *programs.Entry
	fileSystem   FileSystem
	style        paths.Style // how it reads paths
	mayDoMore    bool        // the call is not plain, or gives it a variable from outside as input
	lacksExports bool        // there were too many for Env
	entered      string      // the directory that it changes to, if it is cd
	temporary    string      // the directory that it makes, if it is mktemp and the call uses its output

	succeeded        *Command // the nearest that must have succeeded for it to run
	setsToolVariable bool
}

// arguments is one reading of what follows a command's name.
type arguments struct {
	operands             []string // with their marks
	doubtful             []int    // the operands that may be the value of an option that is not listed
	options              []option
	operandsBeforeDashes int // how many operands precede "--", or -1
	subcommandCount      int // how many operands name subcommands

	program *programs.Program   // the innermost subcommand
	parents []*programs.Program // those above it, outermost first

	ambiguous          bool // the name of an option cannot be known, or "--" stands before a subcommand
	optionAfterOperand bool
	wholeNames         bool // -rf is one option, as it is to a cmdlet
	pretends           bool // it is a dry run, whose options have been followed: its operands are left alone
}

// An option is one use of a flag.
type option struct {
	name     string
	spec     *programs.Option // nil if the program's entry lacks it
	value    string
	negated  bool // written --no-name
	doubtful bool // it may be the value of an option that is not listed
	anyCase  bool // a rule may ask for it in any case
}

// Declaration names the file whose entry the command was read by, or is empty if no table has the program.
func (c *Command) Declaration() string {
	if c.entry == nil {
		return ""
	}
	return c.entry.Source
}

// Subcommand returns the first operand, or "" if there is none or it is unknown.
func (c *Command) Subcommand() string {
	if len(c.operands) == 0 || hasHole(c.operands[0]) {
		return ""
	}
	return c.Operands[0]
}

// Is reports whether the command has any of the forms. The first word of a form is
// the name and the others are the first operands, but one that starts with a dash asks for that flag.
func (c *Command) Is(forms ...string) bool { return slices.ContainsFunc(forms, c.is) }

func (c *Command) is(words string) bool {
	if !strings.Contains(words, c.Name) { // the usual answer, without splitting
		return false
	}
	position := -1
	for word := range strings.FieldsSeq(words) {
		switch {
		case position < 0:
			if word != c.Name {
				return false
			}
		case len(word) > 1 && word[0] == '/' && c.takesSlashOptions():
			if !c.Flag(word) {
				return false
			}
			continue
		case len(word) > 1 && word[0] == '-':
			if !c.flags(word) {
				return false
			}
			continue
		case position >= len(c.operands) || c.Operands[position] != word || hasHole(c.operands[position]):
			return false
		}
		position++
	}
	return position >= 0
}

// flags reports whether the command has the option word, or each option of a cluster such as -rf.
func (c *Command) flags(word string) bool {
	if name, value, ok := strings.Cut(word, "="); ok {
		return c.Flag(name) && c.Value(name) == value
	}
	return c.Flag(word) || word[1] != '-' && !c.wholeNames && !strings.ContainsFunc(word[1:], func(r rune) bool { return !c.Flag(string(r)) })
}

// Flag reports whether the option is in force, under any of its spellings.
func (c *Command) Flag(name string) bool { return c.find(name) != nil }

// OptionCount returns how many options a search for a flag may have to read.
func (c *Command) OptionCount() int { return len(c.options) }

// effective returns the last option in force that has an effect, or nil.
func (c *Command) effective(effect programs.Effect) *option {
	var undone []*programs.Option
	for i := len(c.options) - 1; i >= 0; i-- {
		switch o := &c.options[i]; {
		case o.spec == nil || o.spec.Effect != effect || slices.Contains(undone, o.spec):
		case o.negated:
			undone = append(undone, o.spec)
		default:
			return o
		}
	}
	return nil
}

// has reports whether an option with this effect may be in force.
func (c *Command) has(effect programs.Effect) bool { return c.effective(effect) != nil }

// surelyHas is has for an effect that takes facts away, which must be beyond doubt.
func (c *Command) surelyHas(effect programs.Effect) bool {
	o := c.effective(effect)
	return o != nil && !o.doubtful && o.value != "none" && o.value != "false" && !hasHole(o.value)
}

// asksForHelp reports whether the command has a help flag. For a program without
// subcommands it must have no operands, since on BSD a late --help is a file name.
func (c *Command) asksForHelp() bool {
	root := c.entry.Program
	if len(c.options) == 0 || len(c.operands) > 0 && root.Commands == nil && c.entry != unlisted {
		return false
	}
	if o := c.find("help"); o != nil {
		return o.value != "false"
	}
	isGit := root.Behavior == programs.Git
	return isGit && c.Flag("h") || (isGit || len(c.operands) == 0) && c.Flag("version")
}

// Value returns the value of the option's last use, or "".
func (c *Command) Value(name string) string { return display(c.value(name)) }

func (c *Command) value(name string) string {
	if o := c.find(name); o != nil {
		return o.value
	}
	return ""
}

// values returns the value of each use of an option.
func (c *Command) values(name string) (all []string) {
	for _, o := range c.options {
		if o.named(name) && !o.negated {
			all = append(all, o.value)
		}
	}
	return all
}

func (c *Command) find(name string) *option {
	if len(c.options) == 0 {
		return nil
	}
	if c.takesSlashOptions() && strings.HasPrefix(name, "/") {
		name = strings.ToLower(name[1:])
	}
	name = strings.TrimLeft(name, "-")
	positive, negative := strings.CutPrefix(name, "no-")
	for i := len(c.options) - 1; i >= 0; i-- {
		o := &c.options[i]
		if o.named(name) {
			if o.negated {
				return nil
			}
			return o
		}
		if negative && o.named(positive) {
			if o.negated {
				return o
			}
			return nil
		}
	}
	return nil
}

func (c *Command) takesSlashOptions() bool {
	return c.entry != nil && c.entry.Program.Is(programs.SlashOptions)
}

func (o *option) named(name string) bool {
	if o.anyCase {
		same := func(own string) bool { return strings.EqualFold(own, name) }
		return o.spec == nil && same(o.name) || o.spec != nil && slices.ContainsFunc(o.spec.Names, same)
	}
	if o.spec == nil {
		return o.name == name
	}
	return slices.Contains(o.spec.Names, name)
}

// operandsAfterSubcommand returns the operands that follow the subcommand.
func (c *Command) operandsAfterSubcommand() []string { return c.operands[c.subcommandCount:] }

// ownOperands counts the operands that come before the command that it runs, if it runs one.
func (c *Command) ownOperands() int {
	switch roles := c.program.Operands; {
	case c.program.Behavior == programs.Xargs:
		return 0
	case roles.Command && roles.Repeated == "":
		return min(c.subcommandCount+len(roles.Head), len(c.operands))
	case roles.Command && c.operandsBeforeDashes >= 0:
		return c.operandsBeforeDashes
	}
	return len(c.operands)
}

// hasOptionInRole reports whether an option in one of these roles is given.
func (c *Command) hasOptionInRole(roles ...programs.Role) bool {
	return slices.ContainsFunc(c.options, func(o option) bool { return slices.Contains(roles, o.role()) })
}

func (o *option) role() programs.Role {
	if o.spec == nil || o.negated {
		return ""
	}
	return o.spec.Role
}

func displayAll(words []string) []string {
	if !slices.ContainsFunc(words, hasMarks) {
		return slices.Clip(words)
	}
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = display(word)
	}
	return shown
}
