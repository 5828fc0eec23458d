package shell

import (
	"iter"
	"slices"
	"strings"
)

// A Context gives the facts of a command that depend on the machine and on the rest of its call.
// Each is empty or false if it is unknown.
type Context interface {
	Root(*Command) string
	Branch(*Command) string
	DefaultBranch(*Command) string
	Clean(*Command) bool
	LosesNothing(*Command) bool
	LosesCommits(*Command) bool
	Throwaway(*Command) bool
	Target(*Command) string
}

// A GivenOption is one use of an option.
type GivenOption struct {
	Name, Value string // the name is the table's first, or as it is written
	Listed      bool   // the table has it
	Global      bool   // it is the program's own, and not a subcommand's
	Unknown     bool   // its value cannot be known
}

// Options yields the options that the command is given, in order.
func (c *Command) Options() iter.Seq[GivenOption] {
	return func(yield func(GivenOption) bool) {
		for _, o := range c.options {
			given := GivenOption{Name: o.name, Value: display(o.value), Listed: o.spec != nil, Unknown: hasHole(o.value)}
			if given.Listed && len(o.spec.Names) > 0 {
				given.Name, given.Global = o.spec.Names[0], o.spec == c.entry.Program.Option(o.spec.Names[0])
			}
			if !yield(given) {
				return
			}
		}
	}
}

// HasUnknownOption reports whether the name of some option cannot be known.
func (c *Command) HasUnknownOption() bool { return c.ambiguous }

// IsKnownOperand reports whether an operand is spelt out: it has no unknown part, and is no glob.
func (c *Command) IsKnownOperand(i int) bool { return i < len(c.operands) && !hasMarks(c.operands[i]) }

// OperandsBeforeDashes returns how many operands precede "--", or -1 if there is none.
func (c *Command) OperandsBeforeDashes() int { return c.operandsBeforeDashes }

// Entered returns the directory that a cd changes to, or "" if there is none or it is unknown.
func (c *Command) Entered() string {
	if hasMarks(c.entered) {
		return ""
	}
	return c.entered
}

// TemporaryDirectory returns the directory that a mktemp makes for the call to use, or "".
func (c *Command) TemporaryDirectory() string {
	if hasMarks(c.temporary) {
		return ""
	}
	return c.temporary
}

// ChangesNothing is [Command.ReadOnly] for the command by itself, whatever else the call
// does and whichever variables it is given.
func (c *Command) ChangesNothing() bool {
	alone := *c
	alone.mayDoMore, alone.Env, alone.Path = false, nil, c.Name
	return alone.ReadOnly()
}

// SetsToolVariable reports whether the call has assigned, without exporting it, a variable that
// git or a cloud tool reads. It reaches the command if the agent's shell has exported it already.
func (c *Command) SetsToolVariable() bool { return c.setsToolVariable }

func isToolVariable(name string) bool {
	return slices.ContainsFunc([]string{"GIT_", "XDG_CONFIG_HOME", "KUBECONFIG", "HELM_", "AWS_", "CLOUDSDK_", "TF_"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
