// Package programs says what programs do with their arguments.
//
// The built-in table is written in table/*.yaml, in the format of a policy's
// programs key and with a few more keys, which table/README.md explains. It is
// turned into Go when celgate is built, so that a hook's start does not pay for it.
package programs

import (
	"slices"
	"strings"
)

//go:generate go test -run TestGeneratedTableIsCurrent -update

// A Program is what is known of a program, or of one of its subcommands.
// It never changes, and may be shared by goroutines.
type Program struct {
	Name    string   // for a subcommand, the name that its aliases stand for
	Aliases []string // of a subcommand, or other programs that take the same arguments

	Options  []Option
	Operands Operands

	// Commands are the subcommands that are listed. It is nil for a program that has none at all.
	Commands []Program

	// ReadOnly means that, with its listed options, it does nothing but read and print.
	ReadOnly bool

	Traits   Trait
	Behavior Behavior
	Language Language // of the code that it interprets

	spellings []spelling // sorted
}

// An Option is one flag of a program.
type Option struct {
	Names   []string // all that a rule may ask for it by, the usual one first
	Arity   Arity
	Role    Role // of its value
	Effect  Effect
	Implies []string // the flags that it stands for

	// NotReadOnly marks a flag that makes a read-only program do more, in a way that Role does not show.
	NotReadOnly bool
}

// A spelling is one way to write an option.
type spelling struct {
	name   string
	option int
}

// Arity says whether an option takes a value.
type Arity uint8

// The arities.
const (
	NoValue       Arity = iota
	AttachedValue       // optional, as in --color=never
	OneValue
	TwoValues  // the role is that of the second
	ManyValues // all the words up to the next option
)

// Operands gives each operand's role. Those between Head and Tail have the role Repeated, or none.
type Operands struct {
	Head     []Role
	Repeated Role
	Tail     []Role

	// Default is the operand that is meant when none is given, such as ".".
	Default string

	// Command means that the rest of the line is run. It follows Head, or
	// if a role is repeated, the argument "--".
	Command bool
}

// Empty reports whether nothing is known of the operands.
func (o *Operands) Empty() bool {
	return len(o.Head)+len(o.Tail) == 0 && o.Repeated == "" && !o.Command
}

// Is reports whether the program has any of the traits.
func (p *Program) Is(t Trait) bool { return p.Traits&t != 0 }

// Option returns the option that is spelt name, without dashes, or nil.
func (p *Program) Option(name string) *Option {
	if i, found := p.search(name); found {
		return &p.Options[p.spellings[i].option]
	}
	return nil
}

func (p *Program) search(name string) (int, bool) {
	return slices.BinarySearchFunc(p.spellings, name, func(s spelling, name string) int { return strings.Compare(s.name, name) })
}

// Abbreviated returns the long option that starts with prefix, or nil. Of several, it is the one
// that the others extend, as --force-with-lease does --force: an older program may know no other.
func (p *Program) Abbreviated(prefix string) *Option {
	var first *spelling
	for i, _ := p.search(prefix); i < len(p.spellings) && strings.HasPrefix(p.spellings[i].name, prefix); i++ {
		switch s := &p.spellings[i]; {
		case len(s.name) == 1:
		case first == nil:
			first = s
		case s.option != first.option && !strings.HasPrefix(s.name, first.name):
			return nil
		}
	}
	if first == nil {
		return nil
	}
	return &p.Options[first.option]
}

// Command returns the listed subcommand that word names, or nil.
func (p *Program) Command(word string) *Program {
	for i := range p.Commands {
		if c := &p.Commands[i]; c.Name == word || slices.Contains(c.Aliases, word) {
			return c
		}
	}
	return nil
}

// A Table finds programs by name. It is sorted.
type Table []Entry

// An Entry is one name of a program.
type Entry struct {
	Name    string
	Program *Program
	Source  string // the file that declares it

	// Untrusted marks a declaration that may only add facts: the program is also read as if it had none.
	Untrusted bool
}

// Builtin returns the table of the programs that celgate knows by itself.
func Builtin() Table { return builtin }

// Find returns the entries of a name: one, unless several files declare it.
func (t Table) Find(name string) Table {
	start, _ := slices.BinarySearchFunc(t, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	end := start
	for end < len(t) && t[end].Name == name {
		end++
	}
	return t[start:end]
}

// Sort makes a table of entries that were appended to it. Among those of one name the
// trusted come first, since only the first can replace the reading of an undeclared program.
func (t Table) Sort() {
	slices.SortStableFunc(t, func(a, b Entry) int {
		switch {
		case a.Name != b.Name || a.Untrusted == b.Untrusted:
			return strings.Compare(a.Name, b.Name)
		case a.Untrusted:
			return 1
		}
		return -1
	})
}

// With returns a table that also has a program, under its name and its aliases.
func (t Table) With(p *Program, source string) Table {
	t = slices.Clone(t)
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		at, _ := slices.BinarySearchFunc(t, name, func(e Entry, name string) int {
			if e.Name <= name {
				return -1
			}
			return 1
		})
		t = slices.Insert(t, at, Entry{Name: name, Program: p, Source: source})
	}
	return t
}
