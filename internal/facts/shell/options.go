package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// A wordQueue holds the words that are still to be read.
type wordQueue struct{ args []string }

func (q *wordQueue) take() string {
	if len(q.args) == 0 {
		return ""
	}
	arg := q.args[0]
	q.args = q.args[1:]
	return arg
}

// An argumentParser sorts a command's arguments into options and operands.
type argumentParser struct {
	*Command
	wordQueue
	root *programs.Program

	maxOptions int // a cluster such as -abc makes an option of each byte
	reading    reading
	forks      int  // how many have been met
	mayBeValue bool // the next argument follows an option that is not listed
}

// parseArguments sets the options and operands of c by one reading, and returns how many forks that met.
func (a *Analyzer) parseArguments(c *Command, args []string, r reading) (forks int) {
	root := c.entry.Program
	c.program, c.operandsBeforeDashes = root, -1
	if len(args) == 0 {
		return 0
	}
	c.operands = make([]string, 0, len(args))
	p := argumentParser{Command: c, wordQueue: wordQueue{args}, root: root, maxOptions: a.work/optionWork + 1, reading: r}
	p.parse()
	a.spend(optionWork * len(c.options))
	return p.forks
}

func (p *argumentParser) parse() {
	if p.root.Is(programs.BareCluster) && !strings.HasPrefix(p.args[0], "-") {
		p.bareCluster(p.take())
	}
	for ended := false; len(p.args) > 0; {
		doubtful := p.mayBeValue
		p.mayBeValue = false
		switch arg := p.take(); {
		case ended:
			p.operand(arg, false)
		case p.root.Is(programs.SlashOptions) && p.slashOption(arg, doubtful):
		case arg == "--":
			// Before a subcommand, it ends only the program's own options.
			if ended = !p.expectsSubcommand(); ended {
				p.operandsBeforeDashes = len(p.operands)
			}
			p.ambiguous = p.ambiguous || !ended
		case len(arg) > 1 && (arg[0] == '-' || arg[0] == '+' && (p.root.Behavior == programs.RunsShell || p.root.Behavior == programs.SetsArguments)):
			p.optionAfterOperand = len(p.operands) > 0
			p.option(arg, doubtful)
		default:
			if name, value, ok := strings.Cut(arg, "="); ok && p.root.Is(programs.KeyValues) {
				p.add(option{name: name, spec: p.spec(name), value: value})
			}
			ended = p.program.Is(programs.OptionsFirst) && len(p.operandsAfterSubcommand()) >= len(p.program.Operands.Head) &&
				(!p.expectsSubcommand() || subcommand(p.program, arg) == nil)
			p.operand(arg, doubtful)
		}
	}
}

func (p *argumentParser) expectsSubcommand() bool {
	return p.program.Commands != nil && len(p.operands) == p.subcommandCount
}

func (p *argumentParser) operand(arg string, doubtful bool) {
	if p.expectsSubcommand() {
		if sub := subcommand(p.program, arg); sub != nil {
			p.parents = append(p.parents, p.program)
			p.program, arg = sub, sub.Name
			p.subcommandCount++
		}
	}
	if p.root.Is(programs.SlashOptions) && p.root.Commands != nil && p.program.Operands.Empty() {
		arg = strings.ToLower(arg) // it may be a subcommand that is not listed
	}
	if doubtful && p.entry != unlisted {
		p.doubtful = append(p.doubtful, len(p.operands))
	}
	p.operands = append(p.operands, arg)
}

// spec finds an option of the subcommand, or else of the programs above it.
func (p *argumentParser) spec(name string) *programs.Option {
	if p.program.Is(programs.OwnOptions) && len(p.operandsAfterSubcommand()) > 0 { // after a subcommand that is not listed
		return nil
	}
	spec := p.program.Option(name)
	for i := len(p.parents) - 1; spec == nil && i >= 0; i-- {
		if !p.parents[i].Is(programs.OwnOptions) {
			spec = p.parents[i].Option(name)
		}
	}
	return spec
}

// longSpec is spec for a name that may be abbreviated.
func (p *argumentParser) longSpec(name string) *programs.Option {
	spec := p.spec(name)
	if spec == nil && name != "" && p.root.Is(programs.Abbreviations) && !p.program.Is(programs.OwnOptions) {
		return p.program.Abbreviated(name)
	}
	return spec
}

