package shell

import (
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
)

// InProject reports whether the command's directory, and every path that it is
// known to list or to look at, lies in the project. What it reads is among the files.
func (c *Command) InProject() bool {
	if c.fileSystem == nil || c.Unknown || !paths.IsAbs(c.Cwd) {
		return false
	}
	return c.fileSystem.InProject(append(c.PathsLookedAt(), Access{Path: c.Cwd}))
}

// FileSystem returns the one that the command was analysed with, or nil.
func (c *Command) FileSystem() FileSystem { return c.fileSystem }

// PathsLookedAt returns the paths that the command is known to list, or to look up in a repository, without reading them.
func (c *Command) PathsLookedAt() (accesses []Access) {
	if c.entry == nil || c.fileSystem == nil {
		return nil
	}
	add := func(name string, role programs.Role) {
		// Even as text, a glob lists a directory.
		if name != "" && (role == programs.Path || role == programs.GitObject || role == programs.Text && hasMarks(name)) {
			accesses = append(accesses, c.pathNamed(name))
		}
	}
	for _, o := range c.options {
		add(o.value, o.role())
	}
	for name, role := range c.operandRoles(c.subcommandCount, c.ownOperands()) {
		add(name, role)
	}
	if c.program.Behavior == programs.ChangesDirectory {
		accesses = append(accesses, Access{Path: display(c.entered), Unknown: hasMarks(c.entered)})
	}
	return accesses
}

func (c *Command) pathNamed(name string) Access {
	name = absoluteIn(c.fileSystem.On(), c.Cwd, name, c.style)
	access := Access{Path: display(name), Unknown: hasHole(name) || !paths.IsAbs(name)}
	if hasMarks(name) && !access.Unknown {
		access.Pattern = globPattern(name)
	}
	return access
}
