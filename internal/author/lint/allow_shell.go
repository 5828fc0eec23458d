package lint

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts"
)

// effectNames are the facts that say what commands do, and not which commands run.
const effectNames = celenv.FactNames &^ celenv.NameCommands

// factTestIgnoringCommands returns a test of files, urls or packages by which the hook can
// select a shell call without a look at its commands, or nil.
func (h *hook) factTestIgnoringCommands() *formula {
	if h.selects.reads&effectNames == 0 {
		return nil
	}
	return findFactTest(claim{h.selects, true}, []*formula{h.shellCall()})
}

// findFactTest looks in a claim for such a test. The context is what else has to hold for the claim to matter.
func findFactTest(c claim, context []*formula) *formula {
	if c.reads&effectNames == 0 {
		return nil
	}
	if context = append(slices.Clip(context), withoutCommandTests(c)); impossible(context...) {
		return nil
	}
	if !c.compound() {
		return c.formula
	}
	parts, _ := c.split()
	for _, part := range parts {
		if test := findFactTest(part, context); test != nil {
			return test
		}
	}
	return nil
}

// withoutCommandTests returns the formula for the ways to meet a claim that put no limit on the commands.
func withoutCommandTests(c claim) *formula {
	if c.compound() {
		parts, all := c.split()
		kept := make([]*formula, len(parts))
		for i, part := range parts {
			kept[i] = withoutCommandTests(part)
		}
		if all {
			return and(kept...)
		}
		return or(kept...)
	}
	// That some command exists puts no limit on the others.
	someCommandExists := c.op == opExists && c.holds && c.subject.key == "commands"
	switch {
	case c.reads&celenv.NameCommands != 0 && !someCommandExists, strings.Contains(c.subject.key, commandText):
		return constant(false)
	case c.holds:
		return c.formula
	}
	return not(c.formula)
}

// shellCall returns the formula for a call of a tool that runs commands: a host's, or one that the policy declares.
func (h *hook) shellCall() *formula {
	config := h.File.Unit.View.Config
	// Those that knownTools leaves out, so that a regex is tried on them too.
	otherShells := []string{"bash", "shell", "powershell", "exec_command", "shell_command", "local_shell", "run_terminal_cmd"}
	var calls []*formula
	for _, name := range slices.Concat(knownToolNames(), otherShells, h.namedTools(), h.declaredTools()) {
		kind := config.Kind(name)
		if kind != facts.Shell && (config == nil || len(config.Tools[name].Command) == 0) {
			continue
		}
		call := and(oneOf("tool", name), oneOf("kind", string(kind)))
		if kind != facts.MCP {
			call = and(call, oneOf("mcp.server", ""), oneOf("mcp.tool", ""))
		}
		calls = append(calls, call)
	}
	return or(calls...)
}