// numberOption is the option that -20 is to head.
var numberOption = &programs.Option{}

func (p *argumentParser) option(arg string, doubtful bool) {
	switch {
	case strings.HasPrefix(arg, "--"):
		p.long(arg[2:], doubtful)
	case p.root.Is(programs.SingleDash) && p.root.Is(programs.SlashOptions) && p.slashOption("//"+arg[1:], doubtful):
	case p.root.Is(programs.SingleDash):
		p.long(arg[1:], doubtful)
	case p.program.Is(programs.NumberOptions) && isNumber(arg[1:]) && p.spec(arg[1:]) == nil:
		p.add(option{name: arg[1:], spec: numberOption})
	case p.entry == unlisted && len(arg) > 2:
		// There is no telling -name from -n -a -m -e, so both count.
		p.long(arg[1:], doubtful)
		letters, _, _ := strings.Cut(arg, "=")
		p.cluster(letters, doubtful)
	default:
		p.cluster(arg, doubtful)
	}
}

// cluster reads short options. After a letter that is not listed, the rest may be its value.
func (p *argumentParser) cluster(arg string, doubtful bool) {
	afterUnlisted := false
	for i := 1; i < len(arg); i++ {
		if strings.HasPrefix(arg[i:], markPrefix) {
			p.ambiguous = true
			return
		}
		o := option{name: arg[i : i+1], spec: p.spec(arg[i : i+1]), negated: arg[0] == '+', doubtful: doubtful || afterUnlisted}
		if o.spec == nil || o.spec.Arity == programs.NoValue {
			if o.spec == nil && i == len(arg)-1 {
				o.value = p.possibleValue()
			}
			afterUnlisted = afterUnlisted || o.spec == nil
			p.add(o)
			continue
		}
		switch o.value = arg[i+1:]; {
		case o.value != "" && p.root.Commands != nil && !p.root.Is(programs.Abbreviations):
			o.value = strings.TrimPrefix(o.value, "=") // kubectl -n=prod
		case o.value != "" || o.spec.Arity == programs.AttachedValue:
		case o.doubtful && p.nextOperand() != "":
			o.value = p.possibleValue()
		default:
			o.value = p.take()
		}
		p.add(o)
		return
	}
}

func (p *argumentParser) long(text string, doubtful bool) {
	name, value, attached := strings.Cut(text, "=")
	if hasHole(name) {
		p.ambiguous = true
		return
	}
	o := option{name: name, spec: p.longSpec(name), value: value, doubtful: doubtful}
	if positive, ok := strings.CutPrefix(name, "no-"); ok && o.spec == nil {
		o.name, o.spec, o.negated = positive, p.longSpec(positive), true
	}
	switch {
	case attached || o.negated:
	case o.spec == nil:
		o.value = p.possibleValue()
	case o.spec.Effect == programs.DryRun && p.nextOperand() == "false":
		o.value = "false"
	case o.spec.Arity == programs.TwoValues:
		p.take()
		o.value = p.take()
	case o.spec.Arity == programs.OneValue:
		o.value = p.take()
	}
	p.add(o)
}

// nextOperand returns the next argument, unless it is an option.
func (p *argumentParser) nextOperand() string {
	if len(p.args) == 0 || strings.HasPrefix(p.args[0], "-") {
		return ""
	}
	return p.args[0]
}

// bareCluster reads the old style of tar, in which values follow the whole cluster.
func (p *argumentParser) bareCluster(letters string) {
	for i := range len(letters) {
		o := option{name: letters[i : i+1], spec: p.spec(letters[i : i+1])}
		if o.spec != nil && o.spec.Arity == programs.OneValue {
			o.value = p.take()
		}
		p.add(o)
	}
}

func (p *argumentParser) add(o option) {
	if len(p.options) >= p.maxOptions {
		return
	}
	if p.options == nil {
		p.options = make([]option, 0, min(len(p.args)+2, 4))
	}
	p.options = append(p.options, o)
	if o.spec != nil {
		for _, name := range o.spec.Implies {
			p.options = append(p.options, option{name: name, spec: p.spec(name), negated: o.negated, doubtful: o.doubtful})
		}
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
