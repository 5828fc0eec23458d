package programs

import (
	"slices"
	"strings"
)

// A Cmdlet is what is known of a PowerShell cmdlet, or of a .NET method. Its options are
// its parameters. They are written in table/powershell, apart from the programs that Bash can run.
type Cmdlet struct {
	Program

	Positions []string // the parameters that arguments without a name bind to, in order
	Remaining bool     // the last of them takes any further arguments

	Input     string // the parameter that takes its input as paths
	FileInput string // the same, but only for the files that another cmdlet has listed

	// FromProvider are the parameters that the file system adds. A prefix means them only if it means no other.
	FromProvider []string

	// PassesInput means that its output is some of its input.
	PassesInput bool
}

// An Edition says where a name stands for a cmdlet.
type Edition uint8

// The editions.
const (
	Everywhere Edition = iota
	OnWindows          // elsewhere it is a program, as rm is
	InVersion5         // only in Windows PowerShell; in version 7 it is a program, as curl is
)

// A cmdletName is one name of a cmdlet, in lower case.
type cmdletName struct {
	name    string
	cmdlet  *Cmdlet
	edition Edition
}

// FindCmdlet returns the cmdlet with a name or an alias, in any case, or nil.
func FindCmdlet(name string) (*Cmdlet, Edition) {
	i, found := slices.BinarySearchFunc(cmdletNames, strings.ToLower(name), func(n cmdletName, name string) int { return strings.Compare(n.name, name) })
	if !found {
		return nil, Everywhere
	}
	return cmdletNames[i].cmdlet, cmdletNames[i].edition
}

// commonParameters names the entry with the parameters that every cmdlet has.
const commonParameters = "CommonParameters"

// Parameter returns the parameters that a name, in any case, or its start could mean.
// With more than one, PowerShell refuses the call, but another version may know only one of them.
func (c *Cmdlet) Parameter(name string) []*Option {
	common, _ := FindCmdlet(commonParameters)
	var own, fromProvider, shared []*Option
	for _, p := range [...]*Program{&c.Program, &common.Program} {
		for _, s := range p.spellings {
			if len(name) > len(s.name) || !strings.EqualFold(s.name[:len(name)], name) {
				continue
			}
			option, group := &p.Options[s.option], &own
			switch {
			case len(name) == len(s.name):
				return []*Option{option}
			case p == &common.Program:
				group = &shared
			case slices.Contains(c.FromProvider, option.Names[0]):
				group = &fromProvider
			}
			if !slices.Contains(*group, option) {
				*group = append(*group, option)
			}
		}
	}
	switch {
	case own != nil:
		return own
	case fromProvider != nil:
		return fromProvider
	}
	return shared
}
