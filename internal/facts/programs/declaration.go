package programs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/text/suggest"
)

// A Declaration is a program or a subcommand as it is written.
type Declaration struct {
	Aliases  []string                     `yaml:"aliases"`
	Flags    []string                     `yaml:"flags"`
	Options  map[string]OptionDeclaration `yaml:"options"`
	Operands []string                     `yaml:"operands"`
	Commands map[string]Declaration       `yaml:"commands"`
	ReadOnly bool                         `yaml:"read_only"`

	// Only the built-in table has these.
	DefaultOperand string   `yaml:"default_operand"`
	Traits         []string `yaml:"traits"`
	Behavior       Behavior `yaml:"behavior"`
	Language       Language `yaml:"language"`
}

// An OptionDeclaration is an option as it is written.
type OptionDeclaration struct {
	Aliases  []string `yaml:"aliases"`
	Value    Role     `yaml:"value"`
	Effect   Effect   `yaml:"effect"`
	ReadOnly *bool    `yaml:"read_only"`

	// Only the built-in table has these.
	Optional bool     `yaml:"optional"`
	Pair     bool     `yaml:"pair"`
	Many     bool     `yaml:"many"`
	Implies  []string `yaml:"implies"`
	AskedAs  []string `yaml:"asked_as"`
}

// A Fault is something wrong with a declaration.
type Fault struct {
	Path          []string // of keys and list indexes, from the program's name on
	Message, Hint string
}

// repeats ends the role that stands for any number of operands.
const repeats = "..."

// A builder turns one declaration into a program.
type builder struct {
	roles   []Role
	effects []Effect
	faults  []Fault
}

// Declare turns a policy's declaration into a program, or says what is wrong with it.
func Declare(name string, d Declaration) (*Program, []Fault) {
	return (&builder{roles: PolicyRoles, effects: PolicyEffects}).build(name, d)
}

func (b *builder) build(name string, d Declaration) (*Program, []Fault) {
	at := []string{name}
	for _, written := range append([]string{name}, d.Aliases...) {
		if strings.ContainsAny(written, `/\`) {
			b.fail(at, "it is recognised in any directory", "write the program %q without its directory", written)
		}
	}
	return new(b.program(at, d)), b.faults
}

func (b *builder) fail(at []string, hint, format string, args ...any) {
	b.faults = append(b.faults, Fault{Path: at, Message: fmt.Sprintf(format, args...), Hint: hint})
}

func below(path []string, keys ...string) []string { return slices.Concat(path, keys) }

func (b *builder) program(at []string, d Declaration) Program {
	p := Program{Name: at[len(at)-1], Aliases: d.Aliases, ReadOnly: d.ReadOnly, Behavior: d.Behavior, Language: d.Language}
	for _, name := range append([]string{p.Name}, d.Aliases...) {
		if name == "" || strings.ContainsAny(name, " \t") {
			b.fail(at, "put a subcommand under commands:", "%q is not one word", name)
		}
	}
	for _, name := range d.Traits {
		if i := slices.Index(traitNames, name); i >= 0 {
			p.Traits |= 1 << i
		} else {
			b.fail(below(at, "traits"), suggest.Hint(name, traitNames), "unknown trait %q", name)
		}
	}
	if d.Behavior != "" {
		checkWord(b, below(at, "behavior"), "behavior", d.Behavior, behaviors)
	}
	if d.Language != "" {
		checkWord(b, below(at, "language"), "language", d.Language, languages)
	}
	b.options(&p, at, d)
	if p.Operands = b.operands(below(at, "operands"), d.Operands); p.Operands.Command && p.Operands.Repeated == "" {
		p.Traits |= OptionsFirst
	}
	p.Operands.Default = d.DefaultOperand
	if d.Commands != nil {
		p.Commands = []Program{}
	}
	taken := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(d.Commands)) {
		command := b.program(below(at, "commands", name), d.Commands[name])
		for _, word := range append([]string{name}, command.Aliases...) {
			if taken[word] {
				b.fail(below(at, "commands", name), "", "two subcommands are named %q", word)
			}
			taken[word] = true
		}
		p.Commands = append(p.Commands, command)
	}
	return p
}

func (b *builder) options(p *Program, at []string, d Declaration) {
	taken := map[string]bool{}
	add := func(at []string, name string, o OptionDeclaration) {
		written := append([]string{name}, o.Aliases...)
		for _, name := range written {
			switch {
			case name == "" || name[0] == '-' || strings.ContainsAny(name, " \t="):
				b.fail(at, "write force for --force, and f for -f", "%q is not an option's name without its dashes", name)
			case taken[name]:
				b.fail(at, "", "two options are named %q", name)
			}
			taken[name] = true
			p.spellings = append(p.spellings, spelling{name, len(p.Options)})
		}
		p.Options = append(p.Options, b.option(at, append(written, o.AskedAs...), o))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Options)) {
		add(below(at, "options", name), name, d.Options[name])
	}
	for i, name := range d.Flags {
		add(below(at, "flags", strconv.Itoa(i)), name, OptionDeclaration{})
	}
	slices.SortFunc(p.spellings, func(a, b spelling) int { return strings.Compare(a.name, b.name) })
}

func (b *builder) option(at, names []string, d OptionDeclaration) Option {
	o := Option{Names: names, Role: d.Value, Effect: d.Effect, Implies: d.Implies, NotReadOnly: d.ReadOnly != nil && !*d.ReadOnly}
	if d.Effect != "" {
		checkWord(b, below(at, "effect"), "effect", d.Effect, b.effects)
	}
	switch {
	case d.Value == "":
		return o
	case d.Value == Command:
		b.fail(below(at, "value"), "for a command line in one argument, write shell", "only an operand can be a command")
	case d.Optional:
		o.Arity = AttachedValue
	case d.Many:
		o.Arity = ManyValues
	case d.Pair:
		o.Arity = TwoValues
	default:
		o.Arity = OneValue
	}
	checkWord(b, below(at, "value"), "role", d.Value, b.roles)
	return o
}

func (b *builder) operands(at, written []string) (o Operands) {
	for i, word := range written {
		name, repeated := strings.CutSuffix(word, repeats)
		role, here := Role(name), below(at, strconv.Itoa(i))
		checkWord(b, here, "role", role, b.roles)
		switch {
		case o.Command:
			b.fail(here, "", "no operand can follow a command, which takes the rest of the line")
		case role == Command:
			o.Command = true
		case repeated && o.Repeated != "":
			b.fail(here, "", "only one role can repeat")
		case repeated:
			o.Repeated = role
		case o.Repeated != "":
			o.Tail = append(o.Tail, role)
		default:
			o.Head = append(o.Head, role)
		}
	}
	return o
}

func checkWord[Word ~string](b *builder, at []string, what string, word Word, known []Word) {
	if slices.Contains(known, word) {
		return
	}
	var names []string
	for _, name := range known {
		names = append(names, string(name))
	}
	b.fail(at, cmp.Or(suggest.Hint(string(word), names), "use one of "+strings.Join(names, ", ")), "unknown %s %q", what, word)
}
