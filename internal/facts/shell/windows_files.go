package shell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// maxDoubts is how many doubtful operands make for [maxReadings].
const maxDoubts = 6

// byPosition calls follow, to which the places of the operands matter, with and without each doubtful one.
func (a *Analyzer) byPosition(c *Command, sc scope, follow func(*Command, scope)) {
	if len(c.doubtful) > maxDoubts {
		a.unknownCommand(nil, sc.wrappedBy(c.Name))
		return
	}
	for dropped := 0; dropped < 1<<len(c.doubtful) && a.spend(wordWork*len(c.operands)); dropped++ {
		reading := *c
		reading.operands, reading.doubtful = slices.Clone(c.operands), nil
		for bit, i := range slices.Backward(c.doubtful) {
			if dropped>>bit&1 == 1 {
				reading.operands = slices.Delete(reading.operands, i, i+1)
			}
		}
		follow(&reading, sc)
	}
}

// deleteFiles handles del, which empties a directory, and with /s deletes a name in every directory below.
func (a *Analyzer) deleteFiles(c *Command, sc scope) {
	for _, name := range c.operands {
		name = markWindowsWildcards(name)
		slash := strings.LastIndexAny(name, `/\`) + 1
		switch file := name[slash:]; {
		case c.Flag("s") && !hasHole(file) && (hasMarks(file) || strings.LastIndexByte(file, '.') > 0 && file != ".."):
			a.access(c, name[:slash]+anyPath+"/"+file, Access{Op: Delete}, sc)
		case hasMarks(file):
			a.access(c, name, Access{Op: Delete, Recursive: c.Flag("s")}, sc)
		default:
			a.access(c, name, Access{Op: Delete, Recursive: c.Flag("s"), When: TreeIfNotFile}, sc)
		}
	}
}

// copyFiles handles copy, xcopy and move, whose destination is the current directory unless one is given.
func (a *Analyzer) copyFiles(c *Command, sc scope) {
	moving := c.program.Behavior == programs.MovesFiles
	if c.Name == "copy" { // it joins a+b
		c.operands = strings.FieldsFunc(strings.Join(c.operands, "+"), func(r rune) bool { return r == '+' })
	}
	if len(c.operands) == 1 {
		a.transferTo(c, c.operands, ".", true, moving, sc)
	} else {
		a.transfer(c, moving, sc)
	}
}

// rename handles ren, whose new name is in the directory of the old.
func (a *Analyzer) rename(c *Command, sc scope) {
	if len(c.operands) < 2 {
		return
	}
	source := c.operands[0]
	dest := source[:strings.LastIndexAny(source, `/\`)+1] + c.operands[1]
	a.transferTo(c, c.operands[:1], dest, false, true, sc)
}

// makeLink handles mklink, which takes the link's name first. Only a symbolic link's target is relative to the link.
func (a *Analyzer) makeLink(c *Command, sc scope) {
	if a.applyOperands(c, sc); len(c.operands) < 2 {
		return
	}
	target := c.operands[1]
	if c.Flag("j") || c.Flag("h") {
		target = a.absolute(target)
	}
	a.symlink(target, c.operands[0], "", false)
}

// attributes handles attrib, which changes its files if it is given a word such as +r or -h.
func (a *Analyzer) attributes(c *Command, args []string, sc scope) {
	isChange := func(word string) bool { return len(word) == 2 && (word[0] == '+' || word[0] == '-') }
	if !slices.ContainsFunc(args, isChange) && !c.Unknown {
		return
	}
	names, deep := slices.DeleteFunc(slices.Clone(c.operands), isChange), c.isRecursive()
	if len(names) == 0 {
		names = []string{anyName}
	}
	for _, name := range names {
		a.access(c, name, Access{Op: Write, Recursive: deep}, sc)
	}
}

// robocopy copies the files of one directory, or those that match its filters, to another.
func (a *Analyzer) robocopy(c *Command, sc scope) {
	if len(c.operands) < 2 {
		if c.Flag("job") || c.Unknown || c.Flag("purge") && !c.pretends { // the directories come from elsewhere
			a.unknownCommand(nil, sc.wrappedBy(c.Name))
		}
		return
	}
	source, dest, filters := c.operands[0], c.operands[1], c.operands[2:]
	deep := c.isRecursive()
	use := func(dir string, access Access) {
		if len(filters) == 0 {
			access.Recursive = true
			a.access(c, dir, access, sc)
		}
		for _, filter := range filters {
			if deep {
				filter = anyPath + "/" + filter
			}
			a.access(c, dir+"/"+filter, access, sc)
		}
	}
	use(source, Access{Op: Read})
	use(dest, Access{Op: Write})
	if c.has(programs.DeletesInput) {
		use(source, Access{Op: Delete})
	}
	if c.Flag("purge") { // whatever the filters, it removes the directories that the source lacks
		a.access(c, dest, Access{Op: Delete, Recursive: true}, sc)
	}
}
