// Package policydir lets a policy name the scripts that lie beside it. Commands start in
// the agent's project, and a bundle's own directory is a new one for every version.
package policydir

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/celgate/celgate/policy"
)

// Variable holds the directory of the policy file in which a command is written.
const Variable = "CELGATE_POLICY_DIR"

// Reference is how Variable is written where no shell expands it.
const Reference = "${" + Variable + "}"

// Command returns c as it must run, given the origin of its hook.
// A command that does not mention Variable stays as it is.
func Command(c policy.Command, origin policy.Origin) policy.Command {
	if !mentionsVariable(c) {
		return c
	}
	file := origin.Diagnostic(-1).File
	dir, err := filepath.Abs(filepath.Dir(file))
	if file == "" || err != nil {
		return c
	}
	env := map[string]string{Variable: dir}
	for name, value := range c.Env {
		env[name] = strings.ReplaceAll(value, Reference, dir)
	}
	c.Env, c.Argv = env, slices.Clone(c.Argv)
	for i, arg := range c.Argv {
		c.Argv[i] = strings.ReplaceAll(arg, Reference, dir)
	}
	return c
}

// Server is [Command] for an MCP server, given the origin of its file.
func Server(s policy.MCPServer, origin policy.Origin) policy.MCPServer {
	if c := ServerCommand(s); mentionsVariable(c) {
		c = Command(c, origin)
		s.Command, s.Args, s.Env = c.Argv[0], c.Argv[1:], c.Env
	}
	return s
}

// ServerCommand returns the command that starts a server.
func ServerCommand(s policy.MCPServer) policy.Command {
	return policy.Command{Argv: append([]string{s.Command}, s.Args...), Env: s.Env}
}

func mentionsVariable(c policy.Command) bool {
	mentions := func(text string) bool { return strings.Contains(text, Variable) }
	for _, value := range c.Env {
		if mentions(value) {
			return true
		}
	}
	return mentions(c.Shell) || slices.ContainsFunc(c.Argv, mentions)
}
