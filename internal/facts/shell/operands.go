package shell

import (
	"iter"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// operandRoles yields each operand from index first up to end with its role. One that
// a doubtful operand may have moved comes once for each role that it could have.
func (c *Command) operandRoles(first, end int) iter.Seq2[string, programs.Role] {
	return func(yield func(string, programs.Role) bool) {
		roles := c.program.Operands
		if len(roles.Head) > 0 && roles.Head[0] == programs.Pattern && c.hasOptionInRole(programs.Pattern, programs.PatternFile, programs.Code) {
			roles.Head = roles.Head[1:]
		}
		doubtsBefore, doubts := 0, c.doubtsBelow(end)-c.doubtsBelow(first)
		if roles.Default != "" && end-first-doubts <= len(roles.Head) && !yield(roles.Default, roleOfDefault(roles)) {
			return
		}
		for i := first; i < end; i++ {
			own := c.doubtsBelow(i+1) - c.doubtsBelow(i)
			before, after := span{i - first - doubtsBefore, i - first}, span{end - 1 - i - (doubts - doubtsBefore - own), end - 1 - i}
			doubtsBefore += own
			for _, role := range possibleRoles(make([]programs.Role, 0, 4), roles, before, after) {
				if own == 1 && isAddressRole(role) && isSmallNumber(c.operands[i]) {
					continue
				}
				if !yield(c.operands[i], role) {
					return
				}
			}
		}
	}
}

// doubtsBelow counts the doubtful operands before index i.
func (c *Command) doubtsBelow(i int) int {
	n, _ := slices.BinarySearch(c.doubtful, i)
	return n
}

func roleOfDefault(roles programs.Operands) programs.Role {
	if roles.Repeated == "" && len(roles.Head) > 0 {
		return roles.Head[len(roles.Head)-1]
	}
	return roles.Repeated
}

// A span is how many operands there may be on one side of another.
type span struct{ least, most int }

// possibleRoles appends the roles of an operand with so many others before and after it. It appends "" for none.
func possibleRoles(found []programs.Role, roles programs.Operands, before, after span) []programs.Role {
	for n := after.least; n <= after.most && n < len(roles.Tail); n++ {
		found = append(found, roles.Tail[len(roles.Tail)-1-n])
	}
	if after.most >= len(roles.Tail) {
		for n := before.least; n <= before.most && n < len(roles.Head); n++ {
			found = append(found, roles.Head[n])
		}
		if before.most >= len(roles.Head) {
			found = append(found, roles.Repeated)
		}
	}
	return slices.Compact(found)
}

func isAddressRole(role programs.Role) bool { return role == programs.URL || role == programs.Host }

// isSmallNumber reports whether word, read as an address, lies in 0.0.0.0/8, where no host is. Zero is this machine.
func isSmallNumber(word string) bool { return len(word) < 8 && isNumber(word) && word[0] != '0' }

func (a *Analyzer) applyOptions(c *Command, sc scope) {
	for _, o := range c.options {
		if role := o.role(); role != "" && o.value != "" {
			isTheOperand := c.takesSlashOptions() && len(c.operands) == 0 // as with takeown /f
			a.applyRole(c, role, o.value, isTheOperand && c.isRecursive(), sc)
		}
	}
}

// applyOperands follows the roles of the operands after the subcommand.
func (a *Analyzer) applyOperands(c *Command, sc scope) {
	a.applyRoles(c, c.subcommandCount, len(c.operands), sc)
}

// applyRoles follows the roles of the operands from index first up to end.
func (a *Analyzer) applyRoles(c *Command, first, end int, sc scope) {
	if c.program.Operands.Empty() || c.program.Is(programs.WritesIfTold) && !c.has(programs.InPlace) && !c.Unknown {
		return
	}
	deep := c.isRecursive()
	inPlace := c.has(programs.InPlace) || c.Flag("in-place")
	keeps, onlyReads := c.surelyHas(programs.KeepsFiles), c.surelyHas(programs.WritesNothing)
	consumes := c.has(programs.DeletesInput) || c.Flag("remove-files") || c.program.Is(programs.ConsumesInput) && !keeps
	// An unknown word before the operands may well be -r.
	mayBeDeep := c.Unknown && len(c.Args) > 1 && c.program.Option("recursive") != nil &&
		(strings.HasPrefix(c.Args[0], "$") || strings.HasPrefix(c.Args[0], "-") && strings.Contains(c.Args[0], "$"))
	for operand, role := range c.operandRoles(first, end) {
		switch {
		case onlyReads && (role == programs.Write || role == programs.Edit):
			role = programs.Read
		case inPlace && role == programs.Read && !onlyReads:
			role = programs.Write
		case keeps && role == programs.Delete:
			continue
		case consumes && role == programs.Read:
			a.applyRole(c, programs.Delete, operand, deep, sc)
		}
		a.applyRole(c, role, operand, deep || mayBeDeep && !hasHole(operand), sc)
	}
}

func (c *Command) isRecursive() bool {
	return c.program.Is(programs.AlwaysRecursive) || c.has(programs.Recursive) || c.Flag("recursive")
}

// applyRole follows one word in its role.
func (a *Analyzer) applyRole(c *Command, role programs.Role, word string, deep bool, sc scope) {
	if role == programs.Source || role == programs.Destination || role == programs.Remote {
		if url, ok := remoteLocation(word); ok && (role != programs.Remote || url == word || namesHost(word)) {
			a.target(url)
			return
		}
	}
	switch role {
	case programs.Read, programs.Source, programs.PatternFile:
		a.access(c, word, Access{Op: Read, Recursive: deep}, sc)
	case programs.Write, programs.Destination:
		a.access(c, word, Access{Op: Write, Recursive: deep}, sc)
	case programs.Edit:
		a.access(c, word, Access{Op: Read, Recursive: deep}, sc)
		a.access(c, word, Access{Op: Write, Recursive: deep}, sc)
	case programs.Delete:
		a.access(c, word, Access{Op: Delete, Recursive: deep}, sc)
	case programs.FileFilter:
		if word != "" && word[0] != '!' {
			a.access(c, anyPath+"/"+markWildcards(word), Access{Op: Read}, sc)
		}
	case programs.GitObject:
		if _, name, ok := strings.Cut(word, ":"); ok {
			a.access(c, name, Access{Op: Read}, sc)
		}
	case programs.URL:
		if name, ok := LocalFile(word); ok {
			a.access(c, name, Access{Op: Read}, sc)
		} else {
			a.target(WithScheme(word, "http"))
		}
	case programs.Host:
		a.host(c, word)
	case programs.Image:
		if url, ok := imageRegistry(word); ok {
			a.target(url)
		}
	case programs.Upload:
		if i := strings.IndexAny(word, "@<"); i == 0 || i > 0 && plainName(strings.TrimSuffix(word[:i], "=")) {
			name, _, _ := strings.Cut(word[i+1:], ";")
			a.access(c, name, Access{Op: Read}, sc)
		}
	case programs.Keystrokes:
		if !a.spendOnTokens(word) {
			return
		}
		if _, err := a.parse(word); err == nil {
			a.subprocess(word, nil, sc.wrappedBy(c.Name))
		}
	case programs.Setting:
		a.setting(c, word, sc)
	case programs.CmdLine:
		a.runCmdLine(word, sc.wrappedBy(c.Name))
	case programs.Volume:
		if drive := strings.TrimRight(word, `\/`); hasHole(word) {
			a.access(c, word, Access{Op: Write}, sc)
		} else if strings.HasSuffix(drive, ":") || paths.DevicePrefix(drive) > 0 {
			a.access(c, "/dev/"+drive[paths.DevicePrefix(drive):], Access{Op: Write}, sc)
		}
	case programs.Shell:
		a.subprocess(word, nil, sc.wrappedBy(c.Name))
	}
}

// setting follows key=value, if the key is one whose value is run or contacted.
func (a *Analyzer) setting(c *Command, word string, sc scope) {
	end := strings.IndexAny(word, "= \t")
	if end < 0 {
		return
	}
	switch key, value := strings.ToLower(word[:end]), strings.TrimLeft(word[end:], "= \t"); {
	case value == "none":
	case hasWord("exec proxycommand localcommand knownhostscommand remotecommand", key):
		a.subprocess(value, nil, sc.wrappedBy(c.Name))
	case hasWord("hostname proxyjump", key):
		a.target("ssh://" + value)
	}
}

func (a *Analyzer) host(c *Command, word string) {
	switch {
	case strings.Contains(word, "://"):
		a.target(word)
	case c.program.Is(programs.RunsRemotely):
		a.target("ssh://" + word)
	case !c.surelyHas(programs.Listens) && !paths.IsAbs(word): // a path is a local socket
		a.target("tcp://" + word)
	}
}
