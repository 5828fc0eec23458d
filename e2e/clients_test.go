//go:build e2e

package e2e

import (
	"slices"
	"testing"
)

// A client is an agent from npm, and how to run it without a person or a network.
// Each is described in a file of its own, and the scenarios run over them all.
type client struct {
	name string // of the host
	npm  npm
	api  api

	// configure points the client at the model, and at the servers in [session.mcpServers].
	configure func(s *session)

	// args run one prompt, with the client's own permissions out of the way.
	args []string

	// The calls by which the model uses the client's tools. mcp is nil for a client without MCP.
	shell func(command string) call
	write func(path, content string) call
	read  func(path string) call
	mcp   func(tool string) call

	// switchHooksOff does what a person can to be rid of hooks, and has the client read
	// its managed settings from /etc. It is nil for a client without managed settings.
	switchHooksOff func(s *session)

	// offerEveryTool is the environment in which the client offers tools that it would otherwise hold back.
	offerEveryTool []string

	// slow marks a client that takes seconds to start. See [session.skipIfSlow].
	slow bool

	// lacks are the abilities whose scenarios do not run on this client.
	lacks []ability
}

// An ability is something that a scenario needs of a host, and that some hosts lack.
type ability string

const (
	rewriteCall        ability = "rewrite a call"
	addContext         ability = "add context after a call"
	replaceOutput      ability = "replace an output"
	denyPrompt         ability = "deny a prompt"
	denyStop           ability = "keep the agent working"
	projectScope       ability = "take hooks from a project"
	failClosedOnPrompt ability = "block a prompt when celgate is missing"
	failClosedOnOutput ability = "withhold an output when celgate is missing"
)

var clients []*client

func register(c *client) *client {
	clients = append(clients, c)
	return c
}

// eachClient runs a test under some clients, or under all.
func eachClient(t *testing.T, test func(*session), only ...*client) {
	t.Parallel()
	for _, c := range clients {
		if len(only) == 0 || slices.Contains(only, c) {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				test(newSession(t, c))
			})
		}
	}
}

func (c *client) can(a ability) bool { return !slices.Contains(c.lacks, a) }

// skipIfSlow spares a slow client a scenario that says little beside the others and the tests of package install.
func (s *session) skipIfSlow() {
	s.t.Helper()
	if s.slow {
		s.t.Skipf("%s is slow, and quicker tests cover this", s.name)
	}
}

// needs skips the scenario on a client that lacks one of the abilities.
func (s *session) needs(abilities ...ability) {
	s.t.Helper()
	for _, a := range abilities {
		if !s.can(a) {
			s.t.Skipf("%s cannot %s", s.name, a)
		}
	}
}
