package shell

import (
	"slices"
	"strings"
)

// An argumentParser sorts a command's arguments into options and operands.
type argumentParser struct {
	*Command
	root *program
	args []string // those still to be read

	maxOptions int // a cluster such as -abc makes an option of each byte
}

// parseArguments sets the options and operands of c.
func (a *Analyzer) parseArguments(c *Command, root *program, args []string) {
	c.parse(root, args, a.work/optionWork+1)
	a.spend(optionWork * len(c.options))
}

func (c *Command) parse(root *program, args []string, maxOptions int) {
	c.program, c.operandsBeforeDashes = root, -1
	if len(args) == 0 {
		return
	}
	c.operands = make([]string, 0, len(args))
	p := argumentParser{Command: c, root: root, args: args, maxOptions: maxOptions}
	if root.is(bareCluster) && !strings.HasPrefix(args[0], "-") {
		p.bareCluster(p.take())
	}
	for ended := false; len(p.args) > 0; {
		switch arg := p.take(); {
		case ended:
			p.operand(arg)
		case arg == "--":
			// Before a subcommand, it ends only the program's own options.
			if ended = c.program.subs == nil || len(c.operands) > c.subcommandCount; ended {
				c.operandsBeforeDashes = len(c.operands)
			}
		case len(arg) > 1 && (arg[0] == '-' || arg[0] == '+' && root.action == runsShell):
			p.option(arg)
		default:
			if name, value, ok := strings.Cut(arg, "="); ok && root.is(keyValues) {
				p.add(option{name: name, spec: p.spec(name), value: value})
			}
			ended = c.program.is(ordered) && len(c.operandsAfterSubcommand()) >= len(c.program.operands)
			p.operand(arg)
		}
	}
}

func (p *argumentParser) take() string {
	if len(p.args) == 0 {
		return ""
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

func (p *argumentParser) operand(arg string) {
	if len(p.operands) == p.subcommandCount && p.program.subs != nil {
		if sub, name := p.program.sub(arg); sub != nil {
			p.program, arg = sub, name
			p.subcommandCount++
		}
	}
	p.operands = append(p.operands, arg)
}

// spec finds an option of the subcommand, or else of the program.
func (p *argumentParser) spec(name string) *optionSpec {
	if len(p.operands) > 0 && p.program == p.root && p.root.is(ownOptions) {
		return nil
	}
	if spec := p.program.table()[name]; spec != nil || p.program == p.root || p.root.is(ownOptions) {
		return spec
	}
	return p.root.table()[name]
}

// expand finds the long option that starts with prefix. Of several, it is the one that the
// others extend, as --force-with-lease does --force: an older program may know no other.
func (p *argumentParser) expand(prefix string) *optionSpec {
	if !p.root.is(abbreviates) || prefix == "" || p.program.is(ownOptions) {
		return nil
	}
	table := p.program.table()
	var names []string
	for name := range table {
		if len(name) > 1 && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	first := slices.Min(names)
	if slices.ContainsFunc(names, func(name string) bool { return table[name] != table[first] && !strings.HasPrefix(name, first) }) {
		return nil
	}
	return table[first]
}

func (p *argumentParser) option(arg string) {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		p.long(long)
		return
	}
	if p.root.is(longDash) {
		p.long(arg[1:])
		return
	}
	if p.root == &anyProgram && len(arg) > 2 {
		// There is no telling -name from -n -a -m -e, so both count.
		p.long(arg[1:])
		arg, _, _ = strings.Cut(arg, "=")
	}
	for i := 1; i < len(arg) && !strings.HasPrefix(arg[i:], markPrefix); i++ {
		o := option{name: arg[i : i+1], spec: p.spec(arg[i : i+1]), negated: arg[0] == '+'}
		if o.spec == nil || o.spec.arity == noValue {
			if o.spec == nil && i == len(arg)-1 {
				o.value = p.possibleValue()
			}
			p.add(o)
			continue
		}
		if o.value = arg[i+1:]; o.value == "" && o.spec.arity >= oneValue {
			o.value = p.take()
		} else if p.root.subs != nil && !p.root.is(abbreviates) {
			o.value = strings.TrimPrefix(o.value, "=") // kubectl -n=prod
		}
		p.add(o)
		return
	}
}

func (p *argumentParser) long(text string) {
	name, value, attached := strings.Cut(text, "=")
	if hasHole(name) {
		return
	}
	o := option{name: name, spec: p.spec(name), value: value}
	if o.spec == nil {
		o.spec = p.expand(name)
	}
	if positive, ok := strings.CutPrefix(name, "no-"); ok && o.spec == nil {
		if o.spec = p.spec(positive); o.spec == nil {
			o.spec = p.expand(positive)
		}
		o.name, o.negated = positive, true
	}
	switch {
	case attached || o.negated:
	case o.spec == nil && p.hidesSubcommand(p.possibleValue()):
		o.value = p.take()
	case o.spec == nil, p.possibleValue() == "false" && o.named("dry-run"):
		o.value = p.possibleValue()
	case o.spec.arity == twoValues:
		p.take()
		o.value = p.take()
	case o.spec.arity == oneValue:
		o.value = p.take()
	}
	p.add(o)
}

// possibleValue returns the next argument as the value of an option that the table lacks. It stays an operand too.
func (p *argumentParser) possibleValue() string {
	if len(p.args) == 0 || strings.HasPrefix(p.args[0], "-") {
		return ""
	}
	return p.args[0]
}

// hidesSubcommand reports whether word stands where only a subcommand can, and looks like an option's value instead.
func (p *argumentParser) hidesSubcommand(word string) bool {
	if p.program.subs == nil || p.program.operands != "" || len(p.operands) > 0 {
		return false
	}
	sub, _ := p.program.sub(word)
	return sub == nil && strings.ContainsAny(word, "/.:=0123456789")
}

// bareCluster reads the old style of tar, in which values follow the whole cluster.
func (p *argumentParser) bareCluster(letters string) {
	for i := range len(letters) {
		o := option{name: letters[i : i+1], spec: p.spec(letters[i : i+1])}
		if o.spec != nil && o.spec.arity == oneValue {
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
		for _, name := range o.spec.implies {
			p.options = append(p.options, option{name: name, spec: p.spec(name), negated: o.negated})
		}
	}
}

// isDryRun reports whether the command is a dry run by a flag that its table knows.
func (c *Command) isDryRun() bool {
	o := c.find("dry-run")
	return o != nil && o.spec != nil && o.value != "none" && o.value != "false" && !hasHole(o.value)
}

// asksForHelp reports whether the command has a help flag. For a program without
// subcommands it must have no operands, since on BSD a late --help is a file name.
func (c *Command) asksForHelp(root *program) bool {
	if len(c.options) == 0 || len(c.operands) > 0 && root.subs == nil && root != &anyProgram {
		return false
	}
	if o := c.find("help"); o != nil {
		return o.value != "false"
	}
	return root.action == runsGit && c.Flag("h") || (root.action == runsGit || len(c.operands) == 0) && c.Flag("version")
}
