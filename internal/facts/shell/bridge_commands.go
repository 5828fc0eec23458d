package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// Run follows a program with its arguments, as if Bash had started it.
func (s Bridge) Run(argv []string) Stream {
	defer s.a.restore(s.a.save()) // a program cannot change its caller, whatever it is named
	s.sc.capture = true
	if name, _, assigns := strings.Cut(argv[0], "="); assigns && !strings.Contains(name, "/") {
		return s.Unknown(argv...)
	}
	return s.a.run(argv, s.sc).outer()
}

// Unknown records a command whose name cannot be known.
func (s Bridge) Unknown(argv ...string) Stream {
	if !s.a.spend(commandWork + wordWork*len(argv)) {
		return Stream{}
	}
	return s.a.unknownCommand(argv, s.sc).outer()
}

// A Binding is a command whose arguments another shell has matched to its parameters.
type Binding struct {
	Name       string
	Entry      *programs.Entry // nil if no table has the command
	Args       []string
	Operands   []string // the arguments without a parameter's name
	Parameters []Parameter
	DoesMore   bool // it is not read-only, whatever its entry says
}

// A Parameter is one value of a parameter, which a rule may ask for in any case.
type Parameter struct {
	Name     string
	Spec     *programs.Option // nil if the entry lacks it
	Value    string
	Off      bool // a switch that is given as false
	Doubtful bool // it may not be in force
}

// Record adds a command. What it does with its arguments is left to the caller.
func (s Bridge) Record(b Binding) *Command {
	a, entry := s.a, unlisted
	if b.Entry != nil {
		entry = b.Entry
	}
	a.spend(commandWork + wordWork*len(b.Args) + optionWork*len(b.Parameters))
	c := a.newCommand(b.Name, entry, append([]string{b.Name}, b.Args...), s.sc)
	c.arguments = arguments{program: entry.Program, operands: b.Operands, operandsBeforeDashes: -1, wholeNames: true}
	for _, p := range b.Parameters {
		c.options = append(c.options, option{name: p.Name, spec: p.Spec, value: p.Value, negated: p.Off, doubtful: p.Doubtful, anyCase: true})
		if role := c.options[len(c.options)-1].role(); role != programs.Code && a.spend(len(p.Value)) && hasHole(p.Value) {
			c.Unknown = true
		}
	}
	c.Operands, c.mayDoMore = displayAll(b.Operands), c.mayDoMore || b.DoesMore
	c.DryRun = c.surelyHas(programs.DryRun) || c.Flag("?")
	c.pretends = c.DryRun
	a.addCommand(c)
	return c
}

// Use follows one word of a command in a role, such as a path to delete. Without a command, the shell itself uses it.
func (s Bridge) Use(c *Command, role programs.Role, word string, recursive bool) {
	if role == programs.Host && !s.a.spend(len(c.options)) { // they are searched
		return
	}
	s.a.applyRole(c, role, word, recursive, s.sc)
}

// UseByEntry follows the roles that a command's entry gives to its options and operands.
func (s Bridge) UseByEntry(c *Command) {
	s.a.applyOptions(c, s.sc)
	s.a.applyOperands(c, s.sc)
}

// Transfer follows a copy or a move, whose destination may be a directory to fill.
func (s Bridge) Transfer(c *Command, sources []string, dest string, moving bool) {
	if !s.a.spend((1 + len(sources)) * len(c.options)) { // the options are searched for each
		return
	}
	fills := len(sources) > 1 || slices.ContainsFunc(sources, hasWildcards) || s.a.isPlainlyDirectory(dest)
	s.a.transferTo(c, sources, dest, fills, moving, s.sc)
}

// Link notes that name is now a link to target.
func (s Bridge) Link(name, target string) { s.a.symlink(target, name, name, false) }

// Write notes what the call puts in a file, so that running the file can be followed.
func (s Bridge) Write(name string, content Stream, appending bool) {
	if !appending {
		s.a.markReplaced(name)
	}
	s.a.recordContent(name, content.inner(), appending)
}

// Written returns what the call has put in a file, if anything.
func (s Bridge) Written(name string) Stream { return s.a.fileContent(name, s.sc).outer() }

// SearchPath returns the files of that name in the known directories of a PATH that the call has set.
func (s Bridge) SearchPath(name, separator string) (files []string) {
	if path := s.a.vars["PATH"]; path.set && s.a.spend(len(path.text)) {
		for dir := range strings.SplitSeq(path.text, separator) {
			if dir != "" && !hasMarks(dir) && s.a.spend(wordWork+len(name)) {
				files = append(files, dir+"/"+name)
			}
		}
	}
	return files
}
