package shell

import "github.com/celgate/celgate/internal/facts/programs"

// InProject reports whether the command's directory, and every path that it is
// known to list or to look at, lies in the project. What it reads is among the files.
func (c *Command) InProject() bool {
	if c.fileSystem == nil || c.Unknown || !IsAbs(c.Cwd) {
		return false
	}
	paths := []Access{{Path: c.Cwd}}
	add := func(name string, role programs.Role) {
		// Even as text, a glob lists a directory.
		if name == "" || role != programs.Path && role != programs.GitObject && (role != programs.Text || !hasMarks(name)) {
			return
		}
		if !IsAbs(name) {
			name = c.Cwd + "/" + name
		}
		access := Access{Path: display(name)}
		if hasMarks(name) {
			access.Pattern = globPattern(name)
		}
		paths = append(paths, access)
	}
	for _, o := range c.options {
		add(o.value, o.role())
	}
	for name, role := range c.operandRoles(c.subcommandCount, c.ownOperands()) {
		add(name, role)
	}
	if c.program.Behavior == programs.ChangesDirectory {
		paths = append(paths, Access{Path: display(c.entered), Unknown: hasMarks(c.entered)})
	}
	return c.fileSystem.InProject(paths)
}
